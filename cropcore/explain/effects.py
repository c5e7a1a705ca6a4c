"""SHAP values of one forecast's drivers, against the same districts in a normal year."""

import math

import numpy as np

from cropcore.explain import shapley
from cropcore.explain.explanation import Explanation
from cropcore.explain.players import Players, area_shares
from cropcore.forecasting.result import Forecast
from cropcore.models.registry import MODELS

BY_MONTH = ("temperature", "rain")
# Pairs of orders for the whole place. Networks are slow but smooth; trees are quick but ragged.
NEURAL_PAIRS, OTHER_PAIRS = 8, 64
# Among this many districts, one order each is enough: their errors average out.
MANY_DISTRICTS = 150


def shap(forecast: Forecast, pairs: int | None = None, seed: int = 0) -> Explanation:
    """More `pairs` of orders give a closer estimate. The effects add up exactly for any number."""
    players, entry, districts = Players.of(forecast, BY_MONTH), MODELS[forecast.query.model], len(forecast.series)
    if entry.is_naive or not len(players):
        return Explanation.of(players, np.zeros(len(players)))
    pairs = pairs or (NEURAL_PAIRS if entry.is_neural else OTHER_PAIRS)
    walks = 1 if districts >= max(MANY_DISTRICTS, 2 * pairs) else 2 * math.ceil(pairs / districts)
    rows = np.repeat(np.arange(districts), walks)
    turns = shapley.balanced_turns(math.ceil(len(rows) / 2), len(players), np.random.default_rng(seed))
    credits_t_ha = shapley.credits(players.yields_t_ha, rows, turns[: len(rows)])
    return Explanation.of(players, area_shares(forecast)[rows] @ credits_t_ha / walks)
