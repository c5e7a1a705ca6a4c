"""Words, numbers and names as people write them in cells."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import pandas as pd

from cropcore.catalog import translations
from cropcore.catalog.dates import parse_year
from cropcore.catalog.names import DEVANAGARI, key
from cropcore.errors import InputError
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.sheets import Sheet
from cropcore.messages import Message

MISSING = r"(?i)[-–—.*#@$\s]*|n\.?/?a\.?|#n/a|nan|null|none|nil|n\.?[rd]\.?|neg\.?|no data"
FOOTNOTE_MARK = r"\s*(?:[*#@$†^]+|\([A-Za-z]\)|\[\w\])$"
SPACES = "[ \u00a0\u2009\u202f'’]"
# Groups of two are lakhs and crores.
NUMBER = r"[-+]?(?:(?:[1-9]\d{0,2}(?:G\d{2,3})*G\d{3}|\d+)(?:D\d*)?|D\d+)(?:[eE][-+]?\d{1,2})?"
POINT, COMMA = "decimal point", "decimal comma"
MARKS = frozendict({POINT: (r"\.", ","), COMMA: (",", r"\.")})
# A year or a crop year, but not the start of a date.
YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?:(?:\s*[-–—/_]\s*| )(?:[0-9]{4}|[0-9]{2}))?(?![0-9])")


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


@lru_cache(maxsize=4096)
def words(text: str) -> str:
    """In lower case, with abbreviations, other spellings and Hindi replaced by one English word for each meaning.

    >>> words("Dist_Name"), words("Kharif_AreaSown"), words("% Dep."), words("उपज"), words("Rain mm/day")
    ('district name', 'kharif area sown', 'percent departure', 'yield', 'rain mm per day')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text)).replace("%", " percent ")
    spaced = re.sub(r"(?i)/\s*(?=d(?:ay)?\b)", " per ", spaced).lower()
    spaced = re.sub(rf"(?<=[{DEVANAGARI}])\.(?=[{DEVANAGARI}])|(?<=\br)/(?=f\b)", "", spaced)  # मि.मी. and R/F
    found = re.findall(rf"t2m|[a-z]+|[0-9]+|[{DEVANAGARI}]+", spaced)
    return " ".join(translations.meanings().get(key(word), word) for word in found)


def has(text: str, pattern: str) -> bool:
    """Whether `pattern` matches whole words of what `words` returned."""
    return bool(re.search(rf"\b(?:{pattern})\b", text))


def name(cell: str) -> str:
    """
    >>> name("12. Agar  malwa *")
    'Agar malwa'
    """
    return " ".join(re.sub(rf"^\d+\s*[.)]\s*(?=\D)|{FOOTNOTE_MARK}", "", cell).split())


def crop_year(cell: str) -> int | None:
    """
    >>> [crop_year(cell) for cell in ("2024-25*", "FY 2024-25 (Final)", "2011-12-01", "2011-07-01")]
    [2024, 2024, 2011, None]
    """
    # A spreadsheet takes 2011-12 for the first of December.
    text = re.sub(r"(?<=^\d{4}-\d\d)-01$|\.0+$", "", re.sub(r"^\D+|\s*\([^()]*\)$", "", name(cell)))
    with suppress(InputError):
        return parse_year(re.sub(r"(?<=\d) (?=\d)", "-", text))
    return None


def only_year(text: str) -> str:
    """The year or crop year that a heading or title names, if it names just one."""
    found = set(YEAR.findall(text))
    return found.pop() if len(found) == 1 and crop_year(min(found)) else ""


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.fullmatch(MISSING)


def decimal_mark(cells: pd.Series, sheet: Sheet, notes: Notes) -> str | None:
    """A key of `MARKS`, or None while the user has to say. The cells vote, and a point is the rule in India."""
    marked = cells[cells.str.contains("[.,]")]
    if not marked.str.contains(",", regex=False).any():
        return POINT
    is_point, is_comma = (numbers(marked, mark).notna() for mark in MARKS)
    for_point, for_comma, either = (is_point & ~is_comma).sum(), (is_comma & ~is_point).sum(), is_point & is_comma
    # Where semicolons part the cells, commas are probably taken.
    unsure = either.sum() / 4 if sheet.separator == ";" else marked[either].str.contains(",").sum()
    if for_comma > for_point + unsure:
        notes.assume(Message("reading.decimal_comma"))
        return COMMA
    if for_point > for_comma or not either.any() or not (sheet.separator == ";" or for_comma > 1):
        return POINT
    return notes.choose("number format", Message("questions.comma", cell=marked[either].iloc[0]), list(MARKS))


def numbers(cells: pd.Series, mark: str | None) -> pd.Series:
    """NaN for what is no number.

    >>> numbers(pd.Series(["1,60,000", "−2.5*", "1,5", "n/a"]), "decimal point").tolist()
    [160000.0, -2.5, nan, nan]
    """
    values = cells.where(cells.str.fullmatch(r"-?[0-9]{1,15}" + r"(?:\.[0-9]+)?" * (mark == POINT)))
    if mark and (rest := values.isna() & (cells != "")).any():
        text = cells[rest].str.replace(FOOTNOTE_MARK, "", regex=True).str.replace("^[−–]", "-", regex=True)
        text = text.where(text.str.fullmatch(_marked(NUMBER, mark)) & (text.str.len() < 40))
        values[rest] = text.str.replace(_marked("G", mark), "", regex=True).str.replace(",", ".").to_numpy()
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
