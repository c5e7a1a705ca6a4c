"""A state's or India's advance estimate, with the files to hand in."""

import streamlit as st

from components import documents, downloads, notices, visitor, widgets
from components.outlook import edits, views
from cropcore import constants
from cropcore.text import outlook_document
from cropcore.text.catalogue import say

notices.scenario_line()
chosen = visitor.selection().whole_state
areas, unit = edits.Edits.of(chosen), chosen.unit
outlook = areas.applied(visitor.predict(chosen))
document = outlook_document.of(outlook, unit)

documents.opening(document, chosen.topic)
notices.basis(outlook.forecast)
notices.cautions(outlook.forecast)

widgets.section(say("outlook_page.watch_list"), say("outlook.loss"))
with st.container():
    if outlook.has_history:
        picture, ranking = st.columns([1, 1], gap="medium")
        with ranking:
            losses = {str(pct): say("outlook_page.over", pct=pct) for pct in constants.LOSS_COLUMNS}
            loss_pct = int(widgets.linked_choice(say("outlook_page.size_of_loss"), "loss", losses))
            views.watch_list(outlook, loss_pct)
        with picture:
            views.watch_map(outlook, loss_pct, unit)
    else:
        downloads.offer_records(say("outlook_page.offer_history"))

with st.container():
    if not chosen.state:
        widgets.section(say("outlook_page.states"), say("outlook_page.states_detail"))
        views.state_table(outlook, unit)

widgets.section(say("shell.districts"), say("outlook_page.districts_detail", level=chosen.level))
views.district_editor(outlook, unit, areas)
edits.controls(areas, outlook)

with (method := st.expander(say("outlook_page.method"), on_change="rerun")):
    if method.open:
        documents.table(document.tables[-1])
        documents.notes(document)
