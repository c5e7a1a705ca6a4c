"""An insurance threshold, and the backtest of claims, in words."""

from cropcore.analysis.insurance import NOTIFIED, Threshold
from cropcore.analysis.paid_claims import PaidClaims
from cropcore.analysis.reliability import Reliability
from cropcore.catalog.units import YieldUnit
from cropcore.text.catalogue import say


def threshold(level: Threshold, unit: YieldUnit) -> str:
    facts = {"threshold": unit.text(level.t_ha), "average": unit.text(level.average_t_ha), "pct": level.indemnity_pct}
    if level.source == NOTIFIED:
        return say("insurance.notified", **facts)
    dropped = [f"{year} ({unit.number(level.yields_t_ha[year])})" for year in level.dropped]
    return say("insurance.of_best_years" if dropped else "insurance.of_all_years", dropped=dropped, **facts)


def verdict(reliability: Reliability) -> str:
    return say("insurance.verdict", count=len(reliability.cases), **reliability.overall)


def paid_verdict(paid: PaidClaims) -> str:
    return say("insurance.paid_verdict", **paid.overall)
