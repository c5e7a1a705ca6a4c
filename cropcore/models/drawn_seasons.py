"""Made-up seasons for pretraining: real districts, each in another's weather, perturbed. No score rests on them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import variables
from cropcore.catalog.window import LENGTH
from cropcore.evidence import climate
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import MAX_GAP_YEARS
from cropcore.features.weather import Weather
from cropcore.models.contract import Examples

# The histories of recent years are most like those to come.
YEARLY_DECAY = 0.9
# The share of seasons that get a shift, and its typical size in °C and in log rain.
WHOLE_SEASON, FAR_OUT, FEW_MONTHS = (0.3, 1.2, 0.3), (0.06, 4, 0.7), (0.25, 2, 0.6)
UNFINISHED_SHARE, TYPED_SHARE, PLAN_SHARE, LATE_RECORDS_SHARE = 0.35, 0.25, 0.12, 0.4


class Drawer:
    def __init__(self, examples: Examples, random: np.random.Generator) -> None:
        self.drivers, self.random = examples.drivers, random
        weight = np.sqrt(examples.weight) * YEARLY_DECAY ** (examples.year.max() - examples.year)
        self.chances = weight / weight.sum()
        # A crop has one calendar and much the same climate throughout a state, so seasons are swapped within it.
        group = pd.factorize(examples.inputs.crop)[0] * 100 + examples.inputs.state
        self.by_group = np.argsort(group, kind="stable")
        self.first, self.last = (np.searchsorted(group[self.by_group], group, side) for side in ("left", "right"))

    def draw(self, count: int) -> Drivers:
        rows = self.random.choice(len(self.chances), count, p=self.chances)
        drivers, donors = self.drivers[rows], self.by_group[self.random.integers(self.first[rows], self.last[rows])]
        history, uniform = drivers.history, self.random.uniform(-1, 1, (2, count)) * self._some(PLAN_SHARE, (2, count))
        return replace(
            drivers,
            year=drivers.year + self._some(LATE_RECORDS_SHARE, count) * self.random.integers(1, MAX_GAP_YEARS, count),
            weather=self._perturbed(drivers.weather, donors),
            added_irrigated_share=uniform[0].clip(-history.irrigated_share, 1 - history.irrigated_share),
            added_fertiliser_kg_ha=uniform[1] * history.fertiliser_kg_ha,
        )

    def _perturbed(self, weather: Weather, donors: Ints) -> Weather:
        count, position = len(donors), np.arange(LENGTH)
        departures = self.drivers.weather.departures[donors]
        # Users report, and recent months have, only temperature and rain.
        departures[self._some(TYPED_SHARE, count), :, climate.RAIN + 1 :] = 0
        known_months = np.where(self._some(UNFINISHED_SHARE, count), self.random.integers(-3, LENGTH, count), LENGTH)
        departures[position >= known_months[:, None]] = 0
        start, length = self.random.integers(LENGTH, size=(count, 1)), self.random.integers(1, 5, (count, 1))
        spell = (start <= position) & (position < start + length)
        warmth_c, log_rain = (
            self._shift(*WHOLE_SEASON, count) + self._shift(*FAR_OUT, count) + spell * self._shift(*FEW_MONTHS, count)
        )
        departures[..., climate.TEMPERATURE] += warmth_c
        rain_pct = (100 + departures[..., climate.RAIN]) * np.exp(log_rain) - 100
        departures[..., climate.RAIN] = np.minimum(rain_pct, variables.RAIN.high)
        return replace(weather, departures=departures)

    def _shift(self, share: float, warmth_c: float, log_rain: float, count: int) -> Floats:
        """[(°C, log rain), row, 1]"""
        sizes = np.array([warmth_c, log_rain])[:, None] * self.random.standard_normal((2, count))
        return (sizes * self._some(share, (2, count)))[..., None]

    def _some(self, share: float, shape: int | tuple[int, int]) -> Bools:
        return self.random.random(shape) < share
