"""From the names in a user's rows to districts and states. A name that is unknown or shared becomes a question."""

import re
from collections.abc import Callable

import pandas as pd

from cropcore.catalog import districts
from cropcore.catalog.districts import District
from cropcore.errors import InputError
from cropcore.intake.kinds import INDIA
from cropcore.intake.readers import cells
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import MAX_QUESTIONS, Notes
from cropcore.messages import Message

TOTAL = (
    r"(?i)(?:^|[\s(-])(?:(?:sub-?)?totals?|average)\b|^all(?:[\s-]+(?:india|districts?|states?|crops?))?$|^(?:कुल|योग)"
    r"|^others?(?: states?)?$|\s(?:division|divn|dn|region|zone|संभाग)\.?$"
)
ALL_INDIA = r"(?:total )?(?:all )?india(?: total)?"
UNION_TERRITORY = r"(?i)\s*\(u\.?t\.?\)$"
MIXED = "state|sub ?division"
MAX_NAME_WORDS = 4


def is_total(names: pd.Series) -> pd.Series:
    return names.str.contains(TOTAL)


def named_in[Found](captions: list[str], match: Callable[[str], Found | None]) -> Found | None:
    """The one thing that `match` finds among the words of the first caption that names any."""
    for caption in captions:
        words, found = cells.words(caption).split(), set()
        while words:
            matches = ((count, match(" ".join(words[:count]))) for count in range(MAX_NAME_WORDS, 0, -1))
            count, thing = next((pair for pair in matches if pair[1]), (1, None))
            words = words[count:]
            found |= {thing} if thing else set()
        if found:
            return found.pop() if len(found) == 1 else None
    return None


def state_or_india(name: str) -> str | None:
    return (
        INDIA
        if re.fullmatch(ALL_INDIA, cells.words(name))
        else districts.match_state(re.sub(UNION_TERRITORY, "", name))
    )


def named(table: Table, notes: Notes) -> District | None:
    """The district of a table that has no column for it: the user's, or the one that its title calls a district."""
    if answer := notes.answer("district"):
        return districts.find(*answer.partition(" in ")[::2])
    before, *after = re.split(r"\bdistrict\b(?! ?wise)", cells.words(table.title), maxsplit=1)
    if not after or "state" in table.roles:
        return None
    state = named_in([table.title], districts.match_state)
    for count in range(MAX_NAME_WORDS, 0, -1):
        for words in (after[0].split()[:count], before.split()[-count:]):
            if (name := " ".join(words))[:1].isalpha() and len(found := districts.candidates(name, state)) == 1:
                notes.name("reading.from_captions", found[0].name)
                return found[0]
    return None


def with_states(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """The rows whose `state` names a state or India, spelt as we do."""

    def resolve(name: str) -> str | None:
        if answer := notes.answer(name):
            return state_or_india(answer) or districts.find_state(answer)
        try:
            return state_or_india(name) or _state(name, notes) or districts.find_state(name)
        except InputError as error:
            notes.ask(name, error.message, error.choices)
        return None

    names = cells.by_value(rows.state, cells.name)
    rows = notes.drop(rows, is_total(names) & cells.by_value(names, state_or_india).isna(), "left_out.total")
    rows = notes.drop(rows, names == "", "left_out.no_state")
    rows = rows.assign(state=cells.by_value(names[rows.index], resolve))
    return notes.drop(rows, rows.state.isna(), "left_out.unknown_state")


def with_codes(rows: pd.DataFrame, table: Table, notes: Notes) -> pd.DataFrame:
    """The rows whose `state`, `district` and `district_code`, all text, name one district, with its code."""
    names = cells.by_value(rows.district, cells.name)
    # A bulletin lists each state, or a part such as East Rajasthan, above its districts.
    is_mixed = "district" in table.roles and cells.has(cells.words(table.heading(table.roles["district"])), MIXED)
    is_known = cells.by_value(names, lambda name: bool(districts.candidates(name)), "bool")
    state_rows = cells.by_value(names.mask(is_known, ""), lambda name: _state_of_row(name, is_mixed))
    is_region = rows.is_unnumbered & ~is_known & (names != "") & is_mixed
    above = state_rows.fillna(cells.by_value(rows.state.where(names == "", ""), state_or_india))
    rows = rows.assign(district=names, under=above.ffill().fillna(named_in([table.title], districts.match_state) or ""))
    rows = notes.drop(rows, state_rows.notna() | is_region | is_total(names) | is_total(rows.taluka), "left_out.total")
    rows = notes.drop(rows, (rows.district == "") & (rows.district_code == ""), "left_out.no_district")
    if not _has_lgd_codes(rows, table):
        notes.name(
            "reading.unused_columns", Message("reading.quoted", text=table.heading(table.roles["district_code"]))
        )
        rows = rows.assign(district_code="")
    texts = rows.state + "\0" + rows.district + "\0" + rows.district_code + "\0" + rows.under
    codes = cells.by_value(texts, lambda text: _code(*text.split("\0"), notes=notes), "float64")
    rows = notes.drop(rows.assign(district_code=codes), codes.isna(), "left_out.unknown_district")
    return rows.astype({"district_code": "int64"})


def note_talukas(rows: pd.DataFrame, entry: str, notes: Notes) -> None:
    for code, count in rows[rows.taluka != ""].groupby("district_code").taluka.nunique().items():
        notes.name(entry, Message("reading.talukas", district=districts.get(code).name, count=count))


def _state_of_row(name: str, may_be_part: bool) -> str | None:
    return state_or_india(name) or (named_in([name], districts.match_state) if may_be_part else None)


def _has_lgd_codes(rows: pd.DataFrame, table: Table) -> bool:
    """Other publishers number districts in their own ways, so most codes must fit their names."""
    if "district_code" not in table.roles or "lgd" in table.heading(table.roles["district_code"]).lower():
        return True
    pairs = rows[["district", "district_code"]].drop_duplicates().head(MAX_QUESTIONS).to_numpy()
    named = [(found, code) for name, code in pairs if code and (found := districts.candidates(name))]
    return 2 * sum(bool(set(found) & set(districts.candidates(code))) for found, code in named) >= len(named)


def _state(name: str, notes: Notes) -> str | None:
    if not name or (state := districts.match_state(re.sub(UNION_TERRITORY, "", name))):
        return state if name else None
    if state := districts.misspelt_state(name):
        notes.name("reading.names_read_as", Message("reading.read_as", text=name, meaning=state))
    return state


def _code(state: str, name: str, code: str, under: str, *, notes: Notes) -> int | None:
    state, code = cells.name(state), re.sub(cells.FOOTNOTE_MARK, "", code)
    topic, known_state = ", ".join(filter(None, [name or code, state])), _state(state, notes)
    if answer := notes.answer(topic):
        chosen, _, within = answer.partition(" in ")
        return districts.find(chosen, within or (None if len(districts.candidates(chosen)) == 1 else known_state)).code
    # A bare number among the names is more likely a serial number than a code.
    if re.fullmatch(r"[\d\W]+", name):
        return None
    named = districts.candidates(name, known_state)
    if state and not known_state:
        # As with IMD's subdivisions, such as Marathwada and East Rajasthan.
        notes.name("reading.not_states", Message("reading.quoted", text=state))
        under = named_in([state], districts.match_state) or under
    coded = districts.candidates(code) if code[:1].isdigit() else []
    named = [each for each in named if each in coded] or [each for each in named if each.state == under] or named
    if len(named) == 1 and (not coded or named == coded or known_state):
        if coded and named != coded:
            notes.name("reading.wrong_codes", Message("reading.code", code=code, coded=coded[0], named=named[0]))
        return _taken(name, named[0], not name.isascii(), notes)
    if coded and not districts.candidates(name) and districts.candidates(code, known_state):
        return _taken(name, coded[0], bool(name), notes)
    if len(notes.questions) < MAX_QUESTIONS:
        _ask(topic, name or code, known_state, coded, notes)
    return None


def _taken(name: str, district: District, is_worth_saying: bool, notes: Notes) -> int:
    if is_worth_saying:
        notes.name("reading.names_read_as", Message("reading.read_as", text=name, meaning=district.name))
    return district.code


def _ask(topic: str, name: str, known_state: str | None, coded: list[District], notes: Notes) -> None:
    found = districts.candidates(name, known_state) or districts.candidates(name)
    if coded and found != coded:
        text = Message("questions.code_disagrees", name=topic, coded=coded[0])
        notes.ask(topic, text, [each.choice for each in dict.fromkeys([*found, *coded])])
        return
    try:
        districts.find(name, known_state)
    except InputError as error:
        near = [district for choice in error.choices for district in districts.candidates(choice, known_state)]
        notes.ask(topic, error.message, [each.choice for each in dict.fromkeys(found or near)])
