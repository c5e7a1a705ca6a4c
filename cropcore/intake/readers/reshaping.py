"""Tables that run another way, turned so that a row is one place and time, and a column one quantity."""

import re
from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from cropcore.catalog import districts
from cropcore.intake import limits
from cropcore.intake.readers import cells, periods, places
from cropcore.intake.readers.headings import NAMED_SHARE, VALUE, Table
from cropcore.intake.readers.weather.columns import VARIABLES
from cropcore.intake.readers.yields.units import MEASURES

QUANTITY = "|".join([*MEASURES, *VARIABLES.values(), "actual|normal|departure|anomaly"])
NUMBERED = r"(?:(day|week|month|d|w) )?(\d\d?)(?: (?:st|nd|rd|th))?"
WEEK_ENDING = r"(?i)\bweek[ _-]?end(?:ing|ed)?(?: on)?\b"
SAMPLE_ROWS, LABEL_COLUMNS = 20, 8

# What a heading says of its column's place or time, and the rest of that heading.
type Split = Callable[[str], tuple[str, str] | None]


def for_crops(table: Table) -> Table:
    return _quantities_across(_places_down(table))


def for_weather(table: Table) -> Table:
    return _quantities_across(_times_down(_places_down(table)))


def _places_down(table: Table) -> Table:
    if table.roles.keys() & {"district", "district_code", "outline", "taluka"}:
        return table
    texts = [text for stack in table.stacks.values() for text in stack if text[:1].isalpha()]
    states, named = (sum(bool(find(text)) for text in texts) for find in (places.state_or_india, districts.candidates))
    role = "district" if named > states else "state"
    if role in table.roles or max(named, states) <= NAMED_SHARE * len(table.figure_columns):
        return table
    # A misspelt name stands among the others, and is asked about as it would be in a column.
    level = next(
        level - len(stack)
        for stack in table.stacks.values()
        for level, text in enumerate(stack)
        if text[:1].isalpha() and (districts.candidates(text) or places.state_or_india(text))
    )
    names = {table.stacks[c][level] for c in table.figure_columns if len(table.stacks[c]) >= -level}
    return _down(table, role, role, lambda text: (text, "") if text in names else None)


def _times_down(table: Table) -> Table:
    """Dates, or numbered days, weeks or months. Named months and seasons are read where they stand."""
    texts = [text for stack in table.stacks.values() for text in stack]
    if table.roles.keys() & {"date", "start", "end", "day", "week"}:
        return table
    enough = max(NAMED_SHARE * len(table.figure_columns), 1)
    dates = [found[0] for text in texts if (found := _date(text))]
    if len(dates) > enough and len(set(dates)) > 1:
        is_weekly = any(re.search(WEEK_ENDING, text) for text in dates)
        return _down(table, "date", "week ending" if is_weekly else "date", _date)
    numbered = {text: match for text in texts if (match := re.fullmatch(NUMBERED, cells.words(text)))}
    if sum(text in numbered for text in texts) > enough and (role := _numbered_role(list(numbered.values()), table)):
        return _down(table, role, role, lambda text: (numbered[text][2], "") if text in numbered else None)
    return table


def _date(heading: str) -> tuple[str, str] | None:
    spans = (periods.span(heading, "2000", periods.Convention(order)) for order in periods.ORDERS)
    if heading.isdigit() or not any(span and span[0] == span[1] for span in spans):
        return None
    return heading, periods.without_period(re.sub(WEEK_ENDING, "", heading))


def _numbered_role(headings: list[re.Match[str]], table: Table) -> str | None:
    numbers = sorted({int(heading[2]) for heading in headings})
    role: str | None = {"d": "day", "w": "week"}.get(headings[0][1], headings[0][1])
    if not role and numbers == list(range(1, len(numbers) + 1)):
        role = "day" if 28 <= len(numbers) <= 31 else {12: "month", 52: "week"}.get(len(numbers))
    return None if role in table.roles else role


def _down(table: Table, role: str, title: str, split: Split) -> Table:
    """With a row for each of the places or times that `split` finds in the headings."""
    spread: dict[str, dict[str, int]] = {}
    for column, stack in table.stacks.items():
        parts = [split(text) for text in stack]
        if named := next(filter(None, parts), None):
            rest = " ".join(part[1] if part else text for text, part in zip(stack, parts, strict=True)).strip()
            own = spread.setdefault(named[0], {})
            own.setdefault(rest if cells.words(rest) else VALUE, column)
    used = {column for own in spread.values() for column in own.values()}
    labels = [column for column in table.stacks if column < min(used) and not _holds_figures(table, column)]
    limits.check_unfolded(len(table.body) * len(spread), table.sheet.file)
    limits.check_cells(
        len(table.body) * len(spread) * len({h for own in spread.values() for h in own}), table.sheet.file
    )
    kept = table.body[[*table.roles.values(), *labels]]
    rows = (kept.assign(**{"\0": name}, **{h: table.body[c] for h, c in own.items()}) for name, own in spread.items())
    grid = pd.concat(rows).fillna("")
    headings = [*map(table.heading, kept), title, *grid.columns[kept.shape[1] + 1 :]]
    roles = {name: position for position, name in enumerate(table.roles)} | {role: kept.shape[1]}
    return _rebuilt(table, grid, headings, roles, {*used, *labels})


def _quantities_across(table: Table) -> Table:
    """Where one column says what each row's figures are, a column for each thing that it says."""
    if any(cells.has(cells.words(table.heading(column)), QUANTITY) for column in table.stacks):
        return table
    top = _first_rows(table)
    named = (
        column
        for column in list(table.stacks)[:LABEL_COLUMNS]
        if 2 * sum(cells.has(cells.words(cell), QUANTITY) for cell in top[column]) > (top[column] != "").sum()
    )
    if (label := next(named, None)) is None:
        return table
    values = [column for column in table.stacks if cells.words(table.heading(column)) == VALUE.lower()]
    values = values or [column for column in table.stacks if column > label and _holds_figures(table, column)]
    roles = {role: column for role, column in table.roles.items() if role != "unit"}
    if not values or not roles:
        return table

    body, keys = table.body, table.body[list(roles.values())]
    keys = keys.mask(keys.eq("").cummin(axis=1)).ffill().fillna("")
    unit = body[table.roles["unit"]] if "unit" in table.roles else body[label].str.slice(0, 0)
    words = cells.by_value(body[label], cells.words)
    # A crop's unit may change from row to row, as cotton's does, so it stays in a column.
    names = words.where(words.isin(MEASURES), (body[label] + " " + unit).str.strip())
    # A figure given twice starts another row, to be reported with the first.
    same = [keys[column] for column in keys]
    row = body.index.to_series().groupby([*same, names.groupby([*same, names]).cumcount()]).transform("first")
    limits.check_shape(row.nunique(), names.nunique() * len(values), table.sheet.file)
    columns, headings = [keys.loc[row.unique(), column] for column in keys], list(map(table.heading, keys))
    roles = {role: position for position, role in enumerate(roles)}
    for name, lines in names[names != ""].groupby(names, sort=False).groups.items():
        for column in values:
            columns.append(body.loc[lines, column].set_axis(row[lines]))
            headings.append(
                name if table.heading(column).lower() == VALUE.lower() else f"{table.heading(column)} {name}"
            )
        if name in MEASURES and "unit" in table.roles:
            roles[f"{name}_unit"] = len(columns)
            columns.append(unit[lines].set_axis(row[lines]))
            headings.append(f"{name} unit")
    return _rebuilt(table, pd.concat(columns, axis=1).fillna(""), headings, roles, {label, *values})


def _first_rows(table: Table) -> pd.DataFrame:
    return table.sheet.cells.iloc[table.top + table.depth :].head(SAMPLE_ROWS)


def _holds_figures(table: Table, column: int) -> bool:
    return any(re.fullmatch(r"[-+−]?[\d.,]*\d[%*]?", cell) for cell in _first_rows(table)[column])


def _rebuilt(table: Table, grid: pd.DataFrame, headings: list[str], roles: dict[str, int], used: set[int]) -> Table:
    """`grid` has the index of `table.body`, perhaps repeated."""
    lines, grid = table.lines_of(grid.index), grid.set_axis(range(len(headings)), axis=1)
    sheet = replace(table.sheet, cells=pd.concat([pd.DataFrame([headings]), grid], ignore_index=True).astype("str"))
    stacks = {column: [heading] for column, heading in enumerate(headings) if column not in roles.values()}
    return Table(sheet, table.title, roles, stacks, 0, 1, pd.Index([0, *lines]), tuple(table.unused(used)))
