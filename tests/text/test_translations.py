"""Every language has everything that English has."""

import csv
from string import Formatter

import pytest
import typer
from babel.messages.pofile import read_po

from cropcore import cli
from cropcore.catalog import crops, dates, districts, translations, units
from cropcore.cli.language import commands
from cropcore.text import languages

pytestmark = pytest.mark.parametrize("language", languages.available()[1:])


def forms(value):
    return [value] if isinstance(value, str) else list(value)


def entries(language):
    found = {}
    for path in (languages.LOCALE / language).glob("*.po"):
        with path.open("rb") as file:
            found |= {f"{path.stem}.{forms(each.id)[0]}": each for each in read_po(file, language) if each.id}
    return found


def gaps(entry):
    """With their formats, less those that only choose capitals or the grouping of digits."""
    alike = {"Crop": "crop", "sentence": "", ",": "grouped"}
    parts = (part for sentence in forms(entry.string) for part in Formatter().parse(sentence))
    return {(name, alike.get(spec, spec)) for _, name, spec, _ in parts if name is not None}


def shown(sentences):
    """As comments hold them: Babel reads a repeated line once."""
    return ["".join(each.replace("\n", "\\n").replace('"', '\\"').split()) for each in dict.fromkeys(sentences)]


ENGLISH = entries(languages.ENGLISH)


def test_every_sentence_is_translated(language):
    assert sorted(ENGLISH.keys() ^ {key for key, entry in entries(language).items() if not entry.fuzzy}) == []


def test_each_has_the_gaps_and_plural_of_its_english(language):
    pairs = [(key, entry, ENGLISH[key]) for key, entry in entries(language).items() if key in ENGLISH]
    assert [key for key, own, english in pairs if gaps(own) != gaps(english)] == []
    assert [key for key, own, english in pairs if own.pluralizable != english.pluralizable] == []


def test_each_shows_the_english_as_it_now_stands(language):
    stale = [
        key
        for key, entry in entries(language).items()
        if key in ENGLISH
        and "".join("".join(entry.auto_comments).split()) != "".join(shown(forms(ENGLISH[key].string)))
    ]
    assert stale == []


def test_every_name_and_help_is_translated(language):
    program = commands(typer.main.get_command(cli.program))
    needed = {each.help for command in program for each in (command, *command.params) if each.help}
    needed |= {text for crop in crops.table() for text in (crop.label, crop.season, crop.product)}
    needed |= {*districts.states(), *districts.table().district, *dates.MONTH_NAMES, *units.YIELD_UNITS}
    with (languages.LOCALE.parents[1] / "sources" / "credits.csv").open(encoding="utf-8") as file:
        needed |= {text for _, *texts in list(csv.reader(file))[1:] for text in texts}
    assert sorted(text for text in needed if text.lower() not in translations.of(language)) == []
