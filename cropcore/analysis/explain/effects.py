"""SHAP values of one forecast's drivers, against the same districts in a normal year."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cropcore.analysis.explain import shapley
from cropcore.analysis.explain.explanation import Explanation
from cropcore.analysis.explain.players import Players
from cropcore.arrays import Floats, Ints
from cropcore.forecast.engine import Engine
from cropcore.forecast.response import Response
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS
from cropcore.models.residual import Residual

type Sampler = Callable[[shapley.Value, Ints, int, int], Floats]

BY_MONTH = ("temperature", "rain")
# Pairs of orders for the whole place. Networks are slow but smooth; trees are quick but ragged.
NEURAL_PAIRS, OTHER_PAIRS = 6, 64
BASE_PAIRS_PER_PAIR = 12


def shap(engine: Engine, forecast: Forecast, pairs: int | None = None, seed: int = 0) -> Explanation:
    """More `pairs` of orders give a closer estimate. The effects add up exactly for any number."""
    players = Players.of(engine.response(forecast), BY_MONTH)
    return Explanation.of(players, forecast.area_shares @ by_district(players, pairs or usual_pairs(forecast), seed))


def usual_pairs(forecast: Forecast) -> int:
    return NEURAL_PAIRS if MODELS[forecast.query.model].is_neural else OTHER_PAIRS


def by_district(players: Players, pairs: int, seed: int = 0, sample: Sampler = shapley.values) -> Floats:
    """[district, player], in t/ha. The districts share the `pairs`, and each gets at least one."""
    districts, model = len(players.forecast), players.response.model
    if MODELS[players.forecast.query.model].is_naive or not len(players):
        return np.zeros((districts, len(players)))

    def estimate(game: Players, pairs_each: int) -> Floats:
        rows = np.arange(districts).repeat(pairs_each)
        return sample(game.yields_t_ha, rows, len(game), seed).reshape(districts, pairs_each, -1).mean(axis=1)

    few, many = (math.ceil(count / districts) for count in (pairs, BASE_PAIRS_PER_PAIR * pairs))
    if not isinstance(model, Residual) or many == few:
        return estimate(players, few)
    # A control variate. Most of a residual model's sampling error comes from its linear base, which is cheap enough
    # to walk in many more orders. The errors add up to zero.
    base = replace(players, response=Response(players.forecast, model.base))
    return estimate(players, few) - estimate(base, few) + estimate(base, many)
