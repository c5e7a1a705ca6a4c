"""Finding a table's headings below any title, and the columns that say which place and time a row is about."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import pandas as pd

from cropcore.catalog.names import key
from cropcore.errors import InputError
from cropcore.intake.readers import cells
from cropcore.intake.readers.reading import Ledger
from cropcore.intake.readers.sheets import Sheet

MAX_TITLE_ROWS = 50
MAX_HEADING_CHARS = 120
ROLES = {
    "state": r"(nameof(the)?)?states?(uts?|unionterritory)?(name)?",
    "district": r"(nameof(the)?)?dist(t|ricts?)?(name)?",
    "district_code": r"(district|lgd|districtlgd|lgddistrict)code",
    "outline": r"statecropdistrict",
    "crop": r"(nameof(the)?)?(crops?|commodity)(name)?",
    "season": r"(crop)?season(name)?",
    "year": r"(crop|agri|agricultural|agriculture)?year",
    "month": r"(year)?month(name|year)?|date|period",
    "area_unit": r"areaunits?",
    "production_unit": r"productionunits?",
    "yield_unit": r"yieldunits?",
}
PLACE_ROLES = {"district", "district_code", "outline"}


@dataclass(frozen=True, eq=False)
class Table:
    """`headings` has one list for each row of headings. `roles` gives the column of each of `ROLES` that is there."""

    sheet: Sheet
    headings: list[list[str]]
    roles: dict[str, int]
    body: pd.DataFrame

    def identities(self, ledger: Ledger) -> pd.DataFrame:
        """For each row its `sheet`, `line`, `content` and the text of every role, blank where there is none."""
        rows = pd.DataFrame(
            {role: self.body[self.roles[role]] if role in self.roles else "" for role in ROLES}, index=self.body.index
        )
        rows = rows.assign(sheet=self.sheet.name, line=self.body.index)
        # As with merged cells, a blank repeats the cell above only if those to its left are blank too.
        continues = (rows.district_code == "") & (rows.state == "") & rows[list(self.roles)].ne("").any(axis=1)
        nested = [role for role in self.roles if role in ("state", "district", "crop", "year")]
        for role in nested:
            continues &= rows[role] == ""
            if continues.any():
                rows[role] = rows[role].mask(continues, rows[role].where(rows[role] != "").ffill().fillna(""))
                ledger.assume(f"A blank {role} at the start of a row repeats the one above.")
        named = [rows[role] for role in self.roles if not role.endswith("_unit")]
        return rows.assign(content=cells.joined(named))

    def title(self) -> str:
        """The text above the headings."""
        above = takewhile(lambda row: row != self.headings[0], (row for _, row in top_rows(self.sheet)))
        return " ".join(cell for row in above for cell in row if cell)

    def is_overlong(self) -> pd.Series:
        """An unquoted comma, as in 16,260, moves the rest of a row under the wrong headings."""
        last = max(column for row in self.headings for column, heading in enumerate(row) if heading)
        return self.body.iloc[:, last + 1 :].ne("").any(axis=1) & bool(self.sheet.separator)


def role_of(heading: str) -> str | None:
    plain = key(heading[:MAX_HEADING_CHARS])
    return next((role for role, pattern in ROLES.items() if re.fullmatch(pattern, plain)), None)


def top_rows(sheet: Sheet) -> Iterator[tuple[int, list[str]]]:
    for position, row in enumerate(sheet.cells.head(MAX_TITLE_ROWS).to_numpy().tolist()):
        yield position, [" ".join(cell[:MAX_HEADING_CHARS].split()) for cell in row]


def find(sheet: Sheet, needed: set[str], is_measure: Callable[[str], object], depth: int = 1) -> Table | None:
    """The table whose headings start with a `needed` role and end, within `depth` rows, with a measure."""
    top = [row for _, row in top_rows(sheet)]
    for first, row in enumerate(top):
        if not needed.intersection(map(role_of, row)):
            continue
        for last, lower in enumerate(top[first : first + depth], first):
            if any(is_measure(cell) for cell in lower if not role_of(cell)):
                headings = top[first : last + 1]
                roles = _roles(headings)
                anchor = next(column for role, column in roles.items() if role in needed)
                return Table(sheet, headings, roles, _body(sheet.cells.iloc[first:], len(headings), anchor))
    return None


def note_skipped(sheets: Sequence[Sheet], tables: Sequence[Table], ledger: Ledger) -> None:
    for sheet in sheets:
        if not sheet.cells.empty and all(table.sheet is not sheet for table in tables):
            ledger.assume(f"The sheet '{sheet.name}' holds no such table and was not read.")


def _roles(headings: list[list[str]]) -> dict[str, int]:
    roles: dict[str, int] = {}
    for column, stack in enumerate(zip(*headings, strict=True)):
        if role := next(filter(None, map(role_of, stack)), None):
            roles.setdefault(role, column)
    return roles


def _body(rows: pd.DataFrame, depth: int, anchor: int) -> pd.DataFrame:
    """The rows under the headings, without the copies of those that printed pages repeat."""
    grid = rows.iloc[:depth].to_numpy()
    starts = (rows[anchor] == rows[anchor].iloc[0]).to_numpy().nonzero()[0]
    starts = starts[starts >= depth]
    copies: list[int] = []
    for start in starts:
        if copies and start <= copies[-1]:
            continue
        if rows.iloc[start : start + depth].to_numpy().tolist() != grid.tolist():
            message = (
                f"Line {rows.index[start]} starts a table with other headings; give it a sheet or file of its own."
            )
            raise InputError(message, field="file")
        copies += range(start, start + depth)
    return rows.drop(rows.index[[*range(depth), *copies]])
