"""How far to draw a model towards the five-year mean, in each state and crop where that mean has done better."""

from collections.abc import Iterable

import numpy as np

from cropcore.arrays import Floats
from cropcore.catalog import districts
from cropcore.training.results import Result

DECAY = 0.7
# A year of this many districts counts as half a witness, and no year as more than one: they share their errors.
HALF_WITNESS_DISTRICTS = 5
# Assumed before any is seen: an error of this variance, as a share of the usual yield, for so much of a year.
PRIOR_VARIANCE, PRIOR_YEARS = 0.033, 0.3


def naive_weights(results: Iterable[Result], crops: int, year: int) -> Floats:
    """[crop, state], from 0 to 1: the slope of earlier errors on the distance to the five-year mean, drawn towards 0
    by a prior of unit variance. `results` are of the years before `year`, at harvest and a gap of one."""
    states = len(districts.states())
    sums = np.zeros((4, crops * states))
    for each in results:
        cases, forecast_t_ha = each.trial.cases, each.predictions.yield_t_ha
        rows, history = cases.is_scored & np.isfinite(cases.target_t_ha), cases.history
        group = (each.crop * states + districts.state_numbers()[history.district])[rows]
        count, baseline_t_ha = (np.bincount(group, values[rows])[group] for values in (rows, history.baseline_t_ha))
        error, distance = (
            (t_ha - forecast_t_ha)[rows] * count / baseline_t_ha
            for t_ha in (cases.target_t_ha, history.recent.mean5_t_ha)
        )
        weight = DECAY ** (year - 1 - each.trial.year) / (count + HALF_WITNESS_DISTRICTS)
        for total, values in zip(sums, (error * distance, distance**2, error**2, np.ones(1)), strict=True):
            total += np.bincount(group, weight * values, len(total))
    product, squared_distance, squared_error, years = sums.reshape(-1, crops, states)
    variance = (squared_error + PRIOR_VARIANCE * PRIOR_YEARS) / (years + PRIOR_YEARS)
    return (product / (squared_distance + variance)).clip(0, 1).astype(np.float32)
