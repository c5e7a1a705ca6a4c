"""A user's table of crop figures as tidy rows: districts' yields, their areas alone, or states' estimates."""

from collections.abc import Callable
from datetime import date

import pandas as pd

from cropcore.catalog import calendars, crops
from cropcore.catalog.dates import FIRST_YEAR, crop_year_of, month_number
from cropcore.catalog.names import key
from cropcore.errors import InputError
from cropcore.evidence import records
from cropcore.evidence.estimates import ADVANCE, FINAL
from cropcore.intake import kinds, limits
from cropcore.intake.kinds import INDIA
from cropcore.intake.readers import cells, places, weather
from cropcore.intake.readers.headings import Table
from cropcore.intake.readers.reading import Notes, Reading
from cropcore.intake.readers.yields import blocks, captions, doubts, figures, icrisat, layouts, produce, seasons
from cropcore.messages import Message

DISTRICT_ROLES = frozenset({"district", "district_code", "outline", "taluka"})
STATUSES = frozendict({ADVANCE: "advance|adv|ae|a e|provisional|prov|p", FINAL: "final"})


def is_table(table: Table) -> bool:
    """A table of weather may give each district's area too."""
    found = blocks.blocks_of(table)
    if any(block.columns.keys() != {"area"} or block.crop for block in found):
        return "month" not in table.roles or "crop" in table.roles
    return bool(found) and ("crop" in table.roles or not weather.is_table(table))


def read(
    tables: list[Table],
    notes: Notes,
    ministry: pd.DataFrame | None,
    last_areas: Callable[[], pd.DataFrame] | None = None,
) -> Reading:
    by_district = [table for table in tables if table.roles.keys() & DISTRICT_ROLES or places.named(table, notes)]
    for table in (table for table in tables if by_district and table not in by_district):
        notes.name("reading.unused_sheets", table.sheet.name)
    parts = [_figures(table, bool(by_district), notes) for table in by_district or tables]
    limits.check_unfolded(sum(len(rows) for rows, _ in parts), tables[0].sheet.file)
    rows, entries = pd.concat([rows for rows, _ in parts], ignore_index=True), [entry for _, entry in parts]
    layout = Message("reading.layouts", items=[Message(entry) for entry in dict.fromkeys(entries)])
    if not by_district:
        return notes.reading(kinds.ESTIMATES, layout, _estimates(rows, ministry, notes))
    places.note_talukas(rows, "reading.talukas_summed", notes)
    if len(rows) and rows.yield_t_ha.isna().all():
        rows = _areas(rows, last_areas() if ministry is None and last_areas else ministry, notes)
        addable = icrisat.addable(rows, ministry, notes) if layouts.ICRISAT in entries else None
        return notes.reading(kinds.AREAS, layout, rows, addable)
    rows = _harvests(rows, notes)
    if layouts.ICRISAT not in entries:
        return notes.reading(kinds.YIELDS, layout, _credible(rows, ministry, notes))
    rows = notes.drop(rows, rows.yield_t_ha == 0, "left_out.failed_crop")
    addable = icrisat.addable(rows, ministry, notes)
    addable = _credible(addable, ministry if len(addable) < len(rows) else None, notes)
    return notes.reading(kinds.YIELDS, layout, rows.drop_duplicates(records.KEY), addable)


def _figures(table: Table, by_district: bool, notes: Notes) -> tuple[pd.DataFrame, str]:
    rows, layout = layouts.unfold(table, notes)
    rows = _with_crops_and_years(captions.completed(rows, table, by_district, notes), notes)
    if not by_district:
        rows = places.with_states(rows.drop(columns="district_code"), notes)
        rows["status"] = rows.status.mask(rows.status == "", table.title)
    elif table.roles.keys() & DISTRICT_ROLES - {"taluka"}:
        rows = places.with_codes(rows, table, notes)
    elif district := places.named(table, notes):
        rows = notes.drop(rows, places.is_total(rows.taluka), "left_out.total").assign(district_code=district.code)
    else:
        raise InputError("files.no_district", field="file")
    rows = figures.convert(rows, layout, table.sheet, notes)
    return rows.drop(columns=rows.filter(regex="_unit$|^(?:area|production|yield)$").columns), layout


def _with_crops_and_years(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    rows = notes.drop(rows, rows.crop == "", "left_out.no_crop")
    season = rows.season.mask(rows.season == "", cells.by_value(rows.crop, produce.season_in))
    rows = rows.assign(
        crop=cells.by_value(rows.crop, produce.crop),
        written_crop=cells.by_value(rows.crop, key),
        is_raw=cells.by_value(rows.crop, produce.is_raw, "bool"),
        year=cells.by_value(rows.year, cells.crop_year, "float64"),
        status=rows.status.mask(rows.status == "", rows.year.str.replace(r"[^A-Za-z.]+", " ", regex=True).str.strip()),
        label=cells.by_value(season, produce.label),
    )
    rows = notes.drop(rows, rows.crop.isna(), "left_out.crop_not_forecast")
    rows = notes.drop(rows, ~rows.year.between(limits.FIRST_YIELD_YEAR, limits.LAST_YEAR), "left_out.bad_year")
    rows = notes.drop(rows, rows.label.isna() & places.is_total(rows.season), "left_out.total")
    return notes.drop(rows, rows.label.isna(), "left_out.unknown_season").astype({"year": "int64"})


def _harvests(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    rows = notes.drop(rows, rows.yield_t_ha.isna(), "left_out.no_production")
    rows = seasons.summed(seasons.of_districts(rows, notes), "district_code", notes)
    rows = notes.drop(rows, _is_unharvested(rows), "left_out.not_harvested")
    if (rows.year < FIRST_YEAR).any():
        notes.assume(Message("reading.early_years", year=FIRST_YEAR))
    return notes.drop(rows, rows.area_ha < records.MIN_AREA_HA, "left_out.small_area")


def _credible(rows: pd.DataFrame, ministry: pd.DataFrame | None, notes: Notes) -> pd.DataFrame:
    """A failed crop has no yield to learn from, but first it vouches for its neighbours' poor ones."""
    rows = doubts.without_doubtful(rows, "district_code", ministry, notes)
    return notes.drop(rows, rows.yield_t_ha == 0, "left_out.failed_crop").drop_duplicates(records.KEY)


def _areas(rows: pd.DataFrame, ministry: pd.DataFrame | None, notes: Notes) -> pd.DataFrame:
    notes.assume(Message("reading.sowing_report"))
    rows = seasons.summed(seasons.of_districts(rows, notes), "district_code", notes)
    # Kharif is sown in June, before its crop year opens.
    rows = notes.drop(rows, rows.year > date.today().year, "left_out.not_sown")
    return doubts.without_doubtful(rows, "district_code", ministry, notes).drop_duplicates(records.KEY)


def _estimates(rows: pd.DataFrame, ministry: pd.DataFrame | None, notes: Notes) -> pd.DataFrame:
    notes.assume(Message("reading.estimates"))
    if (rows.state == INDIA).any():
        notes.assume(Message("reading.india"))
    rows = notes.drop(rows, rows.year > date.today().year, "left_out.not_sown")
    rows = notes.drop(rows, rows.yield_t_ha == 0, "left_out.failed_crop")
    rows = seasons.summed(seasons.of_states(rows, notes), "state", notes)
    rows = doubts.without_doubtful(rows, "state", None if ministry is None else seasons.state_sums(ministry), notes)
    status = cells.by_value(rows.status, _status)
    # A final estimate comes some months after its crop year ends.
    is_recent = status.isna() & (rows.year >= crop_year_of(date.today()) - 1)
    for year in sorted(rows.year[is_recent].unique()):
        chosen = notes.presume(f"status {year}", Message("questions.status", year=year), (ADVANCE, FINAL))
        notes.assume(Message(f"reading.taken_as_{chosen}", year=year))
        status[is_recent & (rows.year == year)] = chosen
    return rows.assign(status=status.fillna(FINAL), season=rows.season.mask(rows.season == "")).drop_duplicates(
        kinds.ESTIMATES.key
    )


def _status(text: str) -> str | None:
    found = [status for status, pattern in STATUSES.items() if cells.has(cells.words(text), pattern)]
    return found[0] if len(found) == 1 else None


def _is_unharvested(rows: pd.DataFrame) -> pd.Series:
    def first_harvest(text: str) -> int:
        name, season, state = text.split("\0")
        return int(calendars.find(crops.find(name, season), state).window(FIRST_YEAR).months[-1])

    states = records.with_states(rows).state.astype("str")
    harvests = cells.by_value(rows.crop + "\0" + rows.season + "\0" + states, first_harvest, "int64")
    return harvests + 12 * (rows.year - FIRST_YEAR) > month_number(date.today().year, date.today().month)
