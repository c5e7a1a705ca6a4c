"""The losses that are building in all crops in the ground, for the weekly meeting."""

import streamlit as st

from components import documents, downloads, notices, sheets, visitor, widgets
from components.watch import controls, views
from cropcore import InputError, RecordsNeededError
from cropcore.text import watch as watch_text
from cropcore.text.catalogue import say

try:
    watch = controls.watch()
except RecordsNeededError:
    downloads.offer_records(say("watch_page.offer_past"))
    raise visitor.PageEnded from None
except InputError:
    # Nothing is in the ground that month, and this line lets the visitor clear it.
    notices.scenario_line()
    raise
document = watch_text.document(watch)

documents.opening(document)

picture, ranking = st.columns([1, 1], gap="medium")
with picture:
    views.coloured(watch)
with ranking:
    controls.months(watch)
    sheets.ranking(say("watch_page.ranking"), watch.districts, "loss_inr")
    st.caption(say("watch_page.click_a_district"))
with st.container():
    views.district(watch)
notices.of_document(document)

widgets.section(say("watch_page.tables"))
sheets.one_of(document.sheets, "table")
with st.expander(say("watch_page.prices")):
    controls.prices(watch)
with st.expander(say("shell.method")):
    documents.notes(document)
