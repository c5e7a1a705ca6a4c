"""SHAP values of one forecast's drivers, against the same districts in a normal year."""

import math

import numpy as np

from cropcore.analysis.explain import networks, shapley
from cropcore.analysis.explain.explanation import Explanation
from cropcore.analysis.explain.players import Players, area_shares
from cropcore.arrays import Bools, Floats, Ints
from cropcore.features.inputs import Inputs
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS

BY_MONTH = ("temperature", "rain")
# Pairs of orders for the whole place. Networks are slow but smooth; trees are quick but ragged.
NEURAL_PAIRS, OTHER_PAIRS = 6, 64
SKIP_PAIRS_PER_PAIR = 12
# Among this many districts, one order each is enough: their errors average out.
MANY_DISTRICTS = 150


def shap(forecast: Forecast, pairs: int | None = None, seed: int = 0) -> Explanation:
    """More `pairs` of orders give a closer estimate. The effects add up exactly for any number."""
    players, entry = Players.of(forecast, BY_MONTH), MODELS[forecast.query.model]
    if entry.is_naive or not len(players):
        return Explanation.of(players, np.zeros(len(players)))
    pairs = pairs or (NEURAL_PAIRS if entry.is_neural else OTHER_PAIRS)
    effects_t_ha = _estimate(players, players.yields_t_ha, pairs, seed)
    if entry.is_neural:
        effects_t_ha -= _error_on_skip_path(players, pairs, seed)
    return Explanation.of(players, effects_t_ha)


def _estimate(players: Players, yields_t_ha: shapley.Value, pairs: int, seed: int) -> Floats:
    districts = len(players.forecast.series)
    walks = 1 if districts >= max(MANY_DISTRICTS, 2 * pairs) else 2 * math.ceil(pairs / districts)
    rows = np.repeat(np.arange(districts), walks)
    turns = shapley.balanced_turns(math.ceil(len(rows) / 2), len(players), np.random.default_rng(seed))
    return area_shares(players.forecast)[rows] @ shapley.credits(yields_t_ha, rows, turns[: len(rows)]) / walks


def _error_on_skip_path(players: Players, pairs: int, seed: int) -> Floats:
    """A control variate. Most of a network's sampling error comes from its linear skip path, which is cheap enough
    to walk in many more orders. The errors add up to zero."""
    forecast = players.forecast
    skip = networks.behind(forecast, "skip path").skip
    yield_per_ratio = forecast.yield_t_ha / skip.predict(Inputs.of(forecast.drivers))

    def yields_t_ha(rows: Ints, present: Bools) -> Floats:
        return yield_per_ratio[rows] * skip.predict(Inputs.of(players.drivers(rows, present)))

    few, many = (_estimate(players, yields_t_ha, count, seed) for count in (pairs, SKIP_PAIRS_PER_PAIR * pairs))
    return few - many
