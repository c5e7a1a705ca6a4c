"""A backtest of the insurance figures: did claims come as often, and as large, as the forecasts said?

A case is a district's season with seven earlier records, forecast out of time at harvest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from cropcore.analysis import insurance
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import year_label
from cropcore.errors import InputError
from cropcore.evidence.records import of_crop
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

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
        parts = [part for crop in crops for part in _cases(engine, model, crop, indemnity_pct, state) if len(part)]
        if not parts:
            raise InputError("insurance.no_cases", field="crop")
        return cls(pd.concat(parts, ignore_index=True))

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


def _cases(engine: Engine, model: str, crop: Crop, indemnity_pct: float, state: str | None) -> Iterator[pd.DataFrame]:
    own = of_crop(engine.evidence.require_records("insurance.backtest_of_claims"), crop)
    for year, recorded in own[own.year >= FIRST_TEST_YEAR].groupby("year"):
        query = Query(crop, state, None, year, model)
        if not (engine.bundle.is_past(crop, year) and len(engine.histories(query))):
            continue
        forecast = engine.run(query)
        codes = forecast.places.district_code
        earlier = insurance.last_seven(engine.evidence, year, codes, crop)
        thresholds = insurance.averages_t_ha(earlier) * indemnity_pct / 100
        was_under = (earlier.yield_t_ha < earlier.district_code.map(thresholds)).groupby(earlier.district_code)
        threshold_t_ha = codes.map(thresholds).to_numpy(float)
        recorded_t_ha = codes.map(recorded.set_index("district_code").yield_t_ha).to_numpy(float)
        yield forecast.table[["district_code", "state", "district", "crop", "season", "year"]].assign(
            threshold_t_ha=threshold_t_ha,
            claim_probability=forecast.chance_below(threshold_t_ha),
            expected_share=insurance.claim_share(threshold_t_ha[:, None], forecast.distribution_t_ha).mean(axis=1),
            actual_share=insurance.claim_share(threshold_t_ha, recorded_t_ha),
            past_rate=codes.map(was_under.mean()),
        )[np.isfinite(recorded_t_ha) & (codes.map(was_under.size()) == insurance.YEARS)]
