"""Split conformal prediction, with ranks in exact arithmetic."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cropcore.arrays import Floats, Rows

STEPS = 200
PROBABILITIES = np.arange(1, STEPS) / STEPS
# With fewer scores than this, the outermost quantiles are infinite.
ENOUGH_SCORES = STEPS - 1
LEVELS = (50, 99)
# Stands for an infinite score, which a spread of 0 must still cancel.
HUGE_SCORE = 1e4
MAX_AREA_RATIO = 10
# Errors above a forecast are shares of it, or of this yield if it is less: a trend line can reach zero.
LEAST_T_HA = 0.01


@dataclass(frozen=True, eq=False)
class Quantiles(Rows):
    """The `margins` of earlier errors: [..., level]."""

    scaled: Floats  # of the yields' scores
    constant_t_ha: Floats  # of their errors themselves
    area: Floats  # of the areas' scores


def quantile(scores: Floats, coverage: Fraction | float) -> float:
    """The ⌈(n+1) × coverage⌉-th smallest score. With too few scores no finite one is a guarantee.

    >>> quantile(np.arange(1.0, 10.0), 0.9), quantile(np.arange(1.0, 9.0), 0.9)
    (9.0, inf)
    """
    return float(_padded(scores)[math.ceil((len(scores) + 1) * Fraction(str(coverage)))])


def margins(errors: Floats) -> Floats:
    """The `quantile` of the errors' sizes at each whole percent from 0 to 99."""
    return np.maximum(_padded(np.abs(errors))[-(-(len(errors) + 1) * np.arange(100) // 100)], 0)


def margin_at(by_level: Floats, level: float) -> Floats:
    """From `margins`. A level between two whole percents rounds outwards."""
    return by_level[..., min(max(math.ceil(round(level, 9)), 0), LEVELS[1])]


def both_sides(by_level: Floats) -> Floats:
    """From `margins`, the signed scores at `PROBABILITIES`: the lower end of every band, 0, then the upper ends."""
    return np.concatenate([-by_level[..., :0:-1], by_level], axis=-1)


def distances(ratio: Floats) -> Floats:
    """[row, (down, up)]: how far an outcome of `ratio` times the forecast lies from it. Falls are measured in
    logarithms, so that no band reaches zero."""
    return np.column_stack([-np.log(ratio), ratio - 1])


def scores(observed: Floats, forecast: Floats, spread: Floats) -> Floats:
    """Signed `distances` in units of the one expected on their side. `spread` is [row, (down, up)]."""
    with np.errstate(divide="ignore", invalid="ignore"):
        below, above = np.log(observed / forecast), (observed - forecast) / np.maximum(forecast, LEAST_T_HA)
        return np.where(observed < forecast, below / spread[:, 0], above / spread[:, 1]).clip(-HUGE_SCORE, HUGE_SCORE)


def outcomes(forecast: Floats, spread: Floats, score: Floats, ceiling: Floats) -> Floats:
    """[row, column of `score`]: the inverse of `scores`, up to what a record can have."""
    score = score.clip(-HUGE_SCORE, HUGE_SCORE)
    found = np.exp(np.minimum(score, 0) * spread[:, :1]) * forecast[:, None]
    found += np.maximum(score, 0) * (np.maximum(forecast, LEAST_T_HA) * spread[:, 1])[:, None]
    return np.minimum(found, np.maximum(ceiling, forecast)[:, None], out=found)


def band(forecast: Floats, spread: Floats, margin: Floats, ceiling: Floats) -> tuple[Floats, Floats]:
    lower, upper = outcomes(forecast, spread, np.stack([-margin, margin], axis=-1), ceiling).T
    return lower, upper


def constant_band(forecast: Floats, spread: Floats, margin_t_ha: Floats, ceiling: Floats) -> tuple[Floats, Floats]:
    """Of one width, for all but what is certain."""
    margin_t_ha = np.where(spread.any(axis=1), margin_t_ha, 0)
    return np.maximum(forecast - margin_t_ha, 0), np.minimum(forecast + margin_t_ha, np.maximum(ceiling, forecast))


def _padded(values: Floats) -> Floats:
    """Sorted so that the k-th smallest is at k, between two infinities."""
    return np.concatenate([[-np.inf], np.sort(values), [np.inf]])
