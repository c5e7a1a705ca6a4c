"""Response curves: one small chart for each slider that the model uses."""

import numpy as np
import pandas as pd
import streamlit as st

from components import charts, theme, visitor
from components.selection import Selection
from cropcore import MODELS, Impact, Lever, constants
from cropcore.text.catalogue import say

ROW_HEIGHT = 215
# Shares of a panel that are left for its axis title and its neighbour.
GAP_BELOW, GAP_BESIDE = 0.3, 0.12


def show(chosen: Selection, impact: Impact) -> None:
    forecast, forecaster = impact.changed, visitor.forecaster()
    table = forecaster.response_curves(forecast)
    if table.empty:
        st.info(say("what_if_page.no_curves", model=MODELS[chosen.model].label))
        return
    baseline_t_ha = impact.baseline.mean(impact.baseline.yield_t_ha)
    table["change_pct"] = 100 * (table.yield_t_ha / baseline_t_ha - 1)
    panels, traces = table.groupby("lever", sort=False), []
    axes: charts.Spec = {}
    rows = -(-len(panels) // 2)
    for index, (field, points) in enumerate(panels):
        suffix, (row, column) = str(index + 1) if index else "", divmod(index, 2)
        here = getattr(forecast.query.scenario, str(field)), impact.change_pct
        place = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "showlegend": not index}
        traces += [trace | place for trace in _traces(chosen, constants.LEVERS[str(field)], points, here)]
        axes[f"xaxis{suffix}"] = charts.AXIS | {
            "domain": [(column + GAP_BESIDE * column) / 2, (column + 1 - GAP_BESIDE * (1 - column)) / 2],
            "anchor": f"y{suffix}",
            "title": {"text": _title(constants.LEVERS[str(field)]), "font": {"size": 14}, "standoff": 6},
            "tickformat": "+~f",
            "labelalias": {"+0": "0", "+0%": "0"},
            "tickangle": 0,
        }
        axes[f"yaxis{suffix}"] = charts.AXIS | {
            "domain": [(rows - row - 1) / (rows - GAP_BELOW), min((rows - row - GAP_BELOW) / (rows - GAP_BELOW), 1)],
            "anchor": f"x{suffix}",
            "title": {"text": "" if column else say("what_if_page.yield_change"), "font": {"size": 14}},
            "showticklabels": not column,
            "tickformat": "+~f",
            "labelalias": {"+0": "0", "+0%": "0"},
            "ticksuffix": "%",
            "zeroline": True,
            **({"matches": "y"} if index else {}),
        }
    charts.show(traces, height=ROW_HEIGHT * rows + 30, alt=say("what_if_page.curves_alt"), **axes)
    sampled, count = len(forecaster.what_if.curve_sample(forecast)[0]), len(forecast)
    sample = f" {say('what_if_page.curves_sample', sampled=sampled, districts=count)}" if sampled < count else ""
    st.caption(say("what_if_page.curves_caption") + sample)


def _title(lever: Lever) -> str:
    return f"{lever.label} ({lever.unit})"


def _traces(chosen: Selection, lever: Lever, points: pd.DataFrame, here: tuple[float, float]) -> list[charts.Spec]:
    x, y = points.value.to_numpy(), points.change_pct.to_numpy()
    hover = {
        "text": [chosen.unit.text(value) for value in points.yield_t_ha],
        "hovertemplate": f"%{{x:+.1f}} {lever.unit}: %{{y:+.1f}}% (%{{text}})<extra></extra>",
    }
    within = np.where(points.beyond_experience, np.nan, y)
    return [
        charts.line(
            x, y, say("what_if_page.beyond_any_season_on_record"), theme.FORECAST, "dot", line={"width": 1.5}, **hover
        ),
        charts.line(
            x, within, say("what_if_page.within_experience"), theme.FORECAST, line={"width": 3}, hoverinfo="skip"
        ),
        charts.points(
            here[:1], here[1:], say("what_if_page.this_what_if"), theme.SCENARIO, marker={"size": 13}, hoverinfo="skip"
        ),
    ]
