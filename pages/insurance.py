"""One district's chance and size of a claim under the national crop insurance scheme, PMFBY."""

import streamlit as st

from components import downloads, notices, pickers, visitor, widgets
from components.insurance import figures, terms
from cropcore.analysis import insurance

notices.scenario_line()
chosen = pickers.need_district("see its insurance")
forecast, unit = visitor.predict(), chosen.unit

answer = st.container()
cover = terms.ask(forecast)
with answer:
    if cover:
        widgets.heading(chosen.topic, figures.sentence(cover), figures.outcome(cover, unit))
        widgets.tiles(*figures.tiles(cover, unit))
    else:
        question = f"What is the chance of an insurance claim on {chosen.crop.phrase} in {chosen.place}?"
        widgets.heading(
            chosen.topic,
            question,
            "It takes a threshold yield: from the records, your own seven yields, or as notified.",
        )
figures.cautions(forecast, cover)

has_years = cover is not None and len(cover.threshold.yields_t_ha) > 0
spread, *years = st.columns([1, 1] if has_years else 1, gap="large")
with spread:
    widgets.section(
        "What could happen",
        "Each bar is the chance of a harvest in that range. A yield under the threshold brings a claim.",
    )
    figures.distribution(forecast, cover, unit)
if cover and has_years:
    with years[0]:
        widgets.section("The years behind the threshold", cover.threshold.describe(unit))
        figures.seven_years(cover, unit)

notices.basis(forecast)
st.caption(f":material/cottage: {insurance.GUIDE}")

indemnity_pct = terms.indemnity_pct()
widgets.section("Did past chances come true?", f"All India's {chosen.crop.phrase}, at {indemnity_pct}% indemnity.")
with st.container():
    if visitor.forecaster().records is None:
        downloads.offer_records("check these chances against past claims")
    else:
        figures.reliability(forecast.engine, chosen.model, chosen.crop, indemnity_pct)

with st.expander("How this is worked out"):
    st.markdown(
        """
- **The threshold** is the mean of the best five of the last seven years, times the indemnity level.
- **A claim** is the shortfall below the threshold, as a share of the threshold, times the sum insured.
- **The expected claim** averages that over every likely harvest. It is rarely zero, even when the forecast itself is
  above the threshold.
- **The one-in-ten-year claim** is the claim on a harvest so poor that only one season in ten would be worse.
- **The sum insured** starts at an assumed ₹60,000. Type the one notified for a hectare, a farm or the district.
- **Past claims** are what this rule gives on the district records, not what insurers paid.
"""
    )
