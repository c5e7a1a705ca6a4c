"""Summaries of yearly series [row, year], in which NaN marks a year without a record."""

import numpy as np

from cropcore.arrays import Floats

TYPICAL_VOLATILITY = 0.25


def latest_first(values: Floats) -> Floats:
    """Each row's records, newest first, padded with NaN to at least eight."""
    packed = np.take_along_axis(values, np.argsort(np.isfinite(values), axis=1, kind="stable"), axis=1)
    return np.pad(packed[:, ::-1], ((0, 0), (0, 7)), constant_values=np.nan)


def decayed_mean(values: Floats, decay: float, weights: Floats | float = 1.0) -> Floats:
    weights = np.where(np.isfinite(values), weights * decay ** np.arange(values.shape[1])[::-1], 0)
    with np.errstate(invalid="ignore"):
        return (np.nan_to_num(values) * weights).sum(axis=1) / weights.sum(axis=1)


def robust_mean(values: Floats, decay: float, weights: Floats | float = 1.0) -> Floats:
    """Huber's estimate, so that one misreported year does not set the mean."""
    mean = decayed_mean(values, decay, weights)
    for _ in range(2):
        distance = np.abs(values - mean[:, None])
        limit = 2 * (decayed_mean(distance, 0.9) + 0.02 * mean)[:, None]
        mean = decayed_mean(values, decay, weights * limit / np.maximum(distance, limit))
    return mean


def line(x: Floats, y: Floats, decay: float, damping: float) -> tuple[Floats, Floats]:
    """The weighted least-squares line's value at x = 0, and its slope."""
    mean_x, mean_y = decayed_mean(x, decay), decayed_mean(y, decay)
    centred = x - mean_x[:, None]
    slope = decayed_mean(centred * y, decay) / (decayed_mean(centred**2, decay) + damping)
    return mean_y - slope * mean_x, slope


def volatility(values: Floats) -> Floats:
    return np.nan_to_num(decayed_mean(np.abs(np.diff(values, axis=1)), 0.85), nan=TYPICAL_VOLATILITY)
