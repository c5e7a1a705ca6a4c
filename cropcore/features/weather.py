"""A season's window of weather: the departures that were observed or typed, and all that derives from them."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from cropcore.arrays import Bools, Floats, Ints, Names, Rows
from cropcore.catalog import calendars, districts
from cropcore.catalog.dates import MONTHS
from cropcore.catalog.window import Window
from cropcore.evidence import climate
from cropcore.evidence.climate import Climate
from cropcore.features import physics


@dataclass(frozen=True, eq=False)
class Weather(Rows):
    """Arrays are [row, position in the window], and then a variable for `normals`, `departures` and `known`.
    A departure that is not `known` is assumed: normal, unless a scenario has changed it."""

    crop: Names
    window: Window
    normals: Floats
    departures: Floats
    known: Bools
    real_ndvi: Floats
    earlier_ndvi: Floats
    top_radiation_mj_m2: Floats

    @classmethod
    def of(cls, source: Climate, crop: Names, district: Ints, year: Ints | int) -> Weather:
        """What `source` knows of each crop's window in a district (a position) and crop year."""
        window = calendars.windows(crop, district, year)
        departures = source.during(district, window.months)
        return cls(
            crop=crop,
            window=window,
            normals=window.by_position(source.normals[district]),
            departures=np.nan_to_num(departures),
            known=np.isfinite(departures),
            real_ndvi=source.ndvi_during(district, window.months),
            earlier_ndvi=source.earlier_ndvi_during(district, window.months),
            top_radiation_mj_m2=window.by_position(_top_radiation_mj_m2()[district]),
        )

    def only(self, months: Bools) -> Weather:
        """With nothing known outside the marked months."""
        return replace(
            self,
            departures=self.departures * months[..., None],
            known=self.known & months[..., None],
            real_ndvi=np.where(months, self.real_ndvi, np.nan),
        )

    def as_of(self, month: Ints | int | None) -> Weather:
        """With nothing known after a month number, or after each row's."""
        return self if month is None else self.only(self.window.months <= np.asarray(month)[..., None])

    @cached_property
    def normal(self) -> Weather:
        return self.only(np.zeros_like(self.growing))

    @property
    def observed(self) -> Bools:
        """The months whose rain is known, which does most to settle a harvest."""
        return self.known[..., climate.RAIN]

    @property
    def growing(self) -> Bools:
        return self.window.growing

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


@cache
def _top_radiation_mj_m2() -> Floats:
    """[district, calendar month], in mid-month."""
    days = physics.DAYS_PER_MONTH * np.arange(len(MONTHS)) + 15
    return physics.top_radiation_mj_m2(districts.table().latitude.to_numpy()[:, None], days).astype(np.float32)
