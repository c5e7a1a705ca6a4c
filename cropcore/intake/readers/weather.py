"""A user's table of monthly weather, in amounts or departures, as observations for the `Climate`."""

from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np
import pandas as pd

from cropcore.catalog import districts
from cropcore.catalog.dates import FIRST_YEAR, month_number
from cropcore.errors import InputError
from cropcore.evidence.climate import MAX_TEMPERATURE, MIN_TEMPERATURE, OBSERVATION_COLUMNS, RAIN_MM, Climate
from cropcore.intake import limits
from cropcore.intake.readers import cells, headings, months, places, sheets, weather_columns
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import Ledger, Reading
from cropcore.intake.readers.sheets import Sheet

NEEDS = "district, month, and rain, temperature or NDVI"
KEY, VALUES = OBSERVATION_COLUMNS[:2], OBSERVATION_COLUMNS[2:]
WORDS = {"temperature_c": "temperature", "rain_pct": "rain", "ndvi": "NDVI"}
FILL_VALUES = [-999, -9999, -99.9]


def read_weather(
    content: bytes,
    name: str,
    climate: Climate,
    answers: Mapping[str, str] | None = None,
    *,
    district_codes: Sequence[int] = (),
    window: Sequence[int] = (),
) -> Reading:
    """For a what-if, give the forecast's `district_codes` and the month numbers of its `window`.

    The table then needs neither districts nor years, and may hold the window's months that are yet to come.
    """
    found = sheets.read(content, name)
    if not (headed := tables(found)):
        raise InputError(f"{name} has no row of headings for weather ({NEEDS}).", field="file")
    return from_tables(headed, found, climate, answers, district_codes, window)


def tables(found: list[Sheet]) -> list[Table]:
    return list(filter(None, (headings.find(sheet, {"month"}, weather_columns.quantity_of) for sheet in found)))


def from_tables(
    headed: list[Table],
    found: list[Sheet],
    climate: Climate,
    answers: Mapping[str, str] | None,
    district_codes: Sequence[int] = (),
    window: Sequence[int] = (),
) -> Reading:
    ledger = Ledger(answers)
    headings.note_skipped(found, headed, ledger)
    parts = []
    for table in headed:
        rows, titles = _with_numbers(table, ledger)
        rows = _with_districts(_with_months(rows, window, ledger), table, district_codes, ledger)
        parts.append(_with_departures(rows, titles, table.sheet, climate, ledger))
    rows = _checked(pd.concat(parts, ignore_index=True), ledger)
    return ledger.reading("weather", ["monthly weather"], rows[OBSERVATION_COLUMNS].sort_values(KEY))


def _with_numbers(table: Table, ledger: Ledger) -> tuple[pd.DataFrame, dict[str, str]]:
    """The rows with a column for each quantity, and the heading of each."""
    titles: dict[str, str] = {}
    texts = {}
    for column, heading in enumerate(table.headings[0]):
        if quantity := weather_columns.quantity_of(heading):
            if quantity in titles:
                raise InputError(f"'{titles[quantity]}' and '{heading}' give the same thing; remove one.", field="file")
            titles[quantity], texts[quantity] = heading, cells.without_unit(table.body[column], heading)
    mark = cells.decimal_mark(pd.concat(texts.values()), table.sheet, ledger)
    values = pd.DataFrame({quantity: cells.numbers(text, mark) for quantity, text in texts.items()})
    is_unreadable = values.isna() & ~pd.DataFrame({name: cells.is_missing(text) for name, text in texts.items()})
    rows = table.identities(ledger).assign(**values.mask(values.isin(FILL_VALUES)))
    rows["content"] = cells.joined([rows.content, *texts.values()])
    rows = ledger.drop(rows, table.is_overlong(), "more cells than there are headings")
    rows = ledger.drop(
        rows, is_unreadable.any(axis=1)[rows.index], "not a number" if mark else "number format not known"
    )
    rows = ledger.drop(rows, rows[list(titles)].isna().all(axis=1), "no figures")
    return ledger.drop(rows, places.is_total(rows.district) | places.is_total(rows.month), "total row"), titles


def _with_months(rows: pd.DataFrame, window: Sequence[int], ledger: Ledger) -> pd.DataFrame:
    rows = rows.assign(month=months.numbers(rows.month, rows.year, window, ledger))
    rows = ledger.drop(rows, rows.month.isna(), "not a month such as 2026-07")
    rows = ledger.drop(rows, rows.month < 0, f"before {FIRST_YEAR}")
    today = date.today()
    # The rain of a part month would count as a drought.
    is_open = (rows.month >= month_number(today.year, today.month)) & ~rows.month.isin(window)
    return ledger.drop(rows, is_open, "month not over yet").astype({"month": "int64"})


def _with_districts(rows: pd.DataFrame, table: Table, codes: Sequence[int], ledger: Ledger) -> pd.DataFrame:
    if headings.PLACE_ROLES & set(table.roles):
        return places.with_codes(rows, ledger)
    if not len(codes) or rows.state.nunique() > 1:
        raise InputError(
            "The table does not say which district its rows are for; add a column 'district'.", field="file"
        )
    limits.check_shape(len(rows) * len(codes), 1, "The table, repeated for each district,")
    return rows.drop(columns="district_code").merge(pd.DataFrame({"district_code": codes}), how="cross")


def _with_departures(
    rows: pd.DataFrame, titles: dict[str, str], sheet: Sheet, climate: Climate, ledger: Ledger
) -> pd.DataFrame:
    at = districts.positions(rows.district_code), rows.month.to_numpy() % 12
    normals = pd.DataFrame(climate.normals[at].astype(float), index=rows.index)
    values, normal_c = rows[list(titles)], (normals[MAX_TEMPERATURE] + normals[MIN_TEMPERATURE]) / 2
    temperature_c = weather_columns.temperature_c(values, titles, normal_c, ledger)
    rain_pct = weather_columns.rain_pct(values, titles, normals[RAIN_MM], sheet, ledger)
    rows = rows.assign(temperature_c=temperature_c, rain_pct=rain_pct, ndvi=rows.get("ndvi", np.nan))
    if temperature_c is None or rain_pct is None:
        rows = ledger.drop(rows, rows.line > 0, "unit not known")
    return rows[["sheet", "line", "content", *OBSERVATION_COLUMNS]].astype(dict.fromkeys(VALUES, "float64"))


def _checked(rows: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    most_pct = limits.WEATHER["rain_pct"][1]
    if (rows.rain_pct > most_pct).any():
        ledger.assume(f"Rain of more than {most_pct}% above normal counts as {most_pct}%.")
        rows["rain_pct"] = rows.rain_pct.clip(upper=most_pct)
    for column, (low, high) in limits.WEATHER.items():
        rows = ledger.drop(rows, (rows[column] < low) | (rows[column] > high), f"{WORDS[column]} not credible")
    rows = ledger.drop(rows, rows[VALUES].isna().all(axis=1), "no figures")
    # A month's rain and temperature may stand on different rows or sheets.
    rows = ledger.drop(rows, rows.duplicated(OBSERVATION_COLUMNS), "repeats an earlier row")
    clashes = rows.groupby(KEY)[VALUES].transform("nunique").gt(1).any(axis=1)
    rows = ledger.drop(rows, clashes, "given twice with different figures")
    return rows.groupby(KEY, as_index=False)[VALUES].first()
