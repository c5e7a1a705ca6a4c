"""Run these, and the test of Back in test_shell.py, before raising the cap on Streamlit's version."""

import re

import streamlit as st
from streamlit import delta_generator, env_util
from streamlit.testing.v1 import AppTest

from components import ROOT, streamlit_internals


def test_no_other_file_reaches_into_streamlit():
    inner = re.compile(
        r"(?:from|import) streamlit\.(?!typing\b|errors\b|components\.v\d)|from streamlit import|\bst\._"
    )
    files = [path for folder in ("components", "pages", "cropcore") for path in (ROOT / folder).rglob("*.py")]
    assert [path.name for path in files if inner.search(path.read_text())] == ["streamlit_internals.py"]


def test_an_ordinary_run_is_not_back_or_forward():
    def page():
        import streamlit as st

        from components import streamlit_internals

        st.session_state.is_back = streamlit_internals.is_back_or_forward()

    assert AppTest.from_function(page).run(timeout=60).session_state.is_back is False


def test_a_released_upload_leaves_memory():
    def page():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from components import streamlit_internals

        def held():
            return len(context.uploaded_file_mgr.get_files(context.session_id, [file.file_id]))

        context = get_script_run_ctx()
        if file := st.file_uploader("A file"):
            before = held()
            streamlit_internals.release_upload(file)
            st.session_state.held = before, held()

    app = AppTest.from_function(page).run(timeout=60)
    assert app.file_uploader[0].set_value(("yields.csv", b"year", "text/csv")).run().session_state.held == (1, 0)


def test_the_check_for_a_repl_is_skipped(monkeypatch):
    checks = []
    monkeypatch.setattr(env_util, "is_repl", lambda: checks.append("checked"))
    for skip in (False, True):
        monkeypatch.setattr(delta_generator, "_use_warning_has_been_displayed", False)
        if skip:
            streamlit_internals.skip_repl_check()
        st.empty()
    assert checks == ["checked"]
