"""Claims under the national crop insurance scheme, PMFBY: one district's, or a whole state's."""

import streamlit as st

from components import documents, downloads, notices, sheets, visitor, widgets
from components.insurance import figures, state, terms
from components.selection import WHOLE, Selection
from cropcore.text import insurance, state_cover
from cropcore.text.catalogue import say


def of_district(chosen: Selection) -> None:
    label, back = say("insurance_page.whole_place", place=chosen.state), {"district": WHOLE}
    st.button(label, icon=":material/arrow_back:", type="tertiary", on_click=visitor.select, kwargs=back)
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


def of_state(chosen: Selection) -> None:
    if visitor.forecaster().records is None:
        widgets.heading(say("state_cover.kind"), say("insurance_page.state_question", place=chosen.place))
        downloads.offer_records(say("insurance_page.offer_state"))
        return
    answer = st.container()
    cover = terms.ask_state()
    document = state_cover.document(cover)
    with answer:
        documents.opening(document)

    picture, ranking = st.columns([1, 1], gap="medium")
    with picture:
        state.coloured(cover, document)
    with ranking:
        state.ranking(cover)
    notices.of_document(document)

    widgets.section(say("watch_page.tables"))
    sheets.one_of(document.sheets, "table")
    with (paid := st.expander(say("state_cover.paid_title"), on_change="rerun")):
        if paid.open:
            state.paid_claims(chosen.state, chosen.model, terms.indemnity_pct())
    with st.expander(say("shell.method")):
        documents.notes(document)


notices.scenario_line()
selection = visitor.selection()
(of_district if selection.district else of_state)(selection)
