"""Whether the bands hold: their misses, their coverage at every level, and adaptive conformal inference."""

import streamlit as st

from components import visitor, widgets
from components.uncertainty import aci, answer, bands, shares
from cropcore import constants
from cropcore.text.catalogue import say

VIEWS = {
    "bands": say("uncertainty_page.bands_and_misses"),
    "states": say("uncertainty_page.by_state"),
    "coverage": say("uncertainty_page.nominal_against_observed"),
    "aci": say("shell.aci"),
}

chosen = visitor.selection()
scored = chosen.whole_state if len(answer.held_in(chosen)) >= constants.ENOUGH_CASES else chosen.all_india
if not len(held := answer.held_in(scored)):
    widgets.heading(chosen.topic, say("uncertainty_page.never_tested", crop=chosen.crop))
    raise visitor.PageEnded
answer.show(chosen, scored, held)

view = widgets.linked_choice(say("shell.show"), "view", VIEWS)
with st.container():
    if view == "bands":
        bands.show(chosen, scored)
    elif view == "states":
        shares.by_state(chosen, answer.held_in(chosen.all_india))
    elif view == "coverage":
        shares.reliability(scored, held)
    else:
        aci.show(scored)

with st.expander(say("shell.method")):
    st.markdown(say("uncertainty_page.method"))
