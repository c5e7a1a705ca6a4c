"""A user's own past forecasts, scored beside our out-of-time ones and the five-year mean on the same cases."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
lazy from scipy.special import stdtrit

from cropcore.analysis.origin import Origin
from cropcore.analysis.planning import cases
from cropcore.catalog.dates import year_label
from cropcore.errors import InputError
from cropcore.forecast.engine import Engine
from cropcore.intake.readers.reading import Reading
from cropcore.messages import Message
from cropcore.models.registry import MODELS

FORECASTERS = YOURS, OURS, MEAN5 = "yours", "ours", "mean5"
MIN_CASES, MIN_YEARS = 20, 3
CONFIDENCE_PCT = 95
# A forecast within this share of the harvest is the harvest, rounded.
SAME_SHARE = 0.005


@dataclass(frozen=True)
class Comparison:
    """How much more the user's forecasts missed by than another's, in points of `miss_pct`. The margin is NaN where
    the cases are too few to judge."""

    difference: float
    margin: float

    @property
    def verdict(self) -> str:
        if np.isnan(self.margin):
            return "too_few"
        return "unclear" if abs(self.difference) <= self.margin else "worse" if self.difference > 0 else "better"


@dataclass(frozen=True, eq=False)
class Scorecard:
    """`cases` and `unscored` have `cases.COLUMNS`, and the second has a `reason` too, a key of the catalogues. The rows
    that could not be read are in `reading`."""

    reading: Reading
    origin: Origin
    gap: int
    cases: pd.DataFrame
    unscored: pd.DataFrame

    @classmethod
    def of(cls, engine: Engine, reading: Reading, model: str, gap: int) -> Scorecard:
        if MODELS[model].is_naive:
            raise InputError("score.needs_model", field="model", name=model)
        rows = cases.matched(engine, reading.rows, model, gap)
        is_scored = rows.reason == ""
        scored, unscored = (rows[which].reset_index(drop=True) for which in (is_scored, ~is_scored))
        return cls(reading, Origin.of(engine, model), gap, scored.drop(columns="reason"), unscored)

    @property
    def by_district(self) -> bool:
        return "district_code" in self.reading.rows

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each of `FORECASTERS`. docs/planning.md describes the columns."""
        misses_pct, errors_t_ha = self._errors_pct.abs(), self._errors_t_ha
        is_closest = misses_pct.eq(misses_pct.min(axis=1), axis=0)
        scores = {
            "cases": misses_pct.count(),
            "miss_pct": misses_pct.mean(),
            "bias_pct": self._errors_pct.mean(),
            "mae_t_ha": errors_t_ha.abs().mean(),
            "rmse_t_ha": (errors_t_ha**2).mean() ** 0.5,
            "closest_pct": 100 * is_closest.div(is_closest.sum(axis=1), axis=0).mean(),
        }
        return pd.DataFrame(scores).rename_axis("forecast").reset_index()

    def by(self, *columns: str) -> pd.DataFrame:
        """The count of `cases` and each forecaster's `miss_pct`, by these columns of the cases."""
        groups = self._errors_pct.abs().groupby([self.cases[column] for column in columns])
        return groups.mean().add_suffix("_miss_pct").assign(cases=groups.size()).reset_index()

    def against(self, other: str) -> Comparison:
        """A year's cases share their weather, so the standard error is clustered by year."""
        extra = self._errors_pct[YOURS].abs() - self._errors_pct[other].abs()
        by_year = (extra - extra.mean()).groupby(self.cases.year).sum()
        if len(extra) < MIN_CASES or (years := len(by_year)) < MIN_YEARS:
            return Comparison(extra.mean(), np.nan)
        standard_error = np.sqrt(years / (years - 1) * (by_year**2).sum()) / len(extra)
        return Comparison(extra.mean(), stdtrit(years - 1, 0.5 + CONFIDENCE_PCT / 200) * standard_error)

    @cached_property
    def left_out(self) -> pd.DataFrame:
        """Whatever was not scored: the `case` as the file or we name it, its `line` if it was not read, and why."""
        unread, rows = self.reading.left_out, self.unscored
        named = rows[cases.NAMES].assign(year=rows.year.map(year_label))
        names = [", ".join(filter(pd.notna, case)) for case in named.itertuples(index=False)]
        parts = [unread[["line", "reason"]].assign(case=unread.content), rows[["reason"]].assign(case=names)]
        return pd.concat(parts, ignore_index=True)[["case", "line", "reason"]].astype({"line": "Int64"})

    @property
    def cautions(self) -> list[Message]:
        is_same = self._errors_t_ha[YOURS].abs() <= SAME_SHARE * self.cases.observed_t_ha
        found = [Message("score.same_as_harvest", count=int(is_same.sum()))] * bool(is_same.mean() > 0.5)
        if self.reading.questions:
            found.append(Message("score.open_questions", count=len(self.reading.questions)))
        return found

    @cached_property
    def _errors_t_ha(self) -> pd.DataFrame:
        return pd.DataFrame({name: self.cases[f"{name}_t_ha"] - self.cases.observed_t_ha for name in FORECASTERS})

    @cached_property
    def _errors_pct(self) -> pd.DataFrame:
        """As shares of the five-year mean. A share of the harvest would let one failed crop decide the score."""
        return 100 * self._errors_t_ha.div(self.cases.mean5_t_ha, axis=0)
