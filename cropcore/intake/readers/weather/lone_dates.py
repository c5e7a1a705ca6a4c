"""Whether a lone date stands for a day, a week or a month, as its heading or the steps between dates say."""

import pandas as pd

from cropcore.intake.readers import cells
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.weather.columns import DAY, MONTH, WEEK
from cropcore.intake.readers.weather.spans import ONE_DAY, first_of_month
from cropcore.intake.readers.weather.time_cells import time_roles
from cropcore.messages import Message


def widened(spans: pd.DataFrame, scope: str, table: Table, notes: Notes) -> pd.DataFrame:
    """`scope` is what the headings say, if anything. Dates stay missing while a question is open."""
    is_date, day = spans.start == spans.end, spans.start
    if table.roles.keys() >= {"start", "end"} or not is_date.any():
        return spans
    heading = cells.words(" ".join(table.heading(table.roles[role]) for role in time_roles(table)))
    step = scope or (WEEK if cells.has(heading, WEEK) else _step(day[is_date], table, notes))
    if step == DAY:
        return spans
    if step == WEEK:
        return spans.mask(is_date, _weeks(day, not heading or cells.has(heading, "end|ending"), notes), axis=0)
    if step != MONTH:
        return spans.mask(is_date, axis=0)
    # A bulletin's monthly figure runs to its date.
    is_to_date = scope and _spacing(day[is_date]) != MONTH and not day[is_date].dt.is_month_start.all()
    if not is_to_date:
        notes.assume(Message("reading.dates_are_months"))
    months = pd.DataFrame({"start": first_of_month(day), "end": day if is_to_date else day + pd.offsets.MonthEnd(0)})
    return spans.mask(is_date, months, axis=0)


def _weeks(day: pd.Series, is_called_end: bool, notes: Notes) -> pd.DataFrame:
    choices = ("last day", "first day") if is_called_end else ("first day", "last day")
    is_first = notes.presume("week date", Message("questions.week_date"), choices) == "first day"
    notes.assume(Message("reading.weeks_from_date" if is_first else "reading.weeks_to_date"))
    start = day if is_first else day - 6 * ONE_DAY
    return pd.DataFrame({"start": start, "end": start + 6 * ONE_DAY})


def _step(days: pd.Series, table: Table, notes: Notes) -> str | None:
    roles, is_edge = time_roles(table), days.dt.is_month_start | days.dt.is_month_end
    if notes.answer("row period") is None:
        if spacing := _spacing(days):
            return spacing
        if roles == ["month"]:
            return MONTH
        if days.nunique() == 1 and not is_edge.any():
            return DAY
    return notes.choose("row period", Message("questions.row_period"), (DAY, WEEK, MONTH))


def _spacing(days: pd.Series) -> str | None:
    days = days.drop_duplicates().sort_values()
    gaps, is_edge = days.diff().dt.days.dropna(), days.dt.is_month_start | days.dt.is_month_end
    if gaps.min() >= 28 and (is_edge.all() or days.dt.day.nunique() == 1):
        return MONTH
    if gaps.min() == gaps.median() == 7:
        return WEEK
    return DAY if gaps.min() < 7 else None
