"""Each district's monthly normals, and how far each month since 2000 departed from them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import districts, variables
from cropcore.evidence import periods

NORMAL_YEARS = range(2000, 2011)
NORMALS = ("max_temperature_c", "min_temperature_c", "rain_mm", "humidity_g_kg", "wind_m_s")
MAX_TEMPERATURE, MIN_TEMPERATURE, RAIN_MM, HUMIDITY_G_KG, WIND = range(len(NORMALS))
DEPARTURES = tuple(variable.name for variable in variables.DEPARTURES)
TEMPERATURE, RAIN, HUMIDITY, RANGE = range(len(DEPARTURES))
OBSERVATION_COLUMNS = ["district_code", "month", "temperature_c", "rain_pct", "ndvi"]
EARLIER_NDVI_YEARS = 5
DAYS_IN_MONTH = np.array([31, 28.25, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])


@dataclass(frozen=True, eq=False)
class Climate:
    """`normals` is [district, calendar month, NORMALS]. `departures` is [district, month number, DEPARTURES],
    and NaN where nothing is known. `ndvi` is [district, month number], where a user has given real values.
    `apportioned` is shaped like `departures`, and marks the values that were shared out from a longer period."""

    normals: Floats
    departures: Floats
    ndvi: Floats | None = None
    apportioned: Bools | None = None

    @cached_property
    def last_months(self) -> frozendict[str, int]:
        """For each of `DEPARTURES`, the latest month number observed in every district."""
        complete = np.isfinite(self.departures).all(axis=0)
        return frozendict({name: int(np.flatnonzero(complete[:, i])[-1]) for i, name in enumerate(DEPARTURES)})

    @property
    def last_month(self) -> int:
        """That of rain."""
        return self.last_months[variables.RAIN.name]

    @cached_property
    def daily_rain_mm(self) -> Floats:
        """[district, calendar month]: the normal rain of one day."""
        return self.normals[..., RAIN_MM] / DAYS_IN_MONTH

    def normal_table(self, district_code: int) -> pd.DataFrame:
        """By calendar month (0 for January): `NORMALS` and the mean `temperature_c`."""
        table = pd.DataFrame(self.normals[districts.positions(district_code)], columns=NORMALS)
        return table.assign(temperature_c=(table.max_temperature_c + table.min_temperature_c) / 2)

    def until(self, month: int) -> Climate:
        """With nothing known after a month number."""
        known = np.s_[:, : month + 1]
        ndvi = None if self.ndvi is None else self.ndvi[known]
        apportioned = None if self.apportioned is None else self.apportioned[known]
        return Climate(self.normals, self.departures[known], ndvi, apportioned)

    def during(self, district: Ints, months: Ints) -> Floats:
        """Departures in `months` [row, position], and NaN where they are unknown."""
        return _gather(self.departures, district, months)

    def ndvi_during(self, district: Ints, months: Ints) -> Floats:
        if self.ndvi is None:
            return np.full(months.shape, np.nan, dtype=np.float32)
        return _gather(self.ndvi, district, months)

    def earlier_ndvi_during(self, district: Ints, months: Ints) -> Floats:
        """The mean of the same calendar months in the years before, and NaN where none has a value."""
        if self.ndvi is None:
            return self.ndvi_during(district, months)
        earlier = [self.ndvi_during(district, months - 12 * (back + 1)) for back in range(EARLIER_NDVI_YEARS)]
        return np.ma.masked_invalid(earlier).mean(axis=0).filled(np.nan).astype(np.float32)

    def apportioned_during(self, district: Ints, months: Ints) -> Bools:
        """[row, position, DEPARTURES]"""
        return _gather(self._apportioned, district, months, fill=False)

    def with_observations(self, observations: pd.DataFrame) -> Climate:
        """With reported weather laid over this. A row has a `district_code`, a `month` or else its `start` and `end`
        days, and any of `DEPARTURES` and `ndvi`; NaN leaves a value as it is."""
        if observations.empty:
            return self
        rows = periods.dated(observations)
        length = max(self.departures.shape[1], periods.month_numbers(rows.end).max() + 1)
        departures, apportioned = _extended(self.departures, length, np.nan), _extended(self._apportioned, length, 0)
        even = np.ones(self.normals.shape[:2])
        for index, variable in enumerate(variables.DEPARTURES):
            if variable.name in rows:
                held = periods.Months(departures[..., index], apportioned[..., index])
                weights = self.daily_rain_mm if variable is variables.RAIN else even
                departures[..., index], apportioned[..., index] = periods.overlaid(held, rows, variable, weights)
        ndvi = None if self.ndvi is None else _extended(self.ndvi, length, np.nan)
        if "ndvi" in rows and rows.ndvi.notna().any():
            unknown = np.full(departures.shape[:2], np.nan, np.float32)
            held = periods.Months(unknown if ndvi is None else ndvi, np.zeros(unknown.shape, bool))
            ndvi = periods.overlaid(held, rows, variables.NDVI, even).values
        return replace(self, departures=departures, ndvi=ndvi, apportioned=apportioned)

    @cached_property
    def _apportioned(self) -> Bools:
        return np.zeros(self.departures.shape, bool) if self.apportioned is None else self.apportioned.astype(bool)


def _extended(values: np.ndarray, months: int, fill: float) -> np.ndarray:
    padding = [(0, 0)] * values.ndim
    padding[1] = (0, months - values.shape[1])
    return np.pad(values, padding, constant_values=fill)


def _gather(values: np.ndarray, district: Ints, months: Ints, fill: float = np.nan) -> np.ndarray:
    found = values[district[:, None], months.clip(0, values.shape[1] - 1)]
    found[(months < 0) | (months >= values.shape[1])] = fill
    return found
