"""SHAP pictures: one forecast's bars and waterfall, and importance over a state."""

import numpy as np
import pandas as pd
import streamlit as st

from components import charts, downloads, theme, visitor, widgets
from components.explain.answer import STEPS, Explained, remembered
from components.explain.words import capitalised, described, finer
from cropcore import Forecast, Message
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


def effects(explained: Explained) -> None:
    found, unit = explained.found, finer(explained.chosen.unit)
    left, right = st.columns(2, gap="large")
    with left:
        title = "explain_page.waterfall" if explained.steps_t_ha.empty else "explain_page.waterfall_from_mean"
        widgets.section(say(title), say("explain_page.waterfall_detail"))
        _waterfall(explained, unit)
    with right:
        widgets.section(say("explain_page.what_moved_it"), say("explain_page.what_moved_it_detail"))
        if found.table.effect_t_ha.any():
            _bars(found.largest(NAMED_DRIVERS), unit)
        else:
            st.info(say("explain_page.nothing_differs"), icon=":material/info:")
    if explained.steps_t_ha.empty and visitor.forecaster().records is None:
        downloads.offer_records(say("explain_page.offer_mean"))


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


def _waterfall(explained: Explained, unit: YieldUnit) -> None:
    """Levels are dots, since the axis does not start at zero, and the steps between them are bars."""
    found, normal, start = explained.found, say("explain_page.normal_year"), say("shell.five_year_mean")
    rows: dict[str, float] = {start: np.nan} if len(explained.steps_t_ha) else {}
    rows |= {str(STEPS[str(name)][0]): step for name, step in explained.steps_t_ha.items()} | {normal: np.nan}
    rows |= {capitalised(str(name)): step for name, step in found.by_variable().items()}
    steps = pd.Series(rows | {say("shell.forecast"): np.nan})
    reached_t_ha = explained.start_t_ha + steps.fillna(0).cumsum()
    is_shown = steps.isna() | (steps.fillna(0).map(unit.number) != unit.number(0))
    steps, reached_t_ha, moves = steps[is_shown], reached_t_ha[is_shown], steps[is_shown].dropna()
    levels, stops = unit.per_t_ha * reached_t_ha, reached_t_ha[steps.isna()]
    bars = charts.bars(
        (unit.per_t_ha * moves).tolist(),
        moves.index.tolist(),
        say("explain_page.effect"),
        np.where(moves > 0, theme.GAIN, theme.LOSS).tolist(),
        base=(levels - unit.per_t_ha * steps).dropna().tolist(),
        text=[unit.number(step, signed=True) for step in moves],
        orientation="h",
        width=0.55,
        **LABELLED,
    )
    dots = charts.points(
        (unit.per_t_ha * stops).tolist(),
        stops.index.tolist(),
        say("shell.yield"),
        theme.REFERENCE,
        mode="markers+text",
        text=list(map(unit.number, stops)),
        textposition="middle right",
        marker={"size": 16, "color": [*[theme.REFERENCE] * (len(stops) - 1), theme.FORECAST]},
        hoverinfo="y+text",
    )
    link = {"type": "line", "layer": "below", "line": {"color": theme.REFERENCE, "width": 1.5, "dash": "dot"}}
    room = 0.45 * (np.ptp(levels) or levels.max() / 100)
    charts.show(
        [bars, dots],
        x=say("shell.yield_axis", unit=unit.label),
        height=HEIGHT,
        alt=say("explain_page.waterfall_alt"),
        xaxis={"range": [levels.min() - room, levels.max() + room], "showgrid": True},
        yaxis=TOP_DOWN | {"categoryarray": steps.index.tolist(), "showgrid": False},
        shapes=[link | {"x0": x, "x1": x, "y0": row, "y1": row + 1} for row, x in enumerate(levels.iloc[:-1])],
        showlegend=False,
    )
