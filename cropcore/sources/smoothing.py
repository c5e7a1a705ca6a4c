"""Averaging a district's weather with that of the districts around it."""

import numpy as np

from cropcore.arrays import Floats
from cropcore.catalog import districts

REACH_KM = 100


def nearness(reach_km: float = REACH_KM) -> Floats:
    return np.exp(-((districts.distances_km().astype(float) / reach_km) ** 2))


def smoothed(values: Floats, weights: Floats | float = 1.0, reach_km: float = REACH_KM) -> Floats:
    """[district, month], since one district's gridded value is noisy. A month that no district has stays NaN."""
    near, weights = nearness(reach_km), weights * np.isfinite(values)
    with np.errstate(invalid="ignore"):
        return (near @ (np.nan_to_num(values) * weights)) / (near @ weights)


def filled(values: Floats) -> Floats:
    """Each district keeps its own value, and one that has none takes its neighbours'."""
    return np.where(np.isnan(values), smoothed(values), values)
