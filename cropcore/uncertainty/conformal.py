"""Split conformal prediction, with ranks in exact arithmetic."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np

from cropcore.arrays import Floats, Rows

STEPS = 200
PROBABILITIES = np.arange(1, STEPS) / STEPS
# With fewer scores than this, the outermost quantiles are infinite.
ENOUGH_SCORES = STEPS - 1
LEVELS = (50, 99)


@dataclass(frozen=True, eq=False)
class Quantiles(Rows):
    """Of earlier errors. Bands use their sizes, which hold steadier than their skew; chances use their signs."""

    scaled: Floats  # [..., level]: `margins` of the scores
    constant_t_ha: Floats  # [..., level]: `margins` of the errors themselves
    signed: Floats  # [..., PROBABILITIES]

    @classmethod
    def of(cls, scores: Floats, errors_t_ha: Floats) -> Self:
        return cls(margins(scores), margins(errors_t_ha), signed_quantiles(scores))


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


def signed_quantiles(scores: Floats) -> Floats:
    """At `PROBABILITIES`. Each tail gets its own, so the distribution can be skewed. Ranks round outwards."""
    steps = np.arange(1, STEPS)
    scaled = (len(scores) + 1) * steps
    return _padded(scores)[np.where(2 * steps < STEPS, scaled // STEPS, -(-scaled // STEPS))]


def scores(error: Floats, spread: Floats) -> Floats:
    """Errors (observed less forecast) in units of the expected error on their side. `spread` is [row, (down, up)]."""
    return error / np.where(error < 0, spread[:, 0], spread[:, 1])


def outcomes(forecast: Floats, spread: Floats, score: Floats, ceiling: Floats) -> Floats:
    """[row, column of `score`]: the inverse of `scores`, kept to the yields that a record can have."""
    return np.clip(forecast[:, None] + score * np.where(score < 0, spread[:, :1], spread[:, 1:]), 0, ceiling[:, None])


def band(forecast: Floats, spread: Floats, margin: Floats, ceiling: Floats) -> tuple[Floats, Floats]:
    """The lower and upper bounds, widened if need be to hold the forecast itself."""
    lower, upper = outcomes(forecast, spread, np.multiply.outer(margin, [-1, 1]), ceiling).T
    return lower, np.maximum(upper, forecast)


def _padded(values: Floats) -> Floats:
    """Sorted so that the k-th smallest is at k, between two infinities."""
    return np.concatenate([[-np.inf], np.sort(values), [np.inf]])
