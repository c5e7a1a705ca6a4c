"""Smooth measures of harm from weather, each zero in a normal year.

Yield is modelled as falling with every one of them. That single constraint gives the response its shape:
heat and drought never help, and rain helps less and less until it hurts.
"""

import numpy as np

from cropcore.arrays import Floats
from cropcore.catalog.window import CRITICAL, EARLY, RIPENING
from cropcore.evidence import climate
from cropcore.features.weather import Weather

_STAGES = {"early": EARLY, "critical": CRITICAL, "ripening": RIPENING}
# Irrigation eases these. They come first, so that a slice selects them.
RELIEVED = (
    *(f"{harm}_{stage}" for harm in ("heat", "water_shortage") for stage in _STAGES),
    *(f"{harm}_{span}" for harm in ("deficit", "arid_deficit", "arid_dryness") for span in ("year", "season")),
    "drought_early",
    "drought_critical",
)
STRESSES = (
    *RELIEVED,
    *(f"{harm}_{stage}" for harm in ("warmth", "wet", "downpour", "cloud") for stage in _STAGES),
    "wet_year",
    "wet_season",
    "flood_season",
)
SOFTENING_MM = 30
SEMI_ARID_MM = 900
# Heat begins to hurt at a lower mean temperature in crops that grow through the winter.
HEAT_THRESHOLD_C = {"monsoon": 26, "winter": 19}


def measure(weather: Weather) -> Floats:
    """[row, STRESSES]"""
    return _absolute(weather) - _absolute(weather.normal)


def hinge(x: Floats, rounding: float) -> Floats:
    """Exactly zero below zero, then rising smoothly to a slope of one."""
    x = np.maximum(x, 0)
    return x * x / (x + rounding)


def _softplus(x: Floats, width: float) -> Floats:
    return np.maximum(x, 0) + width * np.log1p(np.exp(-np.abs(x) / width))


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
    return np.stack([harm[name] for name in STRESSES], axis=1)
