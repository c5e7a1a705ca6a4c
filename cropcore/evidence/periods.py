"""Turning the weather of any spans of days into months. A period's total fixes what its months add up to."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import districts
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.catalog.variables import Variable

FIRST_MONTH = np.datetime64(f"{FIRST_YEAR}-01")
TOLERANCE = 1e-9
DATES = ("start", "end")
# What a day's value rests on, from the first to give way to a period's total to the last.
UNSEEN, HELD, REPORTED = range(3)


class Months(NamedTuple):
    """[district, month number]. `apportioned` marks the values that were shared out from a longer period."""

    values: Floats
    apportioned: Bools


def month_numbers(days: np.typing.ArrayLike) -> Ints:
    return (np.asarray(days, "datetime64[M]") - FIRST_MONTH).astype(int)


def first_days(months: np.typing.ArrayLike) -> np.typing.NDArray[np.datetime64]:
    return (FIRST_MONTH + np.asarray(months, "timedelta64[M]")).astype("datetime64[D]")


def dated(rows: pd.DataFrame) -> pd.DataFrame:
    """With `start` and `end` on every row: a whole `month` is a period like any other."""
    rows = rows.reindex(columns=rows.columns.union(["month", "start", "end"], sort=False))
    month = rows.month.astype(float).fillna(0).to_numpy(int)
    bounds = {"start": first_days(month), "end": first_days(month + 1) - np.timedelta64(1, "D")}
    return rows.assign(
        **{name: np.where(rows.month.notna(), days, pd.to_datetime(rows[name])) for name, days in bounds.items()}
    )


def overlaid(held: Months, rows: pd.DataFrame, variable: Variable, weights: Floats) -> Months:
    """`held`, with the `dated` rows of one variable laid over it. `weights` is [district, calendar month]: what
    one day counts for in a period's mean, which for a percentage of rain is its normal.

    Shorter periods go first, so that cumulative bulletins give the weeks between them. A month of which most days
    were seen takes the mean of those days, and any other stays unknown.
    """
    rows = rows.dropna(subset=variable.name)
    if rows.empty:
        return held
    places, place = np.unique(districts.positions(rows.district_code), return_inverse=True)
    months = np.arange(month_numbers(rows.start).min(), month_numbers(rows.end).max() + 1)
    edges = (first_days([*months, months[-1] + 1]) - first_days(months[0])).astype(int)
    month_of_day = np.repeat(months, np.diff(edges))
    values, shared = held.values[np.ix_(places, month_of_day)], held.apportioned[np.ix_(places, month_of_day)]
    basis = np.where(np.isnan(values), UNSEEN, HELD).astype(np.int8)

    first, last = ((rows[name].to_numpy("datetime64[D]") - first_days(months[0])).astype(int) for name in DATES)
    spans = pd.DataFrame({"length": last + 1 - first, "first": first, "place": place, "total": rows[variable.name]})
    for (length, start), same in spans.groupby(["length", "first"]):
        days, where = np.arange(start, start + length), same.place.to_numpy()
        cells, month = np.ix_(where, days), month_of_day[days]
        day_weights = weights[np.ix_(places[where], month % 12)]
        values[cells], moved = _adding_up(values[cells], basis[cells], day_weights, same.total.to_numpy(), variable)
        straddles = np.where(moved, month, -1).max(axis=1) > np.where(moved, month, month[-1]).min(axis=1)
        shared[cells] = np.where(moved & (basis[cells] != REPORTED), straddles[:, None], shared[cells])
        basis[cells] = REPORTED

    seen, total, shared_days = (
        np.add.reduceat(daily, edges[:-1], axis=1, dtype=float)
        for daily in (basis != UNSEEN, np.nan_to_num(values), shared)
    )
    result, cells = Months(held.values.copy(), held.apportioned.copy()), np.ix_(places, months)
    is_observed = 2 * seen > np.diff(edges)
    result.values[cells] = np.where(is_observed, total / np.maximum(seen, 1), np.nan)
    result.apportioned[cells] = is_observed & (2 * shared_days > seen)
    return result


def _adding_up(values: Floats, basis: Ints, weights: Floats, total: Floats, variable: Variable) -> tuple[Floats, Bools]:
    """[row, day] whose weighted mean is `total`, and which days had to move for that."""
    values = np.where(basis == UNSEEN, 0, values).astype(float)
    moved = basis == UNSEEN
    for kind in (UNSEEN, HELD, REPORTED):
        # What a day cannot take within the variable's range passes to the others.
        for _ in range(values.shape[1]):
            lacking = (total - np.average(values, 1, weights))[:, None]
            limit = np.where(lacking > 0, variable.high, variable.low)
            free = (basis == kind) & (values != limit) & (np.abs(lacking) > TOLERANCE)
            if not free.any():
                break
            # Rain is scaled, so that a dry spell stays one; temperature is shifted.
            step = free * (values - variable.low + TOLERANCE if variable.over_time == "mean by normal" else 1.0)
            change = lacking * step / np.maximum(np.average(step, 1, weights), 1e-18)[:, None]
            values = (values + change).clip(variable.low, variable.high)
            moved |= free
    return values, moved
