"""The irrigation that a crop needs: FAO-56's crop evapotranspiration, less effective rain, month by month."""

from typing import NamedTuple

import numpy as np

from cropcore.arrays import Floats, Ints
from cropcore.catalog.water_needs import WaterNeed
from cropcore.catalog.window import LENGTH
from cropcore.features.physics import DAYS_PER_MONTH
from cropcore.features.weather import Weather

# A paddy field is left to dry before the harvest.
DRAINED_DAYS = 15


class Irrigation(NamedTuple):
    """Over a season, on an irrigated field. What is applied and not `consumed` seeps down or runs off."""

    applied_mm: Floats
    consumed_mm: Floats


def effective_rain_mm(rain_mm: Floats) -> Floats:
    """Of a month's rain, by the rule of FAO's manual Irrigation Water Needs.

    >>> effective_rain_mm(np.array([10, 60, 100])).tolist()
    [0.0, 26.0, 55.0]
    """
    return np.maximum(np.maximum(0.8 * rain_mm - 25, 0.6 * rain_mm - 10), 0)


def season(need: WaterNeed, weather: Weather) -> Irrigation:
    """One figure a row. The crop is sown in the middle of its sowing month."""
    months, of_row = np.unique(weather.growing.sum(axis=1), return_inverse=True)
    in_field, coefficient, ponded, first = np.stack([_days(need, each) for each in months], axis=1)[:, of_row]
    used_mm = coefficient * weather.evapotranspiration_mm_day
    lost_mm = ponded * need.percolation_mm_day + first * need.ponding_mm
    rain_mm = effective_rain_mm(weather.rain_mm) * in_field / DAYS_PER_MONTH
    applied_mm, consumed_mm = (np.maximum(mm - rain_mm, 0).sum(axis=1) for mm in (used_mm + lost_mm, used_mm))
    return Irrigation(applied_mm * 100 / need.efficiency_pct, consumed_mm)


def _days(need: WaterNeed, growing_months: Ints) -> Floats:
    """[4, position]: each month's days in the field, their sum of coefficients (FAO-56, figure 25), those under water,
    and the first day. A crop that would outlast its calendar goes through its stages faster."""
    days = min(int(need.days), int((growing_months - 0.5) * DAYS_PER_MONTH))
    age = np.arange(days) + 0.5
    position = (LENGTH - growing_months + 0.5 + age / DAYS_PER_MONTH).astype(int)
    curve = [need.kc_initial, need.kc_mid, need.kc_mid, need.kc_end]
    coefficient = np.interp(age / days, np.cumsum(need.stage_shares), curve)
    daily = (np.ones(days), coefficient, age < days - DRAINED_DAYS, age < 1)
    return np.array([np.bincount(position, values, LENGTH) for values in daily])
