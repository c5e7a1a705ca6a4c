"""The backtest's misses one by one, and what adaptive conformal inference (ACI) would have made of them.

Most of this is in *scores*: errors as multiples of the error that was expected. A bundle holds those without their
districts, so they need no records.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.forecast.bundle import Bundle
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.uncertainty import aci, calibration

NESTED_LEVELS = (90, 95, 99)
METHODS = ("fixed", "by_record", "by_season")
# The teaching shift: from this crop year on, every error is this many times its real size.
SHIFT_YEAR, SHIFT_FACTOR = 2019, 2
WINDOW_RECORDS = (20, 200)


@dataclass(frozen=True, eq=False)
class Coverage:
    """One model's backtested seasons of a crop, in a state or India. There may be none."""

    seasons: Sequence[aci.Season]

    @classmethod
    def of(cls, bundle: Bundle, query: Query, shifted: bool = False) -> Coverage:
        """`shifted` makes the teaching shift, which later seasons' calibration then sees as it would a real one."""
        scores = bundle.table(f"models/{query.model}/scores")
        if shifted:
            scores = scores.assign(score=scores.score * np.where(scores.year >= SHIFT_YEAR, SHIFT_FACTOR, 1))
        return cls(calibration.seasons(scores, query.crop, query.state))

    @property
    def cases(self) -> int:
        return sum(len(season.scores) for season in self.seasons)

    @property
    def window(self) -> int:
        """The number of records in a moving mean: about half a season."""
        return int(np.clip(self.cases // (2 * len(self.seasons)), *WINDOW_RECORDS))

    def nested(self, is_adaptive: bool = False) -> pd.DataFrame:
        """One row a record: its `year` and `score`, and the columns that `with_misses` describes."""
        gamma = aci.GAMMA if is_adaptive else 0
        steps = {level: aci.by_season(self.seasons, (100 - level) / 100, gamma) for level in NESTED_LEVELS}
        rows = steps[NESTED_LEVELS[0]][["year", "score"]]
        return with_misses(rows, rows.score, {level: (each.lower, each.upper) for level, each in steps.items()})

    def adapt(self, level: float, gamma: float = aci.GAMMA) -> dict[str, pd.DataFrame]:
        """For each of `METHODS`, the steps of `aci.by_record` and the band's `width`."""
        target = (100 - level) / 100
        fixed = aci.by_season(self.seasons, target, gamma=0)
        runs = (fixed, *(run(self.seasons, target, gamma) for run in (aci.by_record, aci.by_season)))
        return {name: steps.assign(width=steps.upper - steps.lower) for name, steps in zip(METHODS, runs, strict=True)}

    def trajectory(self, steps: pd.DataFrame) -> pd.DataFrame:
        """By `time` in years: `alpha`, and moving means of the drawn band's `coverage_pct` and `width`."""
        by_year = steps.groupby("year").year
        moving = steps[["covered", "width"]].astype(float).rolling(self.window, min_periods=self.window // 2).mean()
        time = steps.year + (by_year.cumcount() + 0.5) / by_year.transform("size")
        columns = {"time": time, "alpha": steps.alpha, "coverage_pct": 100 * moving.covered, "width": moving.width}
        return pd.DataFrame(columns)

    @staticmethod
    def summary(runs: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        """By method. `coverage_pct` is the recursion's, which counts an infinite band as holding; `drawn_pct` is of the
        finite bands that could be drawn, and `saturated` counts the steps at which α asked for no finite band."""
        rows = {
            name: {
                "coverage_pct": 100 * (1 - steps.error.mean()),
                "drawn_pct": 100 * steps.covered.mean(),
                "worst_season_pct": 100 * steps.covered.groupby(steps.year).mean().min(),
                "width": steps.width.mean(),
                "saturated": steps.saturated.sum(),
            }
            for name, steps in runs.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index")


def nested_yields(engine: Engine, query: Query) -> pd.DataFrame:
    """The rows of the place's backtest that have a record, as `with_misses` describes."""
    backtests = {level: engine.backtests.table(replace(query, level=level)) for level in NESTED_LEVELS}
    rows = next(iter(backtests.values())).drop(columns=["lower_t_ha", "upper_t_ha"])
    bounds = {level: (each.lower_t_ha, each.upper_t_ha) for level, each in backtests.items()}
    return with_misses(rows, rows.observed_t_ha, bounds).dropna(subset="observed_t_ha")


def with_misses(
    rows: pd.DataFrame, outcome: pd.Series, bounds: Mapping[int, tuple[pd.Series, pd.Series]]
) -> pd.DataFrame:
    """With `lower_90`, `upper_90` and so on, and `missed`: the highest level whose band left it out, or 0."""
    rows = rows.assign(missed=0)
    for level, (lower, upper) in sorted(bounds.items()):
        missed = rows.missed.where(outcome.between(lower, upper), level)
        rows = rows.assign(**{f"lower_{level}": lower, f"upper_{level}": upper, "missed": missed})
    return rows


def of_totals(bundle: Bundle, model: str) -> pd.DataFrame:
    """`cases` and `coverage_pct` of the 90% band for `state` and `national` totals at harvest, over all crops."""
    rows = bundle.table(f"models/{model}/total_coverage").query("lead == 0 and gap == 1")
    return rows.set_index(rows.is_national.map({False: "state", True: "national"}))[["cases", "coverage_pct"]]
