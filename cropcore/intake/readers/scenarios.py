"""A table of scenarios to forecast in one batch, a row each. Names and ranges are checked by whoever runs them."""

import re
from collections.abc import Callable

import pandas as pd

from cropcore.catalog.dates import MONTHS, parse_month_name
from cropcore.catalog.names import DEVANAGARI, key, unknown
from cropcore.errors import InputError
from cropcore.intake import limits
from cropcore.intake.readers import cells, headings, sheets
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.sheets import Sheet

CHANGE = "(change|departure|anomaly)?"
HEADINGS = {
    "name": "(scenario)?name|scenario|label",
    **{role: role for role in ("crop", "state", "district", "season", "year")},
    "model": "model",
    "temperature_c": f"temp(erature)?{CHANGE}(deg)?c?",
    "rain_pct": f"rain(fall)?{CHANGE}(pct|percent)?",
    "months": "months?",
    "weather_like": "weatherlike",
    "climate": "climate",
    "irrigation_points": f"irrigation{CHANGE}(points)?",
    "fertiliser_pct": f"fertili[sz]er{CHANGE}(pct|percent)?",
}
COLUMNS = ["line", *HEADINGS, "error"]
NUMBERS = ("temperature_c", "rain_pct", "irrigation_points", "fertiliser_pct")
IGNORED = r"|notes?|comments?|remarks?|s[lr]?no|id|no|index|unnamed\d+"

type Errors = dict[int, InputError]  # by line


def read_scenarios(content: bytes, name: str) -> pd.DataFrame:
    """`COLUMNS`, missing where a cell or column is. `months` holds tuples such as ("feb", "mar").

    `error` is the `InputError` of a row's first unreadable cell, which spoils no other row.
    """
    for sheet in sheets.read(content, name):
        for position, row in enumerate(headings.top_rows(sheet)):
            if sum(map(bool, map(_column_of, row))) >= min(2, len(row)):
                return _scenarios(sheet, row, sheet.cells.iloc[position + 1 :])
    raise InputError("scenario_table.no_headings", field="file", name=name, headings=list(HEADINGS))


def _key(heading: str) -> str:
    return key(heading if key(heading).isascii() else re.sub(r"\b(?:in|of)\b", "", cells.words(heading)))


def _column_of(heading: str) -> str | None:
    names = _key(heading), (headings.role_of(heading) or "").removesuffix("_code")
    return next((column for name in names for column, pattern in HEADINGS.items() if re.fullmatch(pattern, name)), None)


def _scenarios(sheet: Sheet, titles: list[str], body: pd.DataFrame) -> pd.DataFrame:
    errors: Errors = {}
    texts = _texts(titles, body, errors)
    texts = texts[cells.joined([texts[column] for column in texts]).str.contains(f"[0-9A-Za-z{DEVANAGARI}]")]
    if len(texts) > limits.MAX_CASES:
        raise InputError("errors.batch_size", field="cases", limit=limits.MAX_CASES, size=len(texts))
    if texts.empty:
        raise InputError("scenario_table.empty", field="file")
    figures = {column: cells.without_unit(texts[column], column) for column in NUMBERS}
    mark = cells.decimal_mark(pd.concat(figures.values()), sheet, Notes())
    rows = texts.mask(texts == "").assign(line=texts.index)
    for column, text in figures.items():
        rows[column] = cells.numbers(text, mark or cells.POINT)
        if mark is None:
            _refuse(errors, text.str.contains(","), text, column, "scenario_table.comma")
        _refuse(errors, rows[column].isna() & ~cells.is_missing(text), text, column, "scenario_table.not_a_number")
        if column != "temperature_c" and cells.may_be_fractions(rows[column], sheet):
            _refuse(
                errors, rows[column].abs().between(0, 1, inclusive="right"), text, column, "scenario_table.fraction"
            )
    rows["months"] = _parsed(errors, texts.months, _months, "object", "scenario_table.not_months")
    for column in ("year", "weather_like"):
        rows[column] = _parsed(errors, texts[column], cells.crop_year, "Int64", "scenario_table.not_a_year")
    return rows.assign(error=pd.Series(errors, dtype=object))[COLUMNS].reset_index(drop=True)


def _texts(titles: list[str], body: pd.DataFrame, errors: Errors) -> pd.DataFrame:
    """A misspelt heading is refused: ignoring it would run the scenario without that change."""
    texts = {}
    for position, title in enumerate(titles):
        if (column := _column_of(title)) in texts:
            raise InputError("scenario_table.twin_columns", field="file", column=column)
        if column:
            texts[column] = body[position]
        elif not re.fullmatch(IGNORED, _key(title)):
            raise unknown("column", title, {key(column): column for column in HEADINGS})
        elif not title and texts:
            _refuse(errors, body[position] != "", body[position], "file", "scenario_table.no_heading")
    return pd.DataFrame({column: texts.get(column, "") for column in HEADINGS}, index=body.index)


def _parsed(errors: Errors, text: pd.Series, parse: Callable[[str], object], dtype: str, problem: str) -> pd.Series:
    values = text.map(pd.Series({cell: parse(cell) for cell in text.unique()}, dtype=dtype))
    _refuse(errors, values.isna() & ~cells.is_missing(text), text, str(text.name), problem)
    return values


def _months(cell: str) -> tuple[str, ...] | None:
    """
    >>> _months("Nov-Jan; March")
    ('nov', 'dec', 'jan', 'mar')
    """
    months: list[int] = []
    for part in re.findall(
        r"[^\s,;|/+&]+", re.sub(r"(?i)\s*(?:[-–]|\bto\b| से )\s*", "-", re.sub(" and | और ", " ", cell[:200]))
    ):
        try:
            ends = [parse_month_name(name) for name in part.split("-")]
        except InputError:
            return None
        months += [(ends[0] + step) % 12 for step in range((ends[-1] - ends[0]) % 12 + 1)]
    return tuple(MONTHS[month] for month in dict.fromkeys(months)) or None


def _refuse(errors: Errors, failing: pd.Series, text: pd.Series, field: str, problem: str) -> None:
    for line, cell in text[failing].items():
        errors.setdefault(line, InputError(problem, field=field, cell=cell[:40]))
