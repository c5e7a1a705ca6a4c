"""What other weather or farm inputs would do to a district, a state or all India."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from components import (
    notices,
    visitor,
    what_if_controls,
    what_if_curves,
    what_if_districts,
    what_if_link,
    what_if_plans,
    what_if_result,
    what_if_season,
    what_if_table,
    widgets,
)
from components.selection import Selection
from cropcore.catalog import prices
from cropcore.catalog.dates import year_label
from cropcore.errors import CropcoreError
from cropcore.reports import presets
from cropcore.reports.impact import Impact

VIEWS = {"result": "Result", "districts": "Districts", "curves": "Curves", "season": "In season", "plans": "Compare"}


@st.fragment(key=what_if_controls.RESULTS_PART)
def results(chosen: Selection, answer: DeltaGenerator) -> None:
    """Only the view on show is worked out. A fragment's errors do not reach the shell."""
    try:
        impact = Impact.of(visitor.predict(), what_if_link.price(chosen.crop))
        with answer:
            what_if_result.heading(chosen, impact)
        what_if_result.tiles(chosen, impact)
        view(chosen, impact)
        notices.cautions(impact.changed)
        notices.basis(impact.changed)
    except CropcoreError as error:
        answer.error(widgets.escape(error), icon=":material/error:")


def view(chosen: Selection, impact: Impact) -> None:
    shown = widgets.linked_choice("Show", "view", VIEWS)
    with st.container():
        if shown == "season":
            what_if_season.controls(impact.changed)
            what_if_table.show(chosen, impact.baseline)
            what_if_season.rainfall(impact.changed)
            what_if_season.movement(chosen, impact.changed)
            what_if_season.similar_years(impact.changed)
        else:
            views = {"result": what_if_result, "districts": what_if_districts, "curves": what_if_curves}
            views.get(shown, what_if_plans).show(chosen, impact)


what_if_link.follow()
selection = visitor.selection()
# Whatever stops even the plain forecast is for the shell to say.
visitor.predict(scenario=None)
heading = st.container()
what_if_controls.shortcuts()
left, right = st.columns([1, 2], gap="large")
with left.container(gap="xsmall"):
    what_if_controls.sliders(selection)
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
