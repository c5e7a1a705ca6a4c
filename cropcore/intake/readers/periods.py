"""The first and last day of a period, from the ways in which days, months, seasons and ranges are written."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from cropcore.catalog.dates import FIRST_YEAR, JULY, MONTHS
from cropcore.catalog.names import DEVANAGARI
from cropcore.intake.readers import cells

DAY_FIRST, MONTH_FIRST = "day first", "month first"
ORDERS = (DAY_FIRST, MONTH_FIRST)
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
# IMD's seasons. The first that fits is taken.
SEASONS = frozendict(
    {
        r"(?:north ?-?east(?:ern)?|n\.? ?e\.?|post|retreating)[ -]?monsoon|ond": "oct-dec",
        r"pre[ -]?monsoon|hot weather|mam": "mar-may",
        r"(?:(?:south ?-?west(?:ern)?|s\.? ?w\.?)[ -]?)?monsoon|jjas": "jun-sep",
        r"winter|jf": "jan-feb",
        r"annual|ann": "jan-dec",
    }
)
MONTH = (
    r"(?<![a-z])(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
NUMERIC_DATE = r"(?<!\d)(?P<first>\d\d?)[-/. ](?P<second>\d\d?)[-/. ](?P<third>\d{4}|\d\d)(?!\d)"
SPLIT_YEAR = r"\d{4}\s*[-–—/_ ]\s*\d"
POINT = re.compile(
    r"(?<!\d)(?P<iso_year>\d{4})[-/. ](?P<iso_month>\d\d?)[-/. ](?P<iso_day>\d\d?)(?!\d)"
    rf"|{NUMERIC_DATE}"
    rf"|(?:(?<!\d)(?P<before>\d\d?)[-/. ]*)?{MONTH}"
    r"(?:(?P<joint>[-/ ']*)(?P<after>\d\d?)(?!\d))?(?:[-/, ]*(?P<year>\d{4})(?!\d))?",
    re.ASCII,
)

type Span = tuple[date, date]


@dataclass(frozen=True)
class Convention:
    """How a table writes time. A year such as 2025-26 opens with `first_month`, which is 1 for January.

    A month with no year at all is looked for among the month numbers of `window`.
    """

    order: str | None = DAY_FIRST
    first_month: int = JULY + 1
    window: Sequence[int] = ()


INDIAN = Convention()


def names_period(text: str) -> bool:
    return bool(POINT.search(_plain(text)))


def without_period(text: str) -> str:
    return cells.YEAR.sub(
        " ", re.sub("|".join(rf"\b(?:{name})\b" for name in SEASONS), " ", POINT.sub(" ", _plain(text)))
    )


def span(text: str, year: str = "", convention: Convention = INDIAN) -> Span | None:
    """`year` serves where `text` has none.

    >>> [str(span(text, "2026")[1]) for text in ("Jul-25", "7", "1-15 July", "01/06/26 to 07/08/26", "SW monsoon")]
    ['2025-07-31', '2026-07-31', '2026-07-15', '2026-08-07', '2026-09-30']
    """
    text = _plain(_month_in_words(text))
    if re.search(MONTH, text) and len(written := cells.only_year(text)) > 4:
        text, year = text.replace(written, " "), written
    found = list(POINT.finditer(text))
    year = cells.only_year(POINT.sub(" ", text)) or year
    if not 1 <= len(found) <= 2:
        return None
    try:
        points = [_point(each, convention.order, has_year=bool(year) or len(found) == 2) for each in found]
        (first_year, first_month, first_day), (last_year, last_month, last_day) = points[0], points[-1]
        wraps = first_month > last_month
        first_year = (
            first_year or (last_year and last_year - wraps) or _year_of(first_month, len(found), year, convention)
        )
        last_year = last_year or first_year + wraps
        start = date(first_year, first_month, 1 if first_day is None else first_day)
        end = date(
            last_year, last_month, calendar.monthrange(last_year, last_month)[1] if last_day is None else last_day
        )
    except ValueError:
        return None
    # Offices start a year such as 2025-26 in April, June or July.
    is_unclear = (end - start).days >= 364 and first_month == 1 and bool(re.search(SPLIT_YEAR, year))
    return (start, end) if 0 <= (end - start).days < 366 and not is_unclear else None


def standard_week(number: int, year: int) -> Span:
    """IMD's: from 1 January, with 29 February in the ninth and 31 December in the last.

    >>> print(*standard_week(26, 2026), *standard_week(9, 2024))
    2026-06-25 2026-07-01 2024-02-26 2024-03-04
    """
    plain_year = [date(2001, 1, 1) + timedelta(days) for days in (7 * number - 7, 7 * number - (number < 52))]
    return plain_year[0].replace(year=year), plain_year[1].replace(year=year)


def _month_in_words(text: str) -> str:
    """A whole cell of figures as `POINT` knows it."""
    text = cells.name(text) if not re.match(r"\d+\.", text) else text.removesuffix(".0")
    if re.fullmatch(r"[345][0-9]{4}", text):
        return (SPREADSHEET_DAY_ZERO + timedelta(days=int(text))).isoformat()
    if parts := re.fullmatch(r"(?a)((?:19|20)\d\d)(\d\d)(\d\d)", text):
        return "-".join(parts.groups())
    parts = re.fullmatch(r"(?a)(?P<year>\d{4})[-/._ Mm]?(?P<month>\d\d?)", text)
    parts = parts or re.fullmatch(r"(?a)(?P<month>\d\d?)(?:[-/._ ](?P<year>\d{4}))?", text)
    return (
        f"{MONTHS[int(parts['month']) - 1]} {parts['year'] or ''}" if parts and 1 <= int(parts["month"]) <= 12 else text
    )


def _plain(text: str) -> str:
    text = re.sub(f"[{DEVANAGARI}]+", lambda word: cells.words(word[0]), text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text).lower().replace("–", "-")
    text = re.sub(r"[t ]\s*\d\d?:\d\d[\d:.]*(?:z|[-+][\d:]+)?|(?<=\d)(?:st|nd|rd|th)\b", "", text)
    text = re.sub(rf"(?<![\d-])(\d\d?)\s*(?:-|to)\s*(\d\d?) {MONTH}", r"\1 \3 to \2 \3", text)
    text = re.sub(rf"(?<!\d )(?<![\d-]){MONTH} (\d\d?)\s*(?:-|to)\s*(\d\d?)\b(?! ?[a-z])", r"\2 \1 to \3 \1", text)
    if not re.search(MONTH, text) and not POINT.search(text):
        for name, months in SEASONS.items():
            text = re.sub(rf"\b(?:{name})\b", months, text)
    return text


def _point(found: re.Match[str], order: str | None, has_year: bool) -> tuple[int | None, int, int | None]:
    """Year, month and day."""
    figures = {name: int(text) for name, text in found.groupdict().items() if text and text.isdigit()}
    if found["iso_year"]:
        return figures["iso_year"], figures["iso_month"], figures["iso_day"]
    if found["third"]:
        if order is None:
            raise ValueError(found[0])
        day, month = (figures["first"], figures["second"])[:: 1 if order == DAY_FIRST else -1]
        return figures["third"] + FIRST_YEAR * (figures["third"] < 100), month, day
    month, after = MONTHS.index(found["month"][:3]) + 1, figures.get("after")
    # The figure in Jul-26 is a year, but in 'July 26, 2025' it is a day.
    if after is not None and not found["year"] and (found["before"] or found["joint"] != " " or not has_year):
        return FIRST_YEAR + after, month, figures.get("before")
    return figures.get("year"), month, figures.get("before", after)


def _year_of(month: int, points: int, year: str, convention: Convention) -> int:
    if not year:
        # With no such month in the window, `min` raises the ValueError of any other bad date.
        return FIRST_YEAR + min(int(number) for number in convention.window[:12] if number % 12 == month - 1) // 12
    if (start := cells.crop_year(year)) is None:
        raise ValueError(year)
    is_split = bool(re.search(SPLIT_YEAR, year))
    # The monsoon that opens a crop year starts in June.
    return start + (is_split and month < min(convention.first_month, JULY if points == 2 else 12))
