"""SHAP pictures: one forecast's bars and waterfall, and importance over a state."""

import numpy as np
import pandas as pd
import streamlit as st

from components import charts, theme, visitor, widgets
from components.explain.answer import remembered
from components.explain.words import capitalised, described, finer
from cropcore import Explanation, Forecast, Message
from cropcore.catalog.units import YieldUnit
from cropcore.text.catalogue import say

HEIGHT = 420
NAMED_DRIVERS = 10
GROUP_COLOURS = theme.DRIVER_GROUPS | {"history": theme.REFERENCE}
GROUPS = {
    "climate": Message("explain_page.climate"),
    "vegetation": Message("explain_page.vegetation"),
    "soil": Message("explain_page.soil"),
    "management": Message("explain_page.management"),
    "history": Message("explain_page.history"),
}
TOP_DOWN = {"autorange": "reversed", "ticksuffix": "  ", "title": None}
LABELLED = {"textposition": "outside", "cliponaxis": False, "constraintext": "none", "hoverinfo": "y+text"}


def effects(found: Explanation, unit: YieldUnit) -> None:
    if not found.table.effect_t_ha.any():
        st.info(say("explain_page.nothing_differs"), icon=":material/info:")
        return
    left, right = st.columns(2, gap="large")
    with left:
        widgets.section(say("explain_page.what_moved_it"), say("explain_page.what_moved_it_detail"))
        _bars(found.largest(NAMED_DRIVERS), finer(unit))
    with right:
        widgets.section(say("explain_page.waterfall"), say("explain_page.waterfall_detail"))
        _waterfall(found, finer(unit))


def importance_bars(forecast: Forecast, unit: YieldUnit) -> None:
    explanations = visitor.forecaster().explanations
    query, years = forecast.query, explanations.sampled_years()
    widgets.section(
        say("explain_page.what_matters_most_for_in", crop=query.crop, place=query.place),
        say("explain_page.importance_detail", sample_rows=explanations.sampled_rows, first=years[0], last=years[-1]),
    )
    table = remembered(explanations.importance, forecast)
    used, traces = table[table.importance_t_ha > 0], []
    for group, colour in GROUP_COLOURS.items():
        if len(rows := used[used.group == group]):
            sizes, text = unit.per_t_ha * rows.importance_t_ha, [finer(unit).number(x) for x in rows.importance_t_ha]
            names = list(map(capitalised, rows.driver))
            traces.append(charts.bars(sizes, names, str(GROUPS[group]), colour, orientation="h", text=text, **LABELLED))
    charts.show(
        traces,
        x=say("explain_page.importance_axis", unit=unit.label),
        height=130 + 28 * len(used),
        alt=say("explain_page.importance_alt"),
        xaxis={"range": [0, 1.3 * unit.per_t_ha * used.importance_t_ha.max()]},
        yaxis=TOP_DOWN | {"categoryarray": list(map(capitalised, used.driver))},
        barmode="overlay",
        showlegend=True,
    )
    if unused := table.driver[table.importance_t_ha == 0].tolist():
        st.caption(say("explain_page.unused", inputs="; ".join(unused)))


def _bars(rows: pd.DataFrame, unit: YieldUnit) -> None:
    names = list(map(capitalised, described(rows)))
    sizes, text = unit.per_t_ha * rows.effect_t_ha, [unit.number(effect, signed=True) for effect in rows.effect_t_ha]
    colours = np.where(sizes > 0, theme.GAIN, theme.LOSS).tolist()
    bars = charts.bars(sizes, names, say("explain_page.effect"), colours, orientation="h", hoverinfo="skip")
    # Figures stand across the zero line from their bars, where there is room on any screen.
    sides = np.where(sizes > 0, "middle left", "middle right").tolist()
    figures = {"type": "scatter", "mode": "text", "x": [0] * len(rows), "y": names, "textposition": sides}
    reach = 1.05 * sizes.abs().max()
    charts.show(
        [bars, figures | {"text": [f" {figure} " for figure in text], "hoverinfo": "skip"}],
        x=say("explain_page.effect_on_yield", unit=unit.label),
        height=min(HEIGHT, 110 + 44 * len(rows)),
        alt=say("explain_page.effects_alt"),
        xaxis={"range": [-reach, reach], "zeroline": True, "tickangle": 0},
        yaxis=TOP_DOWN | {"showgrid": False},
        showlegend=False,
    )


def _waterfall(found: Explanation, unit: YieldUnit) -> None:
    steps = found.by_variable()
    levels = unit.per_t_ha * (found.normal_t_ha + np.r_[0, steps.cumsum()])
    names = [say("explain_page.normal_year"), *map(capitalised, steps.index), say("shell.forecast")]
    waterfall = {
        "type": "waterfall",
        "orientation": "h",
        "y": names[1:-1],
        "x": unit.per_t_ha * steps.to_numpy(),
        "base": levels[0],
        "text": [unit.number(step, signed=True) for step in steps],
        "increasing": {"marker": {"color": theme.GAIN}},
        "decreasing": {"marker": {"color": theme.LOSS}},
        "connector": {"visible": False},
    }
    # The two ends are dots, since the axis does not start at zero.
    ends = charts.points(
        levels[[0, -1]],
        [names[0], names[-1]],
        say("shell.yield"),
        theme.REFERENCE,
        mode="markers+text",
        text=[unit.number(found.normal_t_ha), unit.number(found.forecast_t_ha)],
        textposition="middle right",
        marker={"size": 16, "color": [theme.REFERENCE, theme.FORECAST]},
        hoverinfo="y+text",
    )
    link = {"type": "line", "layer": "below", "line": {"color": theme.REFERENCE, "width": 1.5, "dash": "dot"}}
    room = 0.45 * np.ptp(levels)
    charts.show(
        [waterfall | LABELLED, ends],
        x=say("shell.yield_axis", unit=unit.label),
        height=HEIGHT,
        alt=say("explain_page.waterfall_alt"),
        xaxis={"range": [levels.min() - room, levels.max() + room], "showgrid": True},
        yaxis=TOP_DOWN | {"categoryarray": names, "showgrid": False},
        shapes=[link | {"x0": level, "x1": level, "y0": row, "y1": row + 1} for row, level in enumerate(levels)],
        showlegend=False,
        waterfallgap=0.45,
    )
