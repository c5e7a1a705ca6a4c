"""Sums of districts, which share some of their luck but not all of it."""

from dataclasses import dataclass

import numpy as np

from cropcore.arrays import Floats, Ints

# Assumed correlations between the errors of a state's districts, and between those of states. They only shape the
# scale of a total's band, which is then calibrated on backtested totals.
WITHIN_STATE = 0.35
BETWEEN_STATES = 0.15


@dataclass(frozen=True)
class Total:
    """A sum of districts. The band covers yield alone: the areas are taken as given."""

    area_ha: float
    production_t: float
    lower_t: float
    upper_t: float

    def per_hectare(self) -> tuple[float, float, float]:
        """The mean yield and its bounds, in t/ha; NaN without any area."""
        area_ha = self.area_ha or np.nan
        return self.production_t / area_ha, self.lower_t / area_ha, self.upper_t / area_ha


@dataclass(frozen=True, eq=False)
class Draws:
    """[row, count]: each column is one whole season that may come about."""

    yield_t_ha: Floats
    area_ha: Floats

    @property
    def production_t(self) -> Floats:
        return self.yield_t_ha * self.area_ha


def combined(spread_t: Floats, group: Ints, correlation: float) -> Floats:
    """[group, (down, up)]: the size of error to expect in each group's sum, from its rows' [row, (down, up)]."""
    total, squares = (
        np.column_stack([np.bincount(group, side) for side in each.T]) for each in (spread_t, spread_t**2)
    )
    return np.sqrt(correlation * total**2 + (1 - correlation) * squares)


def spread(district_spread_t: Floats, state: Ints) -> Floats:
    """[1, (down, up)], for the sum of them all."""
    states = combined(district_spread_t, state, WITHIN_STATE)
    return combined(states, np.zeros(len(states), int), BETWEEN_STATES)
