"""Histories for districts too new to have one, from their neighbours'."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cropcore.arrays import Floats, Ints, positions
from cropcore.catalog import districts
from cropcore.features.history import Histories

# LGD codes are issued in order. Older districts without a crop's records do not grow it.
FIRST_NEW_CODE = 700
NEIGHBOURS = 3


def with_new_districts(own: Histories, recorded: Collection[int]) -> Histories:
    """One crop's series, plus each new district that is not in `recorded` (positions with a record of any crop)
    and whose nearest recorded neighbour in the state grows the crop. Its area stays with its parent."""
    current, state, found = own[own.is_current], districts.state_numbers(), [own]
    is_new = districts.table().index >= FIRST_NEW_CODE
    for new in sorted(set(np.flatnonzero(is_new).tolist()).difference(recorded, own.district.tolist())):
        distance_km = districts.distances_km()[new]
        nearest = sorted((old for old in recorded if state[old] == state[new]), key=lambda old: distance_km[old])
        donors = positions(current.district, nearest[:NEIGHBOURS])
        if nearest and donors[0] >= 0:
            found.append(_borrowed(new, current, donors[donors >= 0]))
    return Histories.join(found)


def _borrowed(district: int, current: Histories, donors: Ints) -> Histories:
    nearest, weights = current[donors[:1]], (districts.distances_km()[district, current.district[donors]] + 10) ** -2.0

    def averaged(rows: object, *names: str) -> dict[str, Floats]:
        values = {name: getattr(rows, name)[donors] for name in names}
        return {name: np.average(v, 0, weights, keepdims=True).astype(v.dtype) for name, v in values.items()}

    naive = averaged(current.recent, "mean5_t_ha", "trend_t_ha", "trend_t_ha_year")
    return replace(
        nearest,
        **averaged(current, "baseline_t_ha", "features", "irrigated_share", "fertiliser_kg_ha"),  # type: ignore[arg-type]
        district=np.array([district]),
        record_count=np.zeros(1, int),
        recent=replace(nearest.recent, last_area_ha=np.zeros(1), last_t_ha=np.full(1, np.nan), **naive),
        # How far recorded districts typically stand from their neighbours.
        borrowing_error=np.sqrt(np.mean(current.feature("gap_to_nearby") ** 2, keepdims=True)).clip(1e-6),
    )
