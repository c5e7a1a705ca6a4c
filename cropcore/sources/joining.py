"""Joining a source's own district names to today's districts, and filling the gaps from neighbours."""

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import districts

# A parent district is in the same state, so that side of a border is preferred.
BORDER_KM = 150


def with_codes(rows: pd.DataFrame, state: str = "State Name", district: str = "Dist Name") -> pd.DataFrame:
    """The rows that name one of today's districts, with its `district_code`."""
    names = rows[[district, state]].drop_duplicates()
    names["district_code"] = [districts.match(*pair) for pair in names.itertuples(index=False)]
    return rows.merge(names.dropna().astype({"district_code": int}))


def donors(has_value: Bools) -> Ints:
    """For each district, its own position if it has a value, else that of the nearest one that has."""
    state = districts.state_numbers()
    distance_km = districts.distances_km() + BORDER_KM * (state[:, None] != state)
    nearest = np.where(has_value, distance_km, np.inf).argmin(axis=1)
    return np.where(has_value, np.arange(len(has_value)), nearest)


def for_every_district(by_code: pd.DataFrame) -> tuple[Floats, Bools]:
    """A table indexed by code as an array over all districts, and which of them borrowed their row."""
    values = by_code.reindex(districts.table().index).to_numpy(dtype=float)
    has_value = np.isfinite(values).all(axis=1)
    return values[donors(has_value)], ~has_value
