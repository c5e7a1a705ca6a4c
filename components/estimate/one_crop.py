"""One crop by district: its map, watch list, typed areas, price and bulletin."""

import streamlit as st

from components import documents, downloads, notices, visitor, widgets
from components.estimate import crop_edits, crop_views, saved
from cropcore import constants
from cropcore.text import outlook_document
from cropcore.text.catalogue import say


def draw() -> None:
    chosen = visitor.selection().whole_state
    areas, unit = crop_edits.Edits.of(chosen), chosen.unit
    outlook = areas.applied(visitor.predict(chosen))
    document = outlook_document.of(outlook, unit)

    documents.opening(document, chosen.topic)
    notices.basis(outlook.forecast)
    notices.cautions(outlook.forecast, *([say("estimate_page.not_overruled")] if saved.overrules() else []))

    widgets.section(say("outlook_page.watch_list"), say("outlook.loss"))
    with st.container():
        if outlook.has_history:
            picture, ranking = st.columns([1, 1], gap="medium")
            with ranking:
                losses = {str(pct): say("outlook_page.over", pct=pct) for pct in constants.LOSS_COLUMNS}
                loss_pct = int(widgets.linked_choice(say("outlook_page.size_of_loss"), "loss", losses))
                crop_views.watch_list(outlook, loss_pct)
            with picture:
                crop_views.watch_map(outlook, loss_pct, unit)
        else:
            downloads.offer_records(say("outlook_page.offer_history"))

    with st.container():
        if not chosen.state:
            widgets.section(say("outlook_page.states"), say("outlook_page.states_detail"))
            crop_views.state_table(outlook, unit)

    widgets.section(say("shell.districts"), say("outlook_page.districts_detail", level=chosen.level))
    crop_views.district_editor(outlook, unit, areas)
    crop_edits.controls(areas, outlook)

    with (method := st.expander(say("outlook_page.method"), on_change="rerun")):
        if method.open:
            documents.table(document.tables[-1])
            documents.notes(document)
