"""The workspace that this tab has open. Whatever a page saves there outlasts the tab and the server."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import streamlit as st

from components.access import Access
from cropcore import CropcoreError, Forecaster, Workspace, Workspaces


@dataclass
class _Open:
    access: Access
    store: Workspaces
    workspace: Workspace
    edition: str = field(default_factory=secrets.token_hex)


def resume() -> None:
    """At the start of each run: the visitor may have reconnected, and another tab may have deleted the workspace."""
    before = st.session_state.get("workspace")
    access = Access.of_connection(before and before.access)
    if before is None or before.access != access or not before.workspace.exists:
        store = Forecaster.workspaces(access.token)
        st.session_state.workspace = _Open(access, store, store.resume())


def current() -> Workspace:
    return _open().workspace


def store() -> Workspaces:
    return _open().store


def access() -> Access:
    return _open().access


def edition() -> str:
    """For the key of a widget that shows what is saved, so that its edits never pass into another workspace."""
    return _open().edition


def switch_to(workspace: Workspace) -> None:
    st.session_state.workspace = _Open(access(), store(), workspace)


def save(**sections: Mapping[str, float | str | None]) -> bool:
    """As `Workspace.save`. Returns whether it worked; if not, the page says why."""
    with reporting():
        current().save(**sections)
        return True
    return False


@contextmanager
def reporting() -> Iterator[None]:
    """For callbacks, whose errors do not reach the shell."""
    try:
        yield
    except CropcoreError as error:
        st.session_state.workspace_failure = str(error)


def take_failure() -> str:
    return st.session_state.pop("workspace_failure", "")


def _open() -> _Open:
    if "workspace" not in st.session_state:
        resume()
    return st.session_state.workspace
