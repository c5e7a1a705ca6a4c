"""Days and weeks summed into whole months. What covers no whole month stays the period that it is."""

import numpy as np
import pandas as pd

from cropcore.catalog.dates import month_number
from cropcore.intake import limits
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.weather.spans import ONE_DAY, days_in, first_of_month, is_whole_month
from cropcore.messages import Message

PERIOD = ["district_code", "start", "end"]
SUMS = ["total", "weight"]


def ratios(pieces: pd.DataFrame, name: str, notes: Notes) -> pd.Series:
    """The sum of `total` over the sum of `weight`, by `PERIOD`. A day that no piece covers counts for nothing."""
    is_short = days_in(pieces) < 28
    kept, days = pieces[~is_short], _days(pieces[is_short], name)
    stated = kept[is_whole_month(kept)]
    days = days[~_index(days, "first").isin(_index(stated, "start"))]
    is_whole = days.groupby(["district_code", "first"]).day.transform("size") == days.day.dt.days_in_month
    if is_whole.any():
        notes.assume(Message("reading.summed_weeks" if (days.length[is_whole] > 1).any() else "reading.summed_days"))
    month = days["first"].where(is_whole, pd.Timestamp(0))
    follows = (days.day.diff() == ONE_DAY) & (days.district_code.diff() == 0) & (month == month.shift())
    runs = days.groupby((~follows).cumsum()).agg(
        district_code=("district_code", "first"),
        start=("day", "first"),
        end=("day", "last"),
        **{column: (column, "sum") for column in SUMS},
    )
    both = pd.concat([kept[[*PERIOD, *SUMS]], runs]).drop_duplicates(PERIOD).set_index(PERIOD)
    return both.total / both.weight


def by_month(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row as the whole month that its middle day falls in."""
    middle = rows.start + (days_in(rows) - 1) // 2 * ONE_DAY
    return rows.assign(start=first_of_month(middle), end=middle + pd.offsets.MonthEnd(0))


def note_other_periods(rows: pd.DataFrame, notes: Notes) -> None:
    """Says which periods stay as they are, and how much of each month the short ones cover."""
    others = rows[~is_whole_month(rows)]
    is_short = days_in(others) < 28
    for start, end in others[~is_short][["start", "end"]].drop_duplicates().sort_values("start").to_numpy().tolist():
        notes.name(
            "reading.longer_periods", Message("reading.period", start=pd.Timestamp(start), end=pd.Timestamp(end))
        )
    days = _days(others[is_short].assign(total=0, weight=0), "")
    for first, count in days.groupby(["first", "district_code"]).size().groupby("first").max().items():
        month = month_number(first.year, first.month)
        notes.name(
            "reading.part_months", Message("reading.part_month", month=month, seen=count, days=first.days_in_month)
        )


def _days(pieces: pd.DataFrame, name: str) -> pd.DataFrame:
    """A row for each day, in order. A week is spread evenly over its days."""
    pieces = pieces.assign(length=days_in(pieces)).reset_index(drop=True)
    limits.check_unfolded(pieces.length.sum() // 3, name)
    days = pieces.loc[pieces.index.repeat(pieces.length), ["district_code", "start", "length", *SUMS]]
    days = days.assign(day=days.start + days.groupby(level=0).cumcount() * ONE_DAY).rename_axis("piece").reset_index()
    days[SUMS] = days[SUMS].div(days.length, axis=0)
    # Where days tell only part of a week, the week's total holds.
    is_told = days.groupby(["district_code", "day"]).length.transform("min") < days.length
    days = days[~is_told.groupby(days.piece).transform("all").astype(bool)]
    days = days.sort_values(["district_code", "day", "length"]).drop_duplicates(["district_code", "day"], keep="last")
    return days.assign(first=first_of_month(days.day))


def _index(rows: pd.DataFrame, day: str) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([rows.district_code, rows[day].astype(np.dtype("datetime64[s]"))])
