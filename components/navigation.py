"""The pages, and the way from one to another."""

from pathlib import Path

import streamlit as st

from components import ROOT
from cropcore import Message
from cropcore.text.catalogue import say

# Each page's file, title and icon, by section. The officials' pages stand in the bar itself.
MAIN = {
    "forecast": (Message("shell.forecast"), "agriculture"),
    "map": (Message("shell.map"), "map"),
    "what_if": (Message("shell.what_if"), "tune"),
    "outlook": (Message("shell.outlook"), "summarize"),
    "insurance": (Message("shell.insurance"), "shield"),
    "data": (Message("shell.data"), "database"),
    "tour": (Message("shell.tour"), "tour"),
}
FOR_ANALYSTS = {
    "explain": (Message("shell.explain"), "waterfall_chart"),
    "fuzzy": (Message("shell.fuzzy"), "hub"),
    "models": (Message("shell.models"), "leaderboard"),
    "uncertainty": (Message("shell.uncertainty"), "target"),
}


def path(page: str) -> Path:
    """For `st.page_link` and `st.switch_page`."""
    return ROOT / "pages" / f"{page}.py"


def menu() -> st.Page:
    """Draws the menu and returns the page to run. The first page is also served at the root."""
    pages = {
        section: [
            st.Page(path(page), title=str(title), icon=f":material/{icon}:", url_path=page)
            for page, (title, icon) in entries.items()
        ]
        for section, entries in (("", MAIN), (say("shell.for_analysts"), FOR_ANALYSTS))
    }
    return st.navigation(pages, position="top")
