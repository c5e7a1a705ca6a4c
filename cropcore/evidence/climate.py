"""Each district's monthly normals, and how far each month since 2000 departed from them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import districts

NORMAL_YEARS = range(2000, 2011)
NORMALS = ("max_temperature_c", "min_temperature_c", "rain_mm", "humidity_g_kg", "wind_m_s")
MAX_TEMPERATURE, MIN_TEMPERATURE, RAIN_MM, HUMIDITY_G_KG, WIND = range(len(NORMALS))
DEPARTURES = ("temperature_c", "rain_pct", "humidity_pct", "range_c")
TEMPERATURE, RAIN, HUMIDITY, RANGE = range(len(DEPARTURES))
OBSERVATION_COLUMNS = ["district_code", "month", "temperature_c", "rain_pct", "ndvi"]


@dataclass(frozen=True, eq=False)
class Climate:
    """`normals` is [district, calendar month, NORMALS]. `departures` is [district, month number, DEPARTURES],
    and NaN where nothing is known. `ndvi` is [district, month number], where a user has given real values."""

    normals: Floats
    departures: Floats
    ndvi: Floats | None = None

    @cached_property
    def last_month(self) -> int:
        """The latest month number observed in every district."""
        return int(np.flatnonzero(np.isfinite(self.departures[..., RAIN]).all(axis=0))[-1])

    def normal_table(self, district_code: int) -> pd.DataFrame:
        """By calendar month (0 for January): `NORMALS` and the mean `temperature_c`."""
        table = pd.DataFrame(self.normals[districts.positions(district_code)], columns=NORMALS)
        return table.assign(temperature_c=(table.max_temperature_c + table.min_temperature_c) / 2)

    def during(self, district: Ints, months: Ints) -> tuple[Floats, Bools]:
        """Departures in `months` [row, position], normal where unknown, and which months are known."""
        found = _gather(self.departures, district, months)
        return np.nan_to_num(found), np.isfinite(found[..., TEMPERATURE]) | np.isfinite(found[..., RAIN])

    def ndvi_during(self, district: Ints, months: Ints) -> Floats:
        if self.ndvi is None:
            return np.full(months.shape, np.nan, dtype=np.float32)
        return _gather(self.ndvi, district, months)

    def with_observations(self, observations: pd.DataFrame) -> Climate:
        """With a user's months laid over these. Columns are `OBSERVATION_COLUMNS`; NaN leaves a value as it is."""
        if observations.empty:
            return self
        district, month = districts.positions(observations.district_code), observations.month.to_numpy(dtype=int)
        extra_months = max(0, month.max() + 1 - self.departures.shape[1])
        departures = np.pad(self.departures, ((0, 0), (0, extra_months), (0, 0)), constant_values=np.nan)
        ndvi = np.full(departures.shape[:2], np.nan, dtype=np.float32)
        if self.ndvi is not None:
            ndvi[:, : self.ndvi.shape[1]] = self.ndvi
        targets = {"temperature_c": departures[..., TEMPERATURE], "rain_pct": departures[..., RAIN], "ndvi": ndvi}
        for column, target in targets.items():
            values = observations[column].to_numpy(dtype=float)
            given = np.isfinite(values)
            target[district[given], month[given]] = values[given]
        return replace(self, departures=departures, ndvi=ndvi)


def _gather(values: Floats, district: Ints, months: Ints) -> Floats:
    found = values[district[:, None], months.clip(0, values.shape[1] - 1)]
    found[(months < 0) | (months >= values.shape[1])] = np.nan
    return found
