"""Which forecast season each row counts towards, and the sum of the rows that share one."""

import pandas as pd

from cropcore.catalog import crops
from cropcore.catalog.names import key
from cropcore.evidence import records
from cropcore.intake.kinds import INDIA
from cropcore.intake.readers import cells
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.yields.produce import TOTAL, WHOLE_YEAR
from cropcore.messages import Message


def of_districts(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """With the `season` that each row's `label` counts towards. A total counts only where it is all there is."""
    rows = _without_repeats(rows, "district_code", notes)
    is_whole = rows.label.isin([TOTAL, ""])
    rows = notes.drop(rows, is_whole & _any_alike(~is_whole, rows, "district_code"), "left_out.total")
    rows = notes.drop(rows, _has_seasons(rows) & (rows.label == TOTAL), "left_out.total_of_seasons")
    for name in rows.crop[_has_seasons(rows) & (rows.label == "")].unique():
        notes.name("reading.main_season", Message("reading.crop", crop=crops.find(name)))
    rows = _with_season(rows.assign(label=rows.label.replace([TOTAL, ""], WHOLE_YEAR)))
    return notes.drop(rows, rows.season.isna(), "left_out.season_not_forecast")


def of_states(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """The season is blank for a whole year, which the only season of a crop is too."""
    rows = _without_repeats(rows, "state", notes)
    is_whole = rows.label.isin([TOTAL, WHOLE_YEAR, ""])
    rows = notes.drop(
        rows, (rows.label == TOTAL) & _any_alike(is_whole & (rows.label != TOTAL), rows, "state"), "left_out.total"
    )
    rows = notes.drop(
        rows, ~is_whole & ~_has_seasons(rows) & _any_alike(is_whole[rows.index], rows, "state"), "left_out.in_total"
    )
    rows = _with_season(rows)
    rows["season"] = rows.season.mask(rows.label.isin([TOTAL, WHOLE_YEAR, ""]) | ~_has_seasons(rows), "")
    return notes.drop(rows, rows.season.isna(), "left_out.season_not_forecast")


def summed(rows: pd.DataFrame, place: str, notes: Notes) -> pd.DataFrame:
    """Each row with the area and yield of its whole season, such as autumn and winter rice together."""
    parts = rows.assign(production_t=rows.area_ha * rows.yield_t_ha).groupby([place, "crop", "season", "year"])
    area_ha, production_t = (parts[column].transform("sum", skipna=False) for column in ("area_ha", "production_t"))
    is_alone = parts.line.transform("size") == 1
    if (parts.label.transform("nunique") > 1).any():
        notes.assume(Message("reading.summed_seasons"))
    area_ha, has_yield = area_ha.where(area_ha > 0), rows.yield_t_ha.notna()
    rows = rows.assign(area_ha=area_ha, yield_t_ha=rows.yield_t_ha.where(is_alone, production_t / area_ha))
    return notes.drop(rows, rows.yield_t_ha.isna() & (has_yield | area_ha.isna()), "left_out.cannot_sum")


def state_sums(ministry: pd.DataFrame) -> pd.DataFrame:
    """The records of each state and of India, by season and with a blank season for the whole year."""
    rows = records.with_states(ministry).assign(production_t=ministry.area_ha * ministry.yield_t_ha)
    rows = pd.concat([rows, rows.assign(season="")])
    rows = pd.concat([rows, rows.assign(state=INDIA)])
    sums = rows.groupby(["state", "crop", "season", "year"], as_index=False)[["area_ha", "production_t"]].sum()
    return sums.assign(yield_t_ha=sums.pop("production_t") / sums.area_ha)


def _without_repeats(rows: pd.DataFrame, place: str, notes: Notes) -> pd.DataFrame:
    """Talukas are parts of a district, as moth and horse gram are parts of the other pulses."""
    parts = {key(name) for crop in crops.table() if len(crop.ministry_names) > 1 for name in crop.ministry_names}
    rows = rows.assign(part=rows.written_crop.where(rows.written_crop.isin(parts), ""))
    for name in rows.crop[(rows.part != "") & (rows.part != cells.by_value(rows.crop, key))].unique():
        notes.assume(Message("reading.parts_of_crop", crop=crops.find(name).label.lower()))
    return notes.drop_repeats(rows, [place, "taluka", "crop", "part", "year", "label"], ["area_ha", "yield_t_ha"])


def _any_alike(flags: pd.Series, rows: pd.DataFrame, place: str) -> pd.Series:
    return flags.groupby([rows[column] for column in (place, "crop", "year")]).transform("any").astype(bool)


def _has_seasons(rows: pd.DataFrame) -> pd.Series:
    return rows.crop.isin([crop.name for crop in crops.table() if not crop.is_default])


def _with_season(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.drop(columns="season").merge(records.season_labels(), how="left", on=["crop", "label"])
