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
    state="state(?: year| crop)?",
    district="(?:(?:sub ?division|state) )*district(?: state| year| month| crop| season)?",
    district_code="(?:district )?lgd(?: district)?(?: code)?(?: district)?|district code",
    taluka="(?:taluka ?)+|sub district",
    crop="crop",
    season="(?:crop )?season",
    year=r"(?:(?:crop|agri\w*|fiscal|financial|calendar) )?year(?: district| state)?",
    month="(?:year ?)?month(?: year| no| district)?",
    date="(?:(?:observation|report|reference|time) )?(?:date|period|time)(?: time| observation)?|week (?:end|ending)",
    start="(?:period |week |date )?(?:start|starting|from|beginning)(?: date)?",
    end="(?:period |date )?(?:end|to)(?: date)?|week end date",
    week=r"(?:(?:standard|std|meteorological) )*week(?: no| number)?",
    day="day",
    day_of_year="doy|day year|julian day",
    status="status|estimate(?: type)?|estimation cycle|basis",
    unit="unit",
    area_unit="area unit",
    production_unit="production unit",
    yield_unit="yield unit",
)
PLACES = ("outline", "district", "district_code", "taluka", "state")
SERIAL = r"(?:s|sl|sr|serial|district)? ?(?:no|number|id|index)|s[lr]|unnamed \d+|"
NAMED_SHARE = 0.6
# The heading of figures that only the title explains.
VALUE = "Value"


@dataclass(frozen=True, eq=False)
class Table:
    """`roles` gives the column of each of `ROLES` that is there. `stacks` has the headings over every other column.

    `top` and `depth` are the position and number of the heading rows, from the one that names the roles downward.
    A table that was reshaped has the file's line of each of its rows as `lines`, and the headings that it `lost`.
    """

    sheet: Sheet
    title: str
    roles: dict[str, int]
    stacks: dict[int, list[str]]
    top: int
    depth: int
    lines: pd.Index | None = None
    lost: tuple[str, ...] = ()

    @cached_property
    def body(self) -> pd.DataFrame:
        """The rows under the headings, without the copies of those that printed pages repeat."""
        rows = self.sheet.cells.iloc[self.top :]
        grid = rows.iloc[: self.depth].to_numpy()
        for start in self.repeats:
            copy = rows.iloc[start : start + self.depth].to_numpy()
            if copy.shape != grid.shape or (copy != grid).any():
                raise InputError("files.second_table", field="file", line=rows.index[start])
        depth = self.depth + _numbers_columns(rows.iloc[self.depth : self.depth + 1].to_numpy().ravel().tolist())
        positions = [start + step for start in [0, *self.repeats] for step in range(depth) if start + step < len(rows)]
        return rows.drop(rows.index[positions])

    @cached_property
    def figure_columns(self) -> list[int]:
        """Those of `stacks` that do not just number the rows."""
        return [column for column in self.stacks if not re.fullmatch(SERIAL, cells.words(self.heading(column)))]

    @cached_property
    def is_unnumbered(self) -> pd.Series:
        """Offices number the districts, and not the regions and totals between them."""
        serial = min(self.stacks.keys() - set(self.figure_columns), default=None)
        is_blank = self.body[serial] == "" if serial is not None else pd.Series(False, index=self.body.index)
        return is_blank & (is_blank.mean() <= 0.5)

    def lines_of(self, index: pd.Index) -> pd.Index:
        return index if self.lines is None else self.lines[index]

    @cached_property
    def repeats(self) -> list[int]:
        column = min(self.roles.values(), key=lambda each: role_of(self.sheet.cells.iat[self.top, each]) is None)
        anchor = self.sheet.cells[column].iloc[self.top :]
        starts = ((anchor == anchor.iloc[0]) & (anchor != "")).to_numpy().nonzero()[0]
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
        rows = rows.assign(sheet=self.sheet.name, line=self.lines_of(self.body.index), is_unnumbered=self.is_unnumbered)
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

    def unused(self, used: Iterable[int]) -> list[str]:
        others = sorted(set(self.figure_columns) - set(used))
        return [*self.lost, *(self.heading(column) for column in others if (self.body[column] != "").any())]

    def note_unused(self, used: Iterable[int], notes: Notes) -> None:
        for heading in self.unused(used):
            notes.name("reading.unused_columns", Message("reading.quoted", text=heading))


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
        anchors = anchors or _over_districts(rows[top:])
        if not anchors or sum(map(bool, row)) < 2:
            continue
        first, last = top, top
        while last - top < MAX_HEADING_ROWS - 1 and last + 1 < len(rows) and _continues(rows[last + 1], row, anchors):
            last += 1
        while first and _continues(rows[first - 1], row, anchors) and sum(map(bool, rows[first - 1])) > 1:
            first -= 1
        roles, stacks = _columns(rows[first : last + 1])
        if not roles.keys() & {"district", "outline"}:
            free = [*stacks, *(column for column in anchors if not row[column])]
            named = (column for column in free if _names_districts([row[column] for row in rows[last + 1 :]]))
            if (column := next(named, None)) is not None:
                roles["district"] = column
                stacks.pop(column, None)
        if roles:
            title = " ".join(filter(None, (cell for row in rows[:first] for cell in row)))[:1000]
            yield Table(sheet, title, roles, stacks, top, last + 1 - top)


def _over_districts(rows: list[list[str]]) -> list[int]:
    """The column under the first row in which the names of districts start, whatever its heading."""
    columns = ([row[column] for row in rows] for column in range(min(len(rows[0]), 3)))
    return [
        column
        for column, (heading, *names) in enumerate(columns)
        if not districts.candidates(heading) and _names_districts(names[:1]) and _names_districts(names)
    ][:1]


def _numbers_columns(row: list[str]) -> bool:
    """As in (1), (2), (3) under the headings of a printed table."""
    numbers = [cell.strip("()[].-") for cell in row if cell]
    return len(numbers) > 2 and numbers == [str(number) for number in range(1, len(numbers) + 1)]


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
