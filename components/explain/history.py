"""How earlier yields set the level that the Explain page's drivers then move."""

import pandas as pd
import streamlit as st

from components import charts, downloads, theme, widgets
from components.widgets import Bar
from cropcore.analysis.explain import baseline
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YieldUnit
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS

# Each level's colour and meaning.
LEVELS = {
    "five-year mean": (theme.REFERENCE, "the last five records, as they stand."),
    "baseline": (
        theme.SCENARIO,
        "all the records, restated for normal weather. Recent years count most, odd ones less.",
    ),
    "normal year": (theme.FORECAST, "the model's view, with trends, neighbours and the years since the last record."),
}


def show(forecast: Forecast, unit: YieldUnit) -> None:
    levels_t_ha, is_naive = baseline.levels_t_ha(forecast), MODELS[forecast.query.model].is_naive
    widgets.section(
        f"How history sets the baseline for {year_label(forecast.query.year)}",
        "Before any weather is known, earlier yields set the level.",
    )
    steps, years = st.columns([2, 3], gap="large")
    with steps:
        bars = [Bar(name.capitalize(), y, unit.number(y), LEVELS[name][0]) for name, y in levels_t_ha.items()]
        widgets.ranking(f"Yield ({unit.label})", bars)
        if not is_naive:
            st.markdown("\n".join(f"- **{name.capitalize()}:** {LEVELS[name][1]}" for name in levels_t_ha))
            if "baseline" not in levels_t_ha:
                st.caption("A past season's own baseline is not kept, so it is not shown.")
    with years:
        if forecast.engine.ledger.records is None:
            downloads.offer_records("see the yields behind these")
        elif len(earlier := baseline.earlier_yields(forecast)):
            _years(earlier, levels_t_ha, forecast.query.year, unit, is_restated=not is_naive)
        else:
            st.info("This district has no records of its own: its level comes from its neighbours.")


def _years(earlier: pd.DataFrame, levels_t_ha: dict[str, float], year: int, unit: YieldUnit, is_restated: bool) -> None:
    scale, hover = unit.per_t_ha, {"hovertemplate": f"%{{y:,.{unit.decimals}f}} {unit.label}"}
    traces = [charts.points(earlier.year, scale * earlier.recorded_t_ha, "Recorded", theme.OBSERVED, **hover)]
    if is_restated:
        restated = scale * earlier.restated_t_ha
        traces.append(charts.line(earlier.year, restated, "In normal weather (derived)", theme.SCENARIO, **hover))
    diamond = {"marker": {"symbol": "diamond", "size": 13}}
    for name, level_t_ha in levels_t_ha.items():
        traces.append(
            charts.points([year], [scale * level_t_ha], name.capitalize(), LEVELS[name][0], **diamond, **hover)
        )
    ticks = range(year, earlier.year.min() - 1, -5)
    charts.show(
        traces,
        x="Year",
        y=f"Yield ({unit.label})",
        alt="Earlier yields, and the levels that they set for this season",
        xaxis={"tickvals": list(ticks), "ticktext": list(map(year_label, ticks))},
        hovermode="x",
    )
