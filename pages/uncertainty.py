"""Whether the bands hold: their misses, their coverage at every level, and adaptive conformal inference."""

import streamlit as st

from components import visitor, widgets
from components.uncertainty import aci, bands
from cropcore.catalog.dates import year_label
from cropcore.models.registry import MODELS
from cropcore.text import wording

VIEWS = {"bands": "Bands and misses", "coverage": "Nominal against observed", "aci": "Adaptive (ACI)"}
# With fewer cases than this, a state's coverage is mostly chance.
MIN_CASES = 20

chosen, forecaster = visitor.selection(), visitor.forecaster()
scored, held, widened = chosen.whole_state, forecaster.coverage(**chosen.options), ""
if held.cases < MIN_CASES:
    scored, widened = chosen.all_india, f" {chosen.state} has too few cases to be scored alone."
    held = forecaster.coverage(**scored.options)
held_pct = held.reliability()
by_year_pct = held.by_year(chosen.level)

widgets.heading(
    f"{scored.place} · {chosen.crop.phrase} · {MODELS[chosen.model].label}",
    f"The {chosen.level}% band held {wording.percent(held_pct[chosen.level])} of "
    f"{wording.counted(held.cases, 'past district harvest')} in {scored.place}.",
    f"Its worst season was {year_label(by_year_pct.idxmin())}, when it held {wording.percent(by_year_pct.min())}."
    + widened,
)
bands.tiles(held_pct, forecaster.accuracy(**scored.options), chosen.model)

view = widgets.linked_choice("Show", "view", VIEWS)
with st.container():
    if view == "bands":
        bands.show(chosen, scored, held)
    elif view == "coverage":
        bands.reliability(scored, held_pct)
    else:
        aci.show(scored)

with st.expander("How this is worked out"):
    st.markdown(
        """
- **Split conformal** takes a band's ends from the ranked errors of earlier seasons, each forecast out of time. Errors
  are first divided by the error expected in that district, so that a steady district gets a narrow band.
- **These are bands at harvest,** a year after the last record. Coverage here counts every district with a record. The
  Models page, and the constant band's figure, count only those with 1,000 ha or more and five earlier records.
- **A season's districts share their weather,** so a band can hold in nine cases of ten overall and still fail widely in
  one bad year.
- **ACI** sets the band's miss rate α anew as results arrive: α ← α + γ(target − miss). Within a season, records come in
  a seeded shuffle. To forecast with ACI by season, choose it under *More* in the sidebar.
- **Fixed split conformal** keeps α at its target. Every method takes in each finished season's errors.
- **Deficient-monsoon years** are derived from this product's weather data, which can differ from IMD's. They are no
  declaration of drought.
"""
    )
