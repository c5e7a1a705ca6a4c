"""Applying a scenario to drivers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import districts
from cropcore.catalog.dates import MONTHS, month_label, parse_month_name
from cropcore.errors import InputError
from cropcore.evidence import climate
from cropcore.evidence.climate import Climate
from cropcore.evidence.farms import SOIL
from cropcore.features.drivers import Drivers
from cropcore.features.scenario import REMAINING_RAIN_PCT, ObservedMonth, Scenario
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
    latest = np.where(weather.observed, weather.months, -1).max(axis=1, keepdims=True)
    remaining = weather.months > (latest if last_month is None else last_month)
    rain_factor = 1 + chosen * scenario.rain_pct / 100
    rain_factor *= 1 + _during(weather, MONSOON) * scenario.monsoon_rain_pct / 100
    rain_factor *= 1 + remaining * REMAINING_RAIN_PCT[scenario.remaining] / 100
    departures = weather.departures.copy()
    departures[..., climate.TEMPERATURE] += chosen * scenario.temperature_c
    departures[..., climate.RAIN] += (100 + departures[..., climate.RAIN]) * (rain_factor - 1)
    real_ndvi = weather.real_ndvi if scenario.ndvi is None else np.full_like(weather.real_ndvi, scenario.ndvi)
    return replace(weather, departures=departures, real_ndvi=real_ndvi)


def _during(weather: Weather, months: Sequence[str]) -> Bools:
    return np.array([month in months for month in MONTHS])[weather.months % 12]


def _with_reports(weather: Weather, district: Ints, reports: Sequence[ObservedMonth], last: int | None) -> Weather:
    departures, observed, real_ndvi = weather.departures.copy(), weather.observed.copy(), weather.real_ndvi.copy()
    normal, codes = weather.normal, districts.table().index.to_numpy()[district]
    # A district's own report comes last, and so outranks one for all districts.
    for report in sorted(reports, key=lambda report: report.district_code is not None):
        rows = np.arange(len(codes)) if report.district_code is None else np.flatnonzero(codes == report.district_code)
        months, number = weather.months[rows], report.number
        matches = months % 12 == parse_month_name(report.month) if number is None else months == number
        row, position = np.nonzero(matches if last is None else matches & (months <= last))
        cells = rows[row], position
        warmth_c: Floats | float | None = report.temperature_c
        if report.mean_temperature_c is not None:
            warmth_c = report.mean_temperature_c - normal.temperature_c[cells]
        rain_pct = report.rain_pct if report.rain_mm is None else 100 * (report.rain_mm / normal.rain_mm[cells] - 1)
        for variable, value in ((climate.TEMPERATURE, warmth_c), (climate.RAIN, rain_pct)):
            if value is not None:
                departures[(*cells, variable)], observed[cells] = value, True
        if report.ndvi is not None:
            real_ndvi[cells] = report.ndvi
    return replace(weather, departures=departures, observed=observed, real_ndvi=real_ndvi)
