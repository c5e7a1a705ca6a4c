"""What each month's weather does to a forecast."""

from collections.abc import Callable

import numpy as np

from cropcore.arrays import Floats
from cropcore.catalog.window import LENGTH
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs


def effects(response: Callable[[Inputs], Floats], drivers: Drivers) -> Floats:
    """[row, position]: the change in log yield from the month's departures, found by setting it alone to normal."""
    weather = drivers.weather
    without = (weather.only(np.broadcast_to(kept, weather.growing.shape)) for kept in ~np.eye(LENGTH, dtype=bool))
    whole, *each = (response(Inputs.of(drivers.with_weather(variant))) for variant in (weather, *without))
    return np.log(whole / np.array(each)).T
