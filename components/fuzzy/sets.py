"""Fuzzy sets on screen: the inputs' trapezoids, the output set, and its α-cuts through the season."""

import numpy as np
import streamlit as st

from components import charts, theme, visitor
from components.fuzzy.surface import axis_title
from cropcore import FuzzyVariable, Reasoning
from cropcore.catalog.units import YieldUnit, grouped
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.languages import named

DEGREE_AXIS = {"range": [0, 1.35], "tickvals": [0, 0.5, 1]}
CHART_WIDTH = 320
CUT_OPACITIES = (0.14, 0.26)


def memberships(reasoning: Reasoning) -> None:
    with st.container(horizontal=True):
        for variable, value in zip(reasoning.base.inputs, reasoning.values, strict=True):
            with st.container(width=CHART_WIDTH, gap="xsmall"):
                _membership(variable, value)


def output_set(reasoning: Reasoning, unit: YieldUnit) -> None:
    outcomes, scale = reasoning.base.output, reasoning.t_ha_per_unit * unit.per_t_ha
    yields_t_ha, degrees = reasoning.output_set()
    faint: charts.Spec = {"line": {"width": 1}, "showlegend": False, "hoverinfo": "skip", "opacity": 0.6}
    traces = [charts.line(scale * c, [0, 1, 1, 0], "", theme.REFERENCE, **faint) for c in outcomes.corners.T]
    fill: charts.Spec = {"fill": "tozeroy", "fillcolor": theme.translucent(theme.FORECAST, 0.25), "hoverinfo": "skip"}
    traces.append(
        charts.line(yields_t_ha * unit.per_t_ha, degrees, say("fuzzy_page.output_set_trace"), theme.FORECAST, **fill)
    )
    for alpha, span, colour in zip(
        visitor.forecaster().fuzzy.alphas, reasoning.monthly_cuts_t_ha[-1], (theme.BLUE, theme.PLUM), strict=True
    ):
        ends: charts.Spec = {"mode": "lines+markers", "hovertemplate": _hover("x", unit)}
        traces.append(
            charts.line(span * unit.per_t_ha, [alpha, alpha], say("fuzzy_page.cut", alpha=alpha), colour, **ends)
        )
    answer, name = (
        [reasoning.yield_t_ha * unit.per_t_ha] * 2,
        say("fuzzy_page.centroid") if reasoning.firings else say("fuzzy_page.baseline"),
    )
    traces.append(charts.line(answer, [0, 1], name, theme.AMBER, "dash", hovertemplate=_hover("x", unit)))
    names = [
        {"x": scale * (b + c) / 2, "y": 1, "yanchor": "bottom", "text": word.replace(" ", "<br>"), "showarrow": False}
        for word, (_, b, c, _) in outcomes.words.items()
    ]
    charts.show(
        traces,
        x=say("shell.yield_axis", unit=unit.label),
        y=say("fuzzy_page.degree"),
        alt=say("fuzzy_page.output_set_alt"),
        yaxis=DEGREE_AXIS | {"range": [0, 1.2]},
        annotations=names,
    )


def season(reasoning: Reasoning, unit: YieldUnit) -> None:
    steps = np.arange(len(reasoning.months))
    labels = [say("fuzzy_page.before_sowing"), *(wording.short_month(month) for month in reasoning.months[1:])]
    traces = []
    for alpha, spans, opacity in zip(
        visitor.forecaster().fuzzy.alphas, reasoning.monthly_cuts_t_ha.swapaxes(0, 1), CUT_OPACITIES, strict=True
    ):
        low, high = spans.T * unit.per_t_ha
        name, colour = say("fuzzy_page.cut", alpha=alpha), theme.translucent(theme.FORECAST, opacity)
        span = say("shell.span", first=f"%{{base:,.{unit.decimals}f}}", last=f"%{{customdata:,.{unit.decimals}f}}")
        hover = f"{span} {unit.label}"
        bar = {"base": low, "customdata": high, "width": 0.8, "hovertemplate": hover}
        traces.append(charts.bars(steps, high - low, name, colour, **bar))
    line: charts.Spec = {"mode": "lines+markers", "hovertemplate": _hover("y", unit)}
    traces.append(
        charts.line(
            steps, reasoning.monthly_yield_t_ha * unit.per_t_ha, say("fuzzy_page.centroid"), theme.AMBER, **line
        )
    )
    charts.show(
        traces,
        x=say("fuzzy_page.season_axis"),
        y=say("shell.yield_axis", unit=unit.label),
        alt=say("fuzzy_page.season_alt"),
        xaxis={"tickvals": steps, "ticktext": labels},
        barmode="overlay",
        hovermode="x unified",
    )


def _membership(variable: FuzzyVariable, value: float) -> None:
    degrees = variable.membership(np.array([value]))[:, 0]
    holding = [f"{word} {degree:.2f}" for word, degree in zip(variable.words, degrees, strict=True) if degree >= 0.005]
    st.markdown(named(f"**{variable.name.capitalize()} {grouped(value, 1)}**: {', '.join(holding)}"))
    typical_value = visitor.forecaster().fuzzy.typical_value
    shown = float(np.clip(value, *variable.limits))
    traces = [
        charts.line([a, b, c, d], [int(a == b), 1, 1, int(c == d)], word, colour, hoverinfo="name")
        for (word, (a, b, c, d)), colour in zip(variable.words.items(), theme.CATEGORICAL, strict=False)
    ]
    crossings = {"cliponaxis": False, "hovertemplate": "%{y:.2f}<extra></extra>"}
    colours = {"color": theme.CATEGORICAL[: len(degrees)], "size": 11 * (degrees > 0)}
    traces.append(charts.line([shown] * 2, [0, 1], "", theme.REFERENCE, "dot", hoverinfo="skip"))
    traces.append(charts.points([shown] * len(degrees), degrees, "", theme.REFERENCE, marker=colours, **crossings))
    charts.show(
        traces,
        x=axis_title(variable),
        y=say("fuzzy_page.degree"),
        height=210,
        alt=say("fuzzy_page.membership_alt", variable=variable.name),
        xaxis={"range": variable.limits},
        yaxis=DEGREE_AXIS,
        showlegend=False,
        annotations=[
            {"x": typical_value(variable, word), "y": 1.12 + 0.14 * (index % 2), "text": word, "showarrow": False}
            | {"font": {"size": 13, "color": theme.CATEGORICAL[index]}}
            for index, word in enumerate(variable.words)
        ],
    )


def _hover(axis: str, unit: YieldUnit) -> str:
    return f"%{{{axis}:,.{unit.decimals}f}} {unit.label}"
