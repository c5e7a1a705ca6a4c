"""The sidebar's menu of workspaces: open, create, export, import and delete."""

import re

import streamlit as st

from components import downloads, streamlit_internals, widgets, workspace
from cropcore.text.catalogue import say


def draw() -> None:
    """It reads no workspace's contents, so it works beside a damaged one."""
    title = say("workspaces.menu", name=widgets.escape(_label(workspace.current().name)))
    menu = st.expander(title, icon=":material/folder_open:", key="workspace_menu", on_change="rerun")
    if not workspace.access().is_remembered:
        st.caption(say("workspaces.no_cookie"))
    if menu.open:
        with menu:
            _choice()
            _actions()


def failure() -> None:
    """Why something was not saved. It floats, since the cell that was typed may lie far down the page."""
    if reason := workspace.take_failure():
        st.toast(widgets.escape(reason), icon=":material/error:", duration="infinite")


def _label(name: str) -> str:
    return say("workspaces.default") if name == workspace.store().default_name else name


def _choice() -> None:
    store, current = workspace.store(), workspace.current()
    if (limit := store.storage.limit_megabytes) is not None:
        st.caption(say("workspaces.about_visitors", used=store.storage.used_megabytes, limit=limit))
    else:
        st.caption(say("workspaces.about_default" if current.is_command_lines else "workspaces.about_named"))
    if len(names := store.names()) > 1:
        st.session_state.workspace_choice = current.name
        labels = {name: _label(name) for name in names}
        st.selectbox(
            say("workspaces.open"), names, format_func=labels.__getitem__, key="workspace_choice", on_change=_open
        )
    with st.form("workspace_new", clear_on_submit=True, border=False):
        hint, limit = say("workspaces.name_hint"), store.max_name_chars
        st.text_input(say("workspaces.new"), max_chars=limit, key="workspace_name", placeholder=hint)
        st.form_submit_button(say("workspaces.create"), icon=":material/add:", on_click=_create)


def _actions() -> None:
    current, key = workspace.current(), f"workspace_file_{workspace.edition()}"
    st.file_uploader(say("workspaces.import"), "zip", key=key, on_change=_import, args=[key])
    with st.container(horizontal=True, gap="xsmall"):
        export_button(say("workspaces.export"), "workspace_export")
        is_default = current.name == workspace.store().default_name
        verb = say("workspaces.empty" if is_default else "workspaces.delete")
        with st.popover(verb, icon=":material/delete:", key=f"workspace_asking_{workspace.edition()}"):
            warning = "workspaces.confirm_command_lines" if current.is_command_lines else "workspaces.confirm"
            st.markdown(say(warning, name=widgets.escape(_label(current.name))))
            st.button(say("workspaces.confirmed"), "workspace_delete", type="primary", on_click=_delete)


def export_button(label: str, key: str) -> None:
    current = workspace.current()
    name = re.sub(r'[\s\\/:*?"<>|]+', "-", current.name)
    downloads.button(label, current.export, f"cropcore-workspace-{name}.zip", "application/zip", key)


def _open() -> None:
    with workspace.reporting():
        workspace.switch_to(workspace.store().open(st.session_state.workspace_choice))


def _create() -> None:
    with workspace.reporting():
        workspace.switch_to(workspace.store().create(st.session_state.workspace_name))


def _import(key: str) -> None:
    if file := st.session_state[key]:
        with workspace.reporting():
            workspace.switch_to(workspace.store().import_file(file.getvalue(), file.name))
            streamlit_internals.release_upload(file)


def _delete() -> None:
    with workspace.reporting():
        workspace.store().delete(workspace.current().name)
        workspace.switch_to(workspace.store().resume())
