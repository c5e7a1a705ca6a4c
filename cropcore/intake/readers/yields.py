"""A user's table of yields as tidy records, held to the same checks as the ministry's."""

from collections.abc import Mapping
from datetime import date

import pandas as pd

from cropcore.catalog import calendars, crops, districts
from cropcore.catalog.dates import FIRST_YEAR, month_number, year_label
from cropcore.catalog.names import key
from cropcore.errors import InputError
from cropcore.evidence import records
from cropcore.intake import limits
from cropcore.intake.readers import cells, headings, places, sheets, yield_figures, yield_layouts
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import Ledger, Reading
from cropcore.intake.readers.sheets import Sheet
from cropcore.intake.readers.yield_layouts import ICRISAT, SEASON_LABELS, TOTAL, WHOLE_YEAR

NEEDS = "district, crop, year, and yield or area and production"
MAX_HEADING_ROWS = 5
CROP_YEAR = ["district_code", "crop", "year"]
KEPT = ["sheet", "line", "content", *CROP_YEAR, "label", "area_ha", "yield_t_ha"]


def read_yields(content: bytes, name: str, answers: Mapping[str, str] | None = None) -> Reading:
    found = sheets.read(content, name)
    if not (headed := tables(found)):
        raise InputError(f"{name} has no row of headings for yields ({NEEDS}).", field="file")
    return from_tables(headed, found, answers)


def tables(found: list[Sheet]) -> list[Table]:
    headed = (headings.find(sheet, headings.PLACE_ROLES, yield_layouts.is_measure, MAX_HEADING_ROWS) for sheet in found)
    return [table for table in headed if table and ("month" not in table.roles or "crop" in table.roles)]


def from_tables(headed: list[Table], found: list[Sheet], answers: Mapping[str, str] | None) -> Reading:
    ledger = Ledger(answers)
    headings.note_skipped(found, headed, ledger)
    parts, layouts = [], []
    for table in headed:
        rows, layout = yield_layouts.unfold(table, ledger)
        if layout == ICRISAT:
            ledger.assume(
                "ICRISAT's apportioned tables use the districts of 1966. Each row is read as today's district of "
                "that name, though its area and yield may also cover districts that have since been split from it."
            )
        rows = places.with_codes(_with_crops_and_years(rows, ledger), ledger)
        parts.append(yield_figures.convert(rows, layout, table.sheet, ledger)[KEPT])
        layouts.append(layout)
    rows = _with_seasons(pd.concat(parts, ignore_index=True), ledger)
    return ledger.reading("yields", layouts, _checked(_summed(rows, ledger), ledger))


def _with_crops_and_years(rows: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    rows = ledger.drop(rows, rows.crop == "", "no crop")
    rows = ledger.drop(rows, rows.crop.str.contains("(?i)paddy"), "paddy, where records are of milled rice (67% of it)")
    rows = rows.assign(
        crop=cells.by_value(rows.crop, lambda cell: crops.match(cells.name(cell))),
        year=cells.by_value(rows.year, cells.crop_year, "float64"),
        label=cells.by_value(rows.season, lambda cell: SEASON_LABELS.get(key(cells.name(cell))) if cell else ""),
    )
    rows = ledger.drop(rows, rows.crop.isna(), "crop not forecast")
    rows = ledger.drop(rows, ~(rows.year >= limits.FIRST_YIELD_YEAR), "not a crop year such as 2024-25")
    rows = ledger.drop(rows, rows.label.isna() & places.is_total(rows.season), "total row")
    return ledger.drop(rows, rows.label.isna(), "unknown season").astype({"year": "int64"})


def _with_seasons(rows: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """With the `season` that each row's `label` counts towards. A total counts only where it is all there is."""
    rows = ledger.drop_repeats(rows, [*CROP_YEAR, "label"], ["area_ha", "yield_t_ha"])
    is_whole = rows.label.isin([TOTAL, ""])
    has_parts = (~is_whole).groupby([rows[column] for column in CROP_YEAR]).transform("any")
    rows = ledger.drop(rows, is_whole & has_parts.astype(bool), "total row")
    in_two_seasons = rows.crop.isin([crop.name for crop in crops.table() if not crop.is_default])
    rows = ledger.drop(rows, in_two_seasons & (rows.label == TOTAL), "total of kharif and rabi, which are kept apart")
    for name in rows.crop[in_two_seasons[rows.index] & (rows.label == "")].unique():
        ledger.assume(f"The file gives no season for {name}, so all of it is read as {crops.find(name).phrase}.")
    rows = rows.assign(label=rows.label.replace([TOTAL, ""], WHOLE_YEAR)).merge(records.season_labels(), how="left")
    return ledger.drop(rows, rows.season.isna(), "season not forecast")


def _summed(rows: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """Each row with the area and yield of its whole season, such as autumn and winter rice together."""
    parts = rows.assign(production_t=rows.area_ha * rows.yield_t_ha).groupby(records.KEY)
    area_ha, production_t = (parts[column].transform("sum", skipna=False) for column in ("area_ha", "production_t"))
    is_alone = parts.line.transform("size") == 1
    if not is_alone.all():
        ledger.assume("Seasons that are forecast as one, such as autumn and winter rice, are summed.")
    area_ha = area_ha.where(area_ha > 0)
    rows = rows.assign(area_ha=area_ha, yield_t_ha=rows.yield_t_ha.where(is_alone, production_t / area_ha))
    return ledger.drop(rows, rows.yield_t_ha.isna(), "seasons that cannot be summed without their areas")


def _checked(rows: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    rows = ledger.drop(rows, _is_unharvested(rows), "not harvested yet")
    for reason, failing in records.failures(rows).items():
        rows = ledger.drop(rows, failing[rows.index], reason)
    if (rows.year < FIRST_YEAR).any():
        ledger.assume(f"Years before {year_label(FIRST_YEAR)} are read, but no forecast uses them.")
    return rows[records.COLUMNS].drop_duplicates(records.KEY).sort_values(records.KEY)


def _is_unharvested(rows: pd.DataFrame) -> pd.Series:
    crop = rows[["crop", "season"]].merge(records.crop_table(), how="left").crop_key.to_numpy(str)
    first_harvest = calendars.windows(crop, districts.positions(rows.district_code), FIRST_YEAR).harvest
    today = date.today()
    return first_harvest + 12 * (rows.year - FIRST_YEAR) > month_number(today.year, today.month)
