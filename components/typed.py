"""Prices, saved plans and numbers that a visitor types. They are kept as text, so each is checked here."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from components import visitor, workspace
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
    """None if nothing is there, or its text cannot be read. A link's plan is shown in place of the saved one."""
    text = _plan_text(name)
    try:
        return Scenario.from_params(dict(parse_qsl(text))) if text else None
    except InputError:
        return None


def is_plan_saved(name: str) -> bool:
    """Whether the one on show is the workspace's, and not only the link's."""
    return _plan_text(name) == workspace.current().entries.plans.get(name)


def save_plan(name: str, scenario: Scenario) -> None:
    if workspace.save(plans={name: urlencode(scenario.to_params()) or NO_CHANGE}):
        visitor.set_typed(f"plan_{name}", None)


def clear_plan(name: str) -> None:
    """Clearing someone else's brings back the visitor's own."""
    if is_plan_saved(name):
        workspace.save(plans={name: None})
    visitor.set_typed(f"plan_{name}", None)


def share_plan(name: str) -> None:
    visitor.set_typed(f"plan_{name}", _plan_text(name))


def _plan_text(name: str) -> str:
    return visitor.typed(f"plan_{name}") or workspace.current().entries.plans.get(name, "")
