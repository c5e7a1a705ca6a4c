"""Reading a user's own tables. Bytes become sheets of text, sheets become headed tables, and those become tidy rows.

Nothing is guessed: a `Reading` lists its open questions, and the caller reads again with `answers`.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from cropcore.errors import InputError
from cropcore.evidence.climate import Climate
from cropcore.intake import kinds, limits
from cropcore.intake.readers import cells, forecasts, headings, reshaping, sheets, weather, yields
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import MAX_LISTED, Notes, Question, Reading
from cropcore.intake.readers.scenarios import read_scenarios
from cropcore.intake.readers.sheets import Sheet

__all__ = [
    "Question",
    "Reading",
    "file_content",
    "read",
    "read_forecasts",
    "read_scenarios",
    "read_weather",
    "read_yields",
]

type Answers = Mapping[str, str] | None


def read(
    content: bytes,
    name: str,
    climate: Callable[[], Climate],
    answers: Answers = None,
    ministry: pd.DataFrame | None = None,
    last_areas: Callable[[], pd.DataFrame] | None = None,
) -> Reading:
    """A table of any kind. `climate` is called only for weather. Crop figures are judged beside the `ministry`'s.

    A sowing report can be added before those are downloaded, and is then judged beside the `last_areas`.
    """
    found, notes = sheets.read(content, name), Notes(answers)
    if tables := _tables(found, reshaping.for_crops, yields.is_table, notes):
        return yields.read(tables, notes, ministry, last_areas)
    if tables := _tables(found, reshaping.for_weather, weather.is_table, notes):
        return weather.read(tables, notes, climate())
    raise _refusal(found, name, "files.no_figures")


def read_yields(content: bytes, name: str, answers: Answers = None, ministry: pd.DataFrame | None = None) -> Reading:
    """Districts' yields, their areas alone, or states' estimates."""
    found, notes = sheets.read(content, name), Notes(answers)
    if tables := _tables(found, reshaping.for_crops, yields.is_table, notes):
        return yields.read(tables, notes, ministry)
    raise _refusal(found, name, "files.no_crop_figures")


def read_forecasts(content: bytes, name: str, answers: Answers = None, ministry: pd.DataFrame | None = None) -> Reading:
    """Someone's past forecasts for districts or for states, in the shape of yields or of estimates."""
    found, notes = sheets.read(content, name), Notes(answers)
    tables = _tables(found, lambda table: forecasts.plain(reshaping.for_crops(table), notes), yields.is_table, notes)
    if tables and (reading := yields.read(tables, notes, ministry)).kind != kinds.AREAS.name:
        return forecasts.without_status(reading)
    raise InputError("score.no_forecasts", field="file", name=name)


def read_weather(
    content: bytes,
    name: str,
    climate: Climate,
    answers: Answers = None,
    *,
    district_codes: Sequence[int] = (),
    window: Sequence[int] = (),
) -> Reading:
    """For a what-if, give the forecast's `district_codes` and the month numbers of its `window`.

    The table then needs neither districts nor years, and may hold the window's months that are yet to come.
    """
    found, notes = sheets.read(content, name), Notes(answers)
    if tables := _tables(found, reshaping.for_weather, weather.is_table, notes):
        return weather.read(tables, notes, climate, district_codes, window)
    raise _refusal(found, name, "files.no_weather")


def file_content(path: Path) -> bytes:
    """Refuses a file that is too large without reading it all."""
    try:
        with path.open("rb") as file:
            content = file.read(limits.MAX_MEGABYTES * limits.MEGABYTE + 1)
    except OSError as error:
        raise InputError("commands.cannot_use", field="file", path=path, reason=error.strerror) from error
    limits.check_size(len(content), path.name)
    return content


def _tables(
    found: list[Sheet], reshape: Callable[[Table], Table], is_wanted: Callable[[Table], bool], notes: Notes
) -> list[Table]:
    tables = {sheet: next(filter(is_wanted, map(reshape, headings.candidates(sheet))), None) for sheet in found}
    if any(tables.values()):
        for sheet in (sheet for sheet, table in tables.items() if not table and not sheet.cells.empty):
            notes.name("reading.unused_sheets", sheet.name)
    return list(filter(None, tables.values()))


def _refusal(found: list[Sheet], name: str, entry: str) -> InputError:
    if table := next((table for sheet in found for table in headings.candidates(sheet)), None):
        turned = reshaping.for_weather(table)
        over = [cells.YEAR.sub("", turned.heading(column)).strip() for column in turned.figure_columns]
        if over and set(over) <= {"", headings.VALUE}:
            return InputError("files.unnamed_figures", field="file", name=name)
        written = filter(None, headings.top_rows(table.sheet)[table.top])
        return InputError(entry, field="file", name=name, headings=list(written)[:MAX_LISTED])
    return InputError("files.no_headings", field="file", name=name)
