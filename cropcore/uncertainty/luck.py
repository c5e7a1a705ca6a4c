"""The luck that harvests share, as standard normal draws (a Gaussian copula).

A place's draws depend on its name and the seed alone, so forecasts that were made apart can be added draw by draw.
"""

import zlib
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cropcore.arrays import Floats, Ints
from cropcore.catalog import districts

DRAWS = 1000


@dataclass(frozen=True)
class Sharing:
    """The shares of a district's error variance that it has in common with India's and with its state's other
    districts, and the share of each of those that all crops have in common."""

    nation: float
    state: float
    across_crops: float


YIELD, AREA = Sharing(0.05, 0.3, 0.3), Sharing(0.03, 0.15, 0.1)


def of_districts(crop: str, kind: str, sharing: Sharing, district: Ints, count: int, seed: int) -> Floats:
    """[row, count]. `kind` names what is drawn, such as yields or areas."""
    state, shared = districts.state_numbers()[district], sharing.nation + sharing.state
    own = _normals(f"{kind} {crop}", 1 + len(districts.states()) + district, count, seed)
    return (shared**0.5 * of_states(crop, kind, sharing, count, seed))[state] + (1 - shared) ** 0.5 * own


def of_states(crop: str, kind: str, sharing: Sharing, count: int, seed: int) -> Floats:
    """[state, count]: what each state's districts have in common."""
    places, national = np.arange(1 + len(districts.states())), sharing.nation / (sharing.nation + sharing.state)
    of_all, of_crop = (_normals(name, places, count, seed) for name in (kind, f"{kind} {crop}"))
    luck = sharing.across_crops**0.5 * of_all + (1 - sharing.across_crops) ** 0.5 * of_crop
    return national**0.5 * luck[0] + (1 - national) ** 0.5 * luck[1:]


def _normals(name: str, places: Ints, count: int, seed: int) -> Floats:
    """Each name takes the one pool in an order of its own, which is much quicker than drawing afresh."""
    order = np.random.default_rng([seed, zlib.crc32(name.encode())]).permutation(count)
    return _pool(count, seed)[places].take(order, axis=1)


@lru_cache(4)
def _pool(count: int, seed: int) -> Floats:
    """[India, then each state, then each district; count]"""
    places = 1 + len(districts.states()) + len(districts.table())
    return np.random.default_rng(seed).standard_normal((places, count), np.float32)
