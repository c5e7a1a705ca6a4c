"""How earlier yields set the level that the Explain page's drivers then move."""

import pandas as pd
import streamlit as st

from components import charts, downloads, theme, visitor, widgets
from components.widgets import Bar
from cropcore import MODELS, Forecast, Message
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YieldUnit
from cropcore.text.catalogue import say

# Each level's name, colour and meaning.
LEVELS = {
    "five-year mean": (
        Message("shell.five_year_mean"),
        theme.REFERENCE,
        Message("explain_page.five_year_mean_meaning"),
    ),
    "baseline": (Message("explain_page.baseline"), theme.SCENARIO, Message("explain_page.baseline_meaning")),
    "normal year": (Message("explain_page.normal_year"), theme.FORECAST, Message("explain_page.normal_year_meaning")),
}


def show(forecast: Forecast, unit: YieldUnit) -> None:
    forecaster = visitor.forecaster()
    levels_t_ha, is_naive = forecaster.explanations.levels_t_ha(forecast), MODELS[forecast.query.model].is_naive
    widgets.section(
        say("explain_page.baseline_title", year=forecast.query.year),
        say("explain_page.baseline_detail"),
    )
    steps, years = st.columns([2, 3], gap="large")
    with steps:
        bars = [Bar(str(LEVELS[name][0]), y, unit.number(y), LEVELS[name][1]) for name, y in levels_t_ha.items()]
        widgets.ranking(say("shell.yield_axis", unit=unit.label), bars)
        if not is_naive:
            st.markdown("\n".join(f"- {LEVELS[name][2]}" for name in levels_t_ha))
            if "baseline" not in levels_t_ha:
                st.caption(say("explain_page.no_past_baseline"))
    with years:
        if forecaster.records is None:
            downloads.offer_records(say("explain_page.offer_yields"))
        elif len(earlier := forecaster.explanations.earlier_yields(forecast)):
            _years(earlier, levels_t_ha, forecast.query.year, unit, is_restated=not is_naive)
        else:
            st.info(say("explain_page.borrowed_level"))


def _years(earlier: pd.DataFrame, levels_t_ha: dict[str, float], year: int, unit: YieldUnit, is_restated: bool) -> None:
    scale, hover = unit.per_t_ha, {"hovertemplate": f"%{{y:,.{unit.decimals}f}} {unit.label}"}
    traces = [
        charts.points(earlier.year, scale * earlier.recorded_t_ha, say("shell.recorded"), theme.OBSERVED, **hover)
    ]
    if is_restated:
        restated = scale * earlier.restated_t_ha
        traces.append(
            charts.line(earlier.year, restated, say("explain_page.in_normal_weather_derived"), theme.SCENARIO, **hover)
        )
    diamond = {"marker": {"symbol": "diamond", "size": 13}}
    for name, level_t_ha in levels_t_ha.items():
        traces.append(
            charts.points([year], [scale * level_t_ha], str(LEVELS[name][0]), LEVELS[name][1], **diamond, **hover)
        )
    ticks = range(year, earlier.year.min() - 1, -5)
    charts.show(
        traces,
        x=say("shell.year"),
        y=say("shell.yield_axis", unit=unit.label),
        alt=say("explain_page.history_alt"),
        xaxis={"tickvals": list(ticks), "ticktext": list(map(year_label, ticks))},
        hovermode="x",
    )
