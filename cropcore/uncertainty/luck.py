"""The luck that harvests share, as standard normal draws (a Gaussian copula).

A place's draws depend on its name and the seed alone, so forecasts that were made apart can be added draw by draw.
"""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from cropcore.arrays import Floats, Ints, Rows
from cropcore.catalog import districts
from cropcore.uncertainty.conformal import STEPS

DRAWS = 1000
# A normal draw's rank among equally likely outcomes is looked up in steps of 1/_FINENESS, out to ±_REACH.
_FINENESS, _REACH = 256, 3
_RANKS = np.array(
    [NormalDist().cdf((step + 0.5) / _FINENESS - _REACH) * (STEPS - 1) for step in range(2 * _REACH * _FINENESS)]
).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Sharing(Rows):
    """Correlations between districts' errors. Arrays are [..., (yield, area)]."""

    in_state: Floats  # of one crop in one state
    in_india: Floats  # of one crop in two states
    across_crops: Floats  # of what two crops each share in one state
    with_yield: Floats  # of what a crop shares in a state, and what its yields share there


# Assumed, for as long as there are too few earlier errors to fit them.
TYPICAL = Sharing(*np.array([[0.35, 0.3], [0.05, 0.03], [0.2, 0.05], [1, 0]], np.float32))
KINDS = ("yield", "area")


def ranks(crop: str, sharing: Sharing, district: Ints, count: int, seed: int) -> Ints:
    """`of_districts`, as positions among `conformal.PROBABILITIES`. They are kept, since a slider leaves them alone."""
    return _ranks(crop, tuple(map(tuple, vars(sharing).values())), tuple(district.tolist()), count, seed)


@lru_cache(32)
def _ranks(crop: str, sharing: tuple[tuple[float, ...], ...], district: tuple[int, ...], count: int, seed: int) -> Ints:
    shocks = of_districts(crop, Sharing(*np.array(sharing, np.float32)), np.array(district), count, seed)
    return _RANKS.take(((shocks + _REACH) * _FINENESS).astype(np.int32), mode="clip")


def of_districts(crop: str, sharing: Sharing, district: Ints, count: int, seed: int) -> Floats:
    """[(yield, area), row, count]"""
    shared, places = of_states(crop, sharing, count, seed), 1 + len(districts.states()) + district
    found = (shared * np.sqrt(sharing.in_state)[:, None, None]).take(districts.state_numbers()[district], axis=1)
    for kind, rows, in_state in zip(KINDS, found, sharing.in_state, strict=True):
        rows += np.sqrt(1 - in_state) * _normals(f"{kind} {crop}", places, count, seed)
    return found


def of_states(crop: str, sharing: Sharing, count: int, seed: int) -> Floats:
    """[(yield, area), state, count]: what each state's districts have in common."""
    places = np.arange(1 + len(districts.states()))
    of_all, of_crop = (
        np.array([_normals(kind + name, places, count, seed) for kind in KINDS]) for name in ("", f" {crop}")
    )
    luck = _mixed(of_all, of_crop, sharing.across_crops)
    luck = _mixed(luck[:, :1], luck[:, 1:], sharing.in_india / sharing.in_state)
    return _mixed(np.sign(sharing.with_yield)[:, None, None] * luck[0], luck, sharing.with_yield**2)


def _mixed(one: Floats, other: Floats, share: Floats) -> Floats:
    """`share` of the variance comes from the first."""
    return np.sqrt(share)[:, None, None] * one + np.sqrt(1 - share)[:, None, None] * other


def _normals(name: str, places: Ints, count: int, seed: int) -> Floats:
    """Each name takes the one pool in an order of its own, which is much quicker than drawing afresh."""
    order = np.random.default_rng([seed, zlib.crc32(name.encode())]).permutation(count)
    return _pool(count, seed)[places].take(order, axis=1)


@lru_cache(4)
def _pool(count: int, seed: int) -> Floats:
    """[India, then each state, then each district; count]"""
    places = 1 + len(districts.states()) + len(districts.table())
    return np.random.default_rng(seed).standard_normal((places, count), np.float32)
