"""Numbers and names as people write them in cells."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pandas as pd

from cropcore.catalog.dates import parse_year
from cropcore.errors import InputError
from cropcore.intake.readers.reading import Ledger
from cropcore.intake.readers.sheets import Sheet

MISSING = r"(?i)[-–—.*#@$\s]*|n\.?/?a\.?|#n/a|nan|null|none|nil|n\.?r\.?|neg\.?"
FOOTNOTE_MARK = r"\s*(?:[*#@$†^]+|\([A-Za-z]\)|\[\w\])$"
SPACES = "[ \u00a0\u2009\u202f'’]"
# Groups of two are lakhs and crores.
NUMBER = r"[-+]?(?:(?:[1-9]\d{0,2}(?:G\d{2,3})*G\d{3}|\d+)(?:D\d*)?|D\d+)(?:[eE][-+]?\d{1,2})?"
# A mark that cannot be a thousands separator.
SURELY_DECIMAL = r"\dD(?:\d{1,2}|\d{4,})%?$|^[-+]?(?:0|\d{4,})D\d|G\d{3}D"
MARKS = {"decimal point": (r"\.", ","), "decimal comma": (",", r"\.")}


def by_value(cells: pd.Series, convert: Callable[[Any], Any], dtype: str = "str") -> pd.Series:
    """Converts each distinct cell once."""
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    converted = pd.array([convert(cell) for cell in distinct.tolist()], dtype=dtype)
    return pd.Series(converted.take(codes), index=cells.index)


def joined(columns: list[pd.Series]) -> pd.Series:
    """The cells of each row that hold something, for a message."""
    text = columns[0]
    for column in columns[1:]:
        text = text + (" | " + column).where(column != "", "")
    return text.str.removeprefix(" | ")


def name(cell: str) -> str:
    """
    >>> name("12. Agar  malwa *")
    'Agar malwa'
    """
    return " ".join(re.sub(rf"^\d+\s*[.)]\s*(?=\D)|{FOOTNOTE_MARK}", "", cell[:200]).split())


def crop_year(cell: str) -> int | None:
    """
    >>> crop_year("2024-25*"), crop_year("2011-12-01"), crop_year("2011-07-01")
    (2024, 2011, None)
    """
    with suppress(InputError):
        # A spreadsheet takes 2011-12 for the first of December.
        return parse_year(re.sub(r"(?<=^\d{4}-\d\d)-01$|\.0+$", "", re.sub(r"(?<=\d) (?=\d)", "-", name(cell))))
    return None


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.fullmatch(MISSING)


def decimal_mark(cells: pd.Series, sheet: Sheet, ledger: Ledger) -> str | None:
    """A key of `MARKS`, or None while the user has to say. A point is the rule in India."""
    with_comma = cells[cells.str.contains(",", regex=False)]
    if with_comma.empty or cells.str.contains(_marked(SURELY_DECIMAL, "decimal point")).any():
        return "decimal point"
    if with_comma.str.contains(_marked(SURELY_DECIMAL, "decimal comma")).any():
        ledger.assume("A comma in a number is its decimal mark.")
        return "decimal comma"
    if sheet.separator != ";" or with_comma.str.contains(r",\d+,").any():
        return "decimal point"
    return ledger.choose("number format", f"Is the comma in '{with_comma.iloc[0][:20]}' a decimal mark?", list(MARKS))


def numbers(cells: pd.Series, mark: str | None) -> pd.Series:
    """NaN for what is no number.

    >>> numbers(pd.Series(["1,60,000", "−2.5*", "1,5", "n/a"]), "decimal point").tolist()
    [160000.0, -2.5, nan, nan]
    """
    values = cells.where(cells.str.fullmatch(r"-?[0-9]{1,15}" + r"(?:\.[0-9]+)?" * (mark == "decimal point")))
    if mark and (rest := values.isna() & (cells != "")).any():
        text = cells[rest].str.replace(FOOTNOTE_MARK, "", regex=True).str.replace("^[−–]", "-", regex=True)
        text = text.where(text.str.fullmatch(_marked(NUMBER, mark)) & (text.str.len() < 40))
        values[rest] = text.str.replace(_marked("G", mark), "", regex=True).str.replace(",", ".", regex=False)
    return values.astype("float64[pyarrow]").astype("float64")


def without_unit(cells: pd.Series, heading: str) -> pd.Series:
    """Without a sign after each number that only repeats the heading's unit."""
    signs = ["%"] if re.search(r"(?i)%|p(?:er)?ce?n?t|dep|points|^rain(?:fall)?$", heading) else []
    signs += ["mm"] * ("mm" in heading.lower()) + ["° ?C?"] * ("temp" in heading.lower())
    return cells.str.replace(rf"\s*(?:{'|'.join(signs)})$", "", regex=True)


def may_be_fractions(percentages: pd.Series, sheet: Sheet) -> bool:
    """A workbook stores a cell that shows -30% as -0.3."""
    sizes = percentages[percentages != 0].abs().dropna()
    return sheet.is_workbook and len(sizes) > 0 and bool(sizes.median() <= 1)


def _marked(pattern: str, mark: str) -> str:
    """With D for the decimal mark and G for a thousands separator."""
    decimal, grouping = MARKS[mark]
    return pattern.replace("D", decimal).replace("G", f"(?:{grouping}|{SPACES})").replace(r"\d", "[0-9]")
