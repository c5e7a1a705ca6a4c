"""The output set: each word clipped at its activation, and all joined by the maximum.

Only neighbouring words overlap, so the set's area is that of the clipped trapezoids less that of their clipped
overlaps. Both are polynomials in the activation, which makes the centroid exact and free of any grid.
"""

from collections.abc import Sequence

import numpy as np

from cropcore.arrays import Floats
from cropcore.models.fuzzy.sets import Variable


def centroid(output: Variable, activation: Floats) -> Floats:
    """[row], from activations that are [word, row]. NaN where the set is empty."""
    a, b, c, d = output.corners
    area, moment = _integrals(a, b, c, d, activation)
    # An overlap is a triangle under the upper word's rising side and the lower word's falling side.
    a, b, c, d = a[1:], b[1:], c[:-1], d[:-1]
    apex = np.maximum(d - a, 0) / np.maximum(b - a + d - c, 1e-12)
    height = np.minimum(np.minimum(activation[1:], activation[:-1]), apex[:, None])
    shared_area, shared_moment = _integrals(a, b, c, d, height)
    with np.errstate(invalid="ignore"):
        return (moment - shared_moment) / (area - shared_area)


def cuts(output: Variable, activation: Floats, alphas: Sequence[float]) -> Floats:
    """[row, alpha, (low, high)]: the span of all values whose degree reaches alpha. NaN where none does."""
    a, b, c, d = output.corners[..., None]
    spans = np.empty((activation.shape[1], len(alphas), 2))
    for column, alpha in enumerate(alphas):
        reached = np.where(activation >= alpha, 0, np.nan)
        spans[:, column, 0] = np.fmin.reduce(a + alpha * (b - a) + reached)
        spans[:, column, 1] = np.fmax.reduce(d - alpha * (d - c) + reached)
    return spans


def outline(output: Variable, activation: Floats, values: Floats) -> Floats:
    """The set's degree at each of `values`, for one row's activations, [word]."""
    return np.minimum(output.membership(values), activation[:, None]).max(axis=0)


def _integrals(a: Floats, b: Floats, c: Floats, d: Floats, height: Floats) -> tuple[Floats, Floats]:
    """The area and first moment of trapezoids clipped at `height`, summed over the trapezoids."""
    rise, fall, squared = b - a, d - c, height * height
    area = (d - a) @ height - (rise + fall) / 2 @ squared
    moment = (d * d - a * a) / 2 @ height - (d * fall + a * rise) / 2 @ squared
    return area, moment + (fall * fall - rise * rise) / 6 @ (squared * height)
