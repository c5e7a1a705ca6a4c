"""What real NDVI adds to any learned model's forecast. No model sees it: they all learned on the proxy.

A level alone says little, since forest, fallow and the sensor all move it. So the season's peak is compared with the
same district's earlier years where the user has given those, and only otherwise with the proxy in normal weather.
"""

import numpy as np

from cropcore.arrays import Bools, Floats
from cropcore.features import physics
from cropcore.features.drivers import Drivers

# `python -m cropcore.training.studies ndvi` fits these three in Madhya Pradesh. Slopes are of log yield on NDVI.
SLOPE_AGAINST_EARLIER_YEARS = 0.7
SLOPE_AGAINST_PROXY = 0.4
PROXY_EXCESS = 0.04
# Departures on record seldom pass this, so a larger one counts for little more.
LARGEST_DEPARTURE = 0.15


def factor(drivers: Drivers) -> Floats:
    """[row]: 1 where no NDVI was given. It rises with every value that was."""
    if np.isnan(drivers.weather.real_ndvi).all():
        return np.ones(len(drivers), np.float32)
    slope = np.where(has_earlier_years(drivers), SLOPE_AGAINST_EARLIER_YEARS, SLOPE_AGAINST_PROXY)
    return np.exp(slope * signal(drivers)).astype(np.float32)


def signal(drivers: Drivers) -> Floats:
    """The departure, limited, and weakened by the share of the season that has no NDVI."""
    share = drivers.weather.mean(_given(drivers).astype(np.float32), drivers.weather.growing)
    return share * LARGEST_DEPARTURE * np.tanh(departure(drivers) / LARGEST_DEPARTURE)


def departure(drivers: Drivers) -> Floats:
    """The highest NDVI of the growing months that have one, less the usual highest of the same months; else 0."""
    weather, given = drivers.weather, _given(drivers)
    if not given.any():
        return np.zeros(len(drivers), np.float32)
    proxy = physics.ndvi_proxy(weather.normal.water, drivers.history.irrigated_share[:, None]) - PROXY_EXCESS
    usual = np.where(has_earlier_years(drivers)[:, None], weather.earlier_ndvi, proxy)
    peak, usual_peak = (ndvi.max(axis=1, where=given, initial=-1) for ndvi in (weather.real_ndvi, usual))
    return peak - usual_peak


def has_earlier_years(drivers: Drivers) -> Bools:
    return np.isfinite(drivers.weather.earlier_ndvi).all(axis=1, where=_given(drivers))


def _given(drivers: Drivers) -> Bools:
    return np.isfinite(drivers.weather.real_ndvi) & drivers.weather.growing
