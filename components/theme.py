"""One palette for light and dark pages. Its mid-tones read on both, and stay apart for colour-blind readers."""

import json
from functools import cache

import streamlit as st

from components import ASSETS
from cropcore.text.catalogue import say

TEAL, AMBER, BLUE, PLUM, RED, SKY, OLIVE, GREY = CATEGORICAL = (
    "#14907F", "#D9822B", "#3F7FCB", "#B565A7", "#C8503C", "#56B4E9", "#B39B1D", "#8A949C",
)  # fmt: skip

FORECAST = TEAL
SCENARIO = AMBER
OBSERVED = BLUE
REFERENCE = GREY
GAIN, LOSS = TEAL, RED
DRIVER_GROUPS = {"climate": BLUE, "vegetation": TEAL, "soil": AMBER, "management": PLUM}

# Scales run from low to high.
GREENS = ("#F1F5C4", "#CDE6A5", "#9BD194", "#62B789", "#2F9A7F", "#137A6E", "#0A5857")
PURPLES = ("#F1ECF6", "#DCD2EA", "#C2B2DB", "#A58FCA", "#886BB6", "#6B489E", "#4E2A7F")
ORANGES = ("#FDF1DC", "#FBDCAE", "#F7BE7C", "#EE9A4E", "#DB732E", "#B8501C", "#8A3512")
DIVERGING = ("#A6451A", "#DB8A43", "#F3CD9A", "#F4F1E1", "#A9D8CC", "#4BA898", "#0B6B62")


def translucent(colour: str, opacity: float) -> str:
    """
    >>> translucent("#14907F", 0.2)
    'rgba(20,144,127,0.2)'
    """
    return "rgba({},{},{},{})".format(*rgb(colour), opacity)


def rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour.removeprefix("#")))


def plotly_scale(colours: tuple[str, ...]) -> list[tuple[float, str]]:
    return [(index / (len(colours) - 1), colour) for index, colour in enumerate(colours)]


def apply() -> None:
    st.logo(_asset("logo.svg"), icon_image=_asset("mark.svg"), size="large")
    words = {"look-up": say("finding.look_up"), "menu": say("finding.menu")}
    variables = "".join(f"--{name}: {json.dumps(text, ensure_ascii=False)};" for name, text in words.items())
    st.html(f"<style>{_asset('style.css')}:root {{ {variables} }}</style>")


def page_icon() -> str:
    return _asset("mark.svg")


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
