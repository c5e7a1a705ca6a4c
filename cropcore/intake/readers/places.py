"""From the names in a user's rows to district codes. A name that is unknown or shared becomes a question."""

import re

import pandas as pd

from cropcore.catalog import districts
from cropcore.errors import InputError
from cropcore.intake.readers import cells
from cropcore.intake.readers.reading import Ledger

MAX_QUESTIONS = 200
TOTAL = r"(?i)(?:^|[\s(-])(?:sub-?)?totals?\b|^all(?:[\s-]+(?:india|districts?|states?|crops?))?$"


def is_total(names: pd.Series) -> pd.Series:
    return names.str.contains(TOTAL)


def with_codes(rows: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """The rows whose `state`, `district` and `district_code`, all text, name one district, with its code."""
    rows = ledger.drop(rows, (rows.district == "") & (rows.district_code == ""), "no district")
    names = rows.state + "\0" + rows.district + "\0" + rows.district_code
    codes = cells.by_value(names, lambda text: _code(*map(cells.name, text.split("\0")), ledger=ledger), "float64")
    rows = ledger.drop(rows.assign(district_code=codes), codes.isna(), "unknown or ambiguous district")
    return rows.astype({"district_code": "int64"})


def _code(state: str, name: str, code: str, *, ledger: Ledger) -> int | None:
    """The name leads, since other publishers number districts in their own ways."""
    name = name or code
    topic = ", ".join(filter(None, [name, state]))
    known_state = districts.match_state(state)
    if answer := ledger.answer(topic):
        chosen, _, within = answer.partition(" in ")
        anywhere = districts.candidates(chosen)
        return districts.find(chosen, within or (None if len(anywhere) == 1 else known_state)).code
    # A bare number among the names is more likely a serial number than a code.
    is_stray_number = name != code and re.fullmatch(r"[\d\W]+", name)
    found = [] if is_stray_number or (state and not known_state) else districts.candidates(name, known_state)
    found = [district for district in found if str(district.code) == code] or found
    if len(found) == 1:
        return found[0].code
    if not is_stray_number and len(ledger.questions) < MAX_QUESTIONS:
        _ask(topic, name, state, ledger)
    return None


def _ask(topic: str, name: str, state: str, ledger: Ledger) -> None:
    try:
        districts.find(name, state)
    except InputError as error:
        known_state = districts.match_state(state)
        near = [district for choice in error.choices for district in districts.candidates(choice, known_state)]
        found = districts.candidates(name, known_state) or districts.candidates(name) or near
        ledger.ask_name(topic, str(error), list(dict.fromkeys(f"{d.name} in {d.state}" for d in found)))
