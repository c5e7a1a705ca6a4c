"""A state or all India, district by district."""

import streamlit as st

from components import downloads, maps, measures, navigation, notices, visitor, widgets
from components.forecast import answer
from components.selection import Selection
from cropcore import Summary
from cropcore.catalog import shapes
from cropcore.text.catalogue import say

MEASURES = {
    "yield": (say("shell.yield"), measures.yields),
    "change": (say("map_page.change_from_normal"), measures.change),
    "risk": (say("map_page.chance_below_normal"), measures.risk),
    "width": (say("map_page.range_width"), measures.width),
    "effect": (say("map_page.what_if_effect"), measures.effect),
    "recorded": (say("map_page.as_recorded"), measures.outcome),
}


@st.fragment
def coloured(chosen: Selection, own: Summary) -> None:
    """A fragment, so that recolouring leaves the menu and the pickers alone."""
    heading = st.container()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        offered = {"effect": bool(visitor.scenario()), "recorded": own.forecast.is_backtest}
        labels = {name: label for name, (label, _) in MEASURES.items() if offered.get(name, True)}
        show = widgets.linked_choice(say("map_page.colour_by"), "show", labels)
        scope = chosen.state and widgets.linked_choice(
            say("map_page.area"), "scope", {"state": chosen.state, "india": say("shell.all_india")}
        )

    area = chosen.whole_state if scope == "state" else chosen.all_india
    summary = own if area == chosen else visitor.forecaster().summary(visitor.predict(area))
    forecast, offer = summary.forecast, st.empty()
    if not own.has_normal and show in ("change", "risk", "recorded"):
        with offer.container():
            downloads.offer_records(say("map_page.offer_normal"))
        show = "yield"
    measure = MEASURES[show][1](area, summary)
    with heading:
        widgets.heading(area.topic, measure.answer, measures.span(measure, forecast))

    picture, figures = st.columns([3, 2], gap="medium")
    with picture:
        maps.choropleth(
            measure.values,
            measure.scale,
            measures.tooltips(area, measure, summary),
            key="map",
            state=area.state,
            selected=chosen.district.code if chosen.district else None,
            on_click=lambda code: visitor.select(district=code),
        )
    with figures:
        widgets.section(chosen.place, say("map_page.click_a_district"))
        widgets.tiles(*answer.forecast_tiles(chosen, own))
        measures.extremes(measure, forecast)
        st.page_link(
            navigation.path("forecast"),
            label=say("map_page.forecast_for", place=chosen.place),
            icon=":material/arrow_forward:",
        )

    notices.basis(forecast)
    notices.cautions(forecast)
    drawn = shapes.district_rings(area.state)
    if missing := forecast.places.district[~forecast.places.district_code.isin(list(drawn))].tolist():
        st.caption(say("map_page.too_new", districts=", ".join(missing)))


notices.scenario_line()
selection = visitor.selection()
coloured(selection, visitor.forecaster().summary(visitor.predict()))
