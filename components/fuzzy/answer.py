"""The top of the fuzzy page: the visitor's words, and the answer with its cuts beside the conformal band."""

import numpy as np
import streamlit as st

from components import widgets
from components.selection import Selection
from components.widgets import Tile
from cropcore.analysis.explain import fuzzy
from cropcore.analysis.explain.fuzzy import Reasoning
from cropcore.errors import InputError
from cropcore.models.fuzzy import words
from cropcore.models.fuzzy.rules import RuleBase
from cropcore.models.fuzzy.sets import Term, Variable

EXAMPLES = ("rain is low, it is hot", "a good monsoon and cool", "rain is very high, cloudy")


def ask_for_words(base: RuleBase) -> list[Term]:
    """The text is kept in the link, and across pages."""
    if "words" in st.query_params:
        st.session_state.fuzzy_words = st.query_params.words[: words.MAX_CHARACTERS]
    text = st.text_input(
        "Describe the weather in words",
        placeholder=EXAMPLES[0],
        max_chars=words.MAX_CHARACTERS,
        help="What you describe replaces the season's own value. The rest stays as it is.",
        key="fuzzy_words",
        on_change=_remember,
        args=["fuzzy_words"],
        persist_state="session",
    )
    st.pills(
        "Examples",
        EXAMPLES,
        key="fuzzy_example",
        on_change=_remember,
        args=["fuzzy_example"],
        label_visibility="collapsed",
    )
    try:
        stated = words.read(text, base.inputs)
    except InputError as error:
        st.warning(f"{widgets.escape(error)} Your words were left out.", icon=":material/info:")
        return []
    inputs = {variable.name: variable for variable in base.inputs}
    readings = [f"{term} ({_amount(inputs[term.variable], term.word)})" for term in stated]
    if stated:
        st.caption(f"Read as: {'; '.join(readings)}.")
    return stated


def show(reasoning: Reasoning, chosen: Selection, is_edited: bool) -> None:
    widgets.heading(chosen.topic, _sentence(reasoning, chosen, is_edited), _detail(reasoning))
    unit, forecast = chosen.unit, reasoning.forecast
    is_measured = not (is_edited or reasoning.in_paper_units)

    def span(label: str, low: float, high: float, note: str) -> Tile:
        if np.isnan(low):
            return Tile(label, "Empty", note="No rule fires this strongly")
        return Tile(label, f"{unit.number(low)}–{unit.number(high)}", unit.label, note)

    coverages = fuzzy.cut_coverage_pct(forecast.engine.bundle, chosen.crop)
    cuts = [
        span(f"{alpha} cut", low, high, f"Held {pct:.0f}% of past harvests" if is_measured else "Coverage not measured")
        for alpha, (low, high), pct in zip(fuzzy.ALPHAS, reasoning.monthly_cuts_t_ha[-1], coverages, strict=True)
    ]
    # Words move the band as a scenario does. It says nothing of rules that were never backtested.
    moved = reasoning.yield_t_ha / forecast.yield_t_ha[0] if is_measured else 1
    low, high = (bound[0] * moved for bound in forecast.band_t_ha)
    note = "Calibrated on past errors" if is_measured else "Of the fuzzy model's own forecast"
    label, source = ("Centroid", "Of the output set") if reasoning.firings else ("Baseline", "From earlier yields")
    widgets.tiles(
        Tile(label, unit.number(reasoning.yield_t_ha), unit.label, source, tone="main"),
        *reversed(cuts),
        span(f"Conformal {chosen.level}% band", low, high, note),
    )


def _sentence(reasoning: Reasoning, chosen: Selection, is_edited: bool) -> str:
    figure = f"{chosen.unit.text(reasoning.yield_t_ha)} of {chosen.crop.phrase} in {chosen.place}"
    if not reasoning.firings:
        return f"No rule fires in this weather, so the answer is the baseline: {figure}."
    whose = "Your rules" if is_edited else "The rules"
    if reasoning.in_paper_units:
        return f"{whose}, in the paper's terms, give {figure}."
    change = round(100 * (reasoning.yield_t_ha / reasoning.t_ha_per_unit - 1))
    against = f"{abs(change)}% {'above' if change > 0 else 'below'}" if change else "as in"
    return f"{whose} give {figure}, {against} a year of normal weather."


def _detail(reasoning: Reasoning) -> str:
    if reasoning.in_paper_units:
        return "These rules compare districts and ignore this one's own yields: a study of the method, not a forecast."
    if strongest := next((firing.rule for firing in reasoning.firings if firing.rule.conditions), None):
        return f"The strongest weather rule: {str(strongest).lower()}."
    if reasoning.stated or reasoning.forecast.drivers.weather.departures.any():
        return "No rule about the weather fires."
    return "None of this season's weather is known yet. Describe some in words, or choose an earlier year."


def _amount(variable: Variable, word: str) -> str:
    number = f"{words.typical_value(variable, word):{'+' if variable.limits[0] < 0 else ''}g}".replace("-", "−")
    return f"{number} {variable.unit}".replace(" %", "%")


def _remember(key: str) -> None:
    st.query_params.words, st.session_state.fuzzy_example = st.session_state[key] or "", None
