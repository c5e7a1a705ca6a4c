"""The Explain page's answer: the way from the five-year mean to the forecast, in a sentence and tiles."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st

from components import visitor
from components.explain.words import described
from components.selection import Selection
from components.widgets import Tile, Tone
from cropcore import Explanation, Forecast, Forecaster, Message, Query
from cropcore.catalog.units import grouped
from cropcore.text.catalogue import say

# Each step from the five-year mean to a normal year: its label and its note.
STEPS = {
    "trend": (Message("explain_page.trend"), Message("explain_page.trend_note")),
    "estimates": (Message("explain_page.estimates"), Message("explain_page.estimates_note")),
    "harvests": (Message("explain_page.harvests"), Message("explain_page.harvests_note")),
}
# By the part that does most: the answer for a forecast above the five-year mean, and for one below it.
ANSWERS = {
    "trend": ("explain_page.above_by_trend", "explain_page.below_by_trend"),
    "estimates": ("explain_page.above_by_estimates", "explain_page.below_by_estimates"),
    "harvests": ("explain_page.above_by_harvests", "explain_page.below_by_harvests"),
    "season": ("explain_page.above_by_season", "explain_page.below_by_season"),
}
# By whether it is the answer itself, or the line under it.
AGAINST_NORMAL_YEAR = {
    True: ("explain_page.answer_above", "explain_page.answer_below"),
    False: ("explain_page.season_adds", "explain_page.season_takes"),
}


@dataclass(frozen=True)
class Explained:
    chosen: Selection
    forecast: Forecast
    found: Explanation
    steps_t_ha: pd.Series  # empty while the five-year mean is unknown

    @classmethod
    def of(cls, chosen: Selection, forecast: Forecast) -> Explained:
        explanations = visitor.forecaster().explanations
        return cls(chosen, forecast, remembered(explanations.effects, forecast), explanations.steps_t_ha(forecast))

    @property
    def start_t_ha(self) -> float:
        return self.found.normal_t_ha - self.steps_t_ha.sum()

    def sentences(self) -> list[str]:
        """The answer, and the line under it."""
        reason = visitor.forecaster().explanations.why_empty(self.forecast)
        of_season = str(reason) if reason else self._against_normal_year()
        return [of_season] if self.steps_t_ha.empty else [self._against_mean(), of_season]

    def tiles(self) -> list[Tile]:
        unit, found, start_t_ha = self.chosen.unit, self.found, self.start_t_ha
        label, note, change_key = say("shell.five_year_mean"), "", "explain_page.change_from_mean"
        if self.steps_t_ha.empty:
            label, note = say("explain_page.a_normal_year"), say("explain_page.normal_year_note")
            change_key = "explain_page.change_note"
        season_note = say("explain_page.none_to_speak_of")
        if len(by_variable := found.by_variable()):
            season_note = say("explain_page.led_by", driver=by_variable.index[0])
        change = say(change_key, change=grouped(100 * (found.forecast_t_ha / start_t_ha - 1), 1, signed=True))
        return [
            Tile(label, unit.number(start_t_ha), unit.label, note),
            *(self._step(step, *map(str, STEPS[str(name)])) for name, step in self.steps_t_ha.items()),
            self._step(found.difference_t_ha, say("explain_page.this_season"), season_note),
            Tile(say("shell.forecast"), unit.number(found.forecast_t_ha), unit.label, change, "main"),
        ]

    def _against_mean(self) -> str:
        year, unit, difference_t_ha = self.chosen.year, self.chosen.unit, self.found.forecast_t_ha - self.start_t_ha
        if unit.number(difference_t_ha) == unit.number(0):
            return say("explain_page.level_with_mean", year=year)
        parts, is_below = pd.Series({**self.steps_t_ha, "season": self.found.difference_t_ha}), difference_t_ha < 0
        above, below = ANSWERS[str(parts.idxmin() if is_below else parts.idxmax())]
        return say(below if is_below else above, year=year, size=unit.text(abs(difference_t_ha)))

    def _against_normal_year(self) -> str:
        difference_t_ha, table = self.found.difference_t_ha, self.found.table
        year, unit = self.chosen.year, self.chosen.unit
        if unit.number(difference_t_ha) == unit.number(0):
            return say("explain_page.answer_level", year=year)
        above, below = AGAINST_NORMAL_YEAR[self.steps_t_ha.empty]
        key, row = (below, table.effect_t_ha.argmin()) if difference_t_ha < 0 else (above, table.effect_t_ha.argmax())
        return say(key, year=year, size=unit.text(abs(difference_t_ha)), driver=described(table)[row])

    def _step(self, step_t_ha: float, label: str, note: str) -> Tile:
        unit = self.chosen.unit
        figure = unit.number(step_t_ha, signed=True)
        tone: Tone = "plain" if figure == unit.number(0) else "gain" if step_t_ha > 0 else "loss"
        return Tile(label, figure, unit.label, note, tone)


def with_weather(forecast: Forecast) -> Forecast:
    """A network has nothing to show of a season without weather, which so gives way to the latest observed one."""
    explanations = visitor.forecaster().explanations
    is_unknown = not forecast.drivers.weather.observed.any() and explanations.why_empty(forecast)
    if not is_unknown or (observed := explanations.latest_observed(forecast)) is None:
        return forecast
    st.info(say("explain_page.other_season", year=forecast.query.year, shown=observed.query.year))
    return observed


def remembered[Result](work: Callable[[Forecast], Result], forecast: Forecast) -> Result:
    """`work(forecast)`, kept for the next visit. It is shared, so callers do not change it."""
    with st.spinner(say("explain_page.working_through_districts")):
        return _remembered(work, visitor.forecaster(), forecast.query)


@lru_cache(64)
def _remembered(work: Callable[[Forecast], Any], forecaster: Forecaster, query: Query) -> Any:
    return work(forecaster.run(query))
