"""Whether the bands hold: their misses, their coverage at every level, and adaptive conformal inference."""

import streamlit as st

from components import visitor, widgets
from components.uncertainty import aci, bands
from cropcore import MODELS
from cropcore.text.catalogue import say

VIEWS = {
    "bands": say("uncertainty_page.bands_and_misses"),
    "coverage": say("uncertainty_page.nominal_against_observed"),
    "aci": say("shell.aci"),
}
# With fewer cases than this, a state's coverage is mostly chance.
MIN_CASES = 20

chosen, forecaster = visitor.selection(), visitor.forecaster()
scored, held, widened = chosen.whole_state, forecaster.coverage(**chosen.options), ""
if held.cases < MIN_CASES:
    scored, widened = chosen.all_india, f" {say('shell.too_few_cases', state=chosen.state)}"
    held = forecaster.coverage(**scored.options)
held_pct = held.reliability()
by_year_pct = held.by_year(chosen.level)

widgets.heading(
    f"{scored.place} · {chosen.crop.phrase} · {MODELS[chosen.model].label}",
    say(
        "uncertainty_page.answer", level=chosen.level, held=held_pct[chosen.level], count=held.cases, place=scored.place
    ),
    say("uncertainty_page.worst_season_detail", year=by_year_pct.idxmin(), held=by_year_pct.min()) + widened,
)
bands.tiles(held_pct, forecaster.accuracy(gap=1, **scored.options), chosen.model)

view = widgets.linked_choice(say("shell.show"), "view", VIEWS)
with st.container():
    if view == "bands":
        bands.show(chosen, scored, held)
    elif view == "coverage":
        bands.reliability(scored, held_pct)
    else:
        aci.show(scored)

with st.expander(say("shell.method")):
    st.markdown(say("uncertainty_page.method"))
