"""Which crop and season a name means, and whether its weight is of the produce before milling or ginning."""

import re
from functools import lru_cache

from cropcore.catalog import crops
from cropcore.catalog.names import key
from cropcore.intake.readers import cells

WHOLE_YEAR, TOTAL = "Whole Year", "Total"
SEASONS = "kharif|rabi|autumn|winter|summer"
LABELS = frozendict(
    {key(label): label for label in (*SEASONS.title().split("|"), WHOLE_YEAR, TOTAL)},
    annual=WHOLE_YEAR,
    all=TOTAL,
    allseason=TOTAL,
)
# Each crop's weight as harvested and as recorded, and the words for the first.
WEIGHTS = frozendict(rice=("paddy", "milled rice"), cotton=("seed cotton", "lint"))
RAW = frozendict(rice="paddy|rice paddy|rough rice|unmilled rice", cotton="(?:cotton )?(?:seed|raw) cotton|cotton raw")


def label(text: str) -> str | None:
    """The ministry's name of a season, or nothing for a blank."""
    words = cells.words(cells.YEAR.sub("", cells.name(text)))
    return LABELS.get(key(words)) or LABELS.get(key(words.removesuffix("season"))) if text else ""


def season_in(text: str) -> str:
    found = set(re.findall(rf"\b(?:{SEASONS})\b", cells.words(text)))
    return found.pop() if len(found) == 1 else ""


@lru_cache(maxsize=4096)
def crop(text: str) -> str | None:
    """A name may have a season in it, or be several names of one crop.

    >>> [crop(text) for text in ("Pearl Millet (Bajra)", "Kharif Paddy", "गेहूँ", "Rice (Basmati)", "Wheat/Barley")]
    ['pearl_millet', 'rice', 'wheat', None, None]
    """
    text = cells.name(text)
    if whole := crops.match(text):
        return whole
    parts = (re.sub(rf"\b(?:{SEASONS})\b", "", cells.words(part)).strip() for part in re.split(r"[()/&,]| and ", text))
    found = {
        next((name for name, raw in RAW.items() if re.fullmatch(raw, part)), crops.match(part))
        for part in parts
        if part
    }
    return found.pop() if len(found) == 1 else None


def name_of(words: str) -> str | None:
    """One name for all the ways to write a crop, and another for the crop as harvested."""
    found = crop(words)
    return WEIGHTS[found][0] if found and is_raw(words) else found


def is_raw(text: str) -> bool:
    return cells.has(cells.words(text), "|".join(RAW.values()))
