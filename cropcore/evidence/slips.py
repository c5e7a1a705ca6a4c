"""Yields entered in the wrong unit, told apart from real failures and real bumper crops."""

import warnings

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import crops
from cropcore.evidence.records import SERIES

RECENT_RECORDS = 5
MIN_RECORDS = 3
# A slip leaves a yield at least this many times from what is expected.
SLIP = 4.5
# A state's districts disagree with its official yield from this many times apart.
STATE_GAP = 2.5
# A mended yield must come within this factor of what is expected. One district alone needs the better fit.
STATE_FIT, LONE_FIT = 2.2, 1.4
STEADY_SHARE = 0.6
ORDINARY_YEAR_SHARE = 0.8
POWERS_OF_TEN = (1e-3, 1e-2, 1e-1, 1e1, 1e2, 1e3)


def mended(rows: pd.DataFrame) -> pd.DataFrame:
    """`yield_t_ha`, `is_slip` and `is_replaced` for `rows`, which are in order and have `state` and `official_t_ha`.

    Years are judged in order, each against the mended years before it, so a slip that lasts never becomes the norm.
    """
    rows = rows.join(_witnesses(rows))
    series = rows.groupby(SERIES).ngroup().to_numpy()
    recent_t_ha = np.full((series.max(initial=0) + 1, RECENT_RECORDS), np.nan)
    years = [pd.DataFrame({"yield_t_ha": 0.0, "is_slip": False, "is_replaced": False}, index=rows.index[:0])]
    for _, positions in sorted(rows.groupby("year").indices.items()):
        own = series[positions]
        years.append(_mended_year(rows.iloc[positions], recent_t_ha[own]))
        recent_t_ha[own] = np.column_stack([recent_t_ha[own, 1:], years[-1].yield_t_ha])
    return pd.concat(years).reindex(rows.index)


def _witnesses(rows: pd.DataFrame) -> pd.DataFrame:
    """What the same year says of each row's crop, in its state and in India."""
    by_state = rows.assign(production_t=rows.area_ha * rows.yield_t_ha).groupby(["state", "crop", "year"])
    by_crop = rows.groupby(["crop", "year"]).yield_t_ha
    state_t_ha = by_state.production_t.transform("sum") / by_state.area_ha.transform("sum")
    return pd.DataFrame(
        {
            "group": by_state.ngroup(),
            "state_gap": state_t_ha / rows.official_t_ha,
            "last_published_t_ha": rows.groupby(SERIES).yield_t_ha.shift(),
            "india_t_ha": by_crop.transform("median"),
            "india_high_t_ha": by_crop.transform("quantile", 0.9),
            "ceiling_t_ha": rows.crop.map({crop.name: crop.ceiling_t_ha for crop in crops.table()}),
            "tonnes_per_unit": rows.crop.map({crop.name: crop.tonnes_per_unit for crop in crops.table()}),
        }
    )


def _mended_year(rows: pd.DataFrame, recent_t_ha: Floats) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a new series has no median
        rows = rows.assign(own_t_ha=np.nanmedian(recent_t_ha, axis=1), worst_t_ha=np.nanmin(recent_t_ha, axis=1))
    published, own = rows.yield_t_ha, rows.own_t_ha
    # Any of the three can itself have slipped, so the middle one speaks.
    middle = pd.concat([own.fillna(rows.official_t_ha), rows.official_t_ha, rows.india_t_ha], axis=1).median(axis=1)
    with_state = _slipped_with_state(rows, middle)
    alone = _slipped_alone(rows) & (np.isfinite(recent_t_ha).sum(axis=1) >= MIN_RECORDS)
    cannot_be = with_state | (published > rows.ceiling_t_ha)

    expected = own.fillna(rows.india_t_ha).mask(with_state & ~(own > middle / STATE_FIT), middle)
    restored = _nearest_unit(published.to_numpy(), expected.to_numpy(), rows.tonnes_per_unit.to_numpy())
    fits = np.abs(np.log(restored / expected)) < np.log(np.where(with_state, STATE_FIT, LONE_FIT))
    is_slip = (cannot_be | alone) & fits & (restored <= rows.ceiling_t_ha)
    is_replaced = cannot_be & ~is_slip
    yield_t_ha = published.mask(is_slip, restored).mask(is_replaced, expected.clip(upper=rows.ceiling_t_ha))
    return pd.DataFrame({"yield_t_ha": yield_t_ha, "is_slip": is_slip, "is_replaced": is_replaced})


def _slipped_with_state(rows: pd.DataFrame, expected_t_ha: pd.Series) -> pd.Series:
    """Far out, in a state whose districts together contradict its official yield in the same direction."""
    published, share = rows.yield_t_ha, rows.yield_t_ha / rows.own_t_ha
    # In a drought the districts can fall well below the official figure, but then that falls too.
    is_ordinary = rows.official_t_ha > ORDINARY_YEAR_SHARE * rows.own_t_ha.groupby(rows.group).transform("median")
    state_is_low = (rows.state_gap < 1 / SLIP) | ((rows.state_gap < 1 / STATE_GAP) & is_ordinary & (share < 1 / SLIP))
    state_is_high = (rows.state_gap > STATE_GAP) & (share > STATE_GAP)
    return (state_is_low & (published < expected_t_ha / SLIP)) | (
        state_is_high & (published > STATE_GAP * np.maximum(expected_t_ha, rows.india_t_ha))
    )


def _slipped_alone(rows: pd.DataFrame) -> pd.Series:
    """A failure is believed unless the district is a good, steady one and its state had an ordinary year.
    A leap is believed unless it is new to the district and far beyond India's best districts."""
    share = rows.yield_t_ha / rows.own_t_ha
    is_ordinary = share.groupby(rows.group).transform("quantile", 0.25) > ORDINARY_YEAR_SHARE
    is_dependable = (rows.own_t_ha > rows.india_t_ha) & (rows.worst_t_ha > STEADY_SHARE * rows.own_t_ha)
    is_leap = rows.yield_t_ha > 2 * np.maximum(rows.india_high_t_ha, rows.last_published_t_ha)
    return ((share < 1 / SLIP) & is_dependable & is_ordinary) | ((share > SLIP) & is_leap)


def _nearest_unit(published: Floats, expected: Floats, tonnes_per_bale: Floats) -> Floats:
    """The yield times the power of ten, or with bales and tonnes exchanged, that comes nearest to what is expected."""
    bales = np.where(tonnes_per_bale == 1, np.inf, [tonnes_per_bale, 1 / tonnes_per_bale])
    options = published * np.vstack([np.outer(POWERS_OF_TEN, np.ones_like(published)), bales])
    return np.take_along_axis(options, np.abs(np.log(options / expected)).argmin(axis=0)[None], axis=0)[0]
