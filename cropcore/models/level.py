"""A ridge regression of yield on a district's history: the level to expect before any weather is known."""

import numpy as np

from cropcore.arrays import Floats, Names, positions
from cropcore.features.inputs import Inputs

SHARED_PENALTY = 600
CROP_PENALTY = 5000
# A rise and a fall in these need not carry forward alike.
ONE_SIDED = ("last", "state_last", "gap_to_nearby", "gap_to_state")


def design(inputs: Inputs) -> Floats:
    """History and management, and the same again times the gap, since old records say less."""
    context = [inputs.column(name) for name in ("irrigation", "fertiliser", "annual_rain")]
    rises = [np.maximum(inputs.column(name), 0) for name in ONE_SIDED]
    columns = np.column_stack([inputs.history, *rises, *context, np.full(len(inputs), 2, np.float32)])
    return np.hstack([columns, columns * inputs.column("gap")[:, None]])


def fit(crops: Names, inputs: Inputs, ratio: Floats, weight: Floats) -> Floats:
    """[crops, column of the design]: one fit for all crops, and a small correction for each."""
    x = design(inputs)
    grams, moments = np.zeros((len(crops), x.shape[1], x.shape[1])), np.zeros((len(crops), x.shape[1]))
    for crop, key in enumerate(crops):
        rows = inputs.crop == key
        own = x[rows].astype(float)
        weighted = own.T * weight[rows]
        grams[crop], moments[crop] = weighted @ own, weighted @ (ratio[rows] - 1)
    identity = np.eye(x.shape[1])
    shared = np.linalg.solve(grams.sum(axis=0) + SHARED_PENALTY * identity, moments.sum(axis=0))
    corrections = np.linalg.solve(grams + CROP_PENALTY * identity, (moments - grams @ shared)[..., None])[..., 0]
    return (shared + corrections).astype(np.float32)


def predict(crops: Names, weights: Floats, inputs: Inputs) -> Floats:
    return np.maximum(1 + (design(inputs) * weights[positions(crops, inputs.crop)]).sum(axis=1), 0.2)
