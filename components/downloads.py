"""The offer to download the ministry's records, shown in place of a view that needs them."""

import streamlit as st

from components import widgets
from cropcore.errors import CropcoreError


def offer_records(purpose: str, key: str = "download_records") -> None:
    """`purpose` completes "Download the ministry's yield records to ...". The page reruns once they are here."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"Download the ministry's yield records to {purpose}. It is needed only once.", width="stretch")
        wanted = st.button("Download records", icon=":material/download:", key=key)
    if wanted:
        pull_records()


def pull_records() -> None:
    """Downloads with a progress bar, from `CROPCORE_MIRROR` if that is set, and reruns the page."""
    from cropcore.sources import download

    bar = st.progress(0.0, "Downloading the records")

    def advance(done: int, total: int) -> None:
        bar.progress(done / total, f"Downloading file {done} of {total}" if done < total else "Checking the records")

    try:
        download.pull(progress=advance)
    except CropcoreError as error:
        bar.error(widgets.escape(error), icon=":material/cloud_off:")
        return
    st.rerun()
