"""How a place's earlier yields set the level that weather and inputs then move."""

import numpy as np
import pandas as pd

from cropcore.analysis.explain.players import Players
from cropcore.arrays import Floats, positions
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS

ROUNDING_T_HA = 1e-5


def steps_t_ha(engine: Engine, forecast: Forecast) -> pd.Series:
    """From the five-year mean to a normal year, where the drivers take over: the `trend`, the states' `estimates`, and
    the user's reported `harvests`. The last two are left out where they move nothing, and all of them while a past
    season's five-year mean waits for the records."""
    normal_t_ha = Players.of(engine.response(forecast)).normal_yields_t_ha()
    # The later stages multiply the yield, so they are the same shares of a normal year's.
    in_normal_year = normal_t_ha / np.maximum(forecast.unchanged.yield_t_ha, 1e-9)
    stages = [forecast.recent.mean5_t_ha, *(in_normal_year * each for each in _stages_t_ha(engine, forecast.unchanged))]
    steps = pd.Series(np.diff([forecast.mean(each) for each in stages]), ["trend", "estimates", "harvests"])
    return steps[:0] if steps.isna().any() else steps[(steps.abs() > ROUNDING_T_HA) | (steps.index == "trend")]


def _stages_t_ha(engine: Engine, forecast: Forecast) -> list[Floats]:
    """Before the states' estimates, after them, and in the end. A backtest keeps only the last."""
    query = forecast.query
    if forecast.is_backtest or MODELS[query.model].is_naive:
        return [forecast.yield_t_ha] * 3
    made, _ = engine.live.forecast(query, engine.model(query.model))
    made = made[made.history.crop == query.crop.key]
    made = made[positions(made.history.district, forecast.drivers.history.district)]
    return [made.unanchored_t_ha, made.yield_t_ha, forecast.yield_t_ha]


def levels_t_ha(engine: Engine, forecast: Forecast) -> dict[str, float]:
    """The "five-year mean", the "baseline" and the model's "normal year", as far as they are known.

    A past season has no baseline in the bundle, and no five-year mean until the records are downloaded.
    """
    levels = {"five-year mean": forecast.mean(forecast.recent.mean5_t_ha)}
    if not forecast.is_backtest and not MODELS[forecast.query.model].is_naive:
        levels["baseline"] = forecast.mean(forecast.drivers.history.baseline_t_ha)
    levels["normal year"] = Players.of(engine.response(forecast)).normal_t_ha()
    return {name: level for name, level in levels.items() if np.isfinite(level)}


def earlier_yields(engine: Engine, forecast: Forecast) -> pd.DataFrame:
    """By `year` before the season: `recorded_t_ha`, and `restated_t_ha` for normal weather, as baselines use it.

    Each year is the mean by area of the forecast's districts that have a record in it.
    """
    panel = engine.series.panel(forecast.query.crop, forecast.query.year)
    restated_t_ha = engine.bundle.effects.normal_weather_yields(panel)
    is_counted = np.isin(panel.district, forecast.drivers.history.district)[:, None] & np.isfinite(panel.yield_t_ha)
    area_ha = np.where(is_counted, np.nan_to_num(panel.area_ha), 0)
    years = np.flatnonzero(area_ha.sum(axis=0))
    means = {
        name: np.average(np.nan_to_num(yields[:, years]), axis=0, weights=area_ha[:, years])
        for name, yields in (("recorded_t_ha", panel.yield_t_ha), ("restated_t_ha", restated_t_ha))
    }
    return pd.DataFrame({"year": panel.years[years], **means})
