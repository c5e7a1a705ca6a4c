"""What no column or heading gives comes from the title, the sheet's or file's name, or the user."""

import pandas as pd

from cropcore.catalog import districts
from cropcore.intake.readers import cells, places
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.yields import produce
from cropcore.messages import Message


def completed(rows: pd.DataFrame, table: Table, by_district: bool, notes: Notes) -> pd.DataFrame:
    """With the text of each row's crop, year, season and, for estimates, state."""
    is_open = False
    for role in ("crop", "year", "season") if by_district else ("crop", "year", "season", "state"):
        is_blank = rows[role] == ""
        # In a table of kharif crops, only those that have a rabi too may say so.
        if role in table.roles or rows.empty or not (is_blank.any() if role == "season" else is_blank.all()):
            continue
        if not (text := notes.answer(role)) and (text := _find(role, table.captions)):
            notes.name("reading.from_captions", text)
        elif not text and role != "season":
            is_open = not notes.ask(role, Message(f"questions.which_{role}"))
        rows = rows.assign(**{role: rows[role].mask(is_blank, text or "")})
    return notes.drop(rows, is_open, "left_out.open_question")


def _find(role: str, captions: list[str]) -> str | None:
    if role == "crop":
        return places.named_in(captions, produce.name_of)
    if role == "state":
        # A table of 'Ludhiana, Punjab' is not Punjab's.
        district = places.named_in(captions[:1], lambda name: name[0].isalpha() and bool(districts.candidates(name)))
        return None if district else places.named_in(captions, places.state_or_india)
    return next(filter(None, map(cells.only_year if role == "year" else produce.season_in, captions)), None)
