"""The period that each value is about, from its heading, its row, the title or the file's name."""

import re
from collections.abc import Sequence
from datetime import date

import pandas as pd

from cropcore.catalog.dates import FIRST_YEAR
from cropcore.errors import InputError
from cropcore.intake import limits
from cropcore.intake.readers import cells, periods
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.weather import lone_dates, time_cells
from cropcore.intake.readers.weather.columns import DATE, DAY, RUNNING, Block
from cropcore.intake.readers.weather.spans import is_whole_month
from cropcore.messages import Message

# The month in which IMD starts the running total of each calendar month.
SEASON_STARTS = (1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 10, 10)


class Dating:
    """For one table. `rows` has the text of its roles."""

    def __init__(
        self, table: Table, rows: pd.DataFrame, blocks: list[Block], window: Sequence[int], notes: Notes
    ) -> None:
        self.table, self.notes = table, notes
        self.has_days = any(block.scope == DAY for block in blocks) or bool(table.roles.keys() & {"day", "day_of_year"})
        self.texts = time_cells.periods_of(rows, table, blocks, notes)
        own = [table.body[block.columns[DATE].position] for block in blocks if DATE in block.columns]
        written = pd.concat([self.texts, *own, pd.Series([block.when for block in blocks], dtype="str")])
        written = written[written != ""].drop_duplicates()
        self.years = time_cells.years_of(rows, table, written, notes)
        self.convention = time_cells.convention(written, table, self.has_days, window, notes)
        if self.years.str.contains(periods.SPLIT_YEAR).any():
            notes.assume(Message("reading.year_starts", month=self.convention.first_month - 1))
        self.of_rows = self._spans(self.texts, self.years)
        if "week" in table.roles and "date" not in table.roles and "start" not in table.roles:
            weeks, months = self._standard_weeks(rows.week), self.of_rows
            # The second week of July is not the year's second.
            self.of_rows = weeks.mask((weeks.end < months.start) | (weeks.start > months.end), axis=0)

    def of(self, block: Block) -> pd.DataFrame:
        """Each row's `start` and `end`, missing where they cannot be told."""
        year = cells.only_year(block.when)
        years = pd.Series(year, index=self.years.index, dtype="str") if year else self.years
        of_rows = self._spans(self.texts, years) if year else self.of_rows
        texts = pd.Series(block.when * periods.names_period(block.when), index=years.index, dtype="str")
        if DATE in block.columns:
            texts = self.table.body[block.columns[DATE].position][years.index]
        years = years.mask(years == "", of_rows.end.dt.year.astype("Int64").astype("str").fillna(""))
        own = self._spans(texts, years)
        spans = own if (texts != "").any() else of_rows
        if spans.start.isna().all() and not self.convention.window and (years == "").all():
            self._refuse_without_year(pd.concat([texts, self.texts]))
        if block.scope == RUNNING:
            return self._running(own, of_rows, block)
        if block.scope == DAY and not time_cells.time_roles(self.table) and (texts == "").all():
            return spans.assign(start=spans.end)
        if set(block.columns) == {"ndvi"}:
            return spans
        return lone_dates.widened(spans, block.scope or DAY * self.has_days, self.table, self.notes)

    def _refuse_without_year(self, texts: pd.Series) -> None:
        if any(periods.span(text, "2000", self.convention) for text in texts.unique()[:100]):
            raise InputError("files.no_year", field="file")

    def _spans(self, texts: pd.Series, years: pd.Series) -> pd.DataFrame:
        codes, distinct = pd.factorize(texts + "\0" + years)
        pairs = (each.rpartition("\0") for each in distinct)
        return _taken([periods.span(text, year, self.convention) for text, _, year in pairs], codes, texts.index)

    def _standard_weeks(self, weeks: pd.Series) -> pd.DataFrame:
        def span(week: str, year: str) -> periods.Span | None:
            number, first = re.fullmatch(r"(?a)\D*(\d\d?)", week), cells.crop_year(year)
            if number and first and 1 <= int(number[1]) <= 52:
                self.notes.assume(Message("reading.standard_weeks"))
                return periods.standard_week(int(number[1]), first)
            return periods.span(week, year, self.convention)

        codes, distinct = pd.factorize(weeks + "\0" + self.years)
        return _taken([span(*text.split("\0")) for text in distinct], codes, weeks.index)

    def _running(self, own: pd.DataFrame, of_rows: pd.DataFrame, block: Block) -> pd.DataFrame:
        """A lone date of the total's own is its start if that is before the row's date, and else its end."""
        is_start = (own.start == own.end) & (own.end < of_rows.end)
        is_range = (of_rows.start != of_rows.end) & ~is_whole_month(of_rows)
        end = own.end.mask(is_start).fillna(of_rows.end)
        start = own.start.where(is_start | ((own.start != own.end) & ~is_whole_month(own)))
        start = start.fillna(of_rows.start.where(is_range))
        if (start.isna() & end.notna()).any():
            start = start.fillna(self._total_starts(end, block))
        return pd.DataFrame({"start": start.where(start <= end), "end": end})

    def _total_starts(self, end: pd.Series, block: Block) -> pd.Series:
        column = next(iter(block.columns.values()))
        # A total beside its normal is a bulletin's, and those start with the season.
        is_bulletin = bool(block.columns.keys() & {"rain_normal", "rain_departure"})
        is_seasonal = is_bulletin and ("season" in column.words or end.dt.month.dropna().between(6, 9).all())
        if is_seasonal and not self.notes.answer("start"):
            self.notes.assume(Message("reading.season_start", heading=column.heading))
            firsts = cells.by_value(end, _season_start, "object")
            return pd.to_datetime(firsts).astype(end.dtype)
        text = self.notes.ask("start", Message("questions.start", heading=column.heading), ["1 June", "1 January"])
        years = end.dt.year.astype("Int64")
        texts = pd.Series(text, index=end.index, dtype="str")
        this, last = (self._spans(texts, (years - back).astype("str").fillna("")).start for back in (0, 1))
        return this.where(this <= end, last)


def _season_start(day: pd.Timestamp) -> date | None:
    return None if pd.isna(day) else date(day.year, SEASON_STARTS[day.month - 1], 1)


def _taken(spans: list[periods.Span | None], codes: Sequence[int], index: pd.Index) -> pd.DataFrame:
    sound = [span if span and FIRST_YEAR - 200 < span[0].year < limits.LAST_YEAR else (None, None) for span in spans]
    return pd.DataFrame(sound, columns=["start", "end"]).astype("datetime64[s]").take(codes).set_axis(index)
