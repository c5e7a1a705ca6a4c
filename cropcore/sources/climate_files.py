"""Building the `Climate` from IMD's temperature grids, ICRISAT's normals and the monthly district weather."""

from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats
from cropcore.catalog import districts, variables
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence.climate import NORMAL_YEARS, Climate
from cropcore.sources import joining, pins

IMD_SIDE = 31
IMD_MISSING_C = 99
MAX_WIND_M_S = 10
SMOOTHING_KM = 100


def read(folder: Path) -> tuple[Climate, dict[str, Bools]]:
    """The climate, and for each source the districts that borrow a neighbour's values."""
    (temperature, rain, humidity), weather_borrowed = _monthly_weather(folder)
    (high, low), station_borrowed = _station_temperatures(folder, months=temperature.shape[1])
    rain_mm, rain_borrowed = _icrisat_normals(pins.paths(folder, "rain-normals")[0], np.inf)
    # A typed amount is kept as a share of the normal, which therefore cannot be zero.
    rain_mm = np.maximum(rain_mm, 0.1)
    wind, wind_borrowed = _icrisat_normals(pins.paths(folder, "wind-normals")[0], MAX_WIND_M_S)

    normals = np.stack([_normal(high), _normal(low), rain_mm, 1000 * _normal(humidity), wind], axis=-1)
    # Each temperature source drifts in its own way; their mean forecasts better than either.
    warmth = np.nanmean([_less_normal(temperature), _less_normal((high + low) / 2)], axis=0)
    departures = np.stack(
        [
            _smoothed(warmth),
            np.minimum(_smoothed(_percent_of_normal(rain), _repeated(rain_mm, rain) + 1), variables.RAIN.high),
            _smoothed(_percent_of_normal(humidity)),
            _smoothed(_less_normal(high - low)),
        ],
        axis=-1,
    )
    borrowed = {
        "monthly weather": weather_borrowed,
        "temperature normals": station_borrowed,
        "rain normals": rain_borrowed,
        "wind normals": wind_borrowed,
    }
    # Rounded to the half precision in which a bundle stores them, so that training sees what forecasts will.
    return Climate(normals.astype(np.float32), departures.astype(np.float16).astype(np.float32)), borrowed


def _normal(monthly: Floats) -> Floats:
    return np.nanmean(monthly[:, : 12 * len(NORMAL_YEARS)].reshape(len(monthly), -1, 12), axis=1)


def _repeated(normal: Floats, like: Floats) -> Floats:
    return np.tile(normal, like.shape[1] // 12)


def _less_normal(monthly: Floats) -> Floats:
    return monthly - _repeated(_normal(monthly), monthly)


def _percent_of_normal(monthly: Floats) -> Floats:
    return 100 * _less_normal(monthly) / np.maximum(_repeated(_normal(monthly), monthly), 1e-12)


def _smoothed(departures: Floats, weights: Floats | float = 1.0) -> Floats:
    """Averaged with nearby districts, since one district's gridded value is noisy. Missing months stay missing."""
    nearness = np.exp(-((districts.distances_km() / SMOOTHING_KM) ** 2))
    weights = weights * np.isfinite(departures)
    with np.errstate(invalid="ignore"):
        return (nearness @ (np.nan_to_num(departures) * weights)) / (nearness @ weights)


def _monthly_weather(folder: Path) -> tuple[list[Floats], Bools]:
    rows = pd.read_csv(pins.paths(folder, "weather")[0], parse_dates=["time"])
    rows = rows[rows.Dist_States.str.startswith("IND_")]
    rows[["district", "state"]] = rows.Dist_States.str.removeprefix("IND_").str.rsplit("_", n=1, expand=True)
    rows = joining.with_codes(rows, "state", "district").drop_duplicates(["district_code", "time"])
    table = rows.pivot(index="district_code", columns="time").reindex(districts.table().index)
    has_value = table["mean_Rain"].notna().all(axis=1).to_numpy()
    donors = joining.donors(has_value)
    return [table[name].to_numpy(float)[donors] for name in ("mean_temperature", "mean_Rain", "mean_SH")], ~has_value


def _station_temperatures(folder: Path, months: int) -> tuple[list[Floats], Bools]:
    """Monthly means of the daily maximum and minimum, over each district's valid grid cells."""
    weights = _cell_weights(folder)
    high, low = np.full((2, len(weights), months), np.nan)
    for path in pins.paths(folder, "temperature"):
        year = int(path.stem[-4:])
        grid = np.fromfile(path, dtype="<f4").reshape(-1, IMD_SIDE, IMD_SIDE).transpose(2, 1, 0)
        cells = grid.reshape(IMD_SIDE**2, -1)
        valid = cells < IMD_MISSING_C
        with np.errstate(invalid="ignore"):
            daily = (weights @ np.where(valid, cells, 0)) / (weights @ valid)
        month_of_day = pd.date_range(f"{year}-01-01", periods=cells.shape[1]).month
        start = 12 * (year - FIRST_YEAR)
        target = high if "max" in path.name.lower() else low
        target[:, start : start + 12] = pd.DataFrame(daily.T).groupby(month_of_day).mean().T
    has_value = np.isfinite((high + low)[:, : 12 * len(NORMAL_YEARS)]).all(axis=1)
    donors = joining.donors(has_value)
    return [high[donors], low[donors]], ~has_value


def _cell_weights(folder: Path) -> Floats:
    """[district, grid cell]"""
    regions = dict(np.load(pins.paths(folder, "districts", "regions.npz")[0]))
    weights = np.zeros((len(districts.table()), IMD_SIDE**2), dtype=np.float32)
    for region in np.flatnonzero((regions["reg_type"] == 1) & (regions["reg_code"] != "")):
        cells = slice(*regions["t100_ptr"][region : region + 2])
        district = districts.positions(int(regions["reg_code"][region]))
        weights[district, regions["t100_cell"][cells]] = regions["t100_frac"][cells]
    return weights


def _icrisat_normals(path: Path, ceiling: float) -> tuple[Floats, Bools]:
    rows = pd.read_csv(path)
    months = rows.columns[-12:]
    rows = joining.with_codes(rows)
    values = rows[months].where((rows[months] >= 0) & (rows[months] <= ceiling))
    return joining.for_every_district(values.groupby(rows.district_code).mean())
