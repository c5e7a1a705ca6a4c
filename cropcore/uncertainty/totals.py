"""The size of error to expect in a sum of districts, which share some of their luck but not all of it."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cropcore.arrays import Floats

# Correlations between errors. They only shape the scale; the band is then calibrated on backtested totals.
WITHIN_STATE = 0.35
BETWEEN_STATES = 0.15


def spread(district_spread_t: Floats, state: ArrayLike) -> Floats:
    """[(down, up)] in tonnes, from each district's [row, (down, up)] in tonnes."""
    in_state = pd.factorize(np.asarray(state))[0]
    members = in_state == np.arange(in_state.max() + 1)[:, None]
    states = _combined(members @ district_spread_t, members @ district_spread_t**2, WITHIN_STATE)
    return _combined(states.sum(axis=0), (states**2).sum(axis=0), BETWEEN_STATES)


def _combined(total: Floats, total_of_squares: Floats, correlation: float) -> Floats:
    return np.sqrt(correlation * total**2 + (1 - correlation) * total_of_squares)
