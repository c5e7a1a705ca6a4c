"""What other weather or farm inputs would do to a district, a state or all India."""

import streamlit as st

from components import notices, typed, visitor, widgets
from components.plan import climate
from components.selection import Selection
from components.streamlit_internals import Container
from components.what_if import controls, curves, districts, plans, result, season, table
from cropcore import CropcoreError, Impact, constants
from cropcore.catalog import prices
from cropcore.text.catalogue import say

VIEWS = {
    "result": say("what_if_page.result"),
    "districts": say("shell.districts"),
    "curves": say("what_if_page.curves"),
    "season": say("what_if_page.in_season"),
    climate.VIEW: say("plan_page.climate"),
    "plans": say("what_if_page.compare"),
}


@st.fragment(key=controls.RESULTS_PART)
def results(chosen: Selection, answer: Container) -> None:
    """Only the view on show is worked out. A fragment's errors do not reach the shell."""
    try:
        impact = visitor.forecaster().impact(visitor.predict(), typed.price(chosen.crop))
        if climate.is_on_show(impact):
            climate.answer(chosen, impact, answer, VIEWS)
            return
        with answer:
            result.heading(chosen, impact)
        result.tiles(chosen, impact)
        view(chosen, impact)
        unpriced = [] if impact.price.inr_per_quintal else [say("what_if_page.no_price", crop=chosen.crop)]
        notices.cautions(impact.changed, *unpriced)
        notices.basis(impact.changed)
    except CropcoreError as error:
        answer.error(widgets.escape(error), icon=":material/error:")


def view(chosen: Selection, impact: Impact) -> None:
    shown = widgets.linked_choice(say("shell.show"), "view", VIEWS)
    with st.container():
        if shown == "season":
            season.timing(impact.changed)
            table.show(chosen, impact.baseline)
            season.rainfall(impact.changed)
            season.movement(chosen, impact.changed)
            season.similar_years(impact.changed)
        else:
            views = {"result": result, "districts": districts, "curves": curves, climate.VIEW: climate}
            views.get(shown, plans).show(chosen, impact)


selection = visitor.selection()
# Whatever stops even the plain forecast is for the shell to say.
plain = visitor.predict(scenario=None)
heading = st.container()
controls.shortcuts()
left, right = st.columns([1, 2], gap="large")
with left.container(gap="xsmall"):
    climate.picker()
    controls.sliders(selection, plain)
with right:
    results(selection, heading)

with st.expander(say("shell.method")):
    if (price := prices.find(selection.crop, selection.year)).inr_per_quintal:
        rupees = say("what_if_page.method_price", year=price.year, produce=price.produce, source=price.source)
        if (share := price.share_of_priced_produce) < 1:
            rupees += " " + say("what_if_page.method_converted", product=selection.crop.product, share=f"{share:.0%}")
    else:
        rupees = say("what_if_page.method_own_price")
    st.markdown(say("what_if_page.method", rupees=rupees, monsoon_pct_per_c=constants.MONSOON_PCT_PER_C))
