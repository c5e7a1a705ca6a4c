"""One hectare of a crop on the land that a switch moves: its yield, income and irrigation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cropcore.analysis.planning import water
from cropcore.analysis.planning.terms import Terms
from cropcore.arrays import Bools, Floats, positions
from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.features.irrigation import Irrigation
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast

M3_PER_HA_MM = 10
# A yield from less of the crop than this is that of a few chosen fields.
LEAST_AREA_HA = 100


@dataclass(frozen=True, eq=False)
class Planting:
    """One hectare of a crop in each district of the switch. `weights` is [district, row of the crop's forecast]: a
    district's own row or, where it has none, its state's rows by area."""

    terms: Terms
    weights: Floats
    yield_t_ha: Floats
    drawn_t_ha: Floats  # [district, draw]
    irrigation: Irrigation
    irrigated_share: Floats

    @classmethod
    def of(cls, engine: Engine, own: Terms, weights: Floats, old: Forecast, years: list[int]) -> Planting:
        drawn_t_ha = own.forecast.draws().yield_t_ha
        # A district without the crop may be like any of those with it, so each draw takes one of them, by area.
        rank = np.random.default_rng(0).random(drawn_t_ha.shape[1])
        like = np.array([np.searchsorted(reached, rank * reached[-1]) for reached in weights.cumsum(axis=1)])
        irrigation = water.possible(engine, own, old.drivers.history.district, years)
        yields_t_ha = weights @ own.forecast.yield_t_ha, np.take_along_axis(drawn_t_ha, like, 0)
        return cls(own, weights, *yields_t_ha, irrigation, weights @ own.irrigated_share)

    @property
    def crop(self) -> Crop:
        return self.terms.forecast.query.crop

    @cached_property
    def cost_inr_ha(self) -> Floats:
        return np.where(self.weights > 0, self.weights * self.terms.cost_inr_ha, 0).sum(axis=1)

    @cached_property
    def irrigated_m3_per_mm(self) -> Floats:
        return M3_PER_HA_MM * self.irrigated_share[:, None]

    @cached_property
    def per_hectare(self) -> dict[str, Floats]:
        """By measure, [district, outcome], where the first outcome is the expected one."""
        yield_t_ha, applied_mm = np.column_stack([self.yield_t_ha, self.drawn_t_ha]), self.irrigation.applied_mm
        return {
            "production_change_t": yield_t_ha,
            "income_change_inr": yield_t_ha * self.terms.price.inr_per_tonne - self.cost_inr_ha[:, None],
            "water_change_m3": np.column_stack([applied_mm.mean(axis=1), applied_mm]) * self.irrigated_m3_per_mm,
        }

    @property
    def consumed_m3_ha(self) -> Floats:
        return (self.irrigation.consumed_mm * self.irrigated_m3_per_mm).mean(axis=1)


def stand_ins(old: Forecast, new: Forecast) -> tuple[Floats, Bools]:
    """`Planting.weights` of the new crop, and which districts have their own row. A state without it has none."""
    here, grown = old.drivers.history.district, new.drivers.history.district
    own = positions(np.where((new.area_ha >= LEAST_AREA_HA) & ~new.borrowed, grown, -1), here)
    of_state = (districts.state_numbers()[here, None] == districts.state_numbers()[grown]) * new.area_ha
    weights = np.where(own[:, None] >= 0, own[:, None] == np.arange(len(new)), of_state)
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9), own >= 0
