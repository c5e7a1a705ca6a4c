"""The raw causes of a forecast, in a person's units. Scenarios and explanations edit these."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cropcore.arrays import Floats, Ints, Rows
from cropcore.evidence import Evidence
from cropcore.features.history import Histories
from cropcore.features.weather import Weather


@dataclass(frozen=True, eq=False)
class Drivers(Rows):
    """The history holds irrigation and fertiliser as recorded; a scenario's changes stand beside them."""

    year: Ints
    history: Histories
    weather: Weather
    soil: Floats  # [row, SOIL]
    added_irrigated_share: Floats
    added_fertiliser_kg_ha: Floats

    @classmethod
    def of(cls, history: Histories, year: Ints | int, evidence: Evidence) -> Self:
        weather, none = Weather.of(evidence.climate, history.crop, history.district, year), np.zeros(len(history), "f4")
        return cls(np.full(len(history), year), history, weather, evidence.farms.soil[history.district], none, none)

    @property
    def gap_years(self) -> Ints:
        """Since each series' last record."""
        return (self.year - self.history.recent.last_year).astype(int)

    def with_weather(self, weather: Weather) -> Self:
        return replace(self, weather=weather)
