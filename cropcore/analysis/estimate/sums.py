"""Every sum of an estimate's parts, with its range and its comparisons."""

import numpy as np
import pandas as pd

from cropcore.analysis.estimate import names
from cropcore.analysis.estimate.names import GROUPS, INDIA, KEY, SEASONS, TOTAL
from cropcore.analysis.estimate.official import COMPARED
from cropcore.analysis.estimate.parts import Parts
from cropcore.arrays import Floats
from cropcore.catalog import crops
from cropcore.evidence.estimates import ADVANCE, FINAL
from cropcore.forecast.anchor import FORECAST
from cropcore.uncertainty import totals

# A sum has a basis if this share of it has.
NEARLY_ALL = 0.95
# It is compared with official figures only if no more than these shares of it have none, or an older year's.
MOST_UNOFFICIAL, MOST_CARRIED = 0.02, 0.1


def of(parts: Parts, official: pd.DataFrame, level: float, with_india: bool) -> tuple[pd.DataFrame, Floats]:
    """One row a place, crop or group, and season, in print order; and each row's possible productions."""
    cells, cell_draws_t = _cells(parts, official, level)
    holds = _memberships(cells, with_india)
    keys = _in_order(holds[KEY].drop_duplicates())
    weights = np.zeros((len(keys), len(cells)))
    weights[pd.MultiIndex.from_frame(keys).get_indexer(pd.MultiIndex.from_frame(holds[KEY])), holds.cell] = 1
    figures = cells.drop(columns=KEY)
    sums = pd.DataFrame(weights @ figures.fillna(0).to_numpy(float), columns=figures.columns)
    draws_t = weights @ cell_draws_t

    production_t, most_t = sums.production_t, NEARLY_ALL * sums.expected_t
    # An official figure is of the whole year, so it serves for a season only where the crop has no other.
    is_whole = (keys.season == TOTAL) | (sums.shares_year == 0)
    is_compared = is_whole & (sums.unofficial_t <= MOST_UNOFFICIAL * sums.expected_t) & (sums.last_area_ha > 0)
    sums.loc[~is_compared, COMPARED] = np.nan
    sums.loc[sums.carried_t > MOST_CARRIED * sums.expected_t, ["last_area_ha", "last_production_t"]] = np.nan
    area_ha, last_ha, last_t = sums.area_ha, sums.last_area_ha, sums.last_production_t
    yield_t_ha, last_t_ha = production_t / area_ha.where(area_ha > 0), last_t / last_ha
    lower_t, upper_t = totals.band(draws_t, production_t.to_numpy(), level)
    bale_t = keys.crop.map({each.name: each.tonnes_per_unit for each in crops.table() if each.tonnes_per_unit != 1})
    # Each change is valued at the mean of the other's two values, so that the two parts add up to the whole.
    area_change_t = (area_ha - last_ha) * (yield_t_ha.fillna(last_t_ha) + last_t_ha) / 2
    return keys.assign(
        area_ha=area_ha,
        yield_t_ha=yield_t_ha,
        production_t=production_t,
        lower_t=lower_t,
        upper_t=upper_t,
        basis=np.select([sums.final_t >= most_t, sums.official_t >= most_t], [FINAL, ADVANCE], FORECAST),
        production_bales=production_t / bale_t.astype(float),
        last_area_ha=last_ha,
        last_t_ha=last_t_ha,
        last_production_t=last_t,
        mean5_area_ha=sums.mean5_area_ha,
        mean5_t_ha=sums.mean5_production_t / sums.mean5_area_ha,
        mean5_production_t=sums.mean5_production_t,
        change_from_last_pct=100 * (production_t / last_t.where(last_t > 0) - 1),
        change_from_mean5_pct=100 * (production_t / sums.mean5_production_t.where(sums.mean5_production_t > 0) - 1),
        area_change_t=area_change_t,
        yield_change_t=production_t - last_t - area_change_t,
        below_last_probability=chance_below(draws_t, last_t.to_numpy()),
        overruled=sums.overruled > 0,
        model_area_ha=sums.model_area_ha,
        model_yield_t_ha=sums.model_production_t / sums.model_area_ha.where(sums.model_area_ha > 0),
        model_production_t=sums.model_production_t,
        expected_t=sums.expected_t,
        weather=sums.weather,
        official=sums.official,
    ), draws_t


def chance_below(draws_t: Floats, limit_t: Floats) -> Floats:
    """NaN where the limit is. Equal figures may differ in their last digits, which is no shortfall."""
    return np.where(np.isnan(limit_t), np.nan, (draws_t < limit_t[:, None] * (1 - 1e-6)).mean(axis=1))


def _cells(parts: Parts, official: pd.DataFrame, level: float) -> tuple[pd.DataFrame, Floats]:
    """One row a state, crop and season, with figures that can all be added."""
    rows = parts.rows
    expected_t = rows.expected_ha * rows.model_yield_t_ha
    grouped = rows[[*KEY, "area_ha", "model_area_ha", "expected_ha", "overruled", "weather"]].assign(
        production_t=rows.area_ha * rows.yield_t_ha,
        model_production_t=rows.model_area_ha * rows.model_yield_t_ha,
        expected_t=expected_t,
        final_t=expected_t * ((rows.basis == FINAL) & ~rows.area_is_given),
        official_t=expected_t * (rows.basis != FORECAST),
    ).groupby(KEY)  # fmt: skip
    cells, cell = grouped.sum().reset_index(), grouped.ngroup().to_numpy()
    drawn_t: dict[int, Floats] = {}
    for own, part_draws_t in parts.draws_t(level):
        touched = np.unique(cell[own])
        for each, sum_t in zip(touched.tolist(), (touched[:, None] == cell[own]) @ part_draws_t, strict=True):
            drawn_t[each] = drawn_t.get(each, 0) + sum_t
    # A new district's area is still in its parent's record, which may be in another season.
    cells = cells[(cells.expected_ha > 0) | (cells.area_ha > 0)]
    draws_t, cells = np.array([drawn_t[each] for each in cells.index]), cells.reset_index(drop=True)

    year = cells.groupby(["state", "crop"])
    for own in year.indices.values():
        if cells.final_t.to_numpy()[own].sum() == cells.expected_t.to_numpy()[own].sum() > 0:
            draws_t[own] *= cells.production_t.to_numpy()[own].sum() / draws_t[own].sum(axis=0).clip(1e-9)
    cells = cells.assign(shares_year=year.season.transform("size") > 1).join(official, on=["state", "crop"])
    cells["unofficial_t"] = cells.expected_t * cells.last_area_ha.isna()
    cells["carried_t"] = cells.expected_t * cells.is_carried
    cells.loc[cells.duplicated(["state", "crop"]), COMPARED] = np.nan  # counted once a year
    return cells, draws_t


def _memberships(cells: pd.DataFrame, with_india: bool) -> pd.DataFrame:
    """A row for each sum that each `cell` counts in."""
    holds = cells[KEY].reset_index(names="cell")
    holds = pd.concat([holds, *(holds[holds.crop.isin(names.members(name))].assign(crop=name) for name in GROUPS)])
    holds = pd.concat([holds, holds.assign(season=TOTAL)])
    return pd.concat([holds, holds.assign(state=INDIA)]) if with_india else holds


def _in_order(keys: pd.DataFrame) -> pd.DataFrame:
    orders = {"state": [INDIA, *sorted(set(keys.state) - {INDIA})], "crop": names.in_order(), "season": list(SEASONS)}
    return keys.sort_values(KEY, key=lambda column: column.map(orders[column.name].index), ignore_index=True)
