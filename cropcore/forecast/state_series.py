"""Each state's last official estimates of a crop, all seasons together, and what they lead one to expect.

Yields and areas here are logarithms. docs/anchoring.md says how the weights were chosen.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints, Names, Rows, positions
from cropcore.catalog import districts
from cropcore.evidence.estimates import FINAL
from cropcore.features.averages import decayed_mean, latest_first, line, volatility

YEARS = 8
DECAY = 0.75
# Of the fading mean, the best of the last three years and the last: a bad year passes, and a good one tends to stay.
LEVEL_WEIGHTS = np.array([0.4, 0.35, 0.25])
# Yields grow by this much a year at India's level, and each year make up a share of their distance from it.
YEARLY_GROWTH, CATCHING_UP, MAX_DISTANCE_FROM_INDIA = 0.018, 0.02, 0.7
# A state whose figures have barely moved shows less of the weather. The share rises with their volatility towards
# the first of these, and is half of that at the second.
RESPONSIVENESS, HALF_RESPONSIVE, RESPONSIVENESS_LIMITS = 1.2, 0.07, (0.5, 1)
# The shares by which the last area moves to the median of the last three, along its trend, and with the yield that
# the weather adds or takes.
AREA_REVERSION, AREA_TREND, AREA_WEATHER = 0.25, 0.45, 0.3
MAX_AREA_TREND = 0.1
# How far an advance estimate pulls. A yield that only repeats last year's says nothing of the season.
ADVANCE_YIELD_WEIGHT, REPEATED_YIELD_WEIGHT, ADVANCE_AREA_WEIGHT = 0.7, 0.5, 0.9


@dataclass(frozen=True, eq=False)
class Estimated(Rows):
    """Official figures, NaN where there is none, and the share of the way that each pulls a forecast."""

    value: Floats
    weight: Floats

    @classmethod
    def of(cls, rows: pd.DataFrame) -> tuple[Self, Self]:
        """The yields and the areas of a table of estimates."""
        is_final, is_repeated = (rows.status == FINAL).to_numpy(), rows.yield_is_repeated.to_numpy(bool)
        figures = rows[["yield_t_ha", "area_ha"]].to_numpy(float).T
        advance = [np.where(is_repeated, REPEATED_YIELD_WEIGHT, ADVANCE_YIELD_WEIGHT), ADVANCE_AREA_WEIGHT]
        yields, areas = (
            cls(np.log(np.where(figure > 0, figure, np.nan)), np.where(is_final, 1, weight) * (figure > 0))
            for figure, weight in zip(figures, advance, strict=True)
        )
        return yields, areas

    def placed(self, cells: tuple[Ints, Ints], shape: tuple[int, int]) -> Self:
        value, weight = np.full(shape, np.nan), np.zeros(shape)
        value[cells], weight[cells] = self.value, self.weight
        return type(self)(value, weight)

    def pull(self, expected: Floats) -> Floats:
        """`expected`, moved towards the figure. Where either is missing, the other stands."""
        return np.where(np.isnan(expected), self.value, expected + np.nan_to_num(self.weight * (self.value - expected)))


@dataclass(frozen=True, eq=False)
class StateSeries(Rows):
    """One row a crop and state, by crop and then state. Past figures are [row, the `YEARS` before the one forecast]."""

    crop: Names
    state: Ints
    weather: Floats  # the effect of each past year's on yield
    responsiveness: Floats  # the share of that effect which shows in the estimates
    yearly_growth: Floats
    past_yields: Floats  # restated for normal weather
    past_areas: Floats
    own_yield: Estimated  # of the year forecast
    own_area: Estimated

    @classmethod
    def of(cls, crops: Names, estimates: pd.DataFrame, year: int, weather: Floats) -> Self:
        states = districts.states()
        rows = estimates[estimates.year.between(year - YEARS, year) & estimates.crop.isin(crops)]
        row = positions(crops, rows.crop.to_numpy(str)) * len(states) + positions(states, rows.state.to_numpy(str))
        cells, shape = (row, rows.year.to_numpy(int) - year + YEARS), (len(weather), YEARS + 1)
        yields, areas = (each.placed(cells, shape) for each in Estimated.of(rows))
        published = yields[:, :-1]
        responsiveness, growth = _responsiveness(published), _yearly_growth(published.value, areas.value[:, :-1])
        restated = Estimated(published.value - responsiveness[:, None] * weather, published.weight)
        return cls(
            crop=np.repeat(crops, len(states)),
            state=np.tile(np.arange(len(states)), len(crops)),
            weather=weather,
            responsiveness=responsiveness,
            yearly_growth=growth,
            past_yields=_settled(restated, partial(_next_yield, growth=growth)),
            past_areas=_settled(areas[:, :-1], _next_area),
            own_yield=yields[:, -1],
            own_area=areas[:, -1],
        )

    @property
    def years_behind(self) -> Floats:
        """From the last estimate before the year forecast; infinite where there is none."""
        return _years_behind(self.past_yields)

    def expected_yield(self) -> Floats:
        """In normal weather."""
        return _next_yield(self.past_yields, self.yearly_growth)

    def expected_area(self, weather: Floats) -> Floats:
        """Less is sown in a drought, and some of it is given up. `weather` is this year's effect on yield."""
        then = latest_first(np.where(np.isfinite(self.past_areas), self.weather, np.nan))[:, 0]
        return _next_area(self.past_areas) + AREA_WEATHER * (weather - then)

    def as_it_stood(self, years_ago: Ints) -> tuple[Floats, Floats]:
        """The yield's level and the area, each row's so many years before the one forecast."""
        known = np.arange(YEARS) <= YEARS - years_ago[:, None]
        yields, areas = (np.where(known, past, np.nan) for past in (self.past_yields, self.past_areas))
        return _level(yields), latest_first(areas)[:, 0]

    def volatility(self) -> Floats:
        """The yield's and the area's together."""
        return volatility(self.past_yields) + volatility(self.past_areas)


def _responsiveness(yields: Estimated) -> Floats:
    """From the finals alone, since an advance estimate often repeats last year's yield."""
    swing = volatility(np.where(yields.weight == 1, yields.value, np.nan))
    return (RESPONSIVENESS * swing / (swing + HALF_RESPONSIVE)).clip(*RESPONSIVENESS_LIMITS)


def _yearly_growth(yields: Floats, areas: Floats) -> Floats:
    """From yields as published, since only the states asked for have their weather."""
    level, log_area = (decayed_mean(each, DECAY).reshape(-1, len(districts.states())) for each in (yields, areas))
    india = decayed_mean(level, 1, np.nan_to_num(np.exp(log_area)))
    distance = np.nan_to_num(india[:, None] - level).clip(-MAX_DISTANCE_FROM_INDIA, MAX_DISTANCE_FROM_INDIA)
    return YEARLY_GROWTH + CATCHING_UP * distance.ravel()


def _settled(past: Estimated, expect: Callable[[Floats], Floats]) -> Floats:
    """Each advance estimate is believed only as far as it would have pulled that year's forecast."""
    values = past.value.copy()
    for column in np.flatnonzero((past.weight % 1 > 0).any(axis=0)):
        if column:
            pulled = past[:, column].pull(expect(values[:, :column]))
            values[:, column] = np.where(np.isfinite(values[:, column]), pulled, np.nan)
    return values


def _level(yields: Floats) -> Floats:
    latest = latest_first(yields)
    return LEVEL_WEIGHTS @ [decayed_mean(yields, DECAY), np.fmax.reduce(latest[:, :3], axis=1), latest[:, 0]]


def _next_yield(yields: Floats, growth: Floats) -> Floats:
    return _level(yields) + growth * _years_behind(yields)


def _next_area(areas: Floats) -> Floats:
    last, *earlier = latest_first(areas).T[:3]
    median = np.median([last, *(np.where(np.isnan(each), last, each) for each in earlier)], axis=0)
    _, slope = line(np.where(np.isfinite(areas), np.arange(areas.shape[1]), np.nan), areas, decay=1, damping=1)
    return last + AREA_REVERSION * (median - last) + AREA_TREND * slope.clip(-MAX_AREA_TREND, MAX_AREA_TREND)


def _years_behind(past: Floats) -> Floats:
    return np.where(np.isfinite(past), np.arange(past.shape[1], 0, -1), np.inf).min(axis=1)
