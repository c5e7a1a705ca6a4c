"""The Explain page's answer: which season it explains, and the sentence and tiles that open it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, TypeVar

import pandas as pd
import streamlit as st

from components.explain.words import described
from components.selection import Selection
from components.widgets import Tile
from cropcore.analysis.explain import effects, explanation
from cropcore.analysis.explain.explanation import Explanation
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast

Result = TypeVar("Result")


@dataclass(frozen=True)
class Explained:
    chosen: Selection
    forecast: Forecast
    found: Explanation
    why_this_season: str = ""

    @classmethod
    def of(cls, chosen: Selection, asked: Forecast) -> Explained:
        """A season with no known weather and no scenario gives way to the latest observed one."""
        reason = explanation.why_empty(asked)
        is_unknown = reason and not asked.drivers.weather.observed.any()
        shown = (explanation.latest_observed(asked) if is_unknown else None) or asked
        if shown is not asked:
            normal = chosen.unit.text(asked.mean(asked.yield_t_ha))
            reason = (
                f"None of {year_label(chosen.year)}'s weather is known yet, so its forecast, {normal}, is that of a "
                f"normal year. This shows {year_label(shown.query.year)}, the latest season observed to harvest."
            )
        return cls(replace(chosen, year=shown.query.year), shown, remembered(effects.shap, shown), reason or "")

    def sentence(self) -> str:
        difference_t_ha, table = self.found.difference_t_ha, self.found.table
        subject = f"The forecast for {year_label(self.chosen.year)}"
        if self.chosen.unit.number(difference_t_ha) == self.chosen.unit.number(0):
            return f"{subject} is level with a normal year's."
        side, verb, row = "above", "lifts it", table.effect_t_ha.argmax()
        if difference_t_ha < 0:
            side, verb, row = "below", "lowers it", table.effect_t_ha.argmin()
        size = self.chosen.unit.text(abs(difference_t_ha))
        return f"{subject} is {size} {side} a normal year's, and {described(table)[row]} {verb} most."

    def tiles(self) -> list[Tile]:
        unit, found = self.chosen.unit, self.found
        change = f"{grouped(100 * found.difference_t_ha / found.normal_t_ha, 1, signed=True)}% from a normal year"
        return [
            Tile("A normal year", unit.number(found.normal_t_ha), unit.label, "Normal weather, no added inputs"),
            self._side("Gains", found.table[found.table.effect_t_ha > 0], "gain"),
            self._side("Losses", found.table[found.table.effect_t_ha < 0], "loss"),
            Tile("Forecast", unit.number(found.forecast_t_ha), unit.label, change, "main"),
        ]

    def _side(self, label: str, drivers: pd.DataFrame, tone: Literal["gain", "loss"]) -> Tile:
        unit = self.chosen.unit
        total = unit.number(drivers.effect_t_ha.sum(), signed=True)
        if total == unit.number(0):
            return Tile(label, total, unit.label, "None to speak of")
        return Tile(label, total, unit.label, f"Led by {drivers.driver.iloc[0]}", tone)


def remembered[Result](work: Callable[[Forecast], Result], forecast: Forecast) -> Result:
    """`work(forecast)`, kept for the next visit. It is shared, so callers do not change it."""
    with st.spinner("Working through the districts"):
        return _remembered(work, forecast.engine, forecast.query)


@lru_cache(64)
def _remembered(work: Callable[[Forecast], Any], engine: Engine, query: Query) -> Any:
    return work(engine.run(query))
