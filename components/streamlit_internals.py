"""What Streamlit has no public API for. pyproject.toml caps its version for the sake of this file alone."""

from collections.abc import Callable
from typing import Any

from streamlit import delta_generator, runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile

# What `st.container`, `st.empty` and `st.columns` return.
type Container = delta_generator.DeltaGenerator


def is_back_or_forward() -> bool:
    """Whether the browser's history caused this run."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def session_value(key: str) -> Any:
    """None on a thread that serves no visitor. Unlike `st.session_state`, reading it never interrupts the run."""
    context = get_script_run_ctx(suppress_warning=True)
    state: Any = context.session_state._state if context else {}
    return state[key] if key in state else None  # noqa: SIM401


def run_watcher() -> Callable[[], bool]:
    """Tells another thread whether this visitor's page has a run going or waiting."""
    context = get_script_run_ctx()

    def is_running() -> bool:
        found = context and runtime.get_instance()._session_mgr.get_session_info(context.session_id)
        return bool(found and found.session._scriptrunner)

    return is_running


def release_upload(file: UploadedFile) -> None:
    """Streamlit would keep the file's bytes until the visit ends."""
    if (context := get_script_run_ctx()) and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def skip_repl_check() -> None:
    """That one-off check resolves the path of every loaded module, which would delay the first page."""
    delta_generator._use_warning_has_been_displayed = True
