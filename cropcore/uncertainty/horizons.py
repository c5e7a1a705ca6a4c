"""How far ahead a forecast looks: its lead (weather not yet observed) and gap (years since the records end)."""

import numpy as np

from cropcore.arrays import Floats, Ints
from cropcore.features.inputs import MAX_GAP_YEARS
from cropcore.features.weather import Weather

LEADS = ("at harvest", "mid-season", "before sowing", "a year ahead")
GAPS = tuple(range(1, MAX_GAP_YEARS + 1))
# How old the districts' records are when users meet them, and in the states' backtest.
USUAL_GAP = 3
# Beyond the longest backtested gap, each year widens the band by this share. It is assumed, not measured.
WIDENING_PER_YEAR = 0.06


def at_each_lead(weather: Weather) -> list[Weather]:
    """As it would have been known at each of `LEADS`."""
    return [weather, weather.only(~weather.window.second_half), weather.only(~weather.growing), weather.normal]


def lead(weather: Weather) -> Floats:
    """Each row's place along `LEADS`: 1.5 is halfway from mid-season to before sowing."""
    growing, unknown = weather.growing, (~weather.observed).astype(float)
    months, at_mid_season = growing.sum(axis=1), weather.window.second_half.sum(axis=1)
    to_come = (unknown * growing).sum(axis=1)
    in_season = np.where(
        to_come <= at_mid_season, to_come / at_mid_season, 1 + (to_come - at_mid_season) / (months - at_mid_season)
    )
    return in_season + to_come / months * weather.mean(unknown, ~growing)


def at(table: Floats, crop: Ints, leads: Floats, gap_years: Ints) -> Floats:
    """Rows of a [crop, lead, gap, ...] table, interpolated between the backtested leads."""
    gap = gap_years.clip(GAPS[0], GAPS[-1]) - 1
    below, above = (table[crop, rounded(leads).astype(int), gap] for rounded in (np.floor, np.ceil))
    share = (leads % 1).reshape(-1, *[1] * (table.ndim - 3))
    # Written so that an infinite quantile stays infinite.
    return np.where(share > 0, (1 - share) * below + np.maximum(share, 1e-12) * above, below)


def widening(gap_years: Ints) -> Floats:
    return 1 + WIDENING_PER_YEAR * np.maximum(gap_years - GAPS[-1], 0)
