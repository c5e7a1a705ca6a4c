"""Comparing names as people write them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

lazy from rapidfuzz import fuzz, process

from cropcore.errors import InputError

MAX_NAME_CHARS = 80
MIN_LIKENESS = 65
DEVANAGARI = "\u0900-\u0963"
OTHER_SCRIPTS = "\u0980-\u0d7f"  # Bengali to Malayalam
VOWELS = ("a", "aa")
# Hindi is typed with and without the dot under a letter, and with either nasal sign.
SAME_SIGNS = str.maketrans(
    "\N{DEVANAGARI SIGN CANDRABINDU}", "\N{DEVANAGARI SIGN ANUSVARA}", "\N{DEVANAGARI SIGN NUKTA}"
)


def key(name: str) -> str:
    """A name without its case, spacing, accents and punctuation.

    >>> key(" Jammu & Kashmir ") == key("JAMMU AND KASHMIR")
    True
    """
    plain = unicodedata.normalize("NFKD", name).casefold().replace("&", "and").translate(SAME_SIGNS)
    return re.sub(f"[^a-z0-9{DEVANAGARI}{OTHER_SCRIPTS}]", "", ascii_digits(plain))


def ascii_digits(text: str) -> str:
    """
    >>> ascii_digits("२०२६-२७")
    '2026-27'
    """
    return text if text.isascii() else re.sub(r"\d", lambda digit: str(int(digit[0])), text)


def one_line(text: str) -> str:
    """A user's words without control characters, the halves of broken pairs, or the two that XML forbids."""
    printable = re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", unicodedata.normalize("NFC", text))
    return " ".join(printable.split())


def romanised(name: str) -> str:
    """The key of a name, with Devanagari spelt by its letters' Unicode names. Unwritten vowels stay unwritten.

    >>> romanised("लुधियाना")
    'ludhiyana'
    """
    letters = []
    for letter in key(re.sub("[डढ]\N{DEVANAGARI SIGN NUKTA}", "र", unicodedata.normalize("NFKD", name))):
        kind, _, sound = unicodedata.name(letter, "").lower().rpartition(" ")
        if letter.isascii():
            letters.append(letter)
        elif kind.endswith("vowel sign") or sound in VOWELS:
            letters.append(sound)
        else:
            letters.append("n" * (sound == "anusvara") if kind.endswith("sign") else sound.removesuffix("a"))
    return re.sub(r"(.)\1", r"\1", "".join(letters)).replace("c", "ch")


def sounding_like(name: str, known: Iterable[str]) -> list[str]:
    """Those of the `known` keys that a name in Devanagari may spell: the same consonants, and much the same vowels.

    >>> sounding_like("पटियाला", ["patiala", "patan"])
    ['patiala']
    """
    if key(name).isascii():
        return []
    spelt = romanised(name)
    consonants = _consonants(spelt)
    return [each for each in known if _consonants(each) == consonants and fuzz.ratio(each, spelt) >= MIN_LIKENESS]


@lru_cache(maxsize=8192)
def _consonants(spelt: str) -> str:
    sounds = re.sub("c(?!h)", "k", spelt.replace("x", "ks")).translate(str.maketrans("wzfqm", "vjpkn"))
    return re.sub(r"(.)\1", r"\1", re.sub("[aeiouyh]", "", sounds))


def either(options: Sequence[str]) -> str:
    """
    >>> either(["rice", "wheat", "maize"])
    'rice, wheat or maize'
    """
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))


def nearest(name: str, known: Mapping[str, str], likeness: int = MIN_LIKENESS) -> list[str]:
    """Up to three of `known` (key → name to suggest) that are spelt most like `name`."""
    spelt = key(name[:MAX_NAME_CHARS])
    spelt = spelt if spelt.isascii() else romanised(spelt)
    found = process.extract(spelt, list(known), scorer=fuzz.ratio, score_cutoff=likeness, limit=6)
    return list(dict.fromkeys(known[match] for match, _, _ in found))[:3]


def unknown(field: str, name: str, known: Mapping[str, str], state: str | None = None) -> InputError:
    """The error for a name that is none of `known`, with the nearest spellings."""
    name = " ".join(name[:MAX_NAME_CHARS].split())
    choices = nearest(name, known)
    entry = f"names.no_{field}{'_in_state' * bool(state)}{'_but' * bool(choices)}"
    return InputError(entry, field=field, choices=choices, name=name, state=state)
