"""How yield responds to weather, irrigation and fertiliser, with every sign constrained."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import nnls

from cropcore.arrays import Floats, Names
from cropcore.catalog import crops
from cropcore.features.stress import RELIEVED, REMOVED, STRESSES, hinge

TERMS = (*STRESSES[len(REMOVED) :], *(f"rainfed_{name}" for name in RELIEVED))
# Keeps the logarithm finite when a scenario removes all fertiliser.
SOIL_NUTRIENTS_KG_HA = 25


def terms(stress: Floats, irrigated_share: Floats) -> Floats:
    """[..., TERMS]: the stresses that the whole crop feels, then those that count for its rainfed share."""
    rainfed = stress[..., : len(RELIEVED)] * (1 - irrigated_share[..., None])
    return np.concatenate([stress[..., len(REMOVED) :], rainfed], axis=-1)


def log_fertiliser(fertiliser_kg_ha: Floats) -> Floats:
    return np.log(fertiliser_kg_ha + SOIL_NUTRIENTS_KG_HA)


def weather_effect(losses: Floats, stress: Floats, irrigated_share: Floats) -> Floats:
    """The change in log yield. `losses` holds each row's weights, [..., TERMS]."""
    return -(losses * terms(stress, irrigated_share)).sum(axis=-1)


def relief(losses: Floats, stress: Floats) -> Floats:
    """The log yield that irrigating a whole crop would save from this weather. Never negative."""
    return hinge((losses[..., -len(RELIEVED) :] * stress[..., : len(RELIEVED)]).sum(axis=-1), 0.01)


@dataclass(frozen=True)
class Pooling:
    """Non-negative ridge regression for each crop, drawn towards the fit of all crops of its season."""

    season_penalty: float
    crop_penalty: float

    def fit(
        self, x: Floats, y: Floats, weight: Floats, crop: Names, keys: Names, floors: Floats | None = None
    ) -> Floats:
        """[keys, column of x], each at least its floor, which by default is zero."""
        floors = np.zeros(x.shape[1]) if floors is None else floors
        grams, moments = [], []
        for key in keys:
            rows = crop == key
            own = x[rows].astype(float)
            weighted = own * weight[rows, None]
            grams.append(weighted.T @ own)
            moments.append(weighted.T @ (y[rows] - own @ floors))
        gram, moment = np.array(grams), np.array(moments)
        is_kharif = np.array([crops.by_key(key).season == "kharif" for key in keys])
        fitted = np.zeros_like(moment)
        for season in (is_kharif, ~is_kharif):
            prior = _solve(gram[season].sum(axis=0), moment[season].sum(axis=0), -floors, self.season_penalty)
            for index in np.flatnonzero(season):
                fitted[index] = _solve(gram[index], moment[index], prior, self.crop_penalty)
        return (fitted + floors).astype(np.float32)


def _solve(gram: Floats, moment: Floats, prior: Floats, penalty: float) -> Floats:
    root = np.linalg.cholesky(gram + penalty * np.eye(len(gram)))
    return nnls(root.T, np.linalg.solve(root, moment + penalty * prior))[0]
