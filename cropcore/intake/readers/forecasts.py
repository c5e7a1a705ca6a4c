"""A table of someone's past forecasts of yield. It is read as harvests are, once its headings have been made plain."""

import re
from dataclasses import replace

from cropcore.intake.readers import cells
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import Notes, Reading
from cropcore.intake.readers.yields.blocks import MEASURE
from cropcore.messages import Message

FORECAST = r"forecast\w*|predict\w*|project(?:ed|ion)|expected|estimated?|advance|पूर्वानुमान|अनुमानित"
# A column that may stand beside a forecast, and must never be taken for it.
BESIDE = r"actual|final|reali[sz]ed|lower|upper|error|mean5|mean 5"
# What a reader says of estimates that are to be added, which these are not.
UNSAID = ("reading.estimates", "reading.india", "reading.taken_as_advance", "reading.taken_as_final")


def without_status(reading: Reading) -> Reading:
    return replace(
        reading,
        assumptions=tuple(each for each in reading.assumptions if each.key not in UNSAID),
        defaults=tuple(each for each in reading.defaults if not each.topic.startswith("status")),
    )


def plain(table: Table, notes: Notes) -> Table:
    """Without the columns beside the forecast, and with the forecast headed as a yield."""
    words = {column: cells.words(" ".join(stack)) for column, stack in table.stacks.items()}
    beside = [column for column in words if cells.has(words[column], BESIDE) and not cells.has(words[column], "area")]
    marked = [column for column in words if cells.has(words[column], FORECAST) and column not in beside]
    if any(not cells.has(words[column], "area") for column in marked):
        beside += [each for each in words.keys() - {*marked, *beside} if cells.has(words[each], "yield|production")]
    stacks = {column: stack for column, stack in table.stacks.items() if column not in beside}
    for column in marked:
        stack = [re.sub(rf"\b(?:{FORECAST})\b", "", _spaced(text)).strip() for text in stacks[column]]
        stacks[column] = stack if re.search(MEASURE, words[column]) else [*stack[:-1], f"yield {stack[-1]}"]
    grid = table.sheet.cells.copy()
    for column in sorted(beside):
        notes.name("reading.unused_columns", Message("reading.quoted", text=table.heading(column)))
        grid[column] = ""
    return replace(table, sheet=replace(table.sheet, cells=grid), stacks=stacks)


def _spaced(heading: str) -> str:
    """Unlike `cells.words`, it leaves a year such as 2019-20 whole."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", heading).lower()
