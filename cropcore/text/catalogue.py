"""Looking a sentence up in the gettext catalogues, and filling its gaps.

The key `outlook.headline` is the entry `headline` of `locale/LANGUAGE/outlook.po`. A gap is written as in `str.format`,
and may name one of `FORMATS`, as in `{year:crop_year}`. The fact called `count` chooses the plural form.
Places, crops and units among the facts are named in the reader's language, except in a gap such as `{text!s}`.
"""

import gettext
from collections.abc import Callable, Iterable
from functools import cache
from io import BytesIO
from string import Formatter
from typing import Any

lazy from babel import lists
lazy from babel.messages import mofile, pofile

from cropcore.text import languages
from cropcore.text.languages import ENGLISH, LOCALE, named
lazy from cropcore.catalog import dates, units
lazy from cropcore.text import wording


def say(key: str, /, **facts: Any) -> str:
    """
    >>> say("outlook.sum_of", count=123456)
    'This is the sum of 1,23,456 districts.'
    """
    domain, _, name = key.partition(".")
    entries = _entries(languages.current(), domain)
    sentence = entries.gettext(name)
    if "count" in facts and (plural := entries.ngettext(name, name, facts["count"])) != name:
        sentence = plural
    return _Gaps().format(sentence, **facts)


def _listed(style: Any) -> Callable[[Iterable[Any]], str]:
    return lambda items: lists.format_list(list(map(str, items)), style, f"{languages.current()}_IN")


FORMATS: frozendict[str, Callable[[Any], str]] = frozendict(
    {
        "or": _listed("or"),
        "and": _listed("standard"),
        "sentence": lambda words: str(words)[:1].upper() + str(words)[1:],
        "crop_year": lambda year: dates.year_label(year),
        "month": lambda number: wording.month(number),
        "month_name": lambda number: wording.month_name(number),
        "short_month": lambda number: wording.short_month(number),
        "date": lambda day: wording.dated(day),
        "crop": lambda crop: named(crop.phrase),
        "Crop": lambda crop: named(crop.phrase.capitalize()),
        "grouped": lambda value: units.grouped(value),
        "percent": lambda value: wording.percent(value),
        "signed_percent": lambda value: wording.percent(value, signed=True),
        "chance": lambda probability: wording.chance(probability),
        "tonnes": lambda amount_t: wording.tonnes(amount_t),
        "signed_tonnes": lambda amount_t: wording.tonnes(amount_t, signed=True),
        "crore": lambda inr: wording.crore(inr),
        "signed_crore": lambda inr: wording.crore(inr, signed=True),
    }
)


class _Gaps(Formatter):
    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if conversion == "s":
            return value
        if type(value) in (list, tuple, dict):
            return [self.convert_field(item, conversion) for item in value]
        return named(value) if isinstance(value, str) else value

    def format_field(self, value: Any, format_spec: str) -> str:
        return FORMATS[format_spec](value) if format_spec in FORMATS else format(value, format_spec)


@cache
def _entries(code: str, domain: str) -> gettext.GNUTranslations:
    """What is not yet translated is said in English."""
    path, compiled = LOCALE / code / f"{domain}.po", BytesIO()
    if code != ENGLISH and not path.exists():
        return _entries(ENGLISH, domain)
    with path.open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file, code))
    entries = gettext.GNUTranslations(BytesIO(compiled.getvalue()))
    if code != ENGLISH:
        entries.add_fallback(_entries(ENGLISH, domain))
    return entries
