"""The states' official estimates, and the district records restated on their level."""

import numpy as np
import pandas as pd

from cropcore.evidence.records import SERIES, with_states

KEY = ["state", "crop", "year"]
COLUMNS = [*KEY, "area_ha", "yield_t_ha", "status", "summer_is_assumed", "yield_is_repeated"]
FINAL, ADVANCE = "final", "advance"
# From this year on, the ministry's districts add up to its state estimates.
OFFICIAL_LEVEL_YEAR = 2023
CARRIED_YEARS = 3
MIN_COVERED_SHARE = 0.5
MAX_AREA_FACTOR = 10
MAX_YIELD_FACTOR = 3


def finals(estimates: pd.DataFrame) -> pd.DataFrame:
    """`area_ha` and `yield_t_ha` of the final estimates, indexed by `KEY`."""
    return estimates[estimates.status == FINAL].set_index(KEY)[["area_ha", "yield_t_ha"]].astype(float)


def on_official_level(records: pd.DataFrame, estimates: pd.DataFrame) -> pd.DataFrame:
    """`records`, with those before 2023-24 scaled so that a state's districts add up to its final estimate."""
    factors = with_states(records).join(level_factors(records, estimates), on=KEY)
    return records.assign(
        area_ha=records.area_ha * factors.area_factor, yield_t_ha=records.yield_t_ha * factors.yield_factor
    )


def level_factors(records: pd.DataFrame, estimates: pd.DataFrame) -> pd.DataFrame:
    """`area_factor` and `yield_factor` by `KEY`, each from that year and earlier ones.

    Districts that are missing in a year are left room for. A year that has no estimate, or too few districts to
    compare with it, keeps the last factor.
    """
    sums = _sums(records)
    official = finals(estimates).reindex(sums.index)
    missing_ha = np.minimum(sums.missing_ha, (official.area_ha - sums.area_ha).clip(lower=0))
    whole_ha = sums.area_ha + missing_ha
    whole_t_ha = (sums.production_t + (missing_ha * sums.missing_t_ha).fillna(0)) / whole_ha
    is_covered = sums.area_ha >= MIN_COVERED_SHARE * official.area_ha
    factors = pd.DataFrame(
        {
            "area_factor": (official.area_ha / whole_ha).clip(1 / MAX_AREA_FACTOR, MAX_AREA_FACTOR),
            "yield_factor": (official.yield_t_ha / whole_t_ha)
            .clip(1 / MAX_YIELD_FACTOR, MAX_YIELD_FACTOR)
            .where(is_covered),
        }
    )
    factors = factors.groupby(["state", "crop"]).ffill().fillna(1)
    factors.loc[factors.index.get_level_values("year") >= OFFICIAL_LEVEL_YEAR] = 1
    return factors


def _sums(records: pd.DataFrame) -> pd.DataFrame:
    """By `KEY`, the districts' area and production, and the area and likely yield of those newly absent."""
    rows = records[[*SERIES, "year", "area_ha"]].assign(production_t=records.area_ha * records.yield_t_ha)
    carried = pd.concat(rows.assign(year=rows.year + lag) for lag in range(1, CARRIED_YEARS + 1))
    # A district that reports the crop in another season is not absent.
    keys = ["district_code", "crop", "year"]
    before = carried.drop_duplicates([*SERIES, "year"]).groupby(keys)[["area_ha", "production_t"]].sum()
    now = rows.groupby(keys)[["area_ha", "production_t"]].sum()
    both = now.join(before.add_suffix("_before"), how="outer")
    is_absent, is_matched = both.area_ha.isna(), both.notna().all(axis=1)
    parts = now.reindex(both.index).assign(
        missing_ha=both.area_ha_before.where(is_absent),
        missing_t=both.production_t_before.where(is_absent),
        matched_t=both.production_t.where(is_matched),
        matched_t_before=both.area_ha * both.production_t_before / both.area_ha_before,
    )
    sums = with_states(parts.reset_index()).groupby(KEY)[list(parts)].sum()
    change = (sums.matched_t / sums.matched_t_before).fillna(1)
    return sums.assign(missing_t_ha=sums.missing_t / sums.missing_ha * change)[sums.area_ha > 0]
