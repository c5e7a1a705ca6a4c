"""Shapley values of many games at once, by shap's permutation explainer.

The explainer walks one order of the players forwards and backwards, and calls the model once for that pair. So each
game is one output of a single model, with its players shuffled: one call then covers a different order in every game.
The values add up exactly, pairwise interactions are exact, and a player that the model ignores gets exactly none.
"""

from collections.abc import Callable
from contextlib import ExitStack
from threading import Lock

import numpy as np
lazy from shap import PermutationExplainer

from cropcore.arrays import Bools, Floats, Ints

# From games [row] and who is present in each [row, player], to values [row].
type Value = Callable[[Ints, Bools], Floats]
BATCH_ROWS = 4096
# shap seeds and draws from numpy's global generator, which other threads and the user's own code share.
_GLOBAL_GENERATOR = Lock()


def values(value: Value, games: Ints, players: int, seed: int) -> Floats:
    """[game, player], from one pair of orders for each of `games`, which may repeat."""
    features = np.random.default_rng(seed).permuted(np.tile(np.arange(players), (len(games), 1)), axis=1)
    explainer_class, evaluations = PermutationExplainer, 2 * players + 1  # imported before the lock is taken

    def outputs(masks: Floats) -> Floats:
        """[mask, game]"""
        generator.close()  # the order has been drawn, so nobody need wait for the model
        rows, present = np.tile(games, len(masks)), (masks > 0)[:, features].reshape(-1, players)
        batches = (slice(start, start + BATCH_ROWS) for start in range(0, len(rows), BATCH_ROWS))
        return np.concatenate([value(rows[batch], present[batch]) for batch in batches]).reshape(len(masks), -1)

    with ExitStack() as generator:
        generator.enter_context(_GLOBAL_GENERATOR)
        generator.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        explainer = explainer_class(outputs, np.zeros((1, players)), seed=seed)
        found = explainer(np.ones((1, players)), max_evals=evaluations, batch_size=evaluations, silent=True)
    return np.take_along_axis(found.values.reshape(players, -1).T, features, axis=1)
