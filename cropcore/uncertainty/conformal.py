"""Split conformal prediction, with ranks in exact arithmetic.

A *ladder* is a set of scores' conformal quantiles at every half percent. It holds each band from 50 to 99%,
and read as a whole it is a predictive distribution.
"""

import math
from fractions import Fraction

import numpy as np

from cropcore.arrays import Floats

STEPS = 200
PROBABILITIES = np.arange(1, STEPS) / STEPS
# With fewer scores than this, a ladder's ends are infinite.
ENOUGH_SCORES = STEPS - 1
LEVELS = (50, 99)


def quantile(scores: Floats, coverage: Fraction | float) -> float:
    """The ⌈(n+1) × coverage⌉-th smallest score. With too few scores no finite one is a guarantee.

    >>> quantile(np.arange(1.0, 10.0), 0.9), quantile(np.arange(1.0, 9.0), 0.9)
    (9.0, inf)
    """
    rank = math.ceil((len(scores) + 1) * Fraction(str(coverage)))
    return float(_padded(scores)[rank])


def signed_ladder(scores: Floats) -> Floats:
    """Each tail gets its own quantile, so the distribution can be skewed. Ranks round outwards."""
    steps = np.arange(1, STEPS)
    scaled = (len(scores) + 1) * steps
    return _padded(scores)[np.where(2 * steps < STEPS, scaled // STEPS, -(-scaled // STEPS))]


def symmetric_ladder(errors: Floats) -> Floats:
    """From the errors' sizes alone, as in `quantile`."""
    from_middle = 2 * np.arange(1, STEPS) - STEPS
    ranks = -(-(len(errors) + 1) * np.abs(from_middle) // STEPS)
    return np.copysign(np.maximum(_padded(np.abs(errors))[ranks], 0), from_middle)


def rungs(level: float) -> tuple[int, int]:
    """The ladder's positions that bound a band at `level` percent. A level between two rungs rounds outwards.

    >>> PROBABILITIES[list(rungs(90))].tolist()
    [0.05, 0.95]
    """
    tail = min(max(math.floor(round((100 - level) * STEPS / 200, 9)), 1), STEPS // 2)
    return tail - 1, STEPS - 1 - tail


def scores(error: Floats, spread: Floats) -> Floats:
    """Errors (observed less forecast) in units of the expected error on their side. `spread` is [row, (down, up)]."""
    return error / np.where(error < 0, spread[:, 0], spread[:, 1])


def quantiles(forecast: Floats, spread: Floats, ladder: Floats, ceiling: Floats | float) -> Floats:
    """[row, rung]: the inverse of `scores`, kept to the yields that a record can have."""
    return np.clip(forecast[:, None] + ladder * np.where(ladder < 0, spread[:, :1], spread[:, 1:]), 0, ceiling)


def band(
    forecast: Floats, spread: Floats, ladder: Floats, level: float, ceiling: Floats | float
) -> tuple[Floats, Floats]:
    """The lower and upper bounds, widened if need be to hold the forecast itself."""
    lower, upper = quantiles(forecast, spread, ladder[..., list(rungs(level))], ceiling).T
    return np.minimum(lower, forecast), np.maximum(upper, forecast)


def chance_below(distribution: Floats, threshold: Floats | float) -> Floats:
    """From `quantiles`, [row]. Halfway between two rungs, so never exactly 0 or 1; NaN where the threshold is."""
    limit = np.reshape(threshold, (-1, 1))
    return np.where(np.isnan(limit[:, 0]), np.nan, ((distribution < limit).sum(axis=1) + 0.5) / STEPS)


def _padded(values: Floats) -> Floats:
    """Sorted so that the k-th smallest is at k, between two infinities."""
    return np.concatenate([[-np.inf], np.sort(values), [np.inf]])
