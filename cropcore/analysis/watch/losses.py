"""What a loss is, and one crop's losses at two dates with the cause of the change."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from cropcore.analysis.outlook import loss_column
from cropcore.analysis.watch import period
from cropcore.arrays import Floats, Names
from cropcore.evidence import climate
from cropcore.features.drivers import Drivers
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast

# The losses at which relief norms start, and at which they rise.
THRESHOLDS_PCT = (33, 50)
# A smaller move, as a share of the normal yield, is given no cause.
NOTABLE_CHANGE = 0.001
SHORT_RAIN, EXCESS_RAIN, BETTER_RAIN, DRIER_WEATHER = "short rain", "excess rain", "better rain", "drier weather"
TEMPERATURE, ESTIMATE, SEASON_ADVANCED, NEWLY_SOWN = "temperature", "new estimate", "season advanced", "newly sown"
# India's crops, at a few dates.
CACHED = 256


def loss_t(area_ha: Floats, mean5_t_ha: Floats, yield_t_ha: Floats) -> Floats:
    """The shortfall from the five-year mean yield, on the area sown. A gain counts as no loss.

    >>> loss_t(np.array([1000, 1000]), np.array([2.0, 2.0]), np.array([1.5, 2.5])).tolist()
    [500.0, 0.0]
    """
    return area_ha * np.maximum(mean5_t_ha - yield_t_ha, 0)


@lru_cache(CACHED)
def of_crop(engine: Engine, query: Query, since: int) -> pd.DataFrame:
    """A row for each district in which the crop is watched as of the query's month. It is shared: do not change it."""
    assert query.as_of is not None
    if engine.bundle.is_past(query.crop, query.year):
        engine.evidence.require_records("watch.of_past_season")
    now, then = engine.run(query), engine.run(replace(query, as_of=since))
    window, mean5_t_ha = now.drivers.weather.window, now.recent.mean5_t_ha
    lost_t, lost_then_t = (loss_t(each.area_ha, mean5_t_ha, each.yield_t_ha) for each in (now, then))
    was_sown = window.sowing <= since
    change_t = lost_t - lost_then_t * was_sown
    cause = np.where(was_sown, _causes(engine, now, then, np.sign(change_t)), NEWLY_SOWN)
    columns = {
        **{name: column.array for name, column in now.places.items()},
        "crop": query.crop.name,
        "season": query.crop.season,
        "year": query.year,
        "stage": period.stages(window, query.as_of),
        "area_ha": now.area_ha,
        "mean5_t_ha": mean5_t_ha,
        "yield_t_ha": now.yield_t_ha,
        "lower_t_ha": now.band_t_ha[0],
        "upper_t_ha": now.band_t_ha[1],
        "loss_pct": 100 * np.maximum(1 - now.yield_t_ha / mean5_t_ha, 0),
        "loss_t": lost_t,
        **{loss_column(pct): now.chance_below(mean5_t_ha * (1 - pct / 100)) for pct in THRESHOLDS_PCT},
        "change_t": change_t,
        "cause": np.where(np.abs(change_t) > NOTABLE_CHANGE * now.area_ha * mean5_t_ha, cause, ""),
        "beyond_experience": now.beyond_experience,
        "is_backtest": now.is_backtest,
        "last_record_year": now.recent.last_year,
    }
    return pd.DataFrame(columns)[period.is_watched(window, query.as_of) & np.isfinite(mean5_t_ha)]


def _causes(engine: Engine, now: Forecast, then: Forecast, worsened: Floats) -> Names:
    """The new rain is let in first, then the rest of the new weather. Whichever step did most to move the yield the
    way that the loss went is the cause; what neither explains is a state's estimate, or a shorter lead's bias."""
    drivers, before, after = now.drivers, then.drivers.weather, now.drivers.weather
    is_rain = np.arange(len(climate.DEPARTURES)) == climate.RAIN
    rained = replace(before, departures=np.where(is_rain, after.departures, before.departures))
    variants = Drivers.join([drivers.with_weather(before), drivers.with_weather(rained)])
    between = engine.response(now).yields_t_ha(variants, np.tile(np.arange(len(now)), 2)).reshape(2, -1)
    steps = np.diff([then.yield_t_ha, *between, now.yield_t_ha], axis=0)

    is_wet = (after.rain_mm - before.rain_mm).sum(axis=1) > 0
    rain = np.where(
        worsened > 0, np.where(is_wet, EXCESS_RAIN, SHORT_RAIN), np.where(is_wet, BETTER_RAIN, DRIER_WEATHER)
    )
    other = np.where(now.rests_on == then.rests_on, SEASON_ADVANCED, ESTIMATE)
    return np.choose((-worsened * steps).argmax(axis=0), [other, rain, TEMPERATURE])
