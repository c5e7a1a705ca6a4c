"""A backtest of the insurance figures: did claims come as often, and as large, as the forecasts said?

A case is a district's season with seven earlier records, forecast out of time at harvest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from cropcore.analysis import insurance
from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import year_label
from cropcore.errors import InputError
from cropcore.forecast import backtests
from cropcore.forecast.engine import Engine
from cropcore.uncertainty import conformal
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR, SIGNED

EDGES_PCT = (0, 2, 5, 10, 20, 30, 50, 70, 100)
ALL = "all"


@dataclass(frozen=True, eq=False)
class Reliability:
    """`cases` has each one's place, crop and year, `threshold_t_ha`, what was said (`claim_probability`,
    `expected_share` of the sum insured), what came (`actual_share`), and `past_rate`: the share of its seven years
    that were under the threshold."""

    cases: pd.DataFrame

    @classmethod
    def of(
        cls, engine: Engine, model: str, crops: Sequence[Crop], indemnity_pct: float, state: str | None = None
    ) -> Reliability:
        insurance.check_indemnity(indemnity_pct)
        cases = pd.concat([_cases(engine, model, crop, indemnity_pct, state) for crop in crops], ignore_index=True)
        if cases.empty:
            raise InputError("insurance.no_cases", field="crop")
        return cls(cases)

    def by(self, grouping: str) -> pd.DataFrame:
        """The scores of each group, and last of `ALL`. `grouping` is chance, year, crop or state."""
        cases = self.cases
        if grouping == "chance":
            labels = [f"{low} to {high}%" for low, high in pairwise(EDGES_PCT)]
            groups = pd.cut(100 * cases.claim_probability, EDGES_PCT, labels=labels)
        else:
            groups = cases.year.map(year_label) if grouping == "year" else cases[grouping]
        rows = {name: _scores(group) for name, group in cases.groupby(groups, observed=True)} | {ALL: self.overall}
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis(grouping).reset_index()

    @property
    def overall(self) -> dict[str, float]:
        return _scores(self.cases)


def _scores(cases: pd.DataFrame) -> dict[str, float]:
    """The base rate is the group's own claim rate, known only in hindsight: no constant does better."""
    is_claim = cases.actual_share.to_numpy() > 0
    rate, brier = is_claim.mean(), np.mean((cases.claim_probability - is_claim) ** 2)
    return {
        "cases": len(cases),
        "claim_probability": cases.claim_probability.mean(),
        "claim_rate": rate,
        "expected_claim_pct": 100 * cases.expected_share.mean(),
        "actual_claim_pct": 100 * cases.actual_share.mean(),
        "brier": brier,
        "base_rate_brier": rate * (1 - rate),
        "past_rate_brier": np.mean((cases.past_rate - is_claim) ** 2),
        "brier_skill_pct": 100 * (1 - brier / (rate * (1 - rate) or np.nan)),
    }


def _cases(engine: Engine, model: str, crop: Crop, indemnity_pct: float, state: str | None) -> pd.DataFrame:
    records = engine.ledger.require_records("insurance.backtest_of_claims")
    own = records[(records.crop == crop.name) & (records.season == crop.season)].sort_values("year")
    yields = own.groupby("district_code").yield_t_ha
    earlier = {f"before_{lag}": yields.shift(lag) for lag in range(1, insurance.YEARS + 1)}
    tested = engine.bundle.table("backtest").reset_index(names="backtest_row")
    tested = tested[tested.crop_index == crop.index]
    tested = tested.assign(district_code=districts.table().index[tested.district_index])
    rows = districts.with_names(own.assign(**earlier).dropna().merge(tested))
    rows = rows[rows.state == state] if state else rows

    seven_t_ha = rows[list(earlier)].to_numpy()
    threshold_t_ha = insurance.best_mean(seven_t_ha) * indemnity_pct / 100
    distribution_t_ha = conformal.quantiles(
        backtests.yields(engine.ledger, model, rows.backtest_row.to_numpy()),
        rows[["down_t_ha", "up_t_ha"]].to_numpy(float),
        engine.bundle.calibration(model).past_ladders[SIGNED, rows.year.to_numpy() - FIRST_TEST_YEAR, crop.index],
        crop.ceiling_t_ha,
    )
    return rows[["district_code", "state", "district", "crop", "season", "year"]].assign(
        threshold_t_ha=threshold_t_ha,
        claim_probability=conformal.chance_below(distribution_t_ha, threshold_t_ha),
        expected_share=insurance.claim_share(threshold_t_ha[:, None], distribution_t_ha).mean(axis=1),
        actual_share=insurance.claim_share(threshold_t_ha, rows.yield_t_ha.to_numpy()),
        past_rate=(seven_t_ha < threshold_t_ha[:, None]).mean(axis=1),
    )
