"""Comparing names as people write them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from cropcore.errors import InputError

MAX_NAME_CHARS = 80


def key(name: str) -> str:
    """A name without its case, spacing, accents and punctuation.

    >>> key(" Jammu & Kashmir ") == key("JAMMU AND KASHMIR")
    True
    """
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name).casefold().replace("&", "and"))


def either(options: Sequence[str]) -> str:
    """
    >>> either(["rice", "wheat", "maize"])
    'rice, wheat or maize'
    """
    return " or ".join(filter(None, [", ".join(options[:-1]), options[-1]]))


def unknown(field: str, name: str, known: Mapping[str, str], where: str = "") -> InputError:
    """The error for a name that is none of `known` (key → name to suggest), with the nearest spellings."""
    from rapidfuzz import fuzz, process

    name = " ".join(name[:MAX_NAME_CHARS].split())
    nearest = process.extract(key(name), list(known), scorer=fuzz.ratio, score_cutoff=65, limit=6)
    choices = list(dict.fromkeys(known[match] for match, _, _ in nearest))[:3]
    hint = f"; did you mean {either(choices)}?" if choices else "."
    return InputError(f"There is no {field} called '{name}'{where}{hint}", field=field, choices=choices)
