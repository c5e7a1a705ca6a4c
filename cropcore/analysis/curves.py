"""Response curves: how a forecast moves along each of a scenario's levers, with the others held where they are."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints
from cropcore.features import changes, experience
from cropcore.features.drivers import Drivers
from cropcore.features.scenario import Scenario
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast
from cropcore.messages import Message
from cropcore.models.registry import MODELS

POINTS = 15
# More districts than this are sampled. The first is enough for any one state; networks are slower.
MAX_DISTRICTS, MAX_DISTRICTS_FOR_NETWORKS = 80, 24
COLUMNS = ["lever", "value", "yield_t_ha", "beyond_experience"]


@dataclass(frozen=True)
class Lever:
    """A scenario's `field`, the model input that it `moves`, and its usual range."""

    field: str
    moves: str
    unit: str
    low: float
    high: float
    step: float

    @property
    def label(self) -> Message:
        return Message(f"levers.{self.field}")

    def moved(self, scenario: Scenario, value: Any) -> Scenario:
        return replace(scenario, **{self.field: value})

    def span(self, scenario: Scenario) -> tuple[float, float]:
        """The usual range, stretched to hold the scenario's value."""
        value = getattr(scenario, self.field)
        return float(min(self.low, value)), float(max(self.high, value))


LEVERS = {
    lever.field: lever
    for lever in (
        Lever("temperature_c", "temperature", "°C", -3, 6, 0.5),
        Lever("rain_pct", "rain", "%", -80, 100, 5),
        Lever("monsoon_rain_pct", "rain", "%", -80, 100, 1),
        Lever("irrigation_points", "irrigation", "points", -100, 100, 5),
        Lever("fertiliser_pct", "fertiliser", "%", -50, 100, 5),
    )
}


def table(engine: Engine, forecast: Forecast) -> pd.DataFrame:
    """`COLUMNS`, for each lever that the model uses, from one call to it. Each curve passes through the forecast.
    `beyond_experience` is true where most of the crop would have weather unlike any on record."""
    query = forecast.query
    points = [
        (lever.field, value)
        for lever in LEVERS.values()
        if lever.moves in MODELS[query.model].responds_to
        for value in _values(lever, query.scenario)
    ]
    if not points:
        return pd.DataFrame(columns=COLUMNS)
    rows, area_ha = sample(forecast)
    plain = forecast.unchanged.drivers[rows]
    scenarios = [LEVERS[field].moved(query.scenario, value) for field, value in points]
    drivers = Drivers.join(
        [changes.apply(each, plain, engine.series.offline.climate, query.as_of) for each in scenarios]
    )

    yields_t_ha = engine.response(forecast).yields_t_ha(drivers, np.tile(rows, len(points)))
    production = yields_t_ha.reshape(len(points), -1) @ area_ha
    beyond = experience.is_beyond(engine.bundle.climate, query.crop, drivers.history.district, drivers.weather)
    return pd.DataFrame(points, columns=COLUMNS[:2]).assign(
        yield_t_ha=forecast.mean(forecast.yield_t_ha) * production / (forecast.yield_t_ha[rows] @ area_ha),
        beyond_experience=beyond.reshape(len(points), -1) @ area_ha > area_ha.sum() / 2,
    )


def sample(forecast: Forecast) -> tuple[Ints, Floats]:
    """Rows that stand for the forecast's districts, and the weight of each as an area."""
    area_ha = forecast.area_shares
    limit = MAX_DISTRICTS_FOR_NETWORKS if MODELS[forecast.query.model].is_neural else MAX_DISTRICTS
    if len(area_ha) <= limit:
        return np.arange(len(area_ha)), area_ha
    # Evenly spaced hectares, from rainfed to irrigated, since irrigation does most to shape a response.
    order = np.argsort(forecast.drivers.history.irrigated_share, kind="stable")
    reached_ha = np.cumsum(area_ha[order])
    picked = np.searchsorted(reached_ha, (np.arange(limit) + 0.5) / limit * reached_ha[-1])
    rows, counts = np.unique(order[picked], return_counts=True)
    return rows, counts.astype(float)


def _values(lever: Lever, scenario: Scenario) -> list[float]:
    return np.union1d(np.linspace(*lever.span(scenario), POINTS), [0, getattr(scenario, lever.field)]).tolist()
