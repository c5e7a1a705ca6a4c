"""A forecast beside its normal and its outcome: for the whole place, and district by district."""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from cropcore.analysis import track_record
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast

MAIN_AREA_PCT = 95


def is_main(area_ha: pd.Series) -> pd.Series:
    """Whether each is among the largest, which make up `MAIN_AREA_PCT` of the area."""
    area_ha = area_ha.sort_values(ascending=False)
    return area_ha.cumsum() - area_ha <= MAIN_AREA_PCT / 100 * area_ha.sum()


@dataclass(frozen=True, eq=False)
class Summary:
    """Means are by the forecast's own areas. A past season's five-year mean is NaN until the records are downloaded,
    and so is `observed_t_ha` for any season without a record."""

    forecast: Forecast
    yield_t_ha: float
    lower_t_ha: float
    upper_t_ha: float
    mean5_t_ha: float
    observed_t_ha: float
    observed_by_district_t_ha: pd.Series

    @classmethod
    def of(cls, engine: Engine, forecast: Forecast) -> Summary:
        year, observed_t_ha, by_district = forecast.query.year, math.nan, pd.Series(dtype=float)
        rows = track_record.recorded(engine, forecast.query)
        if rows is not None and len(own := rows[rows.year == year]):
            observed_t_ha = track_record.yearly_means(rows).get(year, math.nan)
            by_district = own.set_index("district_code").yield_t_ha
        mean5_t_ha = forecast.mean(forecast.recent.mean5_t_ha)
        return cls(forecast, *forecast.mean_with_band, mean5_t_ha, observed_t_ha, by_district)

    @property
    def has_normal(self) -> bool:
        return math.isfinite(self.mean5_t_ha)

    @property
    def last_record_year(self) -> int:
        """That of the typical district, where it `has_normal`."""
        return int(pd.Series(self.forecast.recent.last_year).median())

    @cached_property
    def districts(self) -> pd.DataFrame:
        """`Forecast.table_with_change` by district code. The forecast and the harvest are also given in percent above
        the five-year mean, and the band's width in percent of the forecast. Main growers are the largest, up to
        `MAIN_AREA_PCT` of the area: the others' yields swing most and matter least."""
        rows = self.forecast.table_with_change.set_index("district_code")
        return rows.assign(
            above_mean5_pct=100 * (rows.yield_t_ha / rows.mean5_t_ha - 1),
            observed_above_mean5_pct=100 * (self.observed_by_district_t_ha / rows.mean5_t_ha - 1),
            width_pct=100 * (rows.upper_t_ha - rows.lower_t_ha) / rows.yield_t_ha,
            is_main_grower=is_main(rows.area_ha),
        )
