"""The button that brings what the publishers have issued since the shipped data ends."""

import streamlit as st

from components import visitor, widgets
from cropcore.text.catalogue import say


def draw() -> None:
    widgets.section(say("data_page.update_title"), say("data_page.update_detail"))
    if not visitor.is_at_server():
        st.caption(say("data_page.update_at_server"))
        return
    if st.button(say("data_page.update"), icon=":material/sync:", type="primary"):
        bar = st.progress(0.0, say("data_page.updating"))
        outcome = visitor.forecaster().data.update(
            lambda done, total: bar.progress(done / total, say("data_page.updating"))
        )
        # The page is drawn again, on the new data.
        st.session_state.update_outcome = outcome
        st.rerun()
    if outcome := st.session_state.pop("update_outcome", None):
        for failure in outcome.failures:
            st.warning(widgets.escape(failure), icon=":material/cloud_off:")
        st.info(" ".join(map(widgets.escape, outcome.news)), icon=":material/info:")
