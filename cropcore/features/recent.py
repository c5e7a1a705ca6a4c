"""A district's last record, and the two forecasts that officials make from its records today."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from cropcore.arrays import Floats, Ints, Rows, positions
from cropcore.features import averages
from cropcore.features.panel import Panel


@dataclass(frozen=True, eq=False)
class Recent(Rows):
    """`trend_t_ha` is the trend line's value in `last_year`. Every field is NaN where nothing is known."""

    last_year: Floats
    last_area_ha: Floats
    last_t_ha: Floats
    mean5_t_ha: Floats
    trend_t_ha: Floats
    trend_t_ha_year: Floats

    @classmethod
    def of(cls, panel: Panel) -> Self:
        year = np.where(np.isfinite(panel.yield_t_ha), panel.years, np.nan)
        last_year, area_ha, yield_t_ha = map(averages.latest_first, (year, panel.area_ha, panel.yield_t_ha))
        trend = averages.line(year - last_year[:, :1], panel.yield_t_ha, decay=1, damping=1e-9)
        return cls(last_year[:, 0], area_ha[:, 0], yield_t_ha[:, 0], np.nanmean(yield_t_ha[:, :5], axis=1), *trend)

    @classmethod
    def unknown(cls, count: int) -> Self:
        return cls(*np.full((len(fields(cls)), count), np.nan))

    @classmethod
    def in_districts(cls, panel: Panel, district: Ints) -> Self:
        return cls.join([cls.of(panel), cls.unknown(1)])[positions(panel.district, district)]

    def naive_t_ha(self, year: Ints | int) -> Floats:
        """[row, (five-year mean, trend)]"""
        trend_t_ha = self.trend_t_ha + self.trend_t_ha_year * (year - self.last_year)
        return np.column_stack([self.mean5_t_ha, np.maximum(trend_t_ha, 0)])
