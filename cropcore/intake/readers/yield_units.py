"""The units of area, production and yield, as headings spell them."""

import re
from functools import lru_cache

from cropcore.catalog.units import HECTARES_PER_ACRE, LAKH, QUINTALS_PER_TONNE, YIELD_UNITS

TONNES_PER_BALE = 0.17
SCALES = {"": 1, r"1?000s?|thousands?|th|k": 1e3, r"lakhs?|lacs?": LAKH, r"millions?|mn": 1e6}
HECTARES = {r"ha|hect|hectares?": 1, r"ac|acres?": HECTARES_PER_ACRE}
TONNES = {
    r"t|mt|(metric)?ton(ne)?s?": 1,
    r"kgs?|kilograms?": 1e-3,
    r"q|qtls?|quintals?": 1 / QUINTALS_PER_TONNE,
    r"bales?(of170kgs?(each)?)?": TONNES_PER_BALE,
}
CHOICES = {
    "area": ["hectares", "1000 hectares", "lakh hectares", "acres"],
    "production": ["tonnes", "1000 tonnes", "lakh tonnes", "quintals", "bales"],
    "yield": [*YIELD_UNITS, "bales/ha"],
}


@lru_cache(maxsize=256)
def size(measure: str, unit: str) -> float | None:
    """One `unit` in hectares, tonnes or t/ha.

    >>> size("area", "in '000 Ha."), size("production", "Bales"), size("yield", "Kg per ha"), size("yield", "nuts/ha")
    (1000.0, 0.17, 0.001, None)
    """
    plain = re.sub(r"[\W_]|^\W*in\b", "", unit.casefold().replace("_", " "))
    if measure == "yield":
        sizes = {
            f"({mass})(per)?({area})1?": tonnes / hectares
            for mass, tonnes in TONNES.items()
            for area, hectares in HECTARES.items()
        }
    else:
        bases = HECTARES if measure == "area" else TONNES
        sizes = {f"({scale})({base})": times * one for scale, times in SCALES.items() for base, one in bases.items()}
    return next((value for pattern, value in sizes.items() if re.fullmatch(pattern, plain)), None)
