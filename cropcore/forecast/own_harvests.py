"""The harvests that a user reports for the very year of a forecast."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cropcore.arrays import positions
from cropcore.catalog import districts
from cropcore.evidence.estimates import FINAL
from cropcore.forecast.pipeline import SPREAD_PER_STANDARD_ERROR, Predictions
from cropcore.uncertainty.conformal import LEAST_T_HA
from cropcore.uncertainty.luck import TYPICAL

REPORTED = "reported"
WITHIN_STATE = float(TYPICAL.in_state[0])
# In standard errors. One district's hail or slip of the pen says little of the next.
MAX_SURPRISE = 2.5


def applied(made: Predictions, harvests: pd.DataFrame) -> Predictions:
    """For one crop and season. A reported harvest stands as it is. The state's other districts share some of its luck,
    and move by their expected error given its own; unless the state's final estimate is known, which tells more."""
    row = positions(districts.positions(harvests.district_code), made.history.district)
    if not (is_reported := row >= 0).any():
        return made
    yield_t_ha, area_ha = harvests[["yield_t_ha", "area_ha"]].to_numpy(float)[row].T
    state, standard_error = (
        districts.state_numbers()[made.history.district],
        made.spread.mean(axis=1) * np.maximum(made.yield_t_ha, LEAST_T_HA),
    )
    standard_error /= SPREAD_PER_STANDARD_ERROR
    surprise = ((yield_t_ha - made.yield_t_ha) / standard_error).clip(-MAX_SURPRISE, MAX_SURPRISE) * is_reported
    total, count = (np.bincount(state, each)[state] for each in (surprise, is_reported))
    shared = WITHIN_STATE * total / (1 + (count - 1) * WITHIN_STATE) * (made.basis != FINAL)
    moved_t_ha = made.yield_t_ha * np.exp(shared * standard_error / made.yield_t_ha.clip(standard_error))
    return replace(
        made,
        area_ha=np.where(is_reported & np.isfinite(area_ha), area_ha, made.area_ha),
        yield_t_ha=np.where(is_reported, yield_t_ha, moved_t_ha),
        spread=made.spread * ~is_reported[:, None],
        area_spread=made.area_spread * ~(is_reported & np.isfinite(area_ha))[:, None],
        basis=np.where(is_reported, REPORTED, made.basis),
    )
