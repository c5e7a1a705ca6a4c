"""The state's view of insurance, beside the claims that were really paid.

The published figures are for all crops together. So each district's forecast claims, as a share of its assumed sum
insured, are put on the sum that was really insured there, and the assumed insured share plays no part.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from cropcore.analysis import insurance
from cropcore.analysis.state_cover import StateCover, Terms
from cropcore.catalog import districts
from cropcore.errors import InputError
from cropcore.evidence.records import KEY
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.sources import claims

SEASON = ["state", "year", "season"]
AMOUNTS = ["expected", "one_in_10", "on_records", "paid_on_yield", "paid"]


@dataclass(frozen=True, eq=False)
class PaidClaims:
    """`seasons` has a row a `SEASON`, with its `sum_insured_inr` and each of `AMOUNTS` as a percent of that.
    `on_records` is the scheme's formula on the districts' recorded yields; NaN where a main crop has none yet.
    `rank_correlation` is across districts, between the expected share and that paid on yield."""

    seasons: pd.DataFrame

    @classmethod
    def of(
        cls,
        engine: Engine,
        model: str,
        indemnity_pct: float,
        state: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Self:
        insurance.check_indemnity(indemnity_pct)
        if state and (state := districts.find_state(state)) not in claims.STATES:
            raise InputError("insurance.no_paid_claims", field="state", choices=claims.STATES, state=state)
        paid = districts.with_names(claims.load()).query("sum_insured_inr > 0")
        seasons, rows = (paid[paid.state == state] if state else paid).groupby(SEASON), []
        for done, ((place, year, season), own) in enumerate(seasons, 1):
            queries = [
                Query(crop, place, None, int(year), model) for crop in engine.bundle.crops if crop.season == season
            ]
            cover = StateCover.of(engine, queries, Terms(indemnity_pct))
            rows.append({"state": place, "year": year, "season": season, **_compared(engine, cover, own)})
            if progress:
                progress(done, len(seasons))
        return cls(pd.DataFrame(rows))

    @property
    def overall(self) -> dict[str, float]:
        """Percents of all the sums insured together; `on_records` would cover fewer seasons, and is left out."""
        rows, weight = self.seasons, self.seasons.sum_insured_inr
        names = ["expected_pct", "paid_on_yield_pct", "paid_pct"]
        return {name: float(np.average(rows[name], weights=weight)) for name in names} | {
            "count": len(rows),
            "over_one_in_10": int((rows.paid_on_yield_pct > rows.one_in_10_pct).sum()),
            "rank_correlation": float(rows.rank_correlation.mean()),
        }


def _compared(engine: Engine, cover: StateCover, paid: pd.DataFrame) -> dict[str, float]:
    ours = cover.districts.set_index("district_code")
    paid = paid[paid.district_code.isin(ours.index)].set_index("district_code")
    ours, real_inr = ours.loc[paid.index], paid.sum_insured_inr
    scale = real_inr / ours.sum_insured_inr
    amounts_inr = [
        scale @ ours.expected_claim_inr,
        (scale @ cover.draws_inr.loc[paid.index]).quantile(0.9),
        real_inr.sum() * _share_on_records(engine, cover.table, scale),
        paid.paid_on_yield_inr.sum(),
        paid.paid_inr.sum(),
    ]
    paid_share = paid.paid_on_yield_inr / real_inr
    return {
        "districts": len(paid),
        "sum_insured_inr": real_inr.sum(),
        **{f"{name}_pct": 100 * inr / real_inr.sum() for name, inr in zip(AMOUNTS, amounts_inr, strict=True)},
        "rank_correlation": ours.expected_claim_pct.corr(paid_share, "spearman") if paid_share.any() else np.nan,
    }


def _share_on_records(engine: Engine, table: pd.DataFrame, scale: pd.Series, least_recorded: float = 0.8) -> float:
    records = engine.evidence.require_records("insurance.backtest_of_claims")
    rows = table[[*KEY, "threshold_t_ha", "sum_insured_inr"]].merge(records, how="left")
    weight, is_recorded = rows.sum_insured_inr * rows.district_code.map(scale).fillna(0), rows.yield_t_ha.notna()
    if weight[is_recorded].sum() < least_recorded * weight.sum():
        return np.nan
    shares = insurance.claim_share(rows.threshold_t_ha.to_numpy(), rows.yield_t_ha.to_numpy())
    return float(np.average(shares[is_recorded], weights=weight[is_recorded]))
