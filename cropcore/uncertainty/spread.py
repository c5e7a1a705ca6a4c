"""The size of error to expect below and above a forecast, which scales its band."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints
from cropcore.catalog import crops, districts
from cropcore.features.inputs import Inputs

TAIL = 0.05
PENALTY = 3e-4
GROUP_PENALTY = 1e-3
TYPICAL_LOG_SPREAD = -1.0
VOLATILITIES = (
    "volatility", "state_volatility", "nearby_volatility", "volatility_apart_from_state", "volatility_of_state",
)  # fmt: skip
SIGNED = (
    "last", "state_last", "recent_mean", "long_mean", "best_of_6", "worst_of_6", "state_best_of_6",
    "state_worst_of_6", "state_slope", "gap_to_nearby", "gap_to_state", "gap_to_india", "area_jump", "area_growth",
)  # fmt: skip
PLAIN = ("log_area", "newness", "repeated", "irrigation", "fertiliser", "annual_rain", "gap")


@dataclass(frozen=True, eq=False)
class Spread:
    """Two log-linear quantile regressions. `weights` is [column, (down, up)], and ends with a row for each crop
    and each state."""

    weights: Floats

    @classmethod
    def fit(cls, inputs: Inputs, district: Ints, error: Floats, weight: Floats) -> "Spread":
        """`error` is observed less forecast, as a share of the baseline."""
        from scipy.optimize import minimize

        x, groups = _design(inputs), _groups(inputs, district)
        size = x.shape[1] + len(crops.table()) + len(districts.states())
        penalty = np.where(np.arange(size) < x.shape[1], PENALTY, GROUP_PENALTY)
        share = weight / weight.sum()

        def pinball(weights: Floats, miss: Floats) -> tuple[float, Floats]:
            spread = _spread(x, groups, weights)
            beyond = miss > spread
            loss = share @ (spread + (miss - spread) * beyond / TAIL) + penalty @ weights**2
            slope = share * spread * (1 - beyond / TAIL)
            by_group = np.bincount(groups.ravel(), np.tile(slope, 2), size - x.shape[1])
            return loss, np.concatenate([slope.astype(x.dtype) @ x, by_group]) + 2 * penalty * weights

        options = {"maxiter": 40}
        sides = [minimize(pinball, np.zeros(size), (m,), "L-BFGS-B", True, options=options).x for m in (-error, error)]
        return cls(np.column_stack(sides))

    def predict(self, inputs: Inputs, district: Ints) -> Floats:
        """[row, (down, up)], as shares of the baseline."""
        return _spread(_design(inputs), _groups(inputs, district), self.weights)


def _spread(x: Floats, groups: Ints, weights: Floats) -> Floats:
    by_column, by_group = weights[: x.shape[1]].astype(x.dtype), weights[x.shape[1] :]
    return np.exp(np.clip(TYPICAL_LOG_SPREAD + x @ by_column + by_group[groups].sum(axis=0), -5, 1.5))


def _design(inputs: Inputs) -> Floats:
    volatilities = np.column_stack([np.log(inputs.column(name) + 0.04) + 1.5 for name in VOLATILITIES])
    signed = np.column_stack([np.tanh(2 * inputs.column(name)) for name in SIGNED])
    plain = np.column_stack([inputs.column(name) for name in PLAIN])
    harm = np.tanh(5 * inputs.stress.mean(axis=1))
    # Old records say less about how steady a district still is.
    faded = volatilities.mean(axis=1) * inputs.column("gap")
    columns = [volatilities, signed, np.abs(signed), plain, harm, np.abs(harm), faded, np.ones(len(inputs))]
    return np.column_stack(columns).astype(np.float32)


def _groups(inputs: Inputs, district: Ints) -> Ints:
    state = pd.factorize(districts.table().state, sort=True)[0][district]
    return np.stack([inputs.crop, len(crops.table()) + state])
