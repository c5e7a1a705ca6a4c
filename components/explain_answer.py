"""The Explain page's answer: which season it explains, and the sentence and tiles that open it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from components.selection import Selection
from components.widgets import Tile
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YieldUnit, grouped
from cropcore.explain import effects, explanation
from cropcore.explain.explanation import Explanation
from cropcore.forecasting.engine import Engine
from cropcore.forecasting.query import Query
from cropcore.forecasting.result import Forecast

Result = TypeVar("Result")


@dataclass(frozen=True)
class Explained:
    chosen: Selection
    forecast: Forecast
    found: Explanation
    why_this_season: str = ""

    @classmethod
    def of(cls, chosen: Selection, asked: Forecast) -> "Explained":
        """A season with nothing to explain gives way to the latest observed one."""
        reason = explanation.why_empty(asked)
        shown = (explanation.latest_observed(asked) if reason else None) or asked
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
        side, verb, row = ("above", "lifts it", table.effect_t_ha.idxmax())
        if difference_t_ha < 0:
            side, verb, row = ("below", "lowers it", table.effect_t_ha.idxmin())
        size = self.chosen.unit.text(abs(difference_t_ha))
        return f"{subject} is {size} {side} a normal year's, and {table.driver[row]} {verb} most."

    def tiles(self) -> list[Tile]:
        unit, found = self.chosen.unit, self.found
        gains, losses = (found.table[sign * found.table.effect_t_ha > 0] for sign in (1, -1))
        change = f"{grouped(100 * found.difference_t_ha / found.normal_t_ha, 1, signed=True)}% from a normal year"
        return [
            Tile("A normal year", unit.number(found.normal_t_ha), unit.label, "Normal weather, no added inputs"),
            Tile("Gains", unit.number(gains.effect_t_ha.sum(), True), unit.label, _led_by(gains.driver), "gain"),
            Tile("Losses", unit.number(losses.effect_t_ha.sum(), True), unit.label, _led_by(losses.driver), "loss"),
            Tile("Forecast", unit.number(found.forecast_t_ha), unit.label, change, "main"),
        ]


def remembered(work: Callable[[Forecast], Result], forecast: Forecast) -> Result:
    """`work(forecast)`, kept for the next visit. It is shared, so callers do not change it."""
    with st.spinner("Working through the districts"):
        return _remembered(work, forecast.engine, forecast.query)


def finer(unit: YieldUnit) -> YieldUnit:
    """With the decimals to show a kilogram a hectare, since single effects are small."""
    return replace(unit, decimals=unit.decimals + (unit.decimals > 0))


@lru_cache(64)
def _remembered(work: Callable[[Forecast], Any], engine: Engine, query: Query) -> Any:
    return work(engine.run(query))


def _led_by(drivers: pd.Series) -> str:
    return f"Led by {drivers.iloc[0]}" if len(drivers) else "None"
