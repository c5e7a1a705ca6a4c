"""The evidence on each model, from the backtest: leaderboards, where it wins and loses, and what it said."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from cropcore.analysis.impact import mean_with_band
from cropcore.catalog.crops import Crop
from cropcore.features.scenario import UNCHANGED
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast

# The keys that each breakdown lets vary.
BREAKDOWNS = {"year": ["year"], "state": ["state"], "crop": ["crop_index"], "lead": ["lead", "gap"]}


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Scores for a crop in a state, or in India if `state` is None. Without a crop they cover the twelve main ones.
    They need no records, and are of forecasts made at harvest with last year's records unless a lead is given."""

    bundle: Bundle
    crop: Crop | None
    state: str | None

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        """By model, best first, with its `size_kb` and `ms_per_1000_rows`. Empty if too few cases were backtested."""
        costs = pd.DataFrame(self.bundle.manifest.metrics).T[["size_kb", "ms_per_1000_rows"]]
        return self._rows([]).set_index("model").join(costs).sort_values("skill_pct", ascending=False)

    def by(self, breakdown: str, model: str) -> pd.DataFrame:
        """One model's scores for each of a breakdown's groups. Leads are scored over all India only."""
        keys = BREAKDOWNS[breakdown]
        rows = (replace(self, state=None) if breakdown == "lead" else self)._rows(keys)
        return rows[rows.model == model].sort_values(keys, ignore_index=True)

    def _rows(self, varying: list[str]) -> pd.DataFrame:
        rows, wanted = _scores(self.bundle), True
        held = {"lead": 0, "gap": 1, "crop_index": self.crop and self.crop.index, "state": self.state, "year": None}
        for key, value in held.items():
            if key in varying:
                wanted &= rows[key].notna()
            else:
                wanted &= rows[key].isna() if value is None else rows[key] == value
        return rows[wanted]


def losses(scores: pd.DataFrame) -> pd.DataFrame:
    """The groups in which the five-year mean had the lower RMSE, the worst first."""
    return scores[scores.skill_over_mean5_pct < 0].sort_values("skill_over_mean5_pct")


def past_seasons(backtest: pd.DataFrame, mean5: pd.DataFrame) -> pd.DataFrame:
    """By year, from two `Forecaster.backtest` tables: the model's `yield_t_ha`, `mean5_t_ha` and `observed_t_ha`, over
    the districts that have a record, weighted by that year's areas."""
    rows = backtest.assign(mean5_t_ha=mean5.yield_t_ha).dropna(subset=["observed_t_ha", "mean5_t_ha"])
    tonnes = rows[["yield_t_ha", "mean5_t_ha", "observed_t_ha"]].mul(rows.observed_ha, axis=0)
    return tonnes.groupby(rows.year).sum().div(rows.observed_ha.groupby(rows.year).sum(), axis=0)


def before_sowing_t_ha(engine: Engine, query: Query, backtest: pd.DataFrame) -> float:
    """What a past season's forecast was before its own weather was known, over the districts of `past_seasons`.
    It takes that weather out of the backtested forecast with the final model, so it is partly hindsight."""
    window, stages = query.calendar.window(query.year), query.calendar.stages
    early = engine.run(replace(query, scenario=UNCHANGED, as_of=int(window[np.argmax(stages > 0)]) - 1))
    area_ha = backtest[backtest.year == query.year].set_index("district_code").observed_ha
    return float(np.average(early.yield_t_ha, weights=area_ha.reindex(early.series.district_code).fillna(0)))


def side_by_side(forecast: Forecast, models: list[str]) -> pd.DataFrame:
    """By model: the same forecast's `yield_t_ha`, `lower_t_ha` and `upper_t_ha`. This loads each of them."""
    rows = [mean_with_band(forecast.engine.run(replace(forecast.query, model=model))) for model in models]
    return pd.DataFrame(rows, pd.Index(models, name="model"), ["yield_t_ha", "lower_t_ha", "upper_t_ha"])


@lru_cache(2)
def _scores(bundle: Bundle) -> pd.DataFrame:
    """Every model's metrics, without the rows for single districts."""
    tables = {model: bundle.table(f"models/{model}/metrics") for model in bundle.manifest.models}
    parts = [rows[rows.district_index.isna()].assign(model=model) for model, rows in tables.items()]
    return pd.concat(parts, ignore_index=True).drop(columns="district_index").astype({"state": "category"})
