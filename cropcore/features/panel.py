"""One crop's cleaned records as [district, year] arrays, beside the weather stress of each season."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cropcore.arrays import Floats, Ints
from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence import Evidence
from cropcore.features import stress
from cropcore.features.weather import Weather


@dataclass(frozen=True, eq=False)
class Panel:
    """The districts that have a record of the crop. Yields and areas are NaN in a year without one."""

    crop: Crop
    evidence: Evidence
    district: Ints
    years: Ints
    yield_t_ha: Floats
    area_ha: Floats

    @classmethod
    def of(cls, crop: Crop, evidence: Evidence) -> Self:
        own, years = evidence.cleaned_of(crop), np.arange(FIRST_YEAR, evidence.cleaned.year.max() + 1)
        district, row = np.unique(districts.positions(own.district_code), return_inverse=True)
        figures = np.full((2, len(district), len(years)), np.nan)
        figures[:, row, own.year.to_numpy() - FIRST_YEAR] = own[["yield_t_ha", "area_ha"]].to_numpy().T
        return cls(crop, evidence, district, years, *figures)

    def __len__(self) -> int:
        return len(self.district)

    @cached_property
    def stress(self) -> Floats:
        """[district, year, STRESSES], and 0 in a year without a record."""
        row, column = np.nonzero(np.isfinite(self.yield_t_ha))
        crop, found = np.full(len(row), self.crop.key), np.zeros((*self.yield_t_ha.shape, len(stress.STRESSES)), "f4")
        weather = Weather.of(self.evidence.climate, crop, self.district[row], self.years[column])
        found[row, column] = stress.measure(weather)
        return found

    @property
    def irrigated_share(self) -> Floats:
        """[district, year]"""
        return self._by_year(self.evidence.farms.irrigated_share_of(self.crop))

    @property
    def fertiliser_kg_ha(self) -> Floats:
        """[district, year]"""
        return self._by_year(self.evidence.farms.fertiliser_kg_ha)

    def _by_year(self, values: Floats) -> Floats:
        return values[self.district].take(self.years - FIRST_YEAR, axis=1, mode="clip")
