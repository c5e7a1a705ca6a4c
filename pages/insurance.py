"""One district's chance and size of a claim under the national crop insurance scheme, PMFBY."""

import streamlit as st

from components import downloads, notices, pickers, visitor, widgets
from components.insurance import figures, terms
from cropcore.text import insurance
from cropcore.text.catalogue import say

notices.scenario_line()
chosen = pickers.need_district("insurance_page.choose_district")
forecast, unit = visitor.predict(), chosen.unit

answer = st.container()
cover = terms.ask(forecast)
with answer:
    if cover:
        widgets.heading(chosen.topic, figures.sentence(cover), figures.outcome(cover, unit))
        widgets.tiles(*figures.tiles(cover, unit))
    else:
        question = say("insurance_page.question", crop=chosen.crop, place=chosen.place)
        widgets.heading(
            chosen.topic,
            question,
            say("insurance_page.needs_threshold"),
        )
notices.cautions(forecast, *(cover.cautions() if cover else ()))

has_years = cover is not None and len(cover.threshold.yields_t_ha) > 0
spread, *years = st.columns([1, 1] if has_years else 1, gap="large")
with spread:
    widgets.section(
        say("shell.what_could_happen"),
        say("insurance_page.distribution_detail"),
    )
    figures.distribution(forecast, cover, unit)
if cover and has_years:
    with years[0]:
        widgets.section(say("insurance_page.years_behind_threshold"), insurance.threshold(cover.threshold, unit))
        figures.seven_years(cover, unit)

notices.basis(forecast)
st.caption(f":material/cottage: {say('insurance.guide')}")

indemnity_pct = terms.indemnity_pct()
widgets.section(
    say("insurance_page.reliability_title"),
    say("insurance_page.reliability_detail", crop=chosen.crop, indemnity_pct=indemnity_pct),
)
with st.container():
    if visitor.forecaster().records is None:
        downloads.offer_records(say("insurance_page.offer_claims"))
    else:
        figures.reliability(visitor.forecaster(), chosen.model, chosen.crop, indemnity_pct)

with st.expander(say("shell.method")):
    st.markdown(say("insurance_page.method"))
