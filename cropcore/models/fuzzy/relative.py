"""The forecasting model's variables: weather against the district's normal, and yield against a normal year's."""

import numpy as np

from cropcore.arrays import Bools, Floats
from cropcore.catalog.window import BEFORE_SOWING
from cropcore.evidence import climate
from cropcore.features.inputs import CLIMATE, DEPARTURE_SCALES, Inputs
from cropcore.features.stress import SOFTENING_MM
from cropcore.models.fuzzy.sets import Variable

# The words for a departure are nested shoulders: very low rain is also low. A degree then never falls as the
# departure grows, and so the surface has no ripples where one word would hand over to the next.
INPUTS = (
    Variable(
        "temperature",
        "°C from normal",
        {"cool": (-3, -3, -1.5, 0), "normal": (-1.5, -0.3, 0.3, 1.5), "warm": (0, 1.5, 4, 4), "hot": (0.5, 3.5, 4, 4)},
    ),
    Variable(
        "rain",
        "% from normal",
        {
            "very low": (-80, -80, -60, -15),
            "low": (-80, -80, -35, 0),
            "normal": (-35, -10, 10, 35),
            "high": (0, 35, 100, 100),
            "very high": (20, 80, 100, 100),
        },
    ),
    Variable(
        "humidity",
        "points from normal",
        {"low": (-20, -20, -10, 0), "normal": (-10, -2, 2, 10), "high": (0, 10, 20, 20)},
    ),
    Variable(
        "radiation",
        "MJ/m² a day from normal",
        {"low": (-3, -3, -1.5, 0), "normal": (-1.5, -0.3, 0.3, 1.5), "high": (0, 1.5, 3, 3)},
    ),
    Variable(
        "soil",
        "points of moisture from normal",
        {"dry": (-40, -40, -25, 0), "normal": (-25, -5, 5, 25), "wet": (0, 25, 40, 40)},
    ),
    Variable("climate", "mm of rain in a normal year", {"dry": (0, 0, 700, 1300), "wet": (700, 1300, 2000, 2000)}),
    Variable("irrigation", "% of the crop's area", {"scarce": (0, 0, 20, 90), "common": (20, 90, 100, 100)}),
)
# These describe the district, and do not change through a season.
TRAITS = ("climate", "irrigation")
# What each of these is worked out from. A month without all of it gives no evidence, and the graph stands in.
SOURCES = {
    "humidity": [climate.HUMIDITY, climate.TEMPERATURE],
    "radiation": [climate.RANGE],
    "soil": [climate.RAIN, climate.TEMPERATURE, climate.RANGE],
}
OUTCOMES = ("very low", "low", "normal", "high", "very high")
PLATEAU = 0.1


def output(spacing: float) -> Variable:
    """Five words of one shape, `spacing` apart, with "normal" centred on 1."""
    shape = np.array([PLATEAU - 1, -PLATEAU, PLATEAU, 1 - PLATEAU])
    corners = (1 + spacing * (np.arange(-2, 3)[:, None] + shape)).round(4).tolist()
    return Variable("yield", "share of a normal year's", dict(zip(OUTCOMES, map(tuple, corners), strict=True)))


def has_evidence(inputs: Inputs, name: str) -> Bools:
    """[row, position], for one of `SOURCES`."""
    return inputs.given[..., SOURCES[name]].all(axis=-1)


def measure(inputs: Inputs) -> Floats:
    """[INPUTS, row]. Rain is the whole window's, since a winter crop lives on the monsoon before it."""
    growing = inputs.stages > BEFORE_SOWING

    def departure(name: str) -> Floats:
        return inputs.climate[..., CLIMATE.index(name)] * DEPARTURE_SCALES[name]

    def seasonal(name: str, counted: Bools | bool = True) -> Floats:
        return (departure(name) * (growing & counted)).sum(axis=1) / growing.sum(axis=1)

    softened_mm = np.exp(inputs.climate[..., CLIMATE.index("normal_rain")] + 4.5)
    normal_mm = np.maximum((softened_mm - SOFTENING_MM).sum(axis=1), 1)
    return np.array(
        [
            seasonal("temperature"),
            100 * (softened_mm * np.expm1(departure("rain"))).sum(axis=1) / normal_mm,
            100 * seasonal("humidity", has_evidence(inputs, "humidity")),
            seasonal("radiation"),
            100 * seasonal("soil_moisture", has_evidence(inputs, "soil")),
            normal_mm,
            100 * inputs.column("irrigation"),
        ]
    )
