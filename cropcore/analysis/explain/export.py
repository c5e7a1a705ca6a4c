"""A forecast's SHAP values in the form that shap's own plots take."""

import numpy as np
lazy import shap

from cropcore.analysis.explain import effects
from cropcore.analysis.explain.explanation import NO_DRIVERS
from cropcore.analysis.explain.players import Players
from cropcore.arrays import Floats
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast


def of_place(engine: Engine, forecast: Forecast) -> shap.Explanation:
    """One value a driver, for a waterfall or a bar plot: the figures of `effects.shap`."""
    found = effects.shap(engine, forecast)
    table = found.table
    return shap.Explanation(
        table.effect_t_ha.to_numpy(copy=True),
        base_values=found.normal_t_ha,
        data=table.departure.to_numpy(copy=True),
        display_data=(table.departure.map("{:+.3g} ".format) + table.unit).to_numpy(copy=True),
        feature_names=table.driver.tolist(),
    )


def of_districts(engine: Engine, forecast: Forecast) -> shap.Explanation:
    """One row a district, in the forecast's order, for a beeswarm."""
    players = Players.of(engine.response(forecast), effects.BY_MONTH)
    # No mean evens out a row's error, so each gets its own orders: fewer than a district alone would get.
    pairs = len(forecast) * (effects.usual_pairs(forecast) // effects.NEURAL_PAIRS)
    values: Floats
    departures: Floats
    values, departures = np.zeros((2, len(forecast), len(NO_DRIVERS)))
    if len(players):
        values, departures = effects.by_district(players, max(pairs, effects.usual_pairs(forecast))), players.departures
    return shap.Explanation(
        values,
        base_values=players.normal_yields_t_ha(),
        data=departures,
        feature_names=(players.table if len(players) else NO_DRIVERS).driver.tolist(),
        instance_names=forecast.places.district.tolist(),
    )
