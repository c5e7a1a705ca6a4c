"""The pages, and the way from one to another."""

from pathlib import Path

import streamlit as st

from components import ROOT
from cropcore import Message
from cropcore.text.catalogue import say

# Each page's file and title, by job. Reading one forecast is the commonest, so its pages stand in the bar itself.
JOBS: dict[Message | str, dict[str, Message]] = {
    "": {
        "district": Message("overview.title"),
        "forecast": Message("menu.forecast"),
        "map": Message("menu.map"),
        "explain": Message("menu.explain"),
        "fuzzy": Message("menu.fuzzy"),
        "uncertainty": Message("menu.uncertainty"),
    },
    Message("menu.reports"): {
        "estimate": Message("menu.estimate"),
        "watch": Message("menu.watch"),
        "insurance": Message("menu.insurance"),
    },
    Message("menu.planning"): {"what_if": Message("menu.what_if"), "plan": Message("menu.plan")},
    Message("menu.more"): {
        "data": Message("menu.data"),
        "models": Message("menu.models"),
        "tour": Message("menu.tour"),
    },
}


def path(page: str) -> Path:
    """For `st.page_link` and `st.switch_page`."""
    return ROOT / "pages" / f"{page}.py"


def menu() -> st.Page:
    """Draws the menu and returns the page to run. The forecast is served at the root."""
    pages = {
        str(job): [
            st.Page(path(page), title=str(title), url_path=page, default=page == "forecast")
            for page, title in titles.items()
        ]
        for job, titles in JOBS.items()
    }
    # Saved links to /outlook open the estimate's view of one crop.
    pages[""].append(st.Page(path("estimate"), title=say("menu.estimate"), url_path="outlook", visibility="hidden"))
    if (page := st.navigation(pages, position="top")).url_path == "outlook" and not st.query_params.get("view"):
        st.query_params["view"] = "crop"
    return page
