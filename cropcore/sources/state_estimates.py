"""The ministry's official estimates for each state and crop, all seasons together, from its UPAg portal."""

import json
import zipfile
from pathlib import Path

import pandas as pd

from cropcore.catalog import crops, districts
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence import estimates
from cropcore.sources import pins

DATASET = "state-estimates"
LAST_FINAL_YEAR = 2024
ADVANCE_YEAR = 2025
TELANGANA_FORMED = 2014
THOUSAND = 1e3
LAKH = 1e5
KEY = estimates.KEY
# A state's summer yield is the difference of two estimates, so it is held within this factor of India's.
SUMMER_YIELD_RANGE = 1.5


def read(folder: Path) -> pd.DataFrame:
    """A table of `estimates.COLUMNS`, from 2000-01 to the advance estimate."""
    profiles, recent = _profiles(folder), _recent(folder)
    # The profiles were saved before their last year was final.
    superseded = profiles[profiles.year == LAST_FINAL_YEAR]
    last_final = recent[recent.year == LAST_FINAL_YEAR]
    finals = pd.concat([profiles[profiles.year < LAST_FINAL_YEAR], recent[recent.year <= LAST_FINAL_YEAR]])
    advance = recent[recent.year == ADVANCE_YEAR]
    rice = _by_season(folder, "for-Rice").query("season == 'Total'")
    advance = advance[~((advance.crop == "rice") & advance.state.isin(rice.state))]
    summers = _summers(last_final, superseded, _by_season(folder, "Crop-wise").query("season == 'Summer'"))
    rows = pd.concat(
        [
            finals.drop_duplicates(KEY).assign(status=estimates.FINAL, summer_is_assumed=False),
            _tidy(rice, LAKH).assign(status=estimates.ADVANCE, summer_is_assumed=False),
            _with_summer(advance, summers).assign(status=estimates.ADVANCE),
        ]
    )
    printed = pd.concat([last_final, advance, _tidy(rice, LAKH)]).sort_values("year")
    repeated = printed[printed.duplicated(["state", "crop", "yield_t_ha"])].set_index(KEY).index
    rows["yield_is_repeated"] = rows.set_index(KEY).index.isin(repeated)
    return _without_undivided(rows).sort_values(KEY, ignore_index=True)[estimates.COLUMNS]


def _without_undivided(rows: pd.DataFrame) -> pd.DataFrame:
    """Andhra Pradesh's figures hold Telangana until the ministry, working back from 2014, gives Telangana its own."""
    divided_from = rows[rows.state == "Telangana"].groupby("crop").year.min().clip(upper=TELANGANA_FORMED)
    return rows[(rows.state != "Andhra Pradesh") | (rows.year >= rows.crop.map(divided_from).fillna(FIRST_YEAR))]


def _profiles(folder: Path) -> pd.DataFrame:
    with zipfile.ZipFile(pins.paths(folder, DATASET, ".zip")[0]) as archive:
        by_state = {
            Path(name).name.partition("-profile")[0]: pd.read_csv(archive.open(name))
            for name in archive.namelist()
            if name.endswith(".csv")
        }
    return _tidy(_by_year(pd.concat(by_state, names=["State"]).copy().reset_index("State")), THOUSAND)


def _recent(folder: Path) -> pd.DataFrame:
    states = json.loads(pins.paths(folder, DATASET, "des.json")[0].read_bytes())["states"]
    rows = [
        (state, crop, int(year[:4]), area, yield_kg_ha)
        for state, by_crop in states.items()
        for crop, by_year in by_crop.items()
        for year, (area, _, yield_kg_ha) in by_year.items()
    ]
    return _tidy(pd.DataFrame(rows, columns=[*KEY, "area", "yield_kg_ha"]), THOUSAND)


def _by_season(folder: Path, name: str) -> pd.DataFrame:
    """The advance year of an export by season, which is later than `des.json` and has the summer crop."""
    rows = _by_year(pd.read_csv(pins.paths(folder, DATASET, name)[0]))
    return rows[(rows.year == ADVANCE_YEAR) & (rows.area > 0)]


def _by_year(wide: pd.DataFrame) -> pd.DataFrame:
    """The portal's columns 'Area-2021-22', 'Yield-2021-22', ... as a row for each year."""
    names = wide.filter(["State", "Crop", "Season"]).rename(columns=str.lower)
    years = wide.filter(like="Area-").columns.str.removeprefix("Area-")
    return pd.concat(
        names.assign(year=int(year[:4]), area=wide[f"Area-{year}"], yield_kg_ha=wide[f"Yield-{year}"]) for year in years
    )


def _tidy(rows: pd.DataFrame, ha_per_unit: float) -> pd.DataFrame:
    """In our names and units. A zero stands for a missing figure, and two territories have since been merged."""
    rows = rows[(rows.year >= FIRST_YEAR) & (rows.area > 0) & (rows.yield_kg_ha > 0)]
    rows = rows.assign(
        state=rows.state.map({name: districts.match_state(name) for name in rows.state.unique()}),
        crop=rows.crop.map({name: crops.match(name) for name in rows.crop.unique()}),
        area_ha=rows.area * ha_per_unit,
        yield_t_ha=rows.yield_kg_ha / THOUSAND,
    )
    return _summed(rows)


def _summed(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(production_t=rows.area_ha * rows.yield_t_ha)
    sums = rows.groupby(KEY, as_index=False)[["area_ha", "production_t"]].sum()
    return sums.assign(yield_t_ha=(sums.pop("production_t") / sums.area_ha).round(4), area_ha=sums.area_ha.round())


def _summers(final: pd.DataFrame, advance: pd.DataFrame, india: pd.DataFrame) -> pd.DataFrame:
    """India's summer crop, shared among the states by what last year's final added to its advance estimate."""
    india = india.assign(crop=india.crop.map(crops.match)).dropna(subset="crop").set_index("crop")
    rows = final[final.crop.isin(india.index) & (final.crop != "rice")].merge(advance, on=KEY, suffixes=("", "_early"))
    rows = rows[rows.area_ha > rows.area_ha_early]
    added_ha = rows.area_ha - rows.area_ha_early
    added_t = rows.area_ha * rows.yield_t_ha - rows.area_ha_early * rows.yield_t_ha_early
    india_t_ha = rows.crop.map(india.yield_kg_ha) / THOUSAND
    return rows[["state", "crop"]].assign(
        year=ADVANCE_YEAR,
        area_ha=rows.crop.map(india.area) * LAKH * added_ha / added_ha.groupby(rows.crop).transform("sum"),
        yield_t_ha=(added_t / added_ha).clip(india_t_ha / SUMMER_YIELD_RANGE, india_t_ha * SUMMER_YIELD_RANGE),
    )


def _with_summer(advance: pd.DataFrame, summers: pd.DataFrame) -> pd.DataFrame:
    summers = summers.merge(advance[KEY])
    rows = _summed(pd.concat([advance, summers]))
    return rows.assign(summer_is_assumed=rows.set_index(KEY).index.isin(summers.set_index(KEY).index))
