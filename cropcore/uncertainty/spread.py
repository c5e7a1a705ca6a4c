"""The size of error to expect below and above a forecast, which scales its band."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from cropcore.arrays import Bools, Floats, Ints, Names, positions
from cropcore.catalog import districts
from cropcore.features.inputs import Inputs

TAIL = 0.05
PENALTY = 3e-3
GROUP_PENALTY = 0.1
# Which side is longer changes from year to year, so the two sides are held close together.
SKEW_PENALTY = 0.3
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
    """Two log-linear quantile regressions. `weights` is [column, (down, up)], and ends with a row for each of `crops`
    and each state."""

    crops: Names
    weights: Floats

    @classmethod
    def fit(cls, crops: Names, inputs: Inputs, error: Floats, weight: Floats, is_reference: Bools) -> Spread:
        """`error` is observed less forecast, as a share of the baseline. Each crop's spread is pinned to one typical
        size on the reference rows. Its real size is the conformal step's to find; if both learned it, a run of hard
        years would widen the bands twice."""
        x, groups = _design(inputs), _groups(crops, inputs)
        group_count = len(crops) + len(districts.states())
        penalty = np.concatenate([np.full(x.shape[1], PENALTY), np.full(group_count, GROUP_PENALTY)])
        share, miss = weight / weight.sum() / 2, np.column_stack([-error, error])

        def pinball(flat: Floats) -> tuple[float, Floats]:
            weights = flat.reshape(-1, 2)
            mean, skew = weights.mean(axis=1), weights @ [0.5, -0.5]
            spread = _spread(x, groups, weights)
            beyond = miss > spread
            loss = (share @ (spread + (miss - spread) * beyond / TAIL)).sum() + penalty @ mean**2
            slope = share[:, None] * spread * (1 - beyond / TAIL)
            by_group = np.column_stack([np.bincount(groups.ravel(), np.tile(s, 2), group_count) for s in slope.T])
            gradient = np.vstack([x.T @ slope.astype(x.dtype), by_group]) + (penalty * mean)[:, None]
            return loss + SKEW_PENALTY * skew @ skew, (gradient + SKEW_PENALTY * np.outer(skew, [1, -1])).ravel()

        start = np.zeros(2 * len(penalty))
        weights = minimize(pinball, start, method="L-BFGS-B", jac=True, options={"maxiter": 40}).x.reshape(-1, 2)
        size = np.log(_spread(x, groups, weights)).mean(axis=1)
        for crop in np.unique(groups[0, is_reference]):
            weights[x.shape[1] + crop] += TYPICAL_LOG_SPREAD - size[is_reference & (groups[0] == crop)].mean()
        return cls(crops, weights)

    def predict(self, inputs: Inputs) -> Floats:
        """[row, (down, up)], as shares of the baseline."""
        return _spread(_design(inputs), _groups(self.crops, inputs), self.weights)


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


def _groups(crops: Names, inputs: Inputs) -> Ints:
    return np.stack([positions(crops, inputs.crop), len(crops) + inputs.state])
