"""The tidy record table: one area and yield for each district, crop, season and year."""

from dataclasses import dataclass, field

import pandas as pd

from cropcore.catalog import crops, districts

SERIES = ["district_code", "crop", "season"]
KEY = [*SERIES, "year"]
COLUMNS = [*KEY, "area_ha", "yield_t_ha"]
MIN_AREA_HA = 100


@dataclass
class Checks:
    """How many rows each check has dropped, by the key of its words."""

    dropped: dict[str, int] = field(default_factory=dict)

    def drop(self, rows: pd.DataFrame, failing: pd.Series, name: str) -> pd.DataFrame:
        self.dropped[name] = self.dropped.get(name, 0) + int(failing.sum())
        return rows[~failing]


def crop_table() -> pd.DataFrame:
    """The crop catalogue, to merge with rows on `crop` and `season`."""
    return pd.DataFrame(
        [(c.name, c.season, c.key, c.floor_t_ha, c.ceiling_t_ha) for c in crops.table()],
        columns=["crop", "season", "crop_key", "floor_t_ha", "ceiling_t_ha"],
    )


def season_labels() -> pd.DataFrame:
    """Which `season` each of the ministry's `label`s counts towards, for each `crop`."""
    return pd.DataFrame(
        [(c.name, label, c.season) for c in crops.table() for label in c.ministry_seasons],
        columns=["crop", "label", "season"],
    )


def with_states(rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` with the `state` that each district is in today."""
    return rows.assign(state=rows.district_code.map(districts.table().state))


def overlaid(records: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """`records` with `added` laid over them. A yield added without an area keeps the last known one."""
    if added.empty:
        return records
    rows = pd.concat([records, added[records.columns]]).groupby(KEY, as_index=False).last()
    return rows.assign(area_ha=rows.groupby(SERIES).area_ha.ffill().fillna(0))


def of_crop(rows: pd.DataFrame, crop: crops.Crop) -> pd.DataFrame:
    return rows[(rows.crop == crop.name) & (rows.season == crop.season)]


def coverage(rows: pd.DataFrame) -> pd.DataFrame:
    """How many `districts` have a record, by crop, season, state and year."""
    named = districts.with_names(rows)
    return named.groupby(["crop", "season", "state", "year"]).size().rename("districts").reset_index()


def failures(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """For each check of a finished record, which rows fail it."""
    limits = rows[["crop", "season"]].merge(crop_table(), how="left").set_axis(rows.index)
    return {
        f"area under {MIN_AREA_HA} ha": rows.area_ha < MIN_AREA_HA,
        "yield too high to be credible": rows.yield_t_ha > limits.ceiling_t_ha,
        "yield too low to be credible": rows.yield_t_ha < limits.floor_t_ha,
    }
