"""Month numbers from the ways in which a month or a date is written."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta

import pandas as pd

from cropcore.catalog.dates import FIRST_YEAR, JULY, month_number, parse_month_name
from cropcore.errors import InputError
from cropcore.intake.readers import cells
from cropcore.intake.readers.reading import Ledger

NUMERIC_DATE = r"^(\d{1,2})[-/. ](\d{1,2})[-/. ](?:\d{4}|\d\d)\b"
TIME_OF_DAY = r"[T ]\s*\d{1,2}:\d\d.*"
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
ORDERS = ("day first", "month first")


def numbers(months: pd.Series, years: pd.Series, window: Sequence[int], ledger: Ledger) -> pd.Series:
    """NaN where it cannot be told. A month with no year at all is looked for in `window`."""
    order = _date_order(months, ledger)

    def number(text: str) -> int | None:
        month_text, year_text = text.split("\0")
        year, month = _year_and_month(month_text[:40], order)
        if month is None or not 1 <= month <= 12:
            return None
        if year is None and not year_text:
            return next((int(number) for number in window if number % 12 == month - 1), None)
        if year is None and (year := cells.crop_year(year_text)):
            is_crop_year = bool(re.match(r"\d{4}\s*[^\d\s.*]", year_text))
            year += is_crop_year and month <= JULY
        return None if year is None else month_number(year, month)

    return cells.by_value(months + "\0" + years, number, "float64")


def _date_order(months: pd.Series, ledger: Ledger) -> str | None:
    parts = months.drop_duplicates().str.extract(NUMERIC_DATE).dropna().astype(int)
    if (parts[0] == parts[1]).all():
        return ORDERS[0]
    # In a monthly table it is the day that passes 12, or that stays the same.
    for order, day, month in zip(ORDERS, (parts[0], parts[1]), (parts[1], parts[0]), strict=True):
        if month.max() <= 12 and (day.max() > 12 or (set(day) == {1} and month.nunique() > 1)):
            ledger.assume(f"Dates are written {order}.")
            return order
    return ledger.choose("date order", f"Does '{months[parts.index[0]][:20]}' give the day or the month first?", ORDERS)


def _year_and_month(text: str, order: str | None) -> tuple[int | None, int | None]:
    """
    >>> [_year_and_month(text, "day first") for text in ("2026-07", "Jul-26", "01/07/2026", "July", "202607")]
    [(2026, 7), (2026, 7), (2026, 7), (None, 7), (2026, 7)]
    """
    text = re.sub(r"^(20\d\d)(\d\d)(\d\d)?$", r"\1-\2", re.sub(TIME_OF_DAY, "", text))
    if re.fullmatch(r"[345][0-9]{4}", text):
        text = (SPREADSHEET_DAY_ZERO + timedelta(days=int(text))).isoformat()
    figures = re.findall(r"[0-9]+", text)
    years = [figure for figure in figures if len(figure) == 4]
    if word := re.search(r"[A-Za-z]{3,}", text):
        with suppress(InputError):
            return _year((years or figures or [""])[-1]), parse_month_name(word[0]) + 1
    elif len(figures) == 1:
        return None, int(figures[0])
    elif years and len(figures) in (2, 3) and figures[0] == years[0]:
        return int(years[0]), int(figures[1])
    elif years and len(figures) == 2:
        return int(years[0]), int(figures[0])
    elif order and len(figures) == 3:
        return _year(figures[2]), int(figures[order == "day first"])
    return None, None


def _year(figure: str) -> int | None:
    return {2: FIRST_YEAR, 4: 0}[len(figure)] + int(figure) if len(figure) in (2, 4) else None
