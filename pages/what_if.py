"""What other weather or farm inputs would do to a district, a state or all India."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import notices, typed, visitor, widgets
from components.selection import Selection
from components.what_if import controls, curves, districts, plans, result, season, table
from cropcore.analysis import presets
from cropcore.analysis.impact import Impact
from cropcore.catalog import prices
from cropcore.catalog.dates import year_label
from cropcore.errors import CropcoreError

VIEWS = {"result": "Result", "districts": "Districts", "curves": "Curves", "season": "In season", "plans": "Compare"}


@st.fragment(key=controls.RESULTS_PART)
def results(chosen: Selection, answer: DeltaGenerator) -> None:
    """Only the view on show is worked out. A fragment's errors do not reach the shell."""
    try:
        impact = Impact.of(visitor.predict(), typed.price(chosen.crop))
        with answer:
            result.heading(chosen, impact)
        result.tiles(chosen, impact)
        view(chosen, impact)
        notices.cautions(impact.changed)
        notices.basis(impact.changed)
    except CropcoreError as error:
        answer.error(widgets.escape(error), icon=":material/error:")


def view(chosen: Selection, impact: Impact) -> None:
    shown = widgets.linked_choice("Show", "view", VIEWS)
    with st.container():
        if shown == "season":
            season.timing(impact.changed)
            table.show(chosen, impact.baseline)
            season.rainfall(impact.changed)
            season.movement(chosen, impact.changed)
            season.similar_years(impact.changed)
        else:
            views = {"result": result, "districts": districts, "curves": curves}
            views.get(shown, plans).show(chosen, impact)


selection = visitor.selection()
# Whatever stops even the plain forecast is for the shell to say.
plain = visitor.predict(scenario=None)
heading = st.container()
controls.shortcuts()
left, right = st.columns([1, 2], gap="large")
with left.container(gap="xsmall"):
    controls.sliders(selection, plain)
with right:
    results(selection, heading)

with st.expander("How this is worked out"):
    price = prices.find(selection.crop, selection.year)
    share = f"{price.share_of_priced_produce:.0%}"
    converted = f" Yields are of {selection.crop.product}, taken as {share} of it." if share != "100%" else ""
    st.markdown(
        f"""
- **A what-if** multiplies the forecast by what the model gives with the change, over what it gives without. Another
  year's weather comes first, then typed months, then the sliders. Weather after the harvest has no effect.
- **The range** is the forecast's own, scaled with it. It does not cover doubt about the size of the response.
- **Tonnes** are at each district's latest recorded area. A state or India is a sum of districts.
- **Rupees** are at the {year_label(price.year)} support price of {price.produce} ({price.source}), unless you set
  another under *More*.{converted}
- **Warming levels** add their degrees to every month and {presets.MONSOON_PCT_PER_C}% a degree to the monsoon
  (Katzenberger and others, 2021). They assume today's crops and practice, and are not projections for any date.
- **Irrigation and fertiliser** effects come from changes within districts. They are associations, not trials.
- **To share this page,** copy the browser's address. It holds the place, the what-if, typed months, price and plans.
"""
    )
