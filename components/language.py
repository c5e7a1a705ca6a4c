"""The visitor's language: its switch, its place in the link, and its font."""

import os
from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st
from babel import Locale

from components import streamlit_internals
from cropcore import InputError
from cropcore.text import languages
from cropcore.text.catalogue import say
from cropcore.text.languages import ENGLISH, named

PARAM = "language"


def follow_link() -> None:
    """Like the rest of the link, it is read on arrival and on Back or Forward. It comes first, for the menu's sake."""
    languages.otherwise = _of_visitor
    if PARAM not in st.session_state or streamlit_internals.is_back_or_forward():
        st.session_state[PARAM] = _opening()
        with suppress(InputError):
            st.session_state[PARAM] = languages.checked(st.query_params.get(PARAM))


def params() -> dict[str, str]:
    return {} if languages.current() == _opening() == ENGLISH else {PARAM: languages.current()}


def switch() -> None:
    """Each language is offered in its own words."""

    def remember() -> None:
        st.session_state[PARAM] = st.session_state.pick_language

    st.session_state.pick_language = code = languages.current()
    names = {each: Locale(each).display_name for each in languages.available()}
    style: dict[str, Any] = {"label_visibility": "collapsed", "required": True, "width": "content"}
    st.segmented_control(
        say("shell.language"),
        list(names),
        format_func=lambda code: str(names[code]),
        key="pick_language",
        on_change=remember,
        **style,
    )
    if code != ENGLISH:
        st.caption(say("shell.model_made"))
    faces = "".join(
        f'@font-face {{ font-family: "Local Script"; font-weight: {weights}; src: url(fonts/{code}/{weight}.ttf); }}'
        for weight, weights in zip(languages.WEIGHTS, ("100 500", "501 900"), strict=True)
    )
    with st.container(key="unseen_language"):
        script = f"<script>document.documentElement.lang = '{code}'</script>"
        st.html(f"<div><style>{faces}</style>{script}</div>", unsafe_allow_javascript=True)


def cells(rows: pd.DataFrame) -> pd.DataFrame:
    """For showing, with its places, crops and other terms in the visitor's language."""
    if languages.current() == ENGLISH:
        return rows
    return rows.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(_cell))


def _cell(value: object) -> object:
    return named(value) if isinstance(value, str) else value


def _opening() -> str:
    return os.environ.get(languages.OPENING_LANGUAGE, ENGLISH)


def _of_visitor() -> str:
    return streamlit_internals.session_value(PARAM) or ENGLISH
