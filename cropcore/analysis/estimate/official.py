"""The states' official estimates that an advance estimate stands beside. They are of the whole year."""

import pandas as pd

from cropcore.evidence.estimates import OFFICIAL_LEVEL_YEAR

MEAN_YEARS = 5
COMPARED = ["last_area_ha", "last_production_t", "mean5_area_ha", "mean5_production_t"]


def last_year(estimates: pd.DataFrame, year: int) -> int | None:
    """The latest before `year` that most crops have. Older districts' sums are on another level, and have none."""
    counts = estimates.year[estimates.year < year].value_counts()
    return int(counts.index[counts >= counts.max() / 2].max()) if len(counts) and year >= OFFICIAL_LEVEL_YEAR else None


def figures(estimates: pd.DataFrame, year: int) -> pd.DataFrame:
    """`COMPARED` by state and crop, and `official`, a checksum of all that the year's forecast may have followed.
    The advance estimates leave out small states, which would shrink India's sum: their latest figure `is_carried`."""
    rows = estimates.assign(production_t=estimates.area_ha * estimates.yield_t_ha).set_index(["state", "crop"])
    last, measures = last_year(estimates, year) or 0, ["area_ha", "production_t"]
    recent = rows[rows.year.between(last - MEAN_YEARS + 1, last)].dropna(subset=measures).sort_values("year")
    mean5 = recent[measures].groupby(level=[0, 1]).mean()
    checksum = rows.loc[rows.year <= year, measures].sum(axis=1).groupby(level=[0, 1]).sum().to_frame("official")
    latest = recent.groupby(level=[0, 1]).last()
    found = checksum.join(latest[measures].add_prefix("last_")).join(mean5.add_prefix("mean5_"))
    return found.assign(is_carried=latest.year < last).astype(float)
