"""The top of the fuzzy page: the visitor's words, and the answer with its cuts beside the conformal band."""

import numpy as np
import streamlit as st

from components import visitor, widgets
from components.selection import Selection
from components.widgets import Tile
from cropcore import FuzzyVariable, InputError, Reasoning, RuleBase, Term
from cropcore.text.catalogue import say
from cropcore.text.languages import named

EXAMPLES = ("rain is low, it is hot", "a good monsoon and cool", "rain is very high, cloudy")


def ask_for_words(base: RuleBase) -> list[Term]:
    """The text is kept in the link, and across pages."""
    fuzzy = visitor.forecaster().fuzzy
    if "words" in st.query_params:
        st.session_state.fuzzy_words = st.query_params.words[: fuzzy.max_characters]
    text = st.text_input(
        say("fuzzy_page.describe_weather_in_words"),
        placeholder=named(EXAMPLES[0]),
        max_chars=fuzzy.max_characters,
        help=say("fuzzy_page.words_help"),
        key="fuzzy_words",
        on_change=_remember,
        args=["fuzzy_words"],
        persist_state="session",
    )
    st.pills(
        say("fuzzy_page.examples"),
        list(map(named, EXAMPLES)),
        key="fuzzy_example",
        on_change=_remember,
        args=["fuzzy_example"],
        label_visibility="collapsed",
        wrap=True,
    )
    try:
        stated = fuzzy.read_words(text, base.inputs)
    except InputError as error:
        st.warning(say("fuzzy_page.words_left_out", error=widgets.escape(error)), icon=":material/info:")
        return []
    inputs = {variable.name: variable for variable in base.inputs}
    readings = [f"{term} ({_amount(inputs[term.variable], term.word)})" for term in stated]
    if stated:
        st.caption(say("fuzzy_page.read_as", readings="; ".join(readings)))
    return stated


def show(reasoning: Reasoning, chosen: Selection, is_edited: bool) -> None:
    widgets.heading(chosen.topic, _sentence(reasoning, chosen, is_edited), _detail(reasoning))
    unit, forecast, fuzzy = chosen.unit, reasoning.forecast, visitor.forecaster().fuzzy
    is_measured = not (is_edited or reasoning.in_paper_units)

    def span(label: str, low: float, high: float, note: str) -> Tile:
        if np.isnan(low):
            return Tile(label, say("fuzzy_page.empty"), note=say("fuzzy_page.no_rule_fires_this_strongly"))
        return Tile(label, f"{unit.number(low)}–{unit.number(high)}", unit.label, note)

    coverages = fuzzy.cut_coverage_pct(chosen.crop)
    cuts = [
        span(
            say("fuzzy_page.cut", alpha=alpha),
            low,
            high,
            say("fuzzy_page.held_of_past_harvests", pct=pct)
            if is_measured
            else say("fuzzy_page.coverage_not_measured"),
        )
        for alpha, (low, high), pct in zip(fuzzy.alphas, reasoning.monthly_cuts_t_ha[-1], coverages, strict=True)
    ]
    # Words move the band as a scenario does. It says nothing of rules that were never backtested.
    moved = reasoning.yield_t_ha / forecast.yield_t_ha[0] if is_measured else 1
    low, high = (bound[0] * moved for bound in forecast.band_t_ha)
    note = say("fuzzy_page.calibrated_on_past_errors") if is_measured else say("fuzzy_page.own_forecast_note")
    label, source = (
        (say("fuzzy_page.centroid"), say("fuzzy_page.of_output_set"))
        if reasoning.firings
        else (say("fuzzy_page.baseline"), say("fuzzy_page.from_earlier_yields"))
    )
    widgets.tiles(
        Tile(label, unit.number(reasoning.yield_t_ha), unit.label, source, tone="main"),
        *reversed(cuts),
        span(say("fuzzy_page.conformal_band", level=chosen.level), low, high, note),
    )


def _sentence(reasoning: Reasoning, chosen: Selection, is_edited: bool) -> str:
    facts = {"figure": chosen.unit.text(reasoning.yield_t_ha), "crop": chosen.crop, "place": chosen.place}
    if not reasoning.firings:
        return say("fuzzy_page.answer_baseline", **facts)
    if reasoning.in_paper_units:
        return say("fuzzy_page.own_answer_paper" if is_edited else "fuzzy_page.answer_paper", **facts)
    change = round(100 * (reasoning.yield_t_ha / reasoning.t_ha_per_unit - 1))
    if change > 0:
        key = "fuzzy_page.own_answer_above" if is_edited else "fuzzy_page.answer_above"
    elif change < 0:
        key = "fuzzy_page.own_answer_below" if is_edited else "fuzzy_page.answer_below"
    else:
        key = "fuzzy_page.own_answer_level" if is_edited else "fuzzy_page.answer_level"
    return say(key, change=abs(change), **facts)


def _detail(reasoning: Reasoning) -> str:
    if reasoning.in_paper_units:
        return say("fuzzy_page.paper_detail")
    if strongest := next((firing.rule for firing in reasoning.firings if firing.rule.conditions), None):
        return say("fuzzy_page.strongest_rule", rule=str(strongest).lower())
    if reasoning.stated or reasoning.forecast.drivers.weather.departures.any():
        return say("fuzzy_page.no_weather_rule")
    return say("fuzzy_page.no_weather")


def _amount(variable: FuzzyVariable, word: str) -> str:
    value = visitor.forecaster().fuzzy.typical_value(variable, word)
    number = f"{value:{'+' if variable.limits[0] < 0 else ''}g}".replace("-", "−")
    return f"{number} {variable.unit}".replace(" %", "%")


def _remember(key: str) -> None:
    st.query_params.words, st.session_state.fuzzy_example = st.session_state[key] or "", None
