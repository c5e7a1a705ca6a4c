"""What data a forecaster holds for a place: its records, its recent weather, and what it borrows from elsewhere."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cropcore.catalog import districts
from cropcore.catalog.dates import calendar_month
from cropcore.evidence import cleaning, climate, records
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.engine import Engine


class Reach(NamedTuple):
    """The last crop year of the records and of the states' estimates, and the last month of each kind of weather."""

    records: int
    estimates: int
    rain: int
    temperature: int


def reach(engine: Engine) -> Reach:
    """With what has been added for the whole country, as an update is."""
    evidence, manifest = engine.series.offline, engine.bundle.manifest
    months, added = evidence.climate.last_months, engine.additions.yields.groupby("year").district_code.nunique()
    record_year = max([manifest.last_record_year, *added.index[added > len(districts.table()) / 2]])
    return Reach(record_year, int(evidence.estimates.year.max()), months["rain_pct"], months["temperature_c"])


def cleaning_changes(engine: Engine, state: str | None) -> pd.DataFrame | None:
    """`cleaning.CHANGE_COLUMNS` with the places' names, and each `reason` as the key of its words. None until the
    records are downloaded."""
    if engine.evidence.cleaning is None:
        return None
    rows = districts.with_names(engine.evidence.cleaning.changes)
    rows = rows[rows.state == state] if state else rows
    return rows.assign(reason=rows.reason.map(dict(cleaning.REASONS))).sort_values(
        ["state", "district", "crop", "year"]
    )


def coverage(engine: Engine, state: str | None) -> pd.DataFrame:
    """How many districts have a record: a row for each (crop, season), the best covered first, and a column a year."""
    has_added = len(engine.additions.yields) and engine.evidence.records is not None
    counts = records.coverage(engine.evidence.records) if has_added else engine.bundle.table("coverage")
    years = range(counts.year.min(), counts.year.max() + 1)
    counts = counts[counts.state == state] if state else counts
    grid = counts.groupby(["crop", "season", "year"]).districts.sum().unstack().reindex(columns=years)
    return grid.loc[grid.sum(axis=1).sort_values(ascending=False, kind="stable").index]


def borrowed(bundle: Bundle, state: str | None) -> pd.DataFrame:
    """By district code, a column for each input: whether it is a parent's or a neighbour's."""
    inputs, series = bundle.table("borrowed").set_index("district_code"), bundle.histories
    is_new = inputs.index.isin(districts.table().index[series.district[series.borrowed]])
    inputs = inputs.assign(**{"yield history": is_new})
    return inputs[districts.table().state == state] if state else inputs


def recent_weather(engine: Engine, district_codes: list[int], months: range) -> pd.DataFrame:
    """By month number, the mean `temperature_c` and `rain_pct` departures over the districts where each is known.
    Rain is weighted by its normal, so that a shower in a dry district does not stand for the state."""
    source, at = engine.series.offline.climate, districts.positions(district_codes)
    rows = pd.DataFrame({"month": np.tile(months, len(at)), "district": np.repeat(at, len(months))})
    rows = rows[rows.month < source.departures.shape[1]]
    departures = source.departures[rows.district, rows.month]
    normal_mm = source.normals[rows.district, calendar_month(rows.month.to_numpy()), climate.RAIN_MM]
    rain_pct = departures[:, climate.RAIN]
    rows = rows.assign(
        temperature_c=departures[:, climate.TEMPERATURE],
        extra=rain_pct * normal_mm,
        normal_mm=normal_mm * np.isfinite(rain_pct),
    )
    by_month = rows.groupby("month")
    means = {
        "temperature_c": by_month.temperature_c.mean(),
        "rain_pct": by_month.extra.sum() / by_month.normal_mm.sum(),
    }
    return pd.DataFrame(means).reindex(months)
