"""Shapley values by walking through orders of the players, for many games in a few large batches.

Along one order, each player is credited with the step that its arrival makes. The credits add up exactly, and a
player that the model ignores gets exactly none.
"""

from collections.abc import Callable

import numpy as np

from cropcore.arrays import Bools, Floats, Ints

# From games [row] and who is present in each [row, player], to values [row].
Value = Callable[[Ints, Bools], Floats]
BATCH_ROWS = 4096


def balanced_turns(pairs: int, players: int, random: np.random.Generator) -> Ints:
    """[2 × pairs, player]: when each player arrives. Every order is followed by its reverse, which makes pairwise
    interactions exact, and each player's arrivals are spread evenly from the middle of the order to its ends."""
    strata = random.permuted(np.tile(np.arange(pairs), (players, 1)), axis=1).T
    times = (strata + random.random(strata.shape)) * random.choice([-1, 1], strata.shape)
    return np.stack([times, -times], axis=1).reshape(-1, players).argsort(axis=1).argsort(axis=1)


def credits(value: Value, games: Ints, turns: Ints) -> Floats:
    """[walk, player], for one walk of each of `games` (which may repeat) in the order of `turns` [walk, player]."""
    steps = np.arange(turns.shape[1] + 1)
    walks_at_once, values = max(BATCH_ROWS // len(steps), 1), []
    for start in range(0, len(games), walks_at_once):
        batch = slice(start, start + walks_at_once)
        present = turns[batch, None, :] < steps[:, None]
        values.append(value(np.repeat(games[batch], len(steps)), present.reshape(-1, turns.shape[1])))
    return np.take_along_axis(np.diff(np.concatenate(values).reshape(len(games), -1)), turns, axis=1)
