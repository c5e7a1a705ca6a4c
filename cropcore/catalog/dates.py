"""Crop years and months. A *month number* counts months from January 2000, when the weather data begins."""

import re
from datetime import date

from cropcore.catalog import translations
from cropcore.catalog.names import ascii_digits
from cropcore.errors import InputError
lazy from cropcore.arrays import Ints

FIRST_YEAR = 2000
MONTH_NAMES = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
MONTHS = tuple(name[:3].lower() for name in MONTH_NAMES)
JULY = 6


def crop_year_of(day: date) -> int:
    """The starting year of the July-to-June crop year."""
    return day.year - (day.month - 1 < JULY)


def year_label(year: int) -> str:
    """
    >>> year_label(2019)
    '2019-20'
    """
    return f"{year}-{(year + 1) % 100:02d}"


def parse_year(year: int | str, field: str = "year") -> int:
    """
    >>> [parse_year(year) for year in (2026, 2026.0, "2026-27", "2026 - 2027", "2026/27")]
    [2026, 2026, 2026, 2026, 2026]
    """
    if parts := re.fullmatch(r"\s*(\d{4})(?:\.0+|\s*[-–—/_]\s*(\d{2}|\d{4}))?\s*", ascii_digits(str(year))):
        start, end = int(parts[1]), parts[2]
        if end is None or f"{start + 1:04d}".endswith(end):
            return start
    raise InputError("dates.not_a_year", text=year, field=field)


def parse_month_name(name: str, field: str = "months") -> int:
    """0 for January.

    >>> parse_month_name("Sept")
    8
    """
    text = next(iter(translations.english(str(name))), str(name)).strip().lower()
    for index, full in enumerate(MONTH_NAMES):
        if len(text) >= 3 and full.lower().startswith(text):
            return index
    raise InputError("dates.not_a_month_name", text=name, field=field, choices=MONTHS)


def month_number(year: int, month: int) -> int:
    """`month` is 1 for January."""
    return (year - FIRST_YEAR) * 12 + month - 1


def parse_month(text: str, field: str = "as_of") -> int:
    """
    >>> parse_month("2001-02")
    13
    """
    if parts := re.fullmatch(r"\s*(\d{4})-(0?[1-9]|1[0-2])\s*", ascii_digits(str(text))):
        return month_number(int(parts[1]), int(parts[2]))
    raise InputError("errors.not_a_month", text=text, field=field)


def calendar_year(number: int) -> int:
    return FIRST_YEAR + number // len(MONTHS)


def calendar_month[T: (int, Ints)](number: T) -> T:
    """0 for January."""
    return number % len(MONTHS)


def years_later(number: int, years: int) -> int:
    return number + years * len(MONTHS)


def month_iso(number: int) -> str:
    return f"{calendar_year(number)}-{calendar_month(number) + 1:02d}"
