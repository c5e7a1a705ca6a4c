"""Sums of districts, and the whole seasons that their ranges are read from."""

from dataclasses import dataclass

import numpy as np

from cropcore.arrays import Floats


@dataclass(frozen=True)
class Total:
    """A sum of districts."""

    area_ha: float
    production_t: float
    lower_t: float
    upper_t: float

    def per_hectare(self) -> tuple[float, float, float]:
        """The mean yield and its bounds, in t/ha; NaN without any area. For areas that were given."""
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


def band(sums: Floats, expected: Floats | float, level: float) -> tuple[Floats, Floats]:
    """The middle `level` percent of drawn `sums` [..., count], widened if need be to hold the `expected` one."""
    lower, upper = np.quantile(sums, [0.5 - level / 200, 0.5 + level / 200], axis=-1)
    return np.minimum(lower, expected), np.maximum(upper, expected)
