"""What the What-if page keeps besides the scenario: saved plans and typed prices, in the link and across pages."""

import math
from urllib.parse import parse_qsl, urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from cropcore.catalog import crops
from cropcore.catalog.crops import Crop
from cropcore.errors import InputError
from cropcore.features.scenario import Scenario

PLANS = ("a", "b", "c")
MAX_INR_PER_QUINTAL = 1e6
PARAMS = (*(f"plan_{plan}" for plan in PLANS), *(f"price_{crop}" for crop in crops.names()))
# A plan of no change has no parameters, and an empty value would read as no plan.
NO_CHANGE = "none"


def follow() -> None:
    """Like the shell, reads the link on arrival and on Back or Forward, and otherwise only writes it."""
    context = get_script_run_ctx()
    if "what_if_kept" not in st.session_state or (context and context.is_history_navigation):
        _kept().update({name: st.query_params[name] for name in PARAMS if name in st.query_params})
    _write()


def plan(name: str) -> Scenario | None:
    """None if nothing is saved there, or the link's text for it cannot be read."""
    text = _kept().get(f"plan_{name}")
    try:
        return Scenario.from_params(dict(parse_qsl(text))) if text else None
    except InputError:
        return None


def set_plan(name: str, scenario: Scenario | None) -> None:
    _kept()[f"plan_{name}"] = "" if scenario is None else urlencode(scenario.to_params()) or NO_CHANGE
    _write()


def price(crop: Crop) -> float | None:
    """The visitor's own, in rupees a quintal."""
    try:
        inr_per_quintal = float(_kept().get(f"price_{crop.name}") or math.nan)
    except ValueError:
        return None
    return inr_per_quintal if 1 <= inr_per_quintal <= MAX_INR_PER_QUINTAL else None


def set_price(crop: Crop, inr_per_quintal: float | None) -> None:
    _kept()[f"price_{crop.name}"] = "" if inr_per_quintal is None else str(inr_per_quintal).removesuffix(".0")
    _write()


def _kept() -> dict[str, str]:
    return st.session_state.setdefault("what_if_kept", {})


def _write() -> None:
    link = st.query_params.to_dict()
    wanted = {name: value for name, value in (link | _kept()).items() if value or name not in PARAMS}
    if wanted != link:
        st.query_params.from_dict(wanted)
