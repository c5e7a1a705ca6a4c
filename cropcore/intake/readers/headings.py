"""Finding a table's headings below any title, and the columns that say which place and time a row is about."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePath

import pandas as pd

from cropcore.catalog import districts
from cropcore.errors import InputError
from cropcore.intake.readers import cells
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.sheets import Sheet
from cropcore.messages import Message

MAX_TITLE_ROWS, MAX_HEADING_ROWS = 50, 5
# A role's pattern is matched against a heading's words, without these.
FILLER = r"\b(?:name|of|the|as|per|source|uts?|s|union|territor\w+|met|imd|revenue|in|english)\b"
ROLES = frozendict(
    outline="state crop district",
    state="state",
    district="(?:(?:sub ?division|state) )*district(?: state)?",
    district_code="(?:district )?lgd(?: district)?(?: code)?(?: district)?|district code",
    taluka="(?:taluka ?)+|sub district",
    crop="crop",
    season="(?:crop )?season",
    year=r"(?:(?:crop|agri\w*|fiscal|financial|calendar) )?year",
    month="(?:year )?month(?: year| no)?",
    date="(?:(?:observation|report|reference|time) )?(?:date|period|time)(?: time| observation)?|week (?:end|ending)",
    start="(?:period |week |date )?(?:start|starting|from|beginning)(?: date)?",
    end="(?:period |date )?(?:end|to)(?: date)?|week end date",
    week=r"(?:(?:standard|std|meteorological) )*week(?: no| number)?",
    day="day",
    status="status|estimate(?: type)?|estimation cycle|basis",
    unit="unit",
    area_unit="area unit",
    production_unit="production unit",
    yield_unit="yield unit",
)
PLACES = ("outline", "district", "district_code", "taluka", "state")
SERIAL = r"(?:s|sl|sr|serial|district)? ?(?:no|number|id|index)|unnamed \d+|"
NAMED_SHARE = 0.6


@dataclass(frozen=True, eq=False)
class Table:
    """`roles` gives the column of each of `ROLES` that is there. `stacks` has the headings over every other column.

    `top` and `depth` are the position and number of the heading rows, from the one that names the roles downward.
    """

    sheet: Sheet
    title: str
    roles: dict[str, int]
    stacks: dict[int, list[str]]
    top: int
    depth: int

    @cached_property
    def body(self) -> pd.DataFrame:
        """The rows under the headings, without the copies of those that printed pages repeat."""
        rows = self.sheet.cells.iloc[self.top :]
        grid = rows.iloc[: self.depth].to_numpy()
        for start in self.repeats:
            copy = rows.iloc[start : start + self.depth].to_numpy()
            if copy.shape != grid.shape or (copy != grid).any():
                raise InputError("files.second_table", field="file", line=rows.index[start])
        return rows.drop(rows.index[[start + step for start in [0, *self.repeats] for step in range(self.depth)]])

    @cached_property
    def repeats(self) -> list[int]:
        column = min(self.roles.values(), key=lambda each: role_of(self.sheet.cells.iat[self.top, each]) is None)
        anchor = self.sheet.cells[column].iloc[self.top :]
        starts = (anchor == anchor.iloc[0]).to_numpy().nonzero()[0]
        return [start for start, gap in zip(starts[1:], starts[1:] - starts[:-1], strict=True) if gap >= self.depth]

    @property
    def captions(self) -> list[str]:
        """Where else than in its columns a table may say what it is about, the nearest first."""
        above = self.sheet.cells.iloc[[self.top + start - 1 for start in self.repeats]]
        for line, row in above[above.ne("").sum(axis=1) == 1].iterrows():
            if (text := "".join(row)) not in self.title and not cells.has(cells.words(text), "page|total|contd"):
                raise InputError("files.second_table", field="file", line=line)
        return [self.title, self.sheet.name, PurePath(self.sheet.file).stem]

    def heading(self, column: int) -> str:
        return " ".join(self.stacks.get(column) or self.sheet.cells[column].iloc[self.top : self.top + self.depth])

    def identities(self, notes: Notes) -> pd.DataFrame:
        """For each row its `sheet`, `line`, `content` and the text of every role, blank where there is none."""
        blank = pd.Series("", index=self.body.index, dtype="str")
        rows = pd.DataFrame({role: self.body[self.roles[role]] if role in self.roles else blank for role in ROLES})
        rows = rows.assign(sheet=self.sheet.name, line=self.body.index)
        # As with merged cells, a blank repeats the cell above only if those to its left are blank too.
        continues = (rows.district_code == "") & (rows.state == "") & rows[list(self.roles)].ne("").any(axis=1)
        for role in (role for role in self.roles if role in ("state", "district", "crop", "year")):
            continues &= rows[role] == ""
            if continues.any():
                rows[role] = rows[role].mask(continues, rows[role].where(rows[role] != "").ffill().fillna(""))
                notes.name("reading.blank_repeats", self.heading(self.roles[role]).strip())
        rows = rows.assign(content=cells.joined([blank, *(rows[role] for role in self.roles if "unit" not in role)]))
        # An unquoted comma, as in 16,260, moves the rest of a row under the wrong headings.
        beyond = self.body.iloc[:, max([*self.stacks, *self.roles.values()]) + 1 :]
        return notes.drop(rows, beyond.ne("").any(axis=1) & bool(self.sheet.separator), "left_out.overlong")

    def note_unused(self, used: Iterable[int], notes: Notes) -> None:
        for column in sorted(self.stacks.keys() - set(used)):
            if not re.fullmatch(SERIAL, cells.words(self.heading(column))) and (self.body[column] != "").any():
                notes.name("reading.unused_columns", Message("reading.quoted", text=self.heading(column)))


@lru_cache(maxsize=4096)
def role_of(heading: str) -> str | None:
    plain = " ".join(re.sub(FILLER, "", cells.words(re.sub(r"(?i)\(.*(?:yy|dd).*\)", "", heading))).split())
    return next((role for role, pattern in ROLES.items() if re.fullmatch(pattern, plain)), None)


def top_rows(sheet: Sheet) -> list[list[str]]:
    return [[" ".join(cell.split()) for cell in row] for row in sheet.cells.head(MAX_TITLE_ROWS).to_numpy().tolist()]


def candidates(sheet: Sheet) -> Iterator[Table]:
    """The table that would start at each row that names a role."""
    rows = top_rows(sheet)
    for top, row in enumerate(rows):
        found = {column: role for column, cell in enumerate(row) if (role := role_of(cell))}
        anchors = [column for column, role in found.items() if role in (*PLACES, "crop")] or list(found)[:1]
        if not anchors or sum(map(bool, row)) < 2:
            continue
        first, last = top, top
        while last - top < MAX_HEADING_ROWS - 1 and last + 1 < len(rows) and _continues(rows[last + 1], row, anchors):
            last += 1
        while first and _continues(rows[first - 1], row, anchors) and sum(map(bool, rows[first - 1])) > 1:
            first -= 1
        roles, stacks = _columns(rows[first : last + 1])
        if not roles.keys() & {"district", "outline"}:
            named = (column for column in stacks if _names_districts([row[column] for row in rows[last + 1 :]]))
            if (column := next(named, None)) is not None:
                roles["district"] = column
                del stacks[column]
        if roles:
            title = " ".join(filter(None, (cell for row in rows[:first] for cell in row)))[:1000]
            yield Table(sheet, title, roles, stacks, top, last + 1 - top)


def _continues(row: list[str], headings: list[str], anchors: list[int]) -> bool:
    """A further row of headings names no place and holds no figure but years."""
    has_figures = any(re.fullmatch(r"[-+−]?[\d.,]+%?", cell) and not cells.YEAR.fullmatch(cell) for cell in row)
    return not has_figures and all(row[column] in ("", headings[column]) for column in anchors)


def _columns(rows: list[list[str]]) -> tuple[dict[str, int], dict[int, list[str]]]:
    roles: dict[str, int] = {}
    stacks, above = {}, [""] * len(rows)
    for column, written in enumerate(zip(*rows, strict=True)):
        if not any(written):
            continue
        # A heading covers the blank ones to its right, until a heading above it changes.
        level = next(level for level, text in enumerate(written) if text)
        above[level:] = written[level:]
        stack = list(dict.fromkeys(filter(None, above)))
        if (role := role_of(stack[-1])) and role not in roles:
            roles[role], above = column, [""] * len(rows)
        else:
            stacks[column] = stack
    return roles, stacks


def _names_districts(texts: list[str]) -> bool:
    names = {text for text in texts if text[:1].isalpha() and not districts.match_state(text)}
    found = sum(bool(districts.candidates(name)) for name in names)
    return found > NAMED_SHARE * len(set(filter(None, texts)))
