"""Real NDVI, from MODIS in Madhya Pradesh: how well the proxy follows it, and what it adds to the forecasts."""

import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.arrays import positions
from cropcore.catalog import crops, dates, districts
from cropcore.evidence.climate import Climate
from cropcore.evidence.farms import Farms
from cropcore.features import greenness, physics
from cropcore.features.drivers import Drivers
from cropcore.features.weather import Weather
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.intake.additions import Additions
from cropcore.models.registry import DEFAULT
from cropcore.sources import pins
from cropcore.training.seasons import Seasons
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

STATE = "Madhya Pradesh"
FIRST_SCORED_YEAR = FIRST_TEST_YEAR + 2
MIN_CASES = 100


def correlations(folder: Path, climate: Climate, farms: Farms) -> dict[str, float]:
    """The proxy against MODIS: month by month, and as departures from each district's usual month."""
    real = _monthly_ndvi(folder)
    # Wheat's window runs from April to March there, so its years cover every month once.
    wheat = crops.find("wheat")
    grid = np.meshgrid(real.index.unique("district"), dates.FIRST_YEAR + np.arange(climate.last_month // 12))
    district, year = (axis.ravel() for axis in grid)
    weather = Weather.of(climate, np.full(len(district), wheat.key), district, year)
    proxy = physics.ndvi_proxy(weather.water, farms.irrigated_share_of(wheat)[district, -1:])
    both = pd.DataFrame(
        {"district": np.repeat(district, 12), "month": weather.window.months.ravel(), "proxy": proxy.ravel()}
    )
    both = both.join(real, on=["district", "month"]).dropna()
    values = both[["proxy", "real"]]
    departures = values - values.groupby([both.district, both.month % 12]).transform("mean")
    return {name: float(rows.proxy.corr(rows.real)) for name, rows in (("monthly", values), ("departures", departures))}


def corrections(folder: Path, seasons: Seasons) -> pd.DataFrame:
    """For each comparison that `greenness` makes: its constants, from all years of the default model's backtest, and
    the fall in RMSE when each year is corrected by a slope from the years before it."""
    cases, found = _cases(folder, seasons), {}
    tested = cases[cases.year >= FIRST_SCORED_YEAR]
    for name in ("earlier_years", "proxy"):
        slopes = {year: _slope(cases[cases.year < year], name) for year in tested.year.unique()}
        corrected = tested.forecast * np.exp(tested.year.map(slopes) * tested[name])
        squared = pd.DataFrame({"before": tested.forecast, "after": corrected}).sub(tested.observed, axis=0) ** 2
        by_crop, by_year = (squared.groupby(tested[key]).mean() for key in ("crop", "year"))
        found[name] = {
            "slope": _slope(cases, name),
            "cases": len(tested),
            "gain_pct": 100 * (1 - np.sqrt(by_crop.after / by_crop.before)).mean(),
            "years": len(by_year),
            "years_better": (by_year.after < by_year.before).sum(),
        }
    found["proxy"]["proxy_excess"] = greenness.PROXY_EXCESS - cases.proxy_departure.mean()
    return pd.DataFrame(found).T


def _slope(cases: pd.DataFrame, name: str) -> float:
    """By least squares, and never negative."""
    gradient = cases.forecast * (cases[name] - cases[name].mean())
    return max(float(gradient @ (cases.observed - cases.forecast) / (gradient @ gradient)), 0)


def _cases(folder: Path, seasons: Seasons) -> pd.DataFrame:
    """Of the crops with `MIN_CASES`, with yields as shares of the crop's mean."""
    real, engine, parts = _monthly_ndvi(folder), Engine(Bundle.open(), "cpu", Additions()), []
    ndvi = np.full(seasons.evidence.climate.departures.shape[:2], np.nan, np.float32)
    ndvi[*real.index.to_frame().to_numpy().T] = real
    evidence = replace(seasons.evidence, climate=replace(seasons.evidence.climate, ndvi=ndvi))
    for year, crop in product(range(FIRST_TEST_YEAR, seasons.last_year + 1), seasons.crops):
        tests = seasons.tests(year)
        is_here = np.isin(tests.history.district, real.index.unique("district")) & (tests.history.crop == crop.key)
        if not len(cases := tests[is_here & (tests.gap == 1) & tests.is_scored]):
            continue
        forecast = engine.run(Query(crop, STATE, None, year, DEFAULT))
        drivers = Drivers.of(cases.history, year, evidence)
        alone = drivers.with_weather(replace(drivers.weather, earlier_ndvi=drivers.weather.earlier_ndvi * np.nan))
        columns = {
            "observed": cases.observed_t_ha,
            "forecast": forecast.yield_t_ha[positions(forecast.drivers.history.district, cases.history.district)],
            "earlier_years": greenness.signal(drivers) * greenness.has_earlier_years(drivers),
            "proxy": greenness.signal(alone),
            "proxy_departure": greenness.departure(alone),
        }
        parts.append(pd.DataFrame({"crop": crop.key, "year": year, **columns}))
    rows = pd.concat(parts, ignore_index=True).groupby("crop").filter(lambda own: len(own) >= MIN_CASES)
    mean_t_ha = rows.groupby("crop")["observed"].transform("mean")
    return rows.assign(observed=rows.observed / mean_t_ha, forecast=rows.forecast / mean_t_ha)


def _monthly_ndvi(folder: Path) -> pd.Series:
    """By `district` (a position) and `month` number."""
    rows = []
    for name, series in json.loads(pins.paths(folder, "ndvi")[0].read_bytes())["districts"].items():
        if code := districts.match(name, STATE):
            months = [dates.parse_month(day[:7]) for day in series["dates"]]
            rows.append(
                pd.DataFrame({"district": districts.positions(code), "month": months, "real": series["ndvi_mean"]})
            )
    return pd.concat(rows).groupby(["district", "month"]).real.mean()
