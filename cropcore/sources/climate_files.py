"""Building the `Climate` from IMD's gauges, grids and bulletins, ICRISAT's normals and the monthly district weather."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats
from cropcore.catalog import districts, variables
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence.climate import NORMAL_YEARS, RAIN, Climate
from cropcore.sources import imd_grids, joining, pins, rain_bulletins, weekly_weather
from cropcore.sources.gauge_rain import Gauges
from cropcore.sources.smoothing import filled, smoothed

MAX_WIND_M_S = 10
# A typed amount is kept as a share of the normal, which therefore cannot be zero.
LEAST_NORMAL_MM = 0.1


def read(folder: Path) -> tuple[Climate, dict[str, Bools]]:
    """The climate, and for each source the districts that borrow a neighbour's values."""
    (temperature, rain, humidity), weather_borrowed = _monthly_weather(folder)
    # The monthly weather ends with a year, and IMD alone covers the next.
    years = temperature.shape[1] // 12
    cells = imd_grids.TEMPERATURE.weights(folder)
    (high, low), station_borrowed = _station_temperatures(folder, cells, months=12 * (years + 1))
    rain_mm, rain_borrowed = _icrisat_normals(pins.paths(folder, "rain-normals")[0], np.inf)
    wind, wind_borrowed = _icrisat_normals(pins.paths(folder, "wind-normals")[0], MAX_WIND_M_S)

    gauges = Gauges.read(folder, cells.sum(axis=1), FIRST_YEAR + years - 1)
    rain_mm = np.maximum(gauges.scaled_normals(np.maximum(rain_mm, LEAST_NORMAL_MM)), LEAST_NORMAL_MM)
    normals = np.stack([_normal(high), _normal(low), rain_mm, 1000 * _normal(humidity), wind], axis=-1)
    rain_mm = _repeated(rain_mm, rain)
    rain_share = gauges.scaled_rain(1 + smoothed(_percent_of_normal(rain), rain_mm + 1) / 100, rain_mm)

    recent = weekly_weather.temperatures(folder, (_normal(high), _normal(low)), high.shape[1])
    high, low = (np.where(np.isnan(old), new, _less_normal(old)) for old, new in zip((high, low), recent, strict=True))
    # Each temperature source drifts in its own way; their mean forecasts better than either.
    warmth = np.ma.masked_invalid([_a_year_longer(_less_normal(temperature)), (high + low) / 2]).mean(axis=0)
    departures = [
        smoothed(warmth.filled(np.nan)),
        _a_year_longer(np.minimum(100 * (rain_share - 1), variables.RAIN.high)),
        _a_year_longer(smoothed(_percent_of_normal(humidity))),
        smoothed(high - low),
    ]
    climate = Climate(normals.astype(np.float32), np.stack(departures, axis=-1))
    climate = _with_latest_rain(climate, folder, pd.Timestamp(FIRST_YEAR + years, 1, 1))
    borrowed = {
        "monthly weather": weather_borrowed,
        "temperature normals": station_borrowed,
        "rain normals": rain_borrowed,
        "wind normals": wind_borrowed,
    }
    # Rounded to the half precision in which a bundle stores them, so that training sees what forecasts will.
    return replace(climate, departures=climate.departures.astype(np.float16).astype(np.float32)), borrowed


def _with_latest_rain(climate: Climate, folder: Path, since: pd.Timestamp) -> Climate:
    """IMD's own figure for each district that has one, and the neighbours' for the others."""
    rows = pd.concat([weekly_weather.rain(folder), rain_bulletins.periods(folder)], ignore_index=True)
    climate = climate.with_observations(rows[rows.start >= since])
    assert climate.apportioned is not None
    rain, apportioned = climate.departures[..., RAIN], climate.apportioned[..., RAIN]
    apportioned[:] = filled(np.where(np.isnan(rain), np.nan, apportioned)) > 0.5
    rain[:] = filled(rain)
    return climate


def _a_year_longer(monthly: Floats) -> Floats:
    return np.pad(monthly, ((0, 0), (0, 12)), constant_values=np.nan)


def _normal(monthly: Floats) -> Floats:
    return np.nanmean(monthly[:, : 12 * len(NORMAL_YEARS)].reshape(len(monthly), -1, 12), axis=1)


def _repeated(normal: Floats, like: Floats) -> Floats:
    return np.tile(normal, like.shape[1] // 12)


def _less_normal(monthly: Floats) -> Floats:
    return monthly - _repeated(_normal(monthly), monthly)


def _percent_of_normal(monthly: Floats) -> Floats:
    return 100 * _less_normal(monthly) / np.maximum(_repeated(_normal(monthly), monthly), 1e-12)


def _monthly_weather(folder: Path) -> tuple[list[Floats], Bools]:
    rows = pd.read_csv(pins.paths(folder, "weather")[0], parse_dates=["time"])
    rows = rows[rows.Dist_States.str.startswith("IND_")]
    rows[["district", "state"]] = rows.Dist_States.str.removeprefix("IND_").str.rsplit("_", n=1, expand=True)
    rows = joining.with_codes(rows, "state", "district").drop_duplicates(["district_code", "time"])
    table = rows.pivot(index="district_code", columns="time").reindex(districts.table().index)
    has_value = table["mean_Rain"].notna().all(axis=1).to_numpy()
    donors = joining.donors(has_value)
    return [table[name].to_numpy(float)[donors] for name in ("mean_temperature", "mean_Rain", "mean_SH")], ~has_value


def _station_temperatures(folder: Path, cells: Floats, months: int) -> tuple[list[Floats], Bools]:
    """Monthly means of the daily maximum and minimum, over each district's valid grid cells."""
    high, low = np.full((2, len(cells), months), np.nan)
    for path in pins.paths(folder, "temperature"):
        year = int(path.stem[-4:])
        daily = imd_grids.TEMPERATURE.district_means(path.read_bytes(), cells)
        month_of_day = pd.date_range(f"{year}-01-01", periods=daily.shape[1]).month
        start = 12 * (year - FIRST_YEAR)
        target = high if "max" in path.name.lower() else low
        target[:, start : start + 12] = pd.DataFrame(daily.T).groupby(month_of_day).mean().T
    has_value = np.isfinite((high + low)[:, : 12 * len(NORMAL_YEARS)]).all(axis=1)
    donors = joining.donors(has_value)
    return [high[donors], low[donors]], ~has_value


def _icrisat_normals(path: Path, ceiling: float) -> tuple[Floats, Bools]:
    rows = pd.read_csv(path)
    months = rows.columns[-12:]
    rows = joining.with_codes(rows)
    values = rows[months].where((rows[months] >= 0) & (rows[months] <= ceiling))
    return joining.for_every_district(values.groupby(rows.district_code).mean())
