"""Tables of periods, with a `start` and an `end` day on each row."""

import pandas as pd

from cropcore.catalog.dates import FIRST_YEAR

ONE_DAY = pd.Timedelta(days=1)


def is_whole_month(spans: pd.DataFrame) -> pd.Series:
    return spans.start.dt.is_month_start & spans.end.dt.is_month_end & (days_in(spans) <= 31)


def days_in(spans: pd.DataFrame) -> pd.Series:
    return (spans.end - spans.start).dt.days + 1


def month_numbers(days: pd.Series) -> pd.Series:
    return (days.dt.year - FIRST_YEAR) * 12 + days.dt.month - 1


def first_of_month(days: pd.Series) -> pd.Series:
    return days - (days.dt.day - 1) * ONE_DAY
