"""The pages, and the way from one to another."""

from pathlib import Path

import streamlit as st

from components import ROOT

# Each page's file, title and icon, by section. The officials' pages stand in the bar itself.
SECTIONS = {
    "": (
        ("forecast", "Forecast", "agriculture"),
        ("map", "Map", "map"),
        ("what_if", "What-if", "tune"),
        ("outlook", "Outlook", "summarize"),
        ("insurance", "Insurance", "shield"),
        ("data", "Data", "database"),
        ("tour", "Tour", "tour"),
    ),
    "For analysts": (
        ("explain", "Explain", "waterfall_chart"),
        ("fuzzy", "Fuzzy rules", "hub"),
        ("models", "Models", "leaderboard"),
        ("uncertainty", "Uncertainty", "target"),
    ),
}


def path(page: str) -> Path:
    """For `st.page_link` and `st.switch_page`."""
    return ROOT / "pages" / f"{page}.py"


def menu() -> st.Page:
    """Draws the menu and returns the page to run. The first page is also served at the root."""
    pages = {
        section: [
            st.Page(path(page), title=title, icon=f":material/{icon}:", url_path=page) for page, title, icon in entries
        ]
        for section, entries in SECTIONS.items()
    }
    return st.navigation(pages, position="top")
