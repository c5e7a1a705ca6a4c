"""When a district's border moved, as the records show it, and its earlier areas within today's border."""

import pandas as pd

from cropcore.catalog import districts
from cropcore.evidence.records import KEY, SERIES, with_states

NEIGHBOUR_KM = 150
# A district's whole sown area, against its state's, must change by this factor.
MIN_CHANGE = 1.25
MIN_DISTRICT_HA = 2000


def moves(records: pd.DataFrame) -> pd.DataFrame:
    """Each series in a year when its district's border moved: `KEY`, `area_ha_before` and `area_ha` (0 if it ended).

    A border has moved when a district near by makes its first report and this one's sown area jumps.
    """
    rows = with_states(records[[*KEY, "area_ha"]])
    near = _near_new_districts(rows)
    before = rows.assign(year=rows.year + 1).rename(columns={"area_ha": "area_ha_before"})
    # Only crops and seasons that the state reports in both years can be compared.
    reported = ["state", "crop", "season", "year"]
    compared = rows[reported].drop_duplicates().merge(before[reported].drop_duplicates())
    compared = compared.merge(near[["state", "year"]].drop_duplicates())
    pairs = rows.merge(compared).merge(before.merge(compared), how="outer").fillna({"area_ha": 0, "area_ha_before": 0})

    areas = ["area_ha", "area_ha_before"]
    district, state = (pairs.groupby([place, "year"])[areas].transform("sum") for place in ("district_code", "state"))
    change = (district.area_ha / district.area_ha_before) / (state.area_ha / state.area_ha_before)
    has_moved = (district.min(axis=1) >= MIN_DISTRICT_HA) & ~change.between(1 / MIN_CHANGE, MIN_CHANGE)
    return pairs[has_moved & (pairs.area_ha_before > 0)].merge(near)[[*KEY, *areas]]


def within_present_borders(records: pd.DataFrame, moved: pd.DataFrame) -> pd.DataFrame:
    """`records`, with each area from before one of `moves` scaled as its series changed across the move.

    This looks back, so a backtest passes only the moves that it knows of. The scaled years no longer add up to the
    state's area.
    """
    moved = moved[SERIES].assign(moved_in=moved.year, factor=moved.area_ha / moved.area_ha_before)
    later = records[KEY].reset_index(names="row").merge(moved).query("year < moved_in")
    factor = later.groupby("row").factor.prod().reindex(records.index, fill_value=1)
    return records.assign(area_ha=records.area_ha * factor)


def _near_new_districts(rows: pd.DataFrame) -> pd.DataFrame:
    """`state`, `district_code` and `year`, for each older district near one that first reports in that year."""
    first = rows.groupby(["state", "district_code"], as_index=False).year.min()
    pairs = first.merge(first, on="state", suffixes=("_old", "")).query("year_old < year")
    km = districts.distances_km()[
        districts.positions(pairs.district_code_old), districts.positions(pairs.district_code)
    ]
    near = pairs[km < NEIGHBOUR_KM]
    return near[["state", "year"]].assign(district_code=near.district_code_old).drop_duplicates()
