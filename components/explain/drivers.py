"""SHAP pictures: one forecast's bars and waterfall, and importance over a state."""

import numpy as np
import pandas as pd
import streamlit as st

from components import charts, theme, widgets
from components.explain.answer import remembered
from components.explain.words import capitalised, described, finer
from cropcore.analysis.explain import importance
from cropcore.analysis.explain.explanation import Explanation
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YieldUnit
from cropcore.forecast.result import Forecast

HEIGHT = 420
NAMED_DRIVERS = 10
GROUP_COLOURS = theme.DRIVER_GROUPS | {"history": theme.REFERENCE}
TOP_DOWN = {"autorange": "reversed", "ticksuffix": "  ", "title": None}
LABELLED = {"textposition": "outside", "cliponaxis": False, "constraintext": "none", "hoverinfo": "y+text"}


def effects(found: Explanation, unit: YieldUnit) -> None:
    if not found.table.effect_t_ha.any():
        st.info("Nothing that this model uses differs from a normal year.", icon=":material/info:")
        return
    left, right = st.columns(2, gap="large")
    with left:
        widgets.section("What moved it", "SHAP effects. Brackets give each departure from normal.")
        _bars(found.largest(NAMED_DRIVERS), finer(unit))
    with right:
        widgets.section("From a normal year to this one", "The same effects, with each driver's months added up.")
        _waterfall(found, finer(unit))


def importance_bars(forecast: Forecast, unit: YieldUnit) -> None:
    query, years = forecast.query, importance.sampled_years(forecast)
    widgets.section(
        f"What matters most for {query.crop.phrase} in {query.place}",
        f"How far each input typically moves a forecast, over {importance.SAMPLE_ROWS} sampled "
        f"districts and seasons: today's records and farms, in the weather of {year_label(years[0])} to "
        f"{year_label(years[-1])}.",
    )
    table = remembered(importance.over, forecast)
    used, traces = table[table.importance_t_ha > 0], []
    for group, colour in GROUP_COLOURS.items():
        if len(rows := used[used.group == group]):
            sizes, text = unit.per_t_ha * rows.importance_t_ha, [finer(unit).number(x) for x in rows.importance_t_ha]
            names = list(map(capitalised, rows.driver))
            traces.append(charts.bars(sizes, names, group.title(), colour, orientation="h", text=text, **LABELLED))
    charts.show(
        traces,
        x=f"Mean size of the SHAP effect ({unit.label})",
        height=130 + 28 * len(used),
        alt="Bars of each input's importance, coloured by its kind",
        xaxis={"range": [0, 1.3 * unit.per_t_ha * used.importance_t_ha.max()]},
        yaxis=TOP_DOWN | {"categoryarray": list(map(capitalised, used.driver))},
        barmode="overlay",
        showlegend=True,
    )
    if unused := table.driver[table.importance_t_ha == 0].tolist():
        st.caption(f"Not used by this model, or the same in every district here: {'; '.join(unused)}.")


def _bars(rows: pd.DataFrame, unit: YieldUnit) -> None:
    names = list(map(capitalised, described(rows)))
    sizes, text = unit.per_t_ha * rows.effect_t_ha, [unit.number(effect, signed=True) for effect in rows.effect_t_ha]
    colours = np.where(sizes > 0, theme.GAIN, theme.LOSS).tolist()
    bars = charts.bars(sizes, names, "Effect", colours, orientation="h", hoverinfo="skip")
    # Figures stand across the zero line from their bars, where there is room on any screen.
    sides = np.where(sizes > 0, "middle left", "middle right").tolist()
    figures = {"type": "scatter", "mode": "text", "x": [0] * len(rows), "y": names, "textposition": sides}
    reach = 1.05 * sizes.abs().max()
    charts.show(
        [bars, figures | {"text": [f" {figure} " for figure in text], "hoverinfo": "skip"}],
        x=f"Effect on yield ({unit.label})",
        height=min(HEIGHT, 110 + 44 * len(rows)),
        alt="Bars of each driver's effect on the forecast",
        xaxis={"range": [-reach, reach], "zeroline": True, "tickangle": 0},
        yaxis=TOP_DOWN | {"showgrid": False},
        showlegend=False,
    )


def _waterfall(found: Explanation, unit: YieldUnit) -> None:
    steps = found.by_variable()
    levels = unit.per_t_ha * (found.normal_t_ha + np.r_[0, steps.cumsum()])
    names = ["Normal year", *map(capitalised, steps.index), "Forecast"]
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
        "Yield",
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
        x=f"Yield ({unit.label})",
        height=HEIGHT,
        alt="A waterfall from a normal year's yield to this forecast",
        xaxis={"range": [levels.min() - room, levels.max() + room], "showgrid": True},
        yaxis=TOP_DOWN | {"categoryarray": names, "showgrid": False},
        shapes=[link | {"x0": level, "x1": level, "y0": row, "y1": row + 1} for row, level in enumerate(levels)],
        showlegend=False,
        waterfallgap=0.45,
    )
