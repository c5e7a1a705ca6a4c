"""The period that each value is about, from its heading, its row, the title or the file's name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import pandas as pd

from cropcore.catalog.dates import FIRST_YEAR, MONTHS
from cropcore.errors import InputError
from cropcore.intake import limits
from cropcore.intake.readers import cells, periods
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.periods import DAY_FIRST, MONTH_FIRST, Convention
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.weather.columns import DATE, DAY, MONTH, RUNNING, WEEK, Block
from cropcore.messages import Message

ONE_DAY = pd.Timedelta(days=1)
TIMES = ("month", "date", "start", "end", "week", "season")
# The month in which IMD starts the running total of each calendar month.
SEASON_STARTS = (1, 1, 3, 3, 3, 6, 6, 6, 6, 10, 10, 10)
APRIL, JUNE = 4, 6


class Dating:
    """For one table. `rows` has the text of its roles."""

    def __init__(
        self, table: Table, rows: pd.DataFrame, blocks: list[Block], window: Sequence[int], notes: Notes
    ) -> None:
        self.table, self.notes = table, notes
        self.has_days = any(block.scope == DAY for block in blocks)
        self.texts = self._written(rows, blocks)
        self.years = rows.year if "year" in table.roles else pd.Series(self._year(), index=rows.index, dtype="str")
        own = [table.body[block.columns[DATE].position] for block in blocks if DATE in block.columns]
        written = pd.concat([self.texts, *own, pd.Series([block.when for block in blocks], dtype="str")])
        written = written[written != ""].drop_duplicates()
        self.convention = Convention(self._order(written), window=tuple(window))
        first = periods.span(next(iter(written), ""), "2000")
        is_crop_year = "year" in table.roles and "crop" in table.heading(table.roles["year"]).lower()
        if first and first[0].month in (APRIL, JUNE) and len(written) > 1 and not is_crop_year:
            self.convention = replace(self.convention, first_month=first[0].month)
        if self.years.str.contains(r"\d{4}\D+\d\d").any():
            notes.assume(Message("reading.year_starts", month=self.convention.first_month - 1))
        self.of_rows = self._spans(self.texts, self.years)
        if "week" in table.roles and "date" not in table.roles and "start" not in table.roles:
            self.of_rows = self._standard_weeks(rows.week)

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
        if block.scope == DAY and not self.table.roles.keys() & set(TIMES) and (texts == "").all():
            return spans.assign(start=spans.end)
        return self._widened(spans, block)

    def _written(self, rows: pd.DataFrame, blocks: list[Block]) -> pd.Series:
        if not self.table.roles.keys() & {*TIMES, "day"}:
            captions = (text for text in self.table.captions if periods.span(text, "2000"))
            text = self.notes.answer("period") or next(captions, "")
            if text and not all(periods.names_period(block.when) for block in blocks):
                self.notes.assume(Message("reading.period_from_caption", text=text))
            elif not any(periods.names_period(block.when) or DATE in block.columns for block in blocks):
                text = (
                    "jan-dec" if "year" in self.table.roles else self.notes.ask("period", Message("questions.period"))
                )
            return pd.Series(text, index=rows.index, dtype="str")
        month = rows.month
        if "day" in self.table.roles:
            named = month.replace({f"{n:0{width}}": name for n, name in enumerate(MONTHS, 1) for width in (1, 2)})
            month = rows.day + " " + named if "month" in self.table.roles else rows.day
        texts = (rows.start + " to " + rows.end).where((rows.start != "") & (rows.end != ""), "")
        for other in (rows.date, rows.start, rows.end, month, rows.season):
            texts = texts.mask(texts == "", other)
        return texts

    def _year(self) -> str:
        return self.notes.answer("year") or next(filter(None, map(cells.only_year, self.table.captions)), "")

    def _refuse_without_year(self, texts: pd.Series) -> None:
        if any(periods.span(text, "2000", self.convention) for text in texts.unique()[:100]):
            raise InputError("files.no_year", field="file")

    def _order(self, written: pd.Series) -> str | None:
        parts = written.str.extractall(rf"(?<!\d[-/.]){periods.NUMERIC_DATE}".replace(r"\d", "[0-9]")).astype(int)
        first, second = parts["first"], parts["second"]
        question = Message("questions.date_order", cell=written.iloc[0] if len(written) else "")
        if (first == second).all():
            return DAY_FIRST
        if (first.max() > 12) != (second.max() > 12):
            order = DAY_FIRST if first.max() > 12 else MONTH_FIRST
        # A bulletin's dates, and the firsts of months, are written as India writes them.
        elif not self.table.roles.keys() & set(TIMES) or (set(first) == {1} and len(first) > 1 and not self.has_days):
            order = self.notes.presume("date order", question, (DAY_FIRST, MONTH_FIRST))
        elif not (order := self.notes.choose("date order", question, (DAY_FIRST, MONTH_FIRST)) or ""):
            return None
        self.notes.assume(Message("reading.day_first" if order == DAY_FIRST else "reading.month_first"))
        return order

    def _spans(self, texts: pd.Series, years: pd.Series) -> pd.DataFrame:
        codes, distinct = pd.factorize(texts + "\0" + years)
        return _taken([periods.span(*text.split("\0"), self.convention) for text in distinct], codes, texts.index)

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

    def _widened(self, spans: pd.DataFrame, block: Block) -> pd.DataFrame:
        """A lone date stands for a day, a week or a month, as its heading or the steps between dates say."""
        is_date = spans.start == spans.end
        if self.table.roles.keys() >= {"start", "end"} or not is_date.any() or set(block.columns) == {"ndvi"}:
            return spans
        day, step = spans.start, block.scope or self._step(spans.start[is_date])
        if step == DAY:
            return spans
        if step == WEEK:
            heading = self.table.heading(self.table.roles.get("date", self.table.roles.get("end", 0))).lower()
            choices = ("first day", "last day")[:: -1 if "end" in heading else 1]
            is_first = self.notes.presume("week date", Message("questions.week_date"), choices) == "first day"
            self.notes.assume(Message("reading.weeks_from_date" if is_first else "reading.weeks_to_date"))
            start = day if is_first else day - 6 * ONE_DAY
            wider = pd.DataFrame({"start": start, "end": start + 6 * ONE_DAY})
        elif step == MONTH:
            start, end = day - (day.dt.day - 1) * ONE_DAY, day + pd.offsets.MonthEnd(0)
            # A bulletin's monthly figure runs to its date.
            is_to_date = (
                bool(block.scope) and self._spacing(day[is_date]) != MONTH and not (day[is_date].dt.day == 1).all()
            )
            wider = pd.DataFrame({"start": start, "end": day if is_to_date else end})
            if not is_to_date:
                self.notes.assume(Message("reading.dates_are_months"))
        else:
            return spans.mask(is_date, axis=0)
        return spans.mask(is_date, wider, axis=0)

    def _step(self, days: pd.Series) -> str | None:
        headings = " ".join(self.table.heading(column) for role, column in self.table.roles.items() if role in TIMES)
        if cells.has(cells.words(headings), WEEK):
            return WEEK
        if self.has_days or "day" in self.table.roles:
            return DAY
        if self.notes.answer("row period") is None and (spacing := self._spacing(days)):
            return spacing
        if self.table.roles.keys() & set(TIMES) == {"month"} and self.notes.answer("row period") is None:
            return MONTH
        return self.notes.choose("row period", Message("questions.row_period"), (DAY, WEEK, MONTH))

    def _spacing(self, days: pd.Series) -> str | None:
        days = days.drop_duplicates().sort_values()
        gaps, is_edge = days.diff().dt.days.dropna(), days.dt.is_month_start | days.dt.is_month_end
        if gaps.empty:
            return (
                None
                if is_edge.all() or ("date" not in self.table.roles and self.table.roles.keys() & set(TIMES))
                else DAY
            )
        if gaps.min() >= 28 and (is_edge.all() or days.dt.day.nunique() == 1):
            return MONTH
        return DAY if gaps.min() < 7 else WEEK if gaps.min() == 7 and gaps.median() == 7 else None


def is_whole_month(spans: pd.DataFrame) -> pd.Series:
    return spans.start.dt.is_month_start & spans.end.dt.is_month_end & (days_in(spans) <= 31)


def days_in(spans: pd.DataFrame) -> pd.Series:
    return (spans.end - spans.start).dt.days + 1


def _season_start(day: pd.Timestamp) -> date | None:
    return None if pd.isna(day) else date(day.year, SEASON_STARTS[day.month - 1], 1)


def _taken(spans: list[periods.Span | None], codes: Sequence[int], index: pd.Index) -> pd.DataFrame:
    sound = [span if span and FIRST_YEAR - 200 < span[0].year < limits.LAST_YEAR else (None, None) for span in spans]
    return pd.DataFrame(sound, columns=["start", "end"]).astype("datetime64[s]").take(codes).set_axis(index)
