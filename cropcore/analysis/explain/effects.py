"""SHAP values of one forecast's drivers, against the same districts in a normal year."""

import math
from dataclasses import replace

import numpy as np

from cropcore.analysis.explain import shapley
from cropcore.analysis.explain.explanation import Explanation
from cropcore.analysis.explain.players import Players
from cropcore.arrays import Floats
from cropcore.forecast.engine import Engine
from cropcore.forecast.response import Response
from cropcore.forecast.result import Forecast
from cropcore.models.contract import Model
from cropcore.models.registry import MODELS
from cropcore.models.residual import Residual

BY_MONTH = ("temperature", "rain")
# Pairs of orders for the whole place. Networks are slow but smooth; trees are quick but ragged.
NEURAL_PAIRS, OTHER_PAIRS = 6, 64
BASE_PAIRS_PER_PAIR = 12
# Among this many districts, one order each is enough: their errors average out.
MANY_DISTRICTS = 150


def shap(engine: Engine, forecast: Forecast, pairs: int | None = None, seed: int = 0) -> Explanation:
    """More `pairs` of orders give a closer estimate. The effects add up exactly for any number."""
    players, entry = Players.of(engine.response(forecast), BY_MONTH), MODELS[forecast.query.model]
    if entry.is_naive or not len(players):
        return Explanation.of(players, np.zeros(len(players)))
    pairs = pairs or (NEURAL_PAIRS if entry.is_neural else OTHER_PAIRS)
    effects_t_ha = _estimate(players, pairs, seed)
    if isinstance(model := players.response.model, Residual):
        effects_t_ha -= _error_on_base(players, model.base, pairs, seed)
    return Explanation.of(players, effects_t_ha)


def _estimate(players: Players, pairs: int, seed: int) -> Floats:
    districts = len(players.forecast)
    walks = 1 if districts >= max(MANY_DISTRICTS, 2 * pairs) else 2 * math.ceil(pairs / districts)
    rows = np.repeat(np.arange(districts), walks)
    turns = shapley.balanced_turns(math.ceil(len(rows) / 2), len(players), np.random.default_rng(seed))
    return players.forecast.area_shares[rows] @ shapley.credits(players.yields_t_ha, rows, turns[: len(rows)]) / walks


def _error_on_base(players: Players, base: Model, pairs: int, seed: int) -> Floats:
    """A control variate. Most of a corrected model's sampling error comes from its linear base, which is cheap enough
    to walk in many more orders. The errors add up to zero."""
    alone = replace(players, response=Response(players.forecast, base))
    few, many = (_estimate(alone, count, seed) for count in (pairs, BASE_PAIRS_PER_PAIR * pairs))
    return few - many
