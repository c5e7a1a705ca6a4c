"""The range of seasons that each district has seen. A forecast outside it is an extrapolation."""

from functools import lru_cache

import numpy as np

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.catalog.window import CRITICAL
from cropcore.evidence import climate
from cropcore.evidence.climate import Climate
from cropcore.features.stress import SOFTENING_MM
from cropcore.features.weather import Weather

MEASURES = ("season_temperature_c", "critical_temperature_c", "season_rain_share", "year_rain_share")
TOLERANCE = 0.01


def summary(weather: Weather) -> Floats:
    """[row, MEASURES]; temperatures are departures."""
    warmth = weather.departures[..., climate.TEMPERATURE]
    return np.column_stack(
        [
            weather.mean(warmth, weather.growing),
            weather.mean(warmth, weather.window.stages == CRITICAL),
            weather.rain_share(weather.growing, SOFTENING_MM),
            weather.rain_share(np.ones_like(weather.growing), SOFTENING_MM),
        ]
    )


@lru_cache(64)
def seasons(source: Climate, crop: Crop) -> Floats:
    """[year - FIRST_YEAR, district, MEASURES], for each year in which the weather records begin a season."""
    years, count = source.last_month // 12 + 1, len(districts.table())
    district, year = np.tile(np.arange(count), years), np.repeat(FIRST_YEAR + np.arange(years), count)
    return summary(Weather.of(source, np.full(len(district), crop.key), district, year)).reshape(years, count, -1)


def is_beyond(source: Climate, crop: Crop, district: Ints, weather: Weather) -> Bools:
    seen, now = seasons(source, crop)[:, district], summary(weather)
    return ((now < seen.min(axis=0) - TOLERANCE) | (now > seen.max(axis=0) + TOLERANCE)).any(axis=1)
