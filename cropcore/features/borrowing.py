"""Histories for districts too new to have one, from their neighbours'."""

import numpy as np
import pandas as pd

from cropcore.catalog import districts
from cropcore.features.history import HISTORY

# LGD codes are issued in order. Older districts without a crop's records do not grow it.
FIRST_NEW_CODE = 700
NEIGHBOURS = 3
AVERAGED = [
    "baseline_t_ha", "mean5_t_ha", "trend_t_ha", "trend_t_ha_year", "irrigated_share", "fertiliser_kg_ha", *HISTORY,
]  # fmt: skip


def with_new_districts(series: pd.DataFrame, recorded: set[int]) -> pd.DataFrame:
    """One crop's `series`, plus each new district that is not in `recorded` (positions with a record of any crop)
    and whose nearest recorded neighbour in the state grows the crop. Its area stays with its parent."""
    table, own = districts.table(), series.set_index("district_index", drop=False)
    state = table.state.to_numpy()
    rows = []
    for new in sorted(set(np.flatnonzero(table.index >= FIRST_NEW_CODE)) - recorded - set(own.index)):
        distance_km = districts.distances_km()[new]
        nearest = sorted((old for old in recorded if state[old] == state[new]), key=lambda old: distance_km[old])
        if nearest and nearest[0] in own.index:
            donors = own.loc[[old for old in nearest[:NEIGHBOURS] if old in own.index]]
            means = np.average(donors[AVERAGED], axis=0, weights=(distance_km[donors.index] + 10) ** -2.0)
            facts = {"district_index": new, "borrowed": True, "record_count": 0, "area_ha": 0.0, "last_t_ha": np.nan}
            rows.append(donors.iloc[0].to_dict() | dict(zip(AVERAGED, means, strict=True)) | facts)
    return pd.concat([series, pd.DataFrame(rows, columns=series.columns).astype(series.dtypes)], ignore_index=True)


def borrowing_error(series: pd.DataFrame) -> float:
    """How far, as a share, recorded districts typically stand from their neighbours."""
    return float(np.sqrt(np.mean(series.gap_to_nearby[~series.borrowed] ** 2)))
