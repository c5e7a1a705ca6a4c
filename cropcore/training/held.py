"""Which bands held each backtested harvest, kept so that coverage at any level needs no records."""

import numpy as np
import pandas as pd

from cropcore.arrays import Ints
from cropcore.catalog import districts
from cropcore.training.results import Result
from cropcore.uncertainty.conformal import LEVELS


def table(result: Result) -> pd.DataFrame:
    """A row a record: `crop`, `year`, `state`, and the lowest level at which the `scaled` and the `constant` band held
    it, or 100. Each of those is sorted by itself within a state, so that neither tells the district."""
    rows = result.is_observed
    crop, state = result.crop[rows], districts.state_numbers()[result.trial.cases.history.district[rows]]
    by_place = np.lexsort((state, crop))
    columns = {
        "crop": pd.Categorical.from_codes(crop[by_place], result.keys),
        "year": np.int16(result.trial.year),
        "state": pd.Categorical.from_codes(state[by_place], districts.states()),
    }
    lowest = {band: _lowest_level(result, band == "constant")[rows] for band in ("scaled", "constant")}
    return pd.DataFrame(columns | {band: each[np.lexsort((each, state, crop))] for band, each in lowest.items()})


def _lowest_level(result: Result, is_constant: bool) -> Ints:
    observed_t_ha = result.trial.cases.observed_t_ha
    lowest = np.full(len(observed_t_ha), 100, np.int8)
    for level in range(LEVELS[1], 0, -1):
        lower_t_ha, upper_t_ha = result.distribution.band_t_ha(level, is_constant)
        lowest[(lower_t_ha <= observed_t_ha) & (observed_t_ha <= upper_t_ha)] = level
    return lowest
