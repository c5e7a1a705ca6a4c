"""Reported weather as the whole months that a what-if takes."""

import numpy as np
import pandas as pd

from cropcore.catalog import districts
from cropcore.evidence.climate import DEPARTURES, Climate
from cropcore.intake import kinds

KEY = ["district_code", "month"]


def of(rows: pd.DataFrame, climate: Climate) -> pd.DataFrame:
    """The months that `rows` state, and those that their other periods would change if they were added."""
    after = climate.with_observations(rows).departures
    before = np.full_like(after, np.nan)
    before[:, : climate.departures.shape[1]] = climate.departures
    changed = np.where(np.isclose(after, before, atol=1e-3), np.nan, after)
    place, month = np.isfinite(changed).any(axis=-1).nonzero()
    shared = pd.DataFrame(changed[place, month, : len(DEPARTURES)].astype(float), columns=DEPARTURES)
    shared = shared.assign(district_code=districts.table().index[place], month=month)
    both = pd.concat([shared, rows.dropna(subset="month")]).astype({"month": "int64"})
    return both.groupby(KEY, as_index=False)[kinds.WEATHER.values].last()
