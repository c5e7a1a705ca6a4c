"""What must be said beside a forecast: the scenario in force, cautions, and what it rests on."""

import html
from collections.abc import Sequence

import streamlit as st

from components import visitor, widgets
from cropcore import Forecast
from cropcore.catalog.dates import parse_month
from cropcore.text.catalogue import say
from cropcore.text.document import Document


def problems() -> None:
    """What a link or a picker asked for and did not get, with a button for each district that may have been meant."""
    # The place is kept even when it is empty, so that the page below it is not drawn afresh.
    place, errors = st.empty(), visitor.take_problems()
    if not errors:
        return
    with place.container(gap="xsmall"):
        st.warning("  \n".join(map(widgets.escape, errors)), icon=":material/info:")
        with st.container(horizontal=True):
            for name in dict.fromkeys(name for error in errors if error.field == "district" for name in error.choices):
                st.button(widgets.escape(name), on_click=visitor.pick, args=("district", name))


def months_set_aside() -> None:
    place = st.empty()
    if months := visitor.months_set_aside():
        place.caption(
            f":material/info: {say('shell.months_set_aside', count=len(months), first=months[0], last=months[-1])}"
        )


def scenario_line() -> None:
    """On a page that follows the visitor's scenario, this comes first. It is empty while there is none."""
    scenario, month, place = visitor.scenario(), visitor.as_of(), st.empty()
    parts = [scenario.describe()] if scenario else []
    parts += [say("shell.as_known_at", month=parse_month(month))] if month else []
    if parts:
        with place.container(key="scenario_line", horizontal=True, vertical_alignment="center"):
            st.markdown(say("shell.what_if_in_force", changes=widgets.escape("; ".join(parts))), width="stretch")
            st.button(say("shell.clear"), icon=":material/close:", type="tertiary", on_click=visitor.clear_scenario)


def cautions(forecast: Forecast, *first: object) -> None:
    caution_lines([*first, *forecast.cautions])


def of_document(document: Document) -> None:
    """Its cautions, and where its data ends."""
    caution_lines(document.cautions)
    st.caption(f":material/schedule: {widgets.escape(document.cut_off)}")


def caution_lines(found: Sequence[object]) -> None:
    place = st.empty()
    if found:
        place.html(f'<ul class="cc-cautions">{"".join(f"<li>{html.escape(str(line))}</li>" for line in found)}</ul>')


def basis(forecast: Forecast) -> None:
    """When the records end, and which months' weather is observed."""
    st.caption(f":material/schedule: {widgets.escape(' '.join(map(str, forecast.basis)))}")


def device_line() -> None:
    forecaster = visitor.forecaster()
    device = forecaster.device_for(visitor.selection().model)
    st.caption(say("shell.device", device=device, version=forecaster.manifest.version))
