"""On the What-if page: the picker of a projected climate, and that climate over each past season's weather."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from components import charts, documents, notices, theme, visitor, widgets
from components.selection import Selection
from components.streamlit_internals import Container
from components.what_if.controls import wired
from cropcore import MODELS, ClimateChange, Impact
from cropcore.catalog.projections import DECADES, PATHWAYS
from cropcore.text import climate_document
from cropcore.text.catalogue import say

VIEW = "climate"
USUAL_YEAR = 2050


def picker() -> None:
    chosen = visitor.scenario().projection
    pathway, year = (chosen.pathway, chosen.year) if chosen else ("", USUAL_YEAR)
    labels = {"": say("plan_page.climate_today")} | {name: say(f"climate.pathway_{name}") for name in PATHWAYS}
    left, right = st.columns([2, 1], gap="xsmall", wrap=False)
    left.selectbox(
        say("plan_page.climate_pathway"),
        list(labels),
        format_func=labels.__getitem__,
        **wired("pathway", pathway, lambda name: _choose(name, year)),
    )
    right.selectbox(
        say("plan_page.climate_year"),
        sorted({*DECADES, year}),
        disabled=not chosen,
        **wired("climate_year", year, lambda later: _choose(pathway, later)),
    )


def show(_chosen: Selection, _impact: Impact) -> None:
    """The view until there is a climate to `answer` for."""
    st.info(say("plan_page.needs_weather" if visitor.scenario().climate else "plan_page.choose_climate"))


def is_on_show(impact: Impact) -> bool:
    query = impact.changed.query
    is_possible = bool(query.scenario.climate) and "temperature" in MODELS[query.model].responds_to
    return is_possible and st.query_params.get("view") == VIEW


def answer(chosen: Selection, impact: Impact, heading: Container, views: Mapping[str, str]) -> None:
    """The whole of the page's answer, so that this one season's figures do not stand beside the mean's."""
    change = visitor.forecaster().climate_change(impact.changed)
    document = climate_document.of(change, chosen.unit)
    with heading:
        widgets.heading(document.title, document.headline, f"{document.detail} {document.what_if}")
    widgets.tiles(*(widgets.Tile(*figure) for figure in document.figures[:3]))
    widgets.linked_choice(say("shell.show"), "view", views)
    _seasons(change, chosen)
    notices.caution_lines(document.cautions)
    documents.offer(document)
    with st.expander(say("climate.districts")):
        documents.table(document.sheets[0].without("number", "area_ha"), titled=False)
        documents.notes(document)


def _choose(pathway: str, year: int) -> None:
    visitor.set_scenario(replace(visitor.scenario(), climate=pathway and f"{pathway}:{year}"))
    if pathway:
        st.query_params["view"] = VIEW


def _seasons(change: ClimateChange, chosen: Selection) -> None:
    """Each season's two yields, joined. A hollow dot is weather that most of the crop has never had."""
    rows, unit = change.by_year.set_index("year"), chosen.unit
    today, later, is_beyond = unit.per_t_ha * rows.today_t_ha, unit.per_t_ha * rows.later_t_ha, rows.beyond_share > 0.5
    hover: charts.Spec = {"hovertemplate": f"%{{y:.{unit.decimals}f}} {unit.label}"}
    stems = {"type": "data", "symmetric": False, "array": (later - today).to_numpy(), "width": 0, "thickness": 1.5}
    stems |= {"arrayminus": [0] * len(rows), "color": theme.translucent(theme.REFERENCE, 0.6)}
    names = say("plan_page.with_change", year=change.projection.year), say("plan_page.beyond")
    traces = [charts.points(rows.index, today, say("plan_page.as_it_was"), theme.FORECAST, error_y=stems, **hover)]
    for name, own, symbol in zip(names, (later[~is_beyond], later[is_beyond]), ("circle", "circle-open"), strict=True):
        marker = {"symbol": symbol, "line": {"width": 2, "color": theme.SCENARIO}}
        traces.append(charts.points(own.index, own, name, theme.SCENARIO, marker=marker, **hover))
    bad = [unit.per_t_ha * change.whole.bad_year_t_ha] * len(rows)
    traces.append(charts.line(rows.index, bad, say("plan_page.bad_year"), theme.LOSS, "dot", hoverinfo="skip"))
    charts.show(
        traces,
        x=say("climate.weather_of"),
        y=say("plan_page.climate_axis", unit=unit.label),
        alt=say("plan_page.climate_alt"),
        xaxis=charts.year_axis(rows.index) | {"dtick": 5},
        hovermode="x unified",
    )
