"""Finding a place by a name in Devanagari, whose spelling varies from one office to the next."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

lazy from rapidfuzz import fuzz, process

from cropcore.catalog import translations
from cropcore.catalog.names import MAX_NAME_CHARS, key, romanised, sounding_like

CLOSE_LIKENESS, CLEAR_LEAD = 86, 8
SHORTEST_CLOSE_NAME = 6
# Whole words that a name may or may not have, and those that have a Hindi, an adjective's and an English form.
WORDS = {
    "": "जिला जिले जनपद डिस्ट्रिक्ट राज्य और एवं तथा व एंड",
    "पूर्व": "पूर्वी पूरब पूरबी पुरबा पूर्बा पूर्बी ईस्ट",
    "पश्चिम": "पश्चिमी वेस्ट",
    "उत्तर": "उत्तरी नॉर्थ नार्थ",
    "दक्षिण": "दक्षिणी साउथ",
    "ऊपरी": "अपर",
    "निचला": "निचली लोअर",
    "घाटी": "वैली",
    "हिल्स": "हिल पहाड़ियां पहाड़ी",
}
_WORDS = {key(word): usual for usual, words in WORDS.items() for word in words.split()}
# Letters that differ only in length, breath or the place of the tongue, which writers of a name often swap.
ALIKE = str.maketrans("ीूैौॉॅईऊऐऔऑआणशषवखघछझठढथधफभटड", "िुेोोेइउएओओअनससबकगचजतदतदपबतद")


def folded(name: str) -> str:
    """A name without what its spellings differ in.

    >>> folded("पश्चिमी चम्पारण जिला") == folded("पश्चिम चंपारन")
    True
    """
    text = "".join(_WORDS.get(word, word) for word in map(key, re.split(r"[\s,()/-]+", name)))
    text = re.sub("[ङञणनम]्(?=[क-ह])", "ं", text.replace("ृ", "्रि")).translate(ALIKE)
    text = re.sub("(?<=[क-हा-ौ])यि", "इ", re.sub(r"(.)्\1", r"\1", text))
    return re.sub("्|ं$", "", text)


def meant(name: str, known: Iterable[str]) -> list[str]:
    """Those of the `known` keys of English names that it spells. The strictest test that any passes decides.

    >>> meant("भटिण्डा", ["bathinda", "bhind"])
    ['bathinda']
    """
    if key(name).isascii() or len(name) > MAX_NAME_CHARS:
        return []
    known = list(known)
    spelt = [key(each) for each in translations.english(name)] or _by_folded().get(folded(name), [])
    if found := [each for each in spelt if each in known]:
        return found
    if len(parts := [part for part in re.split(r"[()/]", unicodedata.normalize("NFKC", name)) if key(part)]) > 1:
        # The bracket may hold another name, or the state's.
        return next(filter(None, (meant(part, known) for part in parts)), [])
    return _closest(name, known) or _by_sound(name, known)


def _closest(name: str, known: list[str]) -> list[str]:
    """A long name that is a letter or so from one place's, and well away from any other's."""
    spelt = folded(name)
    near = process.extract(spelt, list(_by_folded()), scorer=fuzz.ratio, score_cutoff=CLOSE_LIKENESS - CLEAR_LEAD)
    if len(spelt) < SHORTEST_CLOSE_NAME or not near or near[0][1] < CLOSE_LIKENESS:
        return []
    rivals = (_by_folded()[match] for match, likeness, _ in near if likeness > near[0][1] - CLEAR_LEAD)
    return [each for names in rivals for each in names if each in known]


def _by_sound(name: str, known: list[str]) -> list[str]:
    likeness = {each: fuzz.ratio(each, romanised(name)) for each in sounding_like(name, known)}
    return [each for each in likeness if likeness[each] > max(likeness.values()) - CLEAR_LEAD]


@cache
def _by_folded() -> dict[str, list[str]]:
    found = defaultdict(list)
    for spelling, name in translations.places():
        found[folded(spelling)].append(key(name))
    return dict(found)
