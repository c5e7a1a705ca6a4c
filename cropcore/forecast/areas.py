"""The area that each district's own records lead one to expect, and the areas that a user reports."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints
from cropcore.catalog import districts
from cropcore.features.history import Histories

# The share of the last change in area that is undone.
REVERSION = 0.17
# With each year that a series has missed while the rest of its state reported, this share of its area remains.
STILL_SOWN = 0.5


@dataclass(frozen=True, eq=False)
class Areas:
    series_ha: Floats
    states_ha: Floats


def usual_last_year(history: Histories, group: Ints, groups: int) -> Floats:
    """By group, the median year in which its current series' records end; NaN where it has none."""
    last_year = pd.Series(history.recent.last_year[history.is_current])
    return np.ceil(last_year.groupby(group[history.is_current]).median().reindex(range(groups)).to_numpy())


def from_records_ha(history: Histories, state_last_year: Floats) -> Floats:
    """0 for a series that has stopped, and for a new district whose area is still in its parent's record."""
    missed = np.fmax(state_last_year - history.recent.last_year, 0)
    undone = np.exp(-REVERSION * history.feature("area_jump"))
    return history.recent.last_area_ha * history.is_current * undone * STILL_SOWN**missed


def reported_ha(history: Histories, year: int, sown: pd.DataFrame) -> Floats:
    """NaN for a series with no report of that year."""
    rows = sown[sown.year == year]
    if rows.empty:
        return np.full(len(history), np.nan)
    known = rows.area_ha.set_axis([rows.crop + " " + rows.season, districts.positions(rows.district_code)])
    return known.reindex(pd.MultiIndex.from_arrays([history.crop, history.district])).to_numpy(float)
