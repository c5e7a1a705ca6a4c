"""Simplified district and state boundaries within India's official outline, in degrees of longitude and latitude."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from cropcore.arrays import Floats
from cropcore.catalog import TABLES

NATIONAL = TABLES / "shapes_national.json"
DETAILED = TABLES / "shapes_detailed.json"
# The code of land that is in no listed district. It is drawn as "no data", so that the outline stays whole.
NO_DISTRICT = 0

Feature = dict[str, Any]
Layer = Literal["districts", "states"]


def features(layer: Layer, state: str | None = None) -> list[Feature]:
    """GeoJSON features in drawing order, coarse for India and finer for a state.

    A district's properties are `code`, `district` and `state`. The few newest districts have no shape.
    """
    if state is None:
        return _read(NATIONAL)[layer]
    return [feature for feature in _read(DETAILED)[layer] if feature["properties"]["state"] == state]


@cache
def district_rings(state: str | None = None) -> dict[int, list[Floats]]:
    """Each district's closed rings, [point, (longitude, latitude)], by code and in drawing order."""
    rings: dict[int, list[Floats]] = defaultdict(list)
    for feature in features("districts", state):
        rings[feature["properties"]["code"]] += _rings(feature)
    return dict(rings)


@cache
def state_rings(state: str | None = None) -> list[Floats]:
    """The border of one state, or of every state."""
    return [ring for feature in features("states", state) for ring in _rings(feature)]


@cache
def bounds(state: str | None = None) -> tuple[float, float, float, float]:
    """West, south, east and north."""
    points = np.concatenate(state_rings(state))
    return (*points.min(axis=0).tolist(), *points.max(axis=0).tolist())


def _rings(feature: Feature) -> list[Floats]:
    return [np.array(polygon[0]) for polygon in feature["geometry"]["coordinates"]]


@cache
def _read(path: Path) -> dict[str, list[Feature]]:
    return json.loads(path.read_bytes())
