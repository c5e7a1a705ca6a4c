"""A season's window of weather: the departures that were observed or typed, and all that derives from them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import calendars, districts
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence import climate
from cropcore.evidence.climate import Climate
from cropcore.features import physics
from cropcore.features.rows import Rows


@dataclass(frozen=True, eq=False)
class Weather(Rows):
    """Arrays are [row, position in the window], and then a variable for `normals` and `departures`."""

    months: Ints
    stages: Ints
    normals: Floats
    departures: Floats
    observed: Bools
    real_ndvi: Floats
    top_radiation_mj_m2: Floats

    @classmethod
    def of(cls, source: Climate, crop: Ints, district: Ints, year: Ints | int) -> Weather:
        """What `source` knows of each crop's window in a district (a position) and crop year."""
        windows, stages = calendars.grid()
        months = windows[crop, district] + 12 * (np.reshape(year, (-1, 1)) - FIRST_YEAR)
        departures, observed = source.during(district, months)
        latitudes = districts.table().latitude.to_numpy()[:, None]
        top_radiation = physics.top_radiation_mj_m2(latitudes, 30.4 * np.arange(12) + 15).astype(np.float32)
        return cls(
            months=months,
            stages=stages[crop, district].astype(np.int8),
            normals=source.normals[district[:, None], months % 12],
            departures=departures,
            observed=observed,
            real_ndvi=source.ndvi_during(district, months),
            top_radiation_mj_m2=top_radiation[district[:, None], months % 12],
        )

    def known_only(self, known: Bools) -> Weather:
        """With normal weather wherever `known` is false."""
        return replace(
            self,
            departures=self.departures * known[..., None],
            observed=self.observed & known,
            real_ndvi=np.where(known, self.real_ndvi, np.nan),
        )

    @cached_property
    def normal(self) -> Weather:
        return self.known_only(np.zeros_like(self.observed))

    @cached_property
    def growing(self) -> Bools:
        return self.stages > calendars.BEFORE_SOWING

    @cached_property
    def temperature_c(self) -> Floats:
        normal_c = (self.normals[..., climate.MAX_TEMPERATURE] + self.normals[..., climate.MIN_TEMPERATURE]) / 2
        return normal_c + self.departures[..., climate.TEMPERATURE]

    @cached_property
    def range_c(self) -> Floats:
        normal_c = self.normals[..., climate.MAX_TEMPERATURE] - self.normals[..., climate.MIN_TEMPERATURE]
        return np.maximum(normal_c + self.departures[..., climate.RANGE], 1)

    @cached_property
    def rain_mm(self) -> Floats:
        return self.normals[..., climate.RAIN_MM] * (1 + self.departures[..., climate.RAIN] / 100)

    @cached_property
    def relative_humidity(self) -> Floats:
        specific = self.normals[..., climate.HUMIDITY_G_KG] * (1 + self.departures[..., climate.HUMIDITY] / 100)
        return physics.relative_humidity(specific, self.temperature_c)

    @cached_property
    def radiation_mj_m2(self) -> Floats:
        return physics.solar_radiation_mj_m2(self.top_radiation_mj_m2, self.range_c)

    @cached_property
    def evapotranspiration_mm_day(self) -> Floats:
        return physics.evapotranspiration_mm_day(self.top_radiation_mj_m2, self.temperature_c, self.range_c)

    @cached_property
    def water(self) -> physics.WaterBalance:
        return physics.water_balance(self.rain_mm, self.evapotranspiration_mm_day * physics.DAYS_PER_MONTH)

    def mean(self, monthly: Floats, during: Bools) -> Floats:
        """Each row's mean over the months marked in `during`, or 0 if there are none."""
        return (monthly * during).sum(axis=1) / np.maximum(during.sum(axis=1, dtype=np.float32), 1)

    def rain_share(self, during: Bools, softening_mm: float = 1e-6) -> Floats:
        """Rain as a share of normal. Softening stops a shower in a dry season from counting as a flood."""
        total, normal = ((mm * during).sum(axis=1) for mm in (self.rain_mm, self.normals[..., climate.RAIN_MM]))
        return (total + softening_mm) / (normal + softening_mm)
