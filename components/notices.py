"""What must be said beside a forecast: the scenario in force, cautions, and what it rests on."""

import streamlit as st

from components import visitor, widgets
from cropcore.catalog.dates import month_label, parse_month
from cropcore.forecasting import notes
from cropcore.forecasting.result import Forecast


def scenario_line() -> None:
    """On a page that follows the visitor's scenario, this comes first. It is empty while there is none."""
    scenario, month, place = visitor.scenario(), visitor.as_of(), st.empty()
    parts = [scenario.describe()] if scenario else []
    parts += [f"as known at the end of {month_label(parse_month(month))}"] if month else []
    if parts:
        with place.container(key="scenario_line", horizontal=True, vertical_alignment="center"):
            st.markdown(f"**What-if in force:** {widgets.escape('; '.join(parts))}", width="stretch")
            st.button("Clear", icon=":material/close:", type="tertiary", on_click=visitor.clear_scenario)


def cautions(forecast: Forecast) -> None:
    place = st.empty()
    if found := notes.cautions(forecast):
        place.warning("  \n".join(map(widgets.escape, found)), icon=":material/info:")


def basis(forecast: Forecast) -> None:
    """When the records end, and which months' weather is observed."""
    st.caption(f":material/schedule: {widgets.escape(notes.basis(forecast))}")


def device_line() -> None:
    forecaster = visitor.forecaster()
    device = forecaster.device_for(visitor.selection().model)
    st.caption(f"Runs on this server's {device}  \nModel version {forecaster.bundle.manifest.version}")
