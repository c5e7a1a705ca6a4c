"""A state or all India, district by district."""

import streamlit as st

from components import downloads, maps, measures, navigation, notices, visitor, widgets
from components.forecast.summary import Summary
from components.selection import Selection
from cropcore.catalog import shapes

MEASURES = {
    "yield": ("Yield", measures.yields),
    "change": ("Change from normal", measures.change),
    "risk": ("Chance below normal", measures.risk),
    "width": ("Range width", measures.width),
    "effect": (
        "What-if effect",
        lambda area, forecast: measures.effect(forecast, visitor.predict(area, scenario=None)),
    ),
    "recorded": ("As recorded", measures.outcome),
}


@st.fragment
def coloured(chosen: Selection, own: Summary) -> None:
    """A fragment, so that recolouring leaves the menu and the pickers alone."""
    heading = st.container()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        offered = {"effect": bool(visitor.scenario()), "recorded": own.forecast.is_backtest}
        labels = {name: label for name, (label, _) in MEASURES.items() if offered.get(name, True)}
        show = widgets.linked_choice("Colour by", "show", labels)
        scope = chosen.state and widgets.linked_choice("Area", "scope", {"state": chosen.state, "india": "All India"})

    area = chosen.whole_state if scope == "state" else chosen.all_india
    forecast = own.forecast if area == chosen else visitor.predict(area)
    offer = st.empty()
    if not own.has_normal and show in ("change", "risk", "recorded"):
        with offer.container():
            downloads.offer_records("compare a past season with its five-year mean; until then the map shows yields")
        show = "yield"
    measure = MEASURES[show][1](area, forecast)
    with heading:
        widgets.heading(area.topic, measure.answer, measures.span(measure, forecast))

    picture, figures = st.columns([3, 2], gap="medium")
    with picture:
        maps.choropleth(
            measure.values.reindex(forecast.series.district_code),
            measure.scale,
            measures.tooltips(area, measure, forecast),
            key="map",
            state=area.state,
            selected=chosen.district.code if chosen.district else None,
            on_click=lambda code: visitor.select(district=code),
        )
    with figures:
        widgets.section(chosen.place, "Click a district on the map to choose it.")
        widgets.tiles(*own.forecast_tiles())
        measures.extremes(measure, forecast)
        st.page_link(navigation.path("forecast"), label=f"Forecast for {chosen.place}", icon=":material/arrow_forward:")

    notices.basis(forecast)
    notices.cautions(forecast)
    drawn = shapes.district_rings(area.state)
    if missing := forecast.series.district[~forecast.series.district_code.isin(list(drawn))].tolist():
        st.caption(f"Too new for the map, which shows the older boundaries: {', '.join(missing)}.")


notices.scenario_line()
selection = visitor.selection()
coloured(selection, Summary.of(selection, visitor.predict()))
