"""What a forecast would have been with other drivers, at the same lead and bias."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cropcore.arrays import Floats, Ints
from cropcore.features import greenness
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs
from cropcore.forecast.result import Forecast
from cropcore.models.contract import Model
from cropcore.models.registry import MODELS


@dataclass(frozen=True, eq=False)
class Response:
    forecast: Forecast
    model: Model

    def yields_t_ha(self, drivers: Drivers, rows: Ints) -> Floats:
        """`drivers` stand for these `rows` of the forecast, which may repeat."""
        return self._t_ha_per_unit[rows] * self._relative(drivers)

    def means_t_ha(self, variants: list[Drivers]) -> Floats:
        """The place's yield under each variant of all its drivers."""
        yields = self.yields_t_ha(Drivers.join(variants), np.tile(np.arange(len(self.forecast)), len(variants)))
        return yields.reshape(len(variants), -1) @ self.forecast.area_shares

    @cached_property
    def _t_ha_per_unit(self) -> Floats:
        return self.forecast.yield_t_ha / np.maximum(self._relative(self.forecast.drivers).astype(float), 1e-12)

    def _relative(self, drivers: Drivers) -> Floats:
        response = self.model.response(Inputs.of(drivers))
        return response if MODELS[self.forecast.query.model].is_naive else response * greenness.factor(drivers)
