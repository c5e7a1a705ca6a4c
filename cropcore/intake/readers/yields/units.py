"""The units of area, production and yield, as headings, titles and cells spell them."""

import re
from functools import lru_cache

from cropcore.catalog.units import HECTARES_PER_ACRE, LAKH, QUINTALS_PER_TONNE, YIELD_UNITS
from cropcore.intake.readers import cells

MEASURES = ("area", "production", "yield")
SCALES = frozendict(
    {"": 1, "1?00s?|hundreds?": 100, "1?000s?|thousands?|th|k": 1e3, "lakhs?|lacs?": LAKH, "millions?|mn": 1e6}
)
HECTARES = frozendict({"has?|hects?|hec|hect[ae]res?": 1, "ac|acres?": HECTARES_PER_ACRE})
# A bale's weight depends on the crop, so here it counts as one.
BALES = "bales?(?:of1[78]0kgs?(?:each)?)?"
TONNES = frozendict(
    {
        "t|mts?|(?:m|metric)?ton(?:ne)?s?": 1,
        "kgs?|kilograms?": 1e-3,
        "q|qt?ls?|qtls?|quintals?": 1 / QUINTALS_PER_TONNE,
        BALES: 1,
    }
)
SIZES = frozendict(
    {
        measure: {
            f"(?:{scale})(?:{base})": times * one for scale, times in SCALES.items() for base, one in bases.items()
        }
        for measure, bases in (("area", HECTARES), ("production", TONNES))
    }
    | {
        "yield": {
            f"(?:{mass})(?:per)?(?:{area})1?": t / ha for mass, t in TONNES.items() for area, ha in HECTARES.items()
        }
    }
)
CHOICES = frozendict(
    {
        "area": ["hectares", "1000 hectares", "lakh hectares", "acres", "100 hectares"],
        "production": ["tonnes", "1000 tonnes", "lakh tonnes", "quintals", "bales", "100 tonnes"],
        "yield": [*YIELD_UNITS, "bales/ha"],
    }
)
MAX_UNIT_WORDS = 6


@lru_cache(maxsize=4096)
def size(measure: str, unit: str) -> float | None:
    """One `unit` in hectares, tonnes or t/ha.

    >>> size("area", "in '000 Ha."), size("production", "Qtl"), size("yield", "Kg per ha"), size("yield", "nuts/ha")
    (1000.0, 0.1, 0.001, None)
    """
    plain = re.sub(r"\bin\b| ", "", cells.words(unit))
    return next((value for pattern, value in SIZES[measure].items() if re.fullmatch(pattern, plain)), None)


def split(measure: str, words: str) -> tuple[str, str]:
    """The unit at the end of a heading's words, and the words before it. A scale is never left behind.

    >>> split("area", "after bund correction ha"), split("area", "lakh sown ha")
    (('ha', 'after bund correction'), ('lakh sown ha', ''))
    """
    parts = words.split()
    for start in range(max(len(parts) - MAX_UNIT_WORDS, 0), len(parts)):
        unit, rest = " ".join(parts[start:]), " ".join(parts[:start])
        if size(measure, unit) and not cells.has(rest, rf"\d+|crores?|sq|{'|'.join(filter(None, SCALES))}"):
            return unit.removeprefix("in "), rest
    return words, ""


def stated(measure: str, text: str) -> str:
    """The measure's unit in a text such as "Area in '000 ha, Yield in kg/ha", or in one that is only a unit."""
    if size(measure, text):
        return text
    for after in re.findall(rf"\b{measure}\b(?=(.*))", cells.words(cells.YEAR.sub(" ", text))):
        words = re.split(rf"\b(?:{'|'.join(MEASURES)})\b", after)[0].split()
        for start in range(len(words)):
            for stop in range(min(len(words), start + MAX_UNIT_WORDS), start, -1):
                if (unit := split(measure, " ".join(words[:stop])))[1] == " ".join(words[:start]) and size(
                    measure, unit[0]
                ):
                    return unit[0]
    return ""
