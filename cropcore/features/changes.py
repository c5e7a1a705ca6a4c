"""Applying a scenario to drivers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cropcore.arrays import Floats, Ints
from cropcore.catalog import districts
from cropcore.catalog.dates import MONTHS
from cropcore.catalog.window import MONSOON
from cropcore.errors import InputError
from cropcore.evidence import climate
from cropcore.evidence.climate import Climate
from cropcore.evidence.farms import SOIL
from cropcore.features.drivers import Drivers
from cropcore.features.scenario import REMAINING_RAIN_PCT, ObservedMonth, Scenario
from cropcore.features.weather import Weather


def apply(scenario: Scenario, drivers: Drivers, source: Climate, last_month: int | None = None) -> Drivers:
    """Reported months count as observed, unless they come after `last_month`. Nothing else changes what is."""
    if scenario.touches & {"temperature", "rain", "vegetation"}:
        drivers = drivers.with_weather(_weather(scenario, drivers, source, last_month))
    soil = drivers.soil.copy()
    for name, value in dict(scenario.soil).items():
        soil[:, SOIL.index(name)] = value
    irrigated_share = drivers.history.irrigated_share.clip(0, 1)
    return replace(
        drivers,
        soil=soil,
        added_irrigated_share=np.clip(scenario.irrigation_points / 100, -irrigated_share, 1 - irrigated_share),
        added_fertiliser_kg_ha=drivers.history.fertiliser_kg_ha * scenario.fertiliser_pct / 100,
    )


def _weather(scenario: Scenario, drivers: Drivers, source: Climate, last_month: int | None) -> Weather:
    weather, window, district = drivers.weather, drivers.weather.window, drivers.history.district
    if scenario.weather_like is not None:
        like = Weather.of(source, weather.crop, district, scenario.weather_like)
        if not like.observed.any():
            raise InputError("scenario.weather_ends", field="weather_like", month=source.last_month)
        weather = replace(weather, departures=like.departures, real_ndvi=like.real_ndvi)
    if scenario.observed:
        weather = _with_reports(weather, district, scenario.observed, last_month)

    chosen = window.during(scenario.months or MONTHS)
    latest = np.where(weather.known.any(axis=-1), window.months, -1).max(axis=1, keepdims=True)
    remaining = window.months > (latest if last_month is None else last_month)
    rain_factor = 1 + chosen * scenario.rain_pct / 100
    rain_factor *= 1 + window.during(MONSOON) * scenario.monsoon_rain_pct / 100
    rain_factor *= 1 + remaining * REMAINING_RAIN_PCT[scenario.remaining] / 100
    departures = weather.departures.copy()
    if projected := scenario.projection:
        departures[..., climate.TEMPERATURE] += projected.temperature_c
        rain_factor *= 1 + projected.rain_pct / 100
    departures[..., climate.TEMPERATURE] += chosen * scenario.temperature_c
    departures[..., climate.RAIN] += (100 + departures[..., climate.RAIN]) * (rain_factor - 1)
    real_ndvi = weather.real_ndvi if scenario.ndvi is None else np.full_like(weather.real_ndvi, scenario.ndvi)
    return replace(weather, departures=departures, real_ndvi=real_ndvi)


def _with_reports(weather: Weather, district: Ints, reports: Sequence[ObservedMonth], last: int | None) -> Weather:
    departures, known, real_ndvi = weather.departures.copy(), weather.known.copy(), weather.real_ndvi.copy()
    normal, codes = weather.normal, districts.table().index.to_numpy()[district]
    # A district's own report comes last, and so outranks one for all districts.
    for report in sorted(reports, key=lambda report: report.district_code is not None):
        rows = np.arange(len(codes)) if report.district_code is None else np.flatnonzero(codes == report.district_code)
        window = weather.window[rows]
        matches = report.within(window)
        row, position = np.nonzero(matches if last is None else matches & (window.months <= last))
        cells = rows[row], position
        warmth_c: Floats | float | None = report.temperature_c
        if report.mean_temperature_c is not None:
            warmth_c = report.mean_temperature_c - normal.temperature_c[cells]
        rain_pct = report.rain_pct if report.rain_mm is None else 100 * (report.rain_mm / normal.rain_mm[cells] - 1)
        for variable, value in ((climate.TEMPERATURE, warmth_c), (climate.RAIN, rain_pct)):
            if value is not None:
                departures[*cells, variable], known[*cells, variable] = value, True
        if report.ndvi is not None:
            real_ndvi[cells] = report.ndvi
    return replace(weather, departures=departures, known=known, real_ndvi=real_ndvi)
