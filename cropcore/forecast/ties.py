"""What its official estimates say of the error in a state's sum of districts, in the years when they add up to it.

Most of the error in a district's area is its own, and cancels in a sum that follows the state's figure.
"""

import numpy as np

from cropcore.arrays import Floats
from cropcore.evidence.estimates import OFFICIAL_LEVEL_YEAR
from cropcore.features.averages import volatility
from cropcore.forecast.anchor import Anchor
from cropcore.uncertainty.distribution import Ties

# The standard error of a state's log area, a year after its last estimate, is ERROR_PER_SWING × (its volatility +
# LEAST_SWING). Both were fitted to the states' backtest through 2018-19.
ERROR_PER_SWING, LEAST_SWING = 1.2, 0.02


def of(anchor: Anchor, production_t: Floats) -> Ties:
    if anchor.year < OFFICIAL_LEVEL_YEAR:
        return Ties.none(len(production_t))
    states, group = anchor.states, anchor.group
    # Estimates are of the whole year, so they tie a season only as far as it makes up the year.
    season = np.unique(anchor.history.crop, return_inverse=True)[1] * len(states) + group
    season_t, year_t = (np.bincount(each, production_t)[each] for each in (season, group))
    is_tied = anchor.is_up_to_date | (states.own_area.weight == 1)
    # Errors add up from year to year, and an estimate leaves the share of their variance that it does not pull.
    years = np.where(anchor.is_up_to_date, states.years_behind, 0) * (1 - states.own_area.weight)
    return Ties(
        share=is_tied[group] * season_t / np.maximum(year_t, 1e-9),
        area_error=(ERROR_PER_SWING * (volatility(states.past_areas) + LEAST_SWING) * np.sqrt(years))[group],
        settled_yield=(1 - np.sqrt(1 - states.own_yield.weight))[group],
    )
