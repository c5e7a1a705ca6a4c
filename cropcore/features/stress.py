"""Smooth measures of harm from weather, each zero in a normal year.

Yield is modelled as falling with every one of them. That single constraint gives the response its shape:
heat and drought never help, and rain and cooling help less and less until they hurt.
"""

from dataclasses import replace

import numpy as np

from cropcore.arrays import Floats
from cropcore.catalog import cardinals
from cropcore.catalog.window import CRITICAL, EARLY, RIPENING
from cropcore.evidence import climate
from cropcore.features.weather import Weather

_STAGES = {"early": EARLY, "critical": CRITICAL, "ripening": RIPENING}
# A crop that is irrigated in a dry land does not count on rain, so irrigation removes these.
REMOVED = tuple(f"{harm}_{span}" for harm in ("arid_deficit", "arid_dryness") for span in ("year", "season"))
# Irrigation eases these. Both come first, so that a slice selects them.
RELIEVED = (
    *REMOVED,
    *(f"{harm}_{stage}" for harm in ("heat", "water_shortage") for stage in _STAGES),
    "deficit_year",
    "deficit_season",
    "drought_early",
    "drought_critical",
)
DROUGHTS = tuple(name for name in RELIEVED if not name.startswith("heat"))
STRESSES = (
    *RELIEVED,
    *(f"{harm}_{stage}" for harm in ("warmth", "wet", "downpour", "cloud") for stage in _STAGES),
    "wet_year",
    "wet_season",
    "flood_season",
    "cold",
)
SOFTENING_MM = 30
SEMI_ARID_MM = 900
# Heat begins to hurt at a lower mean temperature in crops that grow through the winter.
HEAT_THRESHOLD_C = {"monsoon": 26, "winter": 19}
# The gain from cooling fades between these. Its whole is that of 0.9 °C: the usual coolest season on record.
COOLING_FADES_C = (0.2, 1.6)
# On the way from a crop's optimum (0) to its minimum (1). Where it is normally colder, varieties and dates are adapted.
COLDEST_NORMAL = 0.5


def measure(weather: Weather) -> Floats:
    """[row, STRESSES]"""
    harm = _absolute(_with_cooling_faded(weather)) - _absolute(weather.normal)
    return np.column_stack([harm, _cold(weather)])


def hinge(x: Floats, rounding: float) -> Floats:
    """Exactly zero below zero, then rising smoothly to a slope of one."""
    x = np.maximum(x, 0)
    return x * x / (x + rounding)


def _softplus(x: Floats, width: float) -> Floats:
    return np.maximum(x, 0) + width * np.log1p(np.exp(-np.abs(x) / width))


def _with_cooling_faded(weather: Weather) -> Weather:
    (start_c, end_c), departures = COOLING_FADES_C, weather.departures.copy()
    warmth_c = np.maximum(departures[..., climate.TEMPERATURE], -end_c)
    departures[..., climate.TEMPERATURE] = warmth_c + np.minimum(warmth_c + start_c, 0) ** 2 / (2 * (end_c - start_c))
    return replace(weather, departures=departures)


def _cold(weather: Weather) -> Floats:
    """How much further cooling takes the crop below its optimum: slight at first, and about 1 at its minimum."""
    minimum_c, optimum_c = cardinals.minimum_and_optimum_c(weather.crop)
    normally = np.minimum((optimum_c - weather.normal.temperature_c) / (optimum_c - minimum_c), COLDEST_NORMAL)
    now = normally + hinge(-weather.departures[..., climate.TEMPERATURE], 1) / (optimum_c - minimum_c)
    return weather.mean(np.maximum(now, 0) ** 3 - np.maximum(normally, 0) ** 3, weather.growing)


def _absolute(weather: Weather) -> Floats:
    in_monsoon = (weather.growing & weather.window.during(["sep"])).any(axis=1, keepdims=True)
    threshold_c = np.where(in_monsoon, HEAT_THRESHOLD_C["monsoon"], HEAT_THRESHOLD_C["winter"]).astype(np.float32)
    heat_c = _softplus(weather.temperature_c - threshold_c, 2)
    normal_mm = weather.normals[..., climate.RAIN_MM]
    aridity = 2 / (1 + (normal_mm.sum(axis=1) / SEMI_ARID_MM) ** 2)
    downpour = hinge(np.log((weather.rain_mm + SOFTENING_MM) / (normal_mm + SOFTENING_MM)), 0.05)

    # The factors put the measures on like scales, since one ridge penalty covers them all.
    harm: dict[str, Floats] = {}
    for name, stage in _STAGES.items():
        during = weather.window.stages == stage
        rain = weather.rain_share(during, SOFTENING_MM)
        harm[f"warmth_{name}"] = weather.mean(weather.departures[..., climate.TEMPERATURE], during) / 10
        harm[f"heat_{name}"] = weather.mean(heat_c, during) / 10
        harm[f"water_shortage_{name}"] = weather.mean(1 - weather.water.supply, during)
        harm[f"drought_{name}"] = 2 * _softplus(0.7 - rain, 0.1)
        harm[f"wet_{name}"] = 0.8 * np.tanh(hinge(rain - 1, 0.1))
        harm[f"downpour_{name}"] = 0.4 * weather.mean(downpour, during)
        # Cloud and fog narrow the day-night range, and rob the crop of light.
        harm[f"cloud_{name}"] = -weather.mean(weather.departures[..., climate.RANGE], during) / 10
    for name, during in {"year": np.ones_like(weather.growing), "season": weather.growing}.items():
        rain = weather.rain_share(during, SOFTENING_MM)
        harm[f"deficit_{name}"] = _softplus(1 - rain, 0.12)
        harm[f"arid_deficit_{name}"] = aridity * harm[f"deficit_{name}"]
        harm[f"arid_dryness_{name}"] = 2 * aridity * np.exp(-1.5 * rain)
        harm[f"wet_{name}"] = 0.8 * np.tanh(hinge(rain - 1, 0.1))
        harm[f"flood_{name}"] = 0.5 * np.log1p(hinge(rain - 1.2, 0.1))
    return np.stack([harm[name] for name in STRESSES[:-1]], axis=1)
