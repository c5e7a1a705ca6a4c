"""The size of error to expect below and above a forecast, which scales its band."""

from dataclasses import dataclass

import numpy as np

from cropcore.arrays import Bools, Floats, Ints, Names, positions
from cropcore.features.inputs import Inputs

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
    """Log-linear quantile regressions, for four sides: a yield's down and up, then an area's. `training.spreads` fits
    them. `weights` is [column of `design`, side], and `offsets` [crop, district, side] is what the place adds."""

    crops: Names
    weights: Floats
    offsets: Floats

    def predict(self, columns: Floats, crop: Names, district: Ints) -> Floats:
        """[row, side], from the `design`."""
        return from_log(columns @ self.weights + self.offsets[positions(self.crops, crop), district])


def from_log(departure: Floats) -> Floats:
    return np.exp(np.clip(TYPICAL_LOG_SPREAD + departure, -5, 1))


def design(inputs: Inputs, is_final: Bools) -> Floats:
    """`is_final` says where the state's final estimate for the year is known."""
    volatility = np.column_stack([inputs.column(name) for name in VOLATILITIES])
    # The second tells apart the very steadiest.
    swings, small_swings = (np.log(volatility + least) + 1.5 for least in (0.04, 0.008))
    signed = np.column_stack([np.tanh(2 * inputs.column(name)) for name in SIGNED])
    plain = np.column_stack([inputs.column(name) for name in PLAIN])
    harm, gap = np.tanh(5 * inputs.stress.mean(axis=1)), inputs.column("gap")
    # Old records say less about how steady a district still is, and the first years of a gap matter most.
    aged = [swings.mean(axis=1) * gap, gap > 0]
    # An estimate takes away the swing that a district shares with its state.
    estimated = [is_final, is_final * gap, is_final * (swings[:, -1] - swings[:, -2])]
    columns = [swings, small_swings, signed, np.abs(signed), plain, harm, np.abs(harm), *aged, *estimated]
    return np.column_stack([*columns, np.ones(len(inputs))]).astype(np.float32)
