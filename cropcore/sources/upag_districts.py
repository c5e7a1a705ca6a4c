"""The districts' foodgrains of 2023-24, from the ministry's UPAg portal."""

from pathlib import Path

import pandas as pd

from cropcore.catalog import crops
from cropcore.evidence import records
from cropcore.sources import joining, pins

DATASET = "yields-2023"
YEAR = 2023
LAKH = 1e5
KG_PER_TONNE = 1000
# Areas are printed in lakh ha to two places, so anything smaller than this reads 0.00.
SMALLEST_PRINTED_HA = 500
UNRECORDED_HA = records.MIN_AREA_HA / 2
# The remaining area holds every other district's rounding error, so it may cut a known area by no more than this.
SMALLEST_SHARE = 0.5


def read(folder: Path, estimates: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    """Rows for `ministry.tidy`. The states' `estimates` and the `earlier` records size the areas printed as 0.00."""
    rows = pd.read_csv(pins.paths(folder, DATASET)[0])
    rows.columns = ["state", "district", "crop", "label", "area_lakh_ha", "production_lakh_t", "yield_kg_ha"]
    rows = rows.assign(crop=rows.crop.map(crops.match), year=YEAR, area_ha=(rows.area_lakh_ha * LAKH).round())
    rows = joining.with_codes(rows, "state", "district").merge(records.season_labels())
    rows["area_ha"] = rows.area_ha.where(rows.area_ha > 0, _small_areas_ha(rows, estimates, earlier))
    rows["production"] = rows.area_ha * rows.yield_kg_ha / KG_PER_TONNE
    return rows[["district_code", "crop", "label", "year", "area_ha", "production"]]


def _small_areas_ha(rows: pd.DataFrame, estimates: pd.DataFrame, earlier: pd.DataFrame) -> pd.Series:
    """What the printed areas leave of the state's, shared in proportion to each district's area the year before."""
    rows = records.with_states(rows)
    official_ha = rows[["state", "crop", "year"]].merge(estimates, how="left").area_ha
    before_ha = rows[records.SERIES].merge(earlier[earlier.year == YEAR - 1], how="left").area_ha
    weight_ha = before_ha.fillna(UNRECORDED_HA).clip(upper=SMALLEST_PRINTED_HA).where(rows.area_ha == 0, 0)
    by_state = [rows.state, rows.crop]
    remaining_ha = official_ha - rows.area_ha.groupby(by_state).transform("sum")
    share = (remaining_ha / weight_ha.groupby(by_state).transform("sum")).clip(lower=SMALLEST_SHARE).fillna(1)
    return (weight_ha * share).clip(upper=SMALLEST_PRINTED_HA - 1).round()
