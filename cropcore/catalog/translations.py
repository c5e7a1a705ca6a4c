"""What other languages call the things that the data names in English: places, crops, units and other terms.

A language's folder holds them as tables of `english`, `translation` and `also`, its other spellings.
"""

import csv
from collections import defaultdict
from functools import cache
from pathlib import Path

from cropcore.catalog import TABLES
from cropcore.catalog.names import key

LOCALE = Path(__file__).parents[1] / "text" / "locale"


@cache
def of(language: str) -> dict[str, str]:
    """By the English, in lower case."""
    return {row["english"].lower(): row["translation"] for row in _rows(f"{language}/*.csv")}


def english(name: str) -> list[str]:
    """All that a name in another script may translate.

    >>> english("गेहूँ"), english("wheat")
    (['wheat'], [])
    """
    return [] if name.isascii() else _english_by_key().get(key(name), [])


@cache
def meanings() -> dict[str, str]:
    """By key, one English word for each abbreviation, trade name and Hindi word that a table may hold."""
    with (TABLES / "table_words.csv").open(encoding="utf-8") as file:
        return {key(word): row["meaning"] for row in csv.DictReader(file) for word in row["written"].split(";")}


@cache
def places() -> list[tuple[str, str]]:
    """Each spelling of a state or district, with its English name."""
    return _spellings("*/places.csv")


@cache
def _english_by_key() -> dict[str, list[str]]:
    found = defaultdict(list)
    for spelling, name in (*_spellings("*/terms.csv"), *places()):
        found[key(spelling)].append(name)
    return dict(found)


def _spellings(files: str) -> list[tuple[str, str]]:
    listed = ((row["english"], [row["translation"], *row["also"].split(";")]) for row in _rows(files))
    return [(spelling, name) for name, spellings in listed for spelling in spellings if key(spelling)]


def _rows(files: str) -> list[dict[str, str]]:
    # A table that was corrected in a spreadsheet starts with a byte order mark.
    lines = (path.read_text("utf-8-sig").splitlines() for path in sorted(LOCALE.glob(files)))
    return [row for each in lines for row in csv.DictReader(each, restval="")]
