"""A season in progress: its weather month by month, how the forecast moved, and the past years most like it.

The weather of a state or of India is the mean of its districts', weighted by the crop's area.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.analysis import presets
from cropcore.arrays import Bools, Floats
from cropcore.catalog.units import rainfall_class
from cropcore.catalog.window import MONSOON, STAGES
from cropcore.evidence import climate
from cropcore.evidence.records import of_crop
from cropcore.features.weather import Weather
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast

SIMILAR_YEARS = 5
SIMILAR_COLUMNS = ["year", "rain_pct", "temperature_c", "effect_pct", "recorded_pct"]
# In likeness, the season's total counts for this many times its pattern over the months.
TOTAL_WEIGHT = 3
MIN_EARLIER_RECORDS = 3


@dataclass(frozen=True)
class Rainfall:
    rain_mm: float
    departure_pct: float

    @property
    def imd_class(self) -> str:
        return rainfall_class(self.departure_pct)


def months(forecast: Forecast) -> pd.DataFrame:
    """The twelve months up to harvest, by month number: the crop's `stage`, whether the month is `observed`, and its
    weather as amounts, normals and departures. Columns that a user can report have `ObservedMonth`'s names."""
    query, weather = forecast.query, forecast.drivers.weather
    window = query.window.months
    # [month, row, position]: across India, windows differ from state to state.
    weight = (weather.window.months == window[:, None, None]) * forecast.area_shares[:, None]
    weight /= weight.sum(axis=(1, 2), keepdims=True)
    monthly = [weather.rain_mm, weather.normal.rain_mm, weather.temperature_c, weather.normal.temperature_c]
    rain_mm, normal_mm, mean_c, normal_c, known = np.einsum("mrp,vrp->vm", weight, [*monthly, weather.observed])
    columns = {
        "stage": np.array(STAGES)[query.window.stages],
        "observed": known > 0.5,
        "rain_mm": rain_mm,
        "normal_rain_mm": normal_mm,
        "rain_pct": 100 * (rain_mm / normal_mm - 1),
        "mean_temperature_c": mean_c,
        "normal_temperature_c": normal_c,
        "temperature_c": mean_c - normal_c,
    }
    return pd.DataFrame(columns, pd.Index(window, name="month"))


def rainfall(forecast: Forecast) -> dict[str, Rainfall]:
    """Of the `monsoon`, of the `season` from sowing to harvest and, if any of that is observed, `so_far`."""
    weather, area = forecast.drivers.weather, forecast.area_shares[:, None]
    spans = {
        "so_far": weather.growing & weather.observed,
        "season": weather.growing,
        "monsoon": weather.window.during(MONSOON),
    }
    found = {}
    for name, during in spans.items():
        if during.any():
            total, normal = (float((each.rain_mm * during * area).sum()) for each in (weather, weather.normal))
            found[name] = Rainfall(total, 100 * (total / normal - 1))
    return found


def movement(engine: Engine, forecast: Forecast) -> pd.DataFrame:
    """The yield and its bounds as of each observed `month`, and the month before the first. Empty if none is."""
    weather = forecast.drivers.weather
    known = np.unique(weather.window.months[weather.observed]).tolist()
    steps = [known[0] - 1, *known] if known else []
    rows = [(month, *engine.run(replace(forecast.query, as_of=month)).mean_with_band) for month in steps]
    return pd.DataFrame(rows, columns=["month", "yield_t_ha", "lower_t_ha", "upper_t_ha"])


def similar_years(engine: Engine, forecast: Forecast) -> pd.DataFrame:
    """`SIMILAR_COLUMNS` for the years nearest to this one in the months that depart from normal, nearest first.

    `rain_pct` and `temperature_c` are that year's in those months. `effect_pct` is what its whole weather would do to
    this forecast, and `recorded_pct` how its harvest stood against the five years before (NaN without the records).
    """
    query, drivers, area = forecast.query, forecast.drivers, forecast.area_shares
    source = engine.series.offline.climate
    years = np.array([year for year in presets.weather_years(source, query.calendar) if year != query.year])
    compared = drivers.weather.departures[..., [climate.RAIN, climate.TEMPERATURE]] != 0
    # Rain before sowing is stored in the soil, and warmth is not.
    compared[..., 1] &= drivers.weather.growing
    if not compared.any():
        return pd.DataFrame(columns=SIMILAR_COLUMNS)
    rows = np.tile(np.arange(len(drivers)), len(years))
    past = Weather.of(
        source, drivers.history.crop[rows], drivers.history.district[rows], np.repeat(years, len(drivers))
    )
    then, now = _anomalies(past, area), _anomalies(drivers.weather, area)

    # Rain counts in millimetres, so that a wet month outweighs a shower in a dry one.
    weight = np.tensordot(area, compared, 1)
    apart = weight * (then - now) / then.std(axis=(0, 1))
    distance = (apart**2).sum(axis=(1, 2)) + TOTAL_WEIGHT * (apart.sum(axis=1) ** 2).sum(axis=1)
    nearest = np.argsort(distance)[:SIMILAR_YEARS]
    rain_months, warm_months = (_or_all(weight[:, variable] > 0) for variable in range(2))
    normal_mm = (area @ drivers.weather.normal.rain_mm)[rain_months].sum()
    chosen = [past[index * len(drivers) : (index + 1) * len(drivers)] for index in nearest]
    means_t_ha = engine.response(forecast).means_t_ha(
        list(map(drivers.with_weather, (drivers.weather.normal, *chosen)))
    )
    figures = [
        years[nearest],
        100 * then[nearest][:, rain_months, 0].sum(axis=1) / normal_mm,
        then[nearest][:, warm_months, 1].mean(axis=1),
        100 * (means_t_ha[1:] / means_t_ha[0] - 1),
        recorded_pct(engine, forecast).reindex(years[nearest]).to_numpy(),
    ]
    return pd.DataFrame(dict(zip(SIMILAR_COLUMNS, figures, strict=True)))


def _anomalies(weather: Weather, area: Floats) -> Floats:
    """[year, position, (rain in mm, temperature)], from rows that hold each year's districts in turn."""
    rain_mm = weather.normals[..., climate.RAIN_MM] * weather.departures[..., climate.RAIN] / 100
    both = np.stack([rain_mm, weather.departures[..., climate.TEMPERATURE]], axis=-1)
    return np.einsum("r,yrpv->ypv", area, both.reshape(-1, len(area), *both.shape[1:]))


def _or_all(chosen: Bools) -> Bools:
    return chosen | ~chosen.any()


def recorded_pct(engine: Engine, forecast: Forecast) -> pd.Series:
    """Each year's recorded yield against the mean of the five before, over the districts that have enough of them."""
    crop, rows = forecast.query.crop, engine.evidence.records
    if rows is None:
        return pd.Series(dtype=float)
    rows = rows[rows.district_code.isin(forecast.places.district_code)]
    rows = of_crop(rows, crop).sort_values("year")
    yields = rows.groupby("district_code").yield_t_ha
    earlier = pd.concat([yields.shift(back) for back in range(1, 6)], axis=1)
    area_ha = rows.area_ha * (earlier.count(axis=1) >= MIN_EARLIER_RECORDS)
    harvested, expected = (
        (area_ha * t_ha).groupby(rows.year).sum() for t_ha in (rows.yield_t_ha, earlier.mean(axis=1))
    )
    return 100 * (harvested / expected - 1)
