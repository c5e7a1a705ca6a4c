"""How much of their luck districts have shared, fitted so that the bands of earlier totals would just have held."""

from collections.abc import Sequence

import numpy as np
lazy from scipy.special import ndtri
lazy from scipy.stats import rankdata

from cropcore.arrays import Floats, Ints
from cropcore.catalog import districts
from cropcore.uncertainty.luck import TYPICAL, Sharing

# More than the 90% that the margin stands for, since errors have longer tails than the normal scores fitted here.
COVERAGE, NORMAL_MARGIN = 0.93, 1.645
# A total of fewer parts than this, counted by their weights, says little of how they move together.
LEAST_PARTS = 3
ENOUGH_TOTALS = 20
LIMITS = (0.01, 0.9)


def summed(scores: Floats, weights: Floats, crop: Ints, state: Ints, crops: int) -> Floats:
    """All that `fit` needs of one year's [row, (yield, area)] scores, by [sum, (yield, area), crop, state]: the sums
    of the weighted scores once they are made normal, of the weights, and of their squares."""
    normal = np.sign(scores) * ndtri(0.5 + rankdata(np.abs(scores), axis=0) / (2 * len(scores) + 2))
    shape = (crops, len(districts.states()))
    terms = np.vstack([(weights * normal).T, weights.T, weights.T**2])
    return np.reshape([np.bincount(crop * shape[1] + state, each, np.prod(shape)) for each in terms], (3, 2, *shape))


def fit(years: Sequence[Floats]) -> Sharing:
    if not years:
        return TYPICAL
    # Each is [(yield, area), year, crop, state].
    error, weight, squares = np.stack(years, axis=2)
    in_state = _least_correlation(
        error, squares, weight**2 - squares, weight**2 > LEAST_PARTS * squares, TYPICAL.in_state
    )
    by_state = squares + in_state[:, None, None, None] * (weight**2 - squares)
    whole, parts = weight.sum(axis=-1) ** 2, (weight**2).sum(axis=-1)
    is_wide = whole > LEAST_PARTS * parts
    in_india = _least_correlation(error.sum(axis=-1), by_state.sum(axis=-1), whole - parts, is_wide, TYPICAL.in_india)

    is_large = (weight**2 > LEAST_PARTS * squares).all(axis=0)
    if (is_large.sum(axis=1) > 1).sum() < ENOUGH_TOTALS:
        return Sharing(in_state, np.minimum(in_india, in_state), TYPICAL.across_crops, TYPICAL.with_yield)
    mean, crops = np.divide(error, weight, out=np.zeros_like(error), where=is_large), is_large.sum(axis=1)
    across = (mean.sum(axis=2) ** 2 - (mean**2).sum(axis=2)).sum(axis=(1, 2)) / (crops * (crops - 1)).sum() / in_state
    link = (mean[0] * mean[1]).sum() / is_large.sum() / np.sqrt(in_state.prod())
    with_yield = np.array([1, link.clip(-LIMITS[1], LIMITS[1])])
    return Sharing(in_state, np.minimum(in_india, in_state), across.clip(*LIMITS), with_yield)


def _least_correlation(error: Floats, variance: Floats, pairs: Floats, counts: np.ndarray, typical: Floats) -> Floats:
    """[(yield, area)]: at which `COVERAGE` of the totals hold, if their variance is `variance` + that × `pairs`."""
    found = typical.astype(float)
    for kind, own in enumerate(counts):
        if own.sum() >= ENOUGH_TOTALS:
            needed = ((error[kind][own] / NORMAL_MARGIN) ** 2 - variance[kind][own]) / pairs[kind][own]
            found[kind] = np.quantile(needed, COVERAGE)
    return found.clip(*LIMITS)
