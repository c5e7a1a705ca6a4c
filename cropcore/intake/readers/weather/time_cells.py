"""The text that says when each row of weather is, and the conventions in which its table writes it."""

from collections.abc import Sequence

import pandas as pd

from cropcore.catalog.dates import MONTHS
from cropcore.errors import InputError
from cropcore.intake.readers import cells, periods
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.periods import DAY_FIRST, MONTH_FIRST, Convention
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.weather.columns import DATE, TIME_ROLES, Block
from cropcore.messages import Message

APRIL, JUNE = 4, 6
MONTH_NAMES = frozendict({f"{number:0{width}}": name for number, name in enumerate(MONTHS, 1) for width in (1, 2)})


def time_roles(table: Table) -> list[str]:
    return [role for role in TIME_ROLES if role in table.roles]


def periods_of(rows: pd.DataFrame, table: Table, blocks: list[Block], notes: Notes) -> pd.Series:
    if not time_roles(table):
        return pd.Series(_whole_tables(table, blocks, notes), index=rows.index, dtype="str")
    if "day_of_year" in table.roles and "date" not in table.roles:
        return (
            pd.to_datetime(rows.year + " " + rows.day_of_year, format="%Y %j", errors="coerce").astype("str").fillna("")
        )
    if rows.date.nunique() > 2 * rows.date.str.replace(r"[T ]\s*\d\d?:\d\d.*", "", regex=True).nunique():
        raise InputError("files.hours", field="file")
    # Beside a column of months, a bare number under 'Date' or 'Day' is the day of the month.
    day = rows.date.where(rows.date.str.fullmatch(r"\d\d?") & (rows.month != ""), rows.day)
    is_number = day.str.fullmatch(r"\d\d?")
    month = rows.month.replace(dict(MONTH_NAMES)) if time_roles(table) != ["day"] else _month_of(table, blocks, notes)
    texts = (day + " " + month).where(is_number, "")
    texts = texts.mask((rows.start != "") & (rows.end != ""), rows.start + " to " + rows.end)
    texts = texts.mask(is_number & rows.date.str.len().gt(2), rows.date)
    for other in (rows.date, rows.start, rows.end, day.where(day.str.contains(r"\d"), ""), rows.month, rows.season):
        texts = texts.mask(texts == "", other)
    return texts


def years_of(rows: pd.DataFrame, table: Table, written: pd.Series, notes: Notes) -> pd.Series:
    """From a column or, if the periods as `written` lack one, from the user or a caption."""
    if "year" in table.roles:
        return rows.year
    year = notes.answer("year") or ""
    lacks_year = "week" in table.roles or any(periods.span(t, "2000") and not periods.span(t) for t in written.head(50))
    if lacks_year and not year and (year := next(filter(None, map(cells.only_year, table.captions)), "")):
        notes.name("reading.from_captions", year)
    return pd.Series(year, index=rows.index, dtype="str")


def convention(written: pd.Series, table: Table, has_days: bool, window: Sequence[int], notes: Notes) -> Convention:
    """`written` is each distinct period, in the table's order."""
    order, first = _order(written, table, has_days, notes), periods.span(next(iter(written), ""), "2000")
    is_crop_year = "year" in table.roles and "crop" in table.heading(table.roles["year"]).lower()
    if first and first[0].month in (APRIL, JUNE) and len(written) > 1 and not is_crop_year:
        return Convention(order, first[0].month, tuple(window))
    return Convention(order, window=tuple(window))


def _whole_tables(table: Table, blocks: list[Block], notes: Notes) -> str:
    """The period of a table that has no column for it."""
    is_dated = [periods.names_period(block.when) or DATE in block.columns for block in blocks]
    text = notes.answer("period") or next((each for each in table.captions if periods.span(each, "2000")), "")
    if text and not all(is_dated):
        notes.assume(Message("reading.period_from_caption", text=text))
    if text or any(is_dated):
        return text
    if "year" in table.roles and not table.body[table.roles["year"]].str.contains(periods.SPLIT_YEAR).any():
        return "jan-dec"
    return notes.ask("period", Message("questions.period"))


def _month_of(table: Table, blocks: list[Block], notes: Notes) -> str:
    """That of a table whose rows give only the day. Its year is found as any other."""
    if not table.body[table.roles["day"]].str.fullmatch(r"\d\d?").any():
        return ""
    text = _whole_tables(table, blocks, notes)
    span = periods.span(text, "2000")
    if not span or span[0].month != span[1].month:
        return ""
    return f"{MONTHS[span[0].month - 1]} {span[0].year if periods.span(text) else ''}"


def _order(written: pd.Series, table: Table, has_days: bool, notes: Notes) -> str | None:
    parts = written.str.extractall(rf"(?<!\d[-/.]){periods.NUMERIC_DATE}".replace(r"\d", "[0-9]")).astype(int)
    first, second = parts["first"], parts["second"]
    question = Message("questions.date_order", cell=written.iloc[0] if len(written) else "")
    if (first == second).all():
        return DAY_FIRST
    if (first.max() > 12) != (second.max() > 12):
        order = DAY_FIRST if first.max() > 12 else MONTH_FIRST
    # A bulletin's dates, and the firsts of months, are written as India writes them.
    elif not time_roles(table) or (set(first) == {1} and len(first) > 1 and not has_days):
        order = notes.presume("date order", question, periods.ORDERS)
    elif not (order := notes.choose("date order", question, periods.ORDERS) or ""):
        return None
    notes.assume(Message("reading.day_first" if order == DAY_FIRST else "reading.month_first"))
    return order
