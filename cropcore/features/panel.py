"""One crop's records as [district, year] arrays, beside the weather stress of each season."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints
from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence.climate import Climate
from cropcore.features import stress
from cropcore.features.weather import Weather


@dataclass(frozen=True, eq=False)
class Panel:
    """Column 0 is `FIRST_YEAR`. Yields and areas are NaN where there is no record."""

    crop: Crop
    district: Ints
    yield_t_ha: Floats
    area_ha: Floats
    stress: Floats

    @classmethod
    def of(cls, crop: Crop, records: pd.DataFrame, climate: Climate) -> Panel:
        own = records[(records.crop == crop.name) & (records.season == crop.season) & (records.year >= FIRST_YEAR)]
        years = np.arange(FIRST_YEAR, records.year.max() + 1)
        table = own.pivot(index="district_code", columns="year")
        yields, areas = (table[column].reindex(columns=years) for column in ("yield_t_ha", "area_ha"))
        district = districts.positions(table.index)
        cells = np.repeat(district, len(years))
        weather = Weather.of(climate, np.full_like(cells, crop.index), cells, np.tile(years, len(district)))
        measured = stress.measure(weather).reshape(len(district), len(years), -1)
        return cls(crop, district, yields.to_numpy(float), areas.to_numpy(float), measured)

    @property
    def last_year(self) -> int:
        return FIRST_YEAR + self.yield_t_ha.shape[1] - 1

    def through(self, year: int) -> Panel:
        """Only what was on record by the end of `year`, districts included."""
        years = slice(year - FIRST_YEAR + 1)
        known = np.isfinite(self.yield_t_ha[:, years]).any(axis=1)
        return replace(
            self,
            district=self.district[known],
            yield_t_ha=self.yield_t_ha[known, years],
            area_ha=self.area_ha[known, years],
            stress=self.stress[known, years],
        )
