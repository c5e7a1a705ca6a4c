"""The irrigation that a crop may need in a season whose weather is not all known."""

from dataclasses import replace

import numpy as np

from cropcore.analysis.planning.terms import Terms
from cropcore.arrays import Floats, Ints
from cropcore.evidence import climate
from cropcore.features import changes, irrigation
from cropcore.features.drivers import Drivers
from cropcore.features.irrigation import Irrigation
from cropcore.features.weather import Weather
from cropcore.forecast.engine import Engine

# FAO's manual gives 2 mm a day for heavy clay and 8 for sand, around the catalogue's 5. No soil map tells them apart.
PERCOLATION_FACTORS = np.linspace(0.4, 1.6, 7)


def possible(engine: Engine, terms: Terms, district: Ints, years: list[int]) -> Irrigation:
    """[district, outcome], on an irrigated field. Each outcome is one of `years` and one rate of percolation."""
    weather, need = _seasons(engine, terms, district, years), terms.need
    is_entered = "percolation_mm_day" in terms.entered
    rates = need.percolation_mm_day * (np.ones_like(PERCOLATION_FACTORS) if is_entered else PERCOLATION_FACTORS)
    by_rate = {rate: irrigation.season(replace(need, percolation_mm_day=rate), weather) for rate in set(rates)}
    applied_mm, consumed_mm = np.stack([by_rate[rate] for rate in rates], axis=1).reshape(2, -1, len(district))
    return Irrigation(applied_mm.T, consumed_mm.T)


def _seasons(engine: Engine, terms: Terms, district: Ints, years: list[int]) -> Weather:
    """Year by year: the scenario's season, with that year's departures added in the months that are not known."""
    query, evidence = terms.forecast.query, engine.series.offline
    # The crop may never have been grown in these districts, and only their weather is wanted.
    history = replace(terms.forecast.drivers.history[np.zeros(len(district), int)], district=district)
    known = Drivers.of(history, query.year, evidence)
    drivers = known.with_weather(known.weather.as_of(query.as_of))
    row = np.tile(np.arange(len(district)), len(years))
    season = changes.apply(query.scenario, drivers, evidence.climate, query.as_of).weather[row]
    past = Weather.of(evidence.climate, season.crop, district[row], np.repeat(years, len(district)))
    added: Floats = past.departures * (~season.known & (query.scenario.weather_like is None))
    added[..., climate.RAIN] *= 1 + season.departures[..., climate.RAIN] / 100
    return replace(season, departures=season.departures + added)
