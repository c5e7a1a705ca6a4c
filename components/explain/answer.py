"""The Explain page's answer: which season it explains, and the sentence and tiles that open it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import pandas as pd
import streamlit as st

from components import visitor
from components.explain.words import described
from components.selection import Selection
from components.widgets import Tile
from cropcore import Explanation, Forecast, Forecaster, Query
from cropcore.catalog.units import grouped
from cropcore.text.catalogue import say


@dataclass(frozen=True)
class Explained:
    chosen: Selection
    forecast: Forecast
    found: Explanation
    why_this_season: str = ""

    @classmethod
    def of(cls, chosen: Selection, asked: Forecast) -> Explained:
        """A season with no known weather and no scenario gives way to the latest observed one."""
        explanations = visitor.forecaster().explanations
        reason: object = explanations.why_empty(asked)
        is_unknown = reason and not asked.drivers.weather.observed.any()
        shown = (explanations.latest_observed(asked) if is_unknown else None) or asked
        if shown is not asked:
            normal = chosen.unit.text(asked.mean(asked.yield_t_ha))
            reason = say("explain_page.other_season", year=chosen.year, normal=normal, shown=shown.query.year)
        found = remembered(explanations.effects, shown)
        return cls(replace(chosen, year=shown.query.year), shown, found, str(reason or ""))

    def sentence(self) -> str:
        difference_t_ha, table = self.found.difference_t_ha, self.found.table
        year, unit = self.chosen.year, self.chosen.unit
        if unit.number(difference_t_ha) == unit.number(0):
            return say("explain_page.answer_level", year=year)
        key, row = "explain_page.answer_above", table.effect_t_ha.argmax()
        if difference_t_ha < 0:
            key, row = "explain_page.answer_below", table.effect_t_ha.argmin()
        return say(key, year=year, size=unit.text(abs(difference_t_ha)), driver=described(table)[row])

    def tiles(self) -> list[Tile]:
        unit, found = self.chosen.unit, self.found
        change = say(
            "explain_page.change_note", change=grouped(100 * found.difference_t_ha / found.normal_t_ha, 1, signed=True)
        )
        return [
            Tile(
                say("explain_page.a_normal_year"),
                unit.number(found.normal_t_ha),
                unit.label,
                say("explain_page.normal_year_note"),
            ),
            self._side(say("explain_page.gains"), found.table[found.table.effect_t_ha > 0], "gain"),
            self._side(say("explain_page.losses"), found.table[found.table.effect_t_ha < 0], "loss"),
            Tile(say("shell.forecast"), unit.number(found.forecast_t_ha), unit.label, change, "main"),
        ]

    def _side(self, label: str, drivers: pd.DataFrame, tone: Literal["gain", "loss"]) -> Tile:
        unit = self.chosen.unit
        total = unit.number(drivers.effect_t_ha.sum(), signed=True)
        if total == unit.number(0):
            return Tile(label, total, unit.label, say("explain_page.none_to_speak_of"))
        return Tile(label, total, unit.label, say("explain_page.led_by", driver=drivers.driver.iloc[0]), tone)


def remembered[Result](work: Callable[[Forecast], Result], forecast: Forecast) -> Result:
    """`work(forecast)`, kept for the next visit. It is shared, so callers do not change it."""
    with st.spinner(say("explain_page.working_through_districts")):
        return _remembered(work, visitor.forecaster(), forecast.query)


@lru_cache(64)
def _remembered(work: Callable[[Forecast], Any], forecaster: Forecaster, query: Query) -> Any:
    return work(forecaster.run(query))
