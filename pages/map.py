"""A state or all India, district by district."""

from dataclasses import replace
from functools import partial

import streamlit as st

from components import downloads, maps, measures, navigation, notices, visitor, widgets
from components.forecast_summary import Summary
from cropcore.catalog import shapes
from cropcore.catalog.names import either
from cropcore.reports import track_record

LABELS = {
    "yield": "Yield",
    "change": "Change from normal",
    "risk": "Chance below normal",
    "width": "Range width",
    "effect": "What-if effect",
    "recorded": "As recorded",
}

notices.scenario_line()
chosen = visitor.selection()
heading = st.container()
with st.container(horizontal=True, horizontal_alignment="distribute"):
    is_past = chosen.year <= visitor.forecaster().bundle.manifest.last_record_year
    offered = {"effect": bool(visitor.scenario()), "recorded": is_past}
    show = widgets.linked_choice("Colour by", "show", {k: v for k, v in LABELS.items() if offered.get(k, True)})
    scope = (
        widgets.linked_choice("Area", "scope", {"state": chosen.state, "india": "All India"})
        if chosen.state
        else "india"
    )

area = chosen.whole_state if scope == "state" else chosen.all_india
forecast = visitor.predict(area)
needs_records = is_past and visitor.forecaster().records is None and show in ("change", "risk", "recorded")
measure = {
    "yield": partial(measures.yields, area, forecast),
    "change": partial(measures.change, area, forecast),
    "risk": partial(measures.risk, area, forecast),
    "width": partial(measures.width, area, forecast),
    "effect": lambda: measures.effect(forecast, visitor.predict(area, scenario=None)),
    "recorded": lambda: measures.outcome(forecast, track_record.recorded(visitor.forecaster(), forecast.query)),
}["yield" if needs_records else show]()

with heading:
    widgets.heading(area.topic, measures.span(measure, forecast))
with st.container():
    if needs_records:
        downloads.offer_records("compare a past season with its five-year mean, in place of the yields below")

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
    own = Summary.of(chosen, forecast if chosen == area else visitor.predict())
    widgets.tiles(*(replace(tile, note="") for tile in own.tiles()[:2]))
    measures.extremes(measure, forecast)
    st.page_link(
        navigation.path("forecast"), label=f"Full forecast for {chosen.place}", icon=":material/arrow_forward:"
    )

notices.basis(forecast)
notices.cautions(forecast)
drawn = shapes.district_rings(area.state)
if missing := forecast.series.district[~forecast.series.district_code.isin(list(drawn))].tolist():
    st.caption(f"There is no shape yet for {either(missing)}; the older boundary is drawn.")
