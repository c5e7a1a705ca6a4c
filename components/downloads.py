"""The offer to download the ministry's records, shown in place of a view that needs them."""

import streamlit as st

from components import visitor, widgets
from cropcore import CropcoreError
from cropcore.text.catalogue import say


def offer_records(offer: str, key: str = "download_records") -> None:
    """`offer` says what the records would add here. The page reruns once they have come."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(offer, width="stretch")
        wanted = st.button(say("shell.download_records"), icon=":material/download:", key=key)
    if wanted:
        pull_records()


def pull_records() -> None:
    """Downloads with a progress bar, from `CROPCORE_MIRROR` if that is set, and reruns the page."""
    bar = st.progress(0.0, say("shell.downloading"))

    def advance(done: int, total: int) -> None:
        bar.progress(
            done / total,
            say("shell.downloading_file", done=done, total=total) if done < total else say("shell.checking_records"),
        )

    try:
        visitor.forecaster().data.pull(progress=advance)
    except CropcoreError as error:
        bar.error(widgets.escape(error), icon=":material/cloud_off:")
        return
    st.rerun()
