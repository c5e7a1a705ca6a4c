"""Applying a scenario to drivers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import districts
from cropcore.catalog.dates import MONTHS, month_label, parse_month_name
from cropcore.data import climate
from cropcore.data.climate import Climate
from cropcore.data.farms import SOIL
from cropcore.errors import InputError
from cropcore.features.drivers import Drivers
from cropcore.features.scenario import OBSERVED_LIMITS, REMAINING_RAIN_PCT, ObservedMonth, Scenario
from cropcore.features.weather import Weather

MONSOON = ("jun", "jul", "aug", "sep")


def as_of(drivers: Drivers, month: int | None) -> Drivers:
    """With nothing known after a month number."""
    return (
        drivers if month is None else drivers.with_weather(drivers.weather.known_only(drivers.weather.months <= month))
    )


def apply(scenario: Scenario, drivers: Drivers, source: Climate, last_month: int | None = None) -> Drivers:
    """Reported months count as observed, unless they come after `last_month`. Nothing else changes what is."""
    if scenario.touches & {"temperature", "rain", "vegetation"}:
        drivers = drivers.with_weather(_weather(scenario, drivers, source, last_month))
    soil = drivers.soil.copy()
    for name, value in dict(scenario.soil).items():
        soil[:, SOIL.index(name)] = value
    irrigated_share = drivers.irrigated_share.clip(0, 1)
    return replace(
        drivers,
        soil=soil,
        added_irrigated_share=np.clip(scenario.irrigation_points / 100, -irrigated_share, 1 - irrigated_share),
        added_fertiliser_kg_ha=drivers.fertiliser_kg_ha * scenario.fertiliser_pct / 100,
    )


def _weather(scenario: Scenario, drivers: Drivers, source: Climate, last_month: int | None) -> Weather:
    weather = drivers.weather
    if scenario.weather_like is not None:
        like = Weather.of(source, drivers.crop, drivers.district, scenario.weather_like)
        if not like.observed.any():
            message = f"The weather records end in {month_label(source.last_month)}, before that season."
            raise InputError(message, field="weather_like")
        weather = replace(weather, departures=like.departures, real_ndvi=like.real_ndvi)
    if scenario.observed:
        weather = _with_reports(weather, drivers.district, scenario.observed, last_month)

    chosen = _during(weather, scenario.months or MONTHS)
    rain_factor = (1 + chosen * scenario.rain_pct / 100) * (
        1 + _during(weather, MONSOON) * scenario.monsoon_rain_pct / 100
    )
    rain_factor *= 1 + ~weather.observed * REMAINING_RAIN_PCT[scenario.remaining] / 100
    departures = weather.departures.copy()
    departures[..., climate.TEMPERATURE] += chosen * scenario.temperature_c
    departures[..., climate.RAIN] += (100 + departures[..., climate.RAIN]) * (rain_factor - 1)
    real_ndvi = weather.real_ndvi if scenario.ndvi is None else np.full_like(weather.real_ndvi, scenario.ndvi)
    return replace(weather, departures=departures, real_ndvi=real_ndvi)


def _during(weather: Weather, months: Sequence[str]) -> Bools:
    return np.array([month in months for month in MONTHS])[weather.months % 12]


def _with_reports(weather: Weather, district: Ints, reports: Sequence[ObservedMonth], last: int | None) -> Weather:
    given: dict[str, Floats] = {name: np.full(weather.months.shape, np.nan, np.float32) for name in OBSERVED_LIMITS}
    row_of = {code: [row] for row, code in enumerate(districts.table().index[district].tolist())}
    # A district's own report outranks one for all districts.
    for report in sorted(reports, key=lambda report: report.district_code is not None):
        rows = (
            np.arange(len(district))
            if report.district_code is None
            else np.array(row_of.get(report.district_code, []), int)
        )
        months, number = weather.months[rows], report.number
        matches = months % 12 == parse_month_name(report.month) if number is None else months == number
        row, position = np.nonzero(matches if last is None else matches & (months <= last))
        for name, values in given.items():
            if (value := getattr(report, name)) is not None:
                values[rows[row], position] = value

    departures, normal = weather.departures.copy(), weather.normal
    reported: list[tuple[int, Floats]] = [
        (climate.TEMPERATURE, given["mean_temperature_c"] - normal.temperature_c),
        (climate.TEMPERATURE, given["temperature_c"]),
        (climate.RAIN, 100 * (given["rain_mm"] / normal.rain_mm - 1)),
        (climate.RAIN, given["rain_pct"]),
    ]
    observed = weather.observed.copy()
    for variable, values in reported:
        np.copyto(departures[..., variable], values, where=np.isfinite(values))
        observed |= np.isfinite(values)
    real_ndvi = np.where(np.isnan(given["ndvi"]), weather.real_ndvi, given["ndvi"])
    return replace(weather, departures=departures, observed=observed, real_ndvi=real_ndvi)
