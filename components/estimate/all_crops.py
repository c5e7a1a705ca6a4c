"""The estimate of all crops, as it stands today."""

import streamlit as st

from components import documents, notices, visitor, widgets, workspace
from components.estimate import office, saved
from cropcore import Estimate, InputError
from cropcore.catalog.dates import year_label
from cropcore.text.catalogue import say
from cropcore.text.document import Document
from cropcore.text.estimate import document as estimate_document
from cropcore.text.estimate import words
from cropcore.text.estimate.tables import Tables


def draw() -> None:
    try:
        estimate = saved.estimate()
    except InputError as error:
        if error.field != "overrules":
            raise
        # A figure that was sound when it was set may not be so under another model or sowing report.
        st.error(widgets.escape(error), icon=":material/error:")
        office.overrule_list()
        return
    document = opening(estimate, say("estimate_page.draft"))
    office.draw(estimate)
    _issue_button(estimate, document)
    details(estimate, document)


def opening(estimate: Estimate, status: str) -> Document:
    terms, document = estimate.terms, estimate_document.of(estimate, visitor.selection().unit)
    documents.opening(document, f"{terms.place} · {year_label(terms.year)} · {status}")
    notices.of_document(document)
    with st.container():
        if document.chart:
            documents.bars(document.chart)
    with st.container():
        for table in (
            document.lead,
            *estimate_document.changes(Tables.for_reading(estimate, visitor.selection().unit)),
        ):
            if table:
                documents.table(table)
    return document


def details(estimate: Estimate, document: Document) -> None:
    tables, whole = Tables.for_reading(estimate, visitor.selection().unit), estimate.whole
    places = "districts" if estimate.terms.state else "states"
    widgets.section(say("estimate_page.in_full"))
    choices = {name: say(f"estimate_page.table_{name}") for name in ("seasons", "years", places)}
    match widgets.linked_choice(say("estimate_page.in_full"), "table", choices):
        case "seasons":
            table = tables.seasons()
        case "years":
            table = tables.years()
        case "districts":
            table = tables.districts()
        case _:
            grown = whole.crop.unique().tolist()
            first = grown.index(words.subject(estimate).crop)
            table = tables.states(st.selectbox(say("estimate_page.states_of"), grown, first, words.label, width=300))
    documents.table(table, titled=False)
    with st.expander(say("estimate_page.method")):
        documents.notes(document)


def _issue_button(estimate: Estimate, draft: Document) -> None:
    def issue() -> None:
        with workspace.reporting():
            documents.copy_letterhead(draft, estimate_document.of(workspace.current().issue(saved.estimate())))
            st.query_params["view"] = "issued"

    number = estimate.previous.number + 1 if estimate.previous else 1
    is_what_if = bool(estimate.terms.scenario)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = say("estimate_page.issue", number=number)
        st.button(label, "issue_estimate", on_click=issue, disabled=is_what_if, icon=":material/approval:")
        st.caption(say("estimate.what_if_issued" if is_what_if else "estimate_page.issue_about"))
