"""Moving the districts' forecasts as their state's estimates have moved. docs/anchoring.md has the method.

From 2023-24 the districts add up to the state's forecast. Earlier records are on another level, so they go part way.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints, Names, positions
from cropcore.catalog import districts
from cropcore.evidence import Evidence
from cropcore.evidence.estimates import ADVANCE, FINAL, OFFICIAL_LEVEL_YEAR
from cropcore.features import response, stress
from cropcore.features.averages import TYPICAL_VOLATILITY
from cropcore.features.effects import Effects
from cropcore.features.history import Histories
from cropcore.features.weather import Weather
from cropcore.forecast import areas
from cropcore.forecast.areas import Areas
from cropcore.forecast.state_series import YEARS, StateSeries
from cropcore.forecast.states import StateForecasts

FORECAST = "forecast"
# The say that the districts' own sum has in the state's yield, and the most that it may differ by.
DISTRICTS_WEIGHT, MAX_DIFFERENCE = 0.12, 0.3
# Before the official level: the shares taken of the distance to the state's figure, without and with the year's own
# estimate, and of the state's change since the district's last record.
PULL, PULL_OF_ESTIMATE, FOLLOWED = 0.35, 0.55, 0.22
MAX_DISTANCE, MAX_DISTANCE_OF_ESTIMATE = 0.4, 1.0
# A large crop, and one whose yields have always swung, takes more of its state's change.
BY_AREA, BY_VOLATILITY = 0.15, 0.4
SENSITIVITY_LIMITS = (0.3, 1.6)
MAX_YEARS_BEHIND = 3
LEAST_SPREAD, TYPICAL_AREA_VOLATILITY = 0.1, 0.1


@dataclass(frozen=True, eq=False)
class Anchor:
    """All of the anchor that depends on neither the model nor the year's own weather. `history` holds whole states, in
    all their seasons of a crop."""

    year: int
    history: Histories
    effects: Effects
    states: StateSeries
    group: Ints  # each series' row in `states`
    last_year: Floats  # of each state's district records
    own_ha: Floats
    reported_ha: Floats

    @classmethod
    def of(cls, history: Histories, year: int, evidence: Evidence, effects: Effects) -> Self:
        crops, crop = np.unique(np.strings.partition(history.crop, " ")[0], return_inverse=True)
        groups = len(crops) * len(districts.states())
        group = crop * len(districts.states()) + districts.state_numbers()[history.district]
        last_year = areas.usual_last_year(history, group, groups)
        own_ha = areas.from_records_ha(history, last_year[group])
        sown = np.flatnonzero(own_ha)
        past, column = history[np.repeat(sown, YEARS)], np.tile(np.arange(YEARS), len(sown))
        weather = Weather.of(evidence.climate, past.crop, past.district, year - YEARS + column)
        usual_t, row = np.repeat(own_ha[sown], YEARS) * past.baseline_t_ha, np.repeat(group[sown], YEARS)
        effect = _mean(_effect(effects, past, weather), usual_t, row * YEARS + column, groups * YEARS)
        states = StateSeries.of(crops, evidence.estimates, year, np.nan_to_num(effect).reshape(groups, YEARS))
        reported_ha = areas.reported_ha(history, year, evidence.sown)
        return cls(year, history, effects, states, group, last_year, own_ha, reported_ha)

    def with_estimates(self, estimates: pd.DataFrame) -> Self:
        crops = np.unique(self.states.crop)
        return replace(self, states=StateSeries.of(crops, estimates, self.year, self.states.weather))

    @cached_property
    def basis(self) -> Names:
        """By state: what its figure rests on."""
        weights = np.array([self.states.own_yield.weight, self.states.own_area.weight])
        return np.select([weights.min(axis=0) == 1, weights.any(axis=0)], [FINAL, ADVANCE], FORECAST)

    def areas(self, weather: Weather) -> Areas:
        """With as much of the year's weather as is known."""
        effect = self._mean(_effect(self.effects, self.history, weather), self._usual_t)
        summed = _log(self._sum(self.own_ha))
        expected = np.where(self.is_up_to_date, self.states.expected_area(np.nan_to_num(effect)), summed)
        state = self.states.own_area.pull(expected)
        area_ha = self.own_ha * np.exp(self._shift(state - summed, state[self.group] - self._at_last_record[1]))
        as_reported_ha = np.where(np.isnan(self.reported_ha), area_ha, self.reported_ha)
        return Areas(as_reported_ha, np.nan_to_num(np.exp(state)) + self._sum(as_reported_ha - area_ha))

    def yields(
        self, forecast_t_ha: Floats, normal_t_ha: Floats, lead: Floats, sown: Areas
    ) -> tuple[Floats, StateForecasts]:
        """From a model's forecasts, and the same in normal weather. A state shows only some of the difference."""
        area_ha, states = sown.series_ha, self.states
        summed, normal = (_log(self._mean(t_ha, area_ha)) for t_ha in (forecast_t_ha, normal_t_ha))
        weather, level = states.responsiveness * np.nan_to_num(summed - normal), states.expected_yield()
        level += DISTRICTS_WEIGHT * np.nan_to_num(normal - level).clip(-MAX_DIFFERENCE, MAX_DIFFERENCE)
        state = states.own_yield.pull(np.where(self.is_up_to_date, level + weather, summed))

        shift = self._shift(state - summed, (state - weather)[self.group] - self._at_last_record[0])
        yield_t_ha = forecast_t_ha * np.exp(shift * self._sensitivity)
        if self.year >= OFFICIAL_LEVEL_YEAR:
            yield_t_ha *= np.exp(np.nan_to_num(state - _log(self._mean(yield_t_ha, area_ha))))[self.group]
        # A state with no district on record is forecast without its weather.
        lead = np.nan_to_num(self._mean(lead, area_ha)).round(6)
        found = StateForecasts(states.crop, states.state, lead, sown.states_ha, np.exp(state), self._spread, self.basis)
        return yield_t_ha, found[np.isfinite(state) & (sown.states_ha > 0)]

    def _shift(self, distance: Floats, change: Floats) -> Floats:
        """By series, in logarithms: from each state's `distance` above its districts' sum, and its `change` since each
        series' last record."""
        if self.year >= OFFICIAL_LEVEL_YEAR:
            return np.nan_to_num(distance)[self.group]
        has_estimate = (self.basis != FORECAST)[self.group]
        limit = np.where(has_estimate, MAX_DISTANCE_OF_ESTIMATE, MAX_DISTANCE)
        distance, change = (np.nan_to_num(each).clip(-limit, limit) for each in (distance[self.group], change))
        is_news = has_estimate | (self.year - self.states.years_behind > self.last_year)[self.group]
        return is_news * (np.where(has_estimate, PULL_OF_ESTIMATE, PULL) * distance + FOLLOWED * change)

    @cached_property
    def _usual_t(self) -> Floats:
        return self.own_ha * self.history.baseline_t_ha

    @cached_property
    def is_up_to_date(self) -> Bools:
        """Estimates that stop before the districts' records do, or years ago where there are none, are no guide."""
        return self.year - self.states.years_behind >= np.nan_to_num(self.last_year, nan=self.year - MAX_YEARS_BEHIND)

    @cached_property
    def _spread(self) -> Floats:
        """A state without estimates is judged by how its districts' yields have swung together."""
        swing = self._mean(self.history.feature("volatility_of_state"), self._usual_t)
        of_districts = np.nan_to_num(swing, nan=TYPICAL_VOLATILITY) + TYPICAL_AREA_VOLATILITY
        volatility = np.where(self.is_up_to_date, self.states.volatility(), of_districts)
        years = np.where(self.is_up_to_date, self.states.years_behind, self.year - self.last_year)
        # Errors add up from year to year, and an estimate leaves the share of their variance that it does not pull.
        unknown = np.nan_to_num(years, nan=1) * (1 - self.states.own_yield.weight * self.states.own_area.weight)
        return (volatility + LEAST_SPREAD) * np.sqrt(unknown)

    @cached_property
    def _at_last_record(self) -> tuple[Floats, Floats]:
        return self.states[self.group].as_it_stood((self.year - self.history.recent.last_year).astype(int))

    @cached_property
    def _sensitivity(self) -> Floats:
        history = self.history
        size, swing = 4 * history.feature("log_area"), np.log(history.feature("volatility") + 0.05)
        own = BY_AREA * size + BY_VOLATILITY * swing
        usual = self._mean(own, self._usual_t)[self.group]
        return (1 + np.nan_to_num(own - usual)).clip(*SENSITIVITY_LIMITS)

    def _sum(self, values: Floats) -> Floats:
        return np.bincount(self.group, values, len(self.states))

    def _mean(self, values: Floats, weights: Floats) -> Floats:
        return _mean(values, weights, self.group, len(self.states))


def _effect(effects: Effects, history: Histories, weather: Weather) -> Floats:
    """On log yield, by the same response that restates the districts' records."""
    losses = effects.weather_losses[positions(effects.crops, history.crop)]
    return response.weather_effect(losses, stress.measure(weather), history.irrigated_share)


def _mean(values: Floats, weights: Floats, group: Ints, groups: int) -> Floats:
    """NaN for a group without any weight."""
    with np.errstate(invalid="ignore"):
        return np.bincount(group, weights * values, groups) / np.bincount(group, weights, groups)


def _log(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))
