"""SHAP values of one forecast's drivers, against the same districts in a normal year."""

import math
from collections.abc import Callable

import numpy as np

from cropcore.analysis.explain import shapley
from cropcore.analysis.explain.explanation import Explanation
from cropcore.analysis.explain.players import Players
from cropcore.arrays import Floats, Ints
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS

type Sampler = Callable[[shapley.Value, Ints, int, int], Floats]

BY_MONTH = ("temperature", "rain")
# Pairs of orders for the whole place. Networks are slow but smooth; trees are quick but ragged.
NEURAL_PAIRS, OTHER_PAIRS = 16, 64
WHOLE_SEASON_PLAYERS = 26


def shap(engine: Engine, forecast: Forecast, pairs: int | None = None, seed: int = 0) -> Explanation:
    """More `pairs` of orders give a closer estimate. The effects add up exactly for any number."""
    players = Players.of(engine.response(forecast), BY_MONTH)
    # A walk among few players is short, so the same work buys more of them.
    pairs = pairs or usual_pairs(forecast) * max(WHOLE_SEASON_PLAYERS // max(len(players), 1), 1)
    return Explanation.of(players, forecast.area_shares @ by_district(players, pairs, seed))


def usual_pairs(forecast: Forecast) -> int:
    return NEURAL_PAIRS if MODELS[forecast.query.model].is_neural else OTHER_PAIRS


def by_district(players: Players, pairs: int, seed: int = 0, sample: Sampler = shapley.values) -> Floats:
    """[district, player], in t/ha. The districts share the `pairs`, and each gets at least one."""
    districts = len(players.forecast)
    if MODELS[players.forecast.query.model].is_naive or not len(players):
        return np.zeros((districts, len(players)))
    rows = np.arange(districts).repeat(math.ceil(pairs / districts))
    return sample(players.yields_t_ha, rows, len(players), seed).reshape(districts, -1, len(players)).mean(axis=1)
