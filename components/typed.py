"""Prices, saved plans and numbers that a visitor types. They are kept as the link's text, so each is checked here."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from components import visitor
from cropcore import InputError, Scenario, constants
from cropcore.catalog import prices
from cropcore.catalog.crops import Crop
from cropcore.text.catalogue import say

# A plan of no change has no parameters, and an empty value would read as no plan.
NO_CHANGE = "none"


def number(name: str, low: float, high: float) -> float | None:
    """None if there is none, or the link's is not a number from `low` to `high`."""
    try:
        value = float(visitor.typed(name))
    except ValueError:
        return None
    return value if low <= value <= high else None


def price(crop: Crop) -> float | None:
    """The visitor's own, in rupees a quintal."""
    return number(f"price_{crop.name}", 1, constants.MAX_INR_PER_QUINTAL)


def set_price(crop: Crop, inr_per_quintal: float | None) -> None:
    visitor.set_typed(f"price_{crop.name}", inr_per_quintal)


def price_input(crop: Crop, year: int, key: str, **style: Any) -> None:
    """It shows the visitor's price or the support price, and is empty for a crop that has neither."""
    shown = prices.find(crop, year, price(crop))
    st.session_state[key] = shown.inr_per_quintal
    st.number_input(
        say("shell.price", produce=shown.produce),
        1.0,
        float(constants.MAX_INR_PER_QUINTAL),
        None,
        step=25.0,
        format="%g",
        key=key,
        on_change=lambda: set_price(crop, st.session_state[key]),
        **style,
    )


def plan(name: str) -> Scenario | None:
    """None if nothing is saved there, or the link's text for it cannot be read."""
    text = visitor.typed(f"plan_{name}")
    try:
        return Scenario.from_params(dict(parse_qsl(text))) if text else None
    except InputError:
        return None


def set_plan(name: str, scenario: Scenario | None) -> None:
    visitor.set_typed(f"plan_{name}", None if scenario is None else urlencode(scenario.to_params()) or NO_CHANGE)
