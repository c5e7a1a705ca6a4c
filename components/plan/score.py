"""A visitor's past forecasts, scored beside ours and the five-year mean."""

import streamlit as st

from components import documents, downloads, notices, visitor, widgets
from components.data import tables, upload
from cropcore import Reading, RecordsNeededError, Scorecard, constants
from cropcore.text import score_document
from cropcore.text.catalogue import say


class Forecasts(upload.Upload):
    """They are only scored, so they replace nothing."""

    def read(self, answers: dict[str, str]) -> None:
        self.reading = visitor.forecaster().data.read_forecasts(self.file.getvalue(), self.file.name, answers)
        self.answers = answers

    def compare(self) -> None:
        pass


def show() -> None:
    answer = st.empty()
    with answer.container():
        widgets.heading(say("plan_page.score_topic"), say("plan_page.score_question"), say("plan_page.score_intro"))
    file = st.file_uploader(say("plan_page.score_file"), tables.FILE_TYPES, label_visibility="collapsed")
    if file is None:
        tables.template(say("plan_page.score_template"), "forecasts")
        return
    given, chosen = Forecasts.of(file), visitor.selection()
    st.caption(widgets.escape(" ".join(map(str, given.reading.assumptions))))
    upload.questions(given)
    gaps = {gap: say("plan_page.gap_years", count=gap) for gap in constants.GAPS}
    gap = constants.GAPS[0]
    if "district_code" in given.reading.rows:
        gap = st.selectbox(say("plan_page.gap"), list(gaps), format_func=gaps.__getitem__, width=320)
    try:
        card = _scored(given.reading, gap, chosen.model)
    except RecordsNeededError:
        downloads.offer_records(say("plan_page.offer_records"))
        return

    document = score_document.of(card, chosen.unit)
    with answer.container():
        widgets.heading(document.title, document.headline, document.detail)
    widgets.tiles(*(widgets.Tile(*figure) for figure in document.figures))
    if document.chart:
        documents.bars(document.chart)
    notices.caution_lines(document.cautions)
    documents.offer(document)
    for table in filter(None, (document.lead, *document.tables)):
        documents.table(table)
    with st.expander(say("shell.method")):
        documents.notes(document)


def _scored(reading: Reading, gap: int, model: str) -> Scorecard:
    """Kept, since typing a title reruns the page."""
    forecaster = visitor.forecaster()
    asked = reading, gap, model, forecaster, forecaster.records is None
    if st.session_state.get("scorecard", [None])[0] != asked:
        with st.spinner(say("plan_page.scoring")):
            st.session_state.scorecard = asked, forecaster.score(reading, gap, model)
    return st.session_state.scorecard[1]
