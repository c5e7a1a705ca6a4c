"""Files for the visitor, and the offer to fetch the ministry's records in place of a view that needs them."""

import time
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from components import streamlit_internals, visitor, widgets
from cropcore import CropcoreError, Forecaster
from cropcore.text import languages
from cropcore.text.catalogue import say

# A table sends its edit 150 ms after the click that closes the cell, and so after that click's own request.
EDIT_DELAY_S = 0.5
LONGEST_RUN_S = 20


def button(label: str, content: Callable[[], bytes], file_name: str, mime: str, key: str, **style: Any) -> None:
    """The file is made on a click. That click may also end an edit, so it waits for the page to take that in, and
    uses the `content` that the page then gives."""
    newest, is_running = st.session_state.setdefault("downloads", {}), streamlit_internals.run_watcher()
    newest[key], spoken = (file_name, content), languages.current()

    def with_every_edit() -> bytes:
        time.sleep(EDIT_DELAY_S)
        deadline = time.monotonic() + LONGEST_RUN_S
        while is_running():
            if time.monotonic() > deadline:
                raise TimeoutError  # The button says that it failed, which is better than a file without the edit.
            time.sleep(0.02)
        newest_name, newest_content = newest[key]
        with languages.in_language(spoken):
            return newest_content() if newest_name == file_name else content()

    style = {"icon": ":material/download:"} | style
    st.download_button(label, with_every_edit, file_name, mime, key=key, on_click="ignore", **style)


def csv(label: str, rows: Callable[[], pd.DataFrame], file_name: str, key: str) -> None:
    button(label, lambda: Forecaster.files.csv_file(rows()), file_name, "text/csv", key)


def offer_records(offer: str, key: str = "download_records") -> None:
    """`offer` says what the records would add here. The page reruns once they have come."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(offer, width="stretch")
        wanted = st.button(
            say("shell.download_records"), icon=":material/download:", key=key, disabled=not visitor.is_at_server()
        )
        if not visitor.is_at_server():
            st.caption(say("shell.only_at_server"))
    if wanted and visitor.is_at_server():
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
