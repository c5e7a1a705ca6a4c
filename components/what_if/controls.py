"""The What-if page's controls. Each shows the visitor's scenario, and changes it from its callback."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from components import typed, visitor
from components.selection import Selection
from cropcore import MODELS, Forecast, Lever, Message, Scenario, constants
from cropcore.catalog.dates import MONTHS, year_label
from cropcore.catalog.variables import SOIL
from cropcore.text import wording
from cropcore.text.catalogue import say

FORMATS = {"°C": "%+.1f °C", "%": "%+d%%", "points": Message("what_if_page.points_format")}
# The fragments that a slider redraws. The controls are left out, which spares the browser much of its work.
PRESETS_PART, RESULTS_PART = "what_if_presets", "what_if_results"
SOIL_LABELS = {
    "soil_nitrogen": Message("what_if_page.soil_nitrogen"),
    "soil_phosphorus": Message("what_if_page.soil_phosphorus"),
    "soil_potassium": Message("what_if_page.soil_potassium"),
    "soil_carbon": Message("what_if_page.soil_carbon"),
    "soil_alkalinity": Message("what_if_page.soil_alkalinity"),
    "soil_salinity": Message("what_if_page.soil_salinity"),
}
HINTS = {
    "irrigation_points": Message("what_if_page.irrigation_help"),
    "fertiliser_pct": Message("what_if_page.fertiliser_help"),
}


def wired(name: str, value: object, apply: Callable[[Any], None]) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and pass a new one to `apply`."""
    key = f"what_if_{name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: apply(st.session_state[key])}


def change(**fields: Any) -> None:
    visitor.set_scenario(replace(visitor.scenario(), **fields))


def open_scenario(scenario: Scenario) -> None:
    """For a callback inside a fragment: it redraws the whole page, so that the sliders follow."""
    visitor.set_scenario(scenario)
    st.rerun()


@st.fragment(key=PRESETS_PART)
def shortcuts() -> None:
    """A row of presets, and the way back to no change."""
    shown = next((str(preset.label) for preset in constants.PRESETS if preset.is_in(visitor.scenario())), None)
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        wiring = wired("preset", shown, _apply_preset)
        st.pills(
            say("what_if_page.presets"),
            [str(preset.label) for preset in constants.PRESETS],
            label_visibility="collapsed",
            wrap=True,
            **wiring,
        )
        st.button(say("what_if_page.reset"), icon=":material/restart_alt:", on_click=_reset, type="tertiary")


def sliders(chosen: Selection, plain: Forecast) -> None:
    """`plain` is the forecast without the scenario."""
    scenario = visitor.scenario()
    _slider(constants.LEVERS["temperature_c"], chosen.model)
    _slider(constants.LEVERS["rain_pct"], chosen.model)
    months, like = st.columns(2, gap="xsmall", wrap=False)
    months.multiselect(
        say("what_if_page.in_these_months"),
        [MONTHS[month] for month in plain.query.window.calendar_months],
        format_func=lambda month: wording.short_month(MONTHS.index(month)),
        placeholder=say("what_if_page.all_twelve"),
        **wired("months", list(scenario.months), lambda value: change(months=value)),
    )
    years = {*visitor.forecaster().what_if.weather_years(plain.query.calendar), scenario.weather_like} - {None}
    like.selectbox(
        say("what_if_page.on_weather_of"),
        sorted(filter(None, years), reverse=True),
        index=None,
        format_func=year_label,
        placeholder=say("what_if_page.this_season"),
        **wired("weather_like", scenario.weather_like, lambda value: change(weather_like=value)),
    )
    _slider(constants.LEVERS["monsoon_rain_pct"], chosen.model, "what_if_page.monsoon_slider")
    share = visitor.forecaster().what_if.irrigated_share(plain)
    label = "what_if_page.irrigation_slider" if math.isfinite(share) else "finding.irrigation_slider"
    _slider(constants.LEVERS["irrigation_points"], chosen.model, label, share=share)
    if math.isnan(share):
        st.caption(say("finding.irrigation_doubted", share=plain.mean(plain.drivers.history.irrigated_share)))
    _slider(constants.LEVERS["fertiliser_pct"], chosen.model)

    more = st.expander(say("what_if_page.more"), key="what_if_more", on_change="rerun")
    if more.open:
        with more:
            typed.price_input(chosen.crop, chosen.year, "what_if_price")
            _soil_and_vegetation(plain)


def _apply_preset(label: str | None) -> None:
    preset = next((preset for preset in constants.PRESETS if str(preset.label) == label), constants.NO_WEATHER)
    open_scenario(preset.applied_to(visitor.scenario()))


def _reset() -> None:
    """Saved plans are kept."""
    visitor.clear_scenario()
    typed.set_price(visitor.selection().crop, None)
    st.rerun()


def _label(text: str, moves: str, model: str) -> str:
    return text if moves in MODELS[model].responds_to else say("what_if_page.unused_control", label=text)


def _slider(lever: Lever, model: str, key: str = "", **facts: object) -> None:
    """`key` names a label that says more than the lever's own."""
    scenario = visitor.scenario()

    def slide(value: float) -> None:
        visitor.set_scenario(lever.moved(visitor.scenario(), value))
        st.rerun([PRESETS_PART, RESULTS_PART])

    st.slider(
        _label(say(key, lever=lever.label, **facts) if key else str(lever.label), lever.moves, model),
        *lever.span(scenario),
        step=float(lever.step),
        format=str(FORMATS[lever.unit]),
        help=str(HINTS.get(lever.field, "")) or None,
        **wired(lever.field, getattr(scenario, lever.field), slide),
    )


def _soil_and_vegetation(plain: Forecast) -> None:
    scenario = visitor.scenario()
    _index_input(
        say("what_if_page.peak_greenness_ndvi"),
        "ndvi",
        "vegetation",
        scenario.ndvi,
        say("what_if_page.from_weather"),
        lambda value: change(ndvi=value),
    )
    st.caption(say("what_if_page.ndvi_caption"))
    st.caption(say("what_if_page.soil_caption"))
    for column, name in enumerate(variable.name for variable in SOIL):

        def set_soil(value: float | None, name: str = name) -> None:
            soil = dict(visitor.scenario().soil) | {name: value}
            change(soil={index: given for index, given in soil.items() if given is not None})

        recorded = say("what_if_page.on_record", index=plain.mean(plain.drivers.soil[:, column]))
        label = str(SOIL_LABELS[name])
        _index_input(label, name, "soil", dict(scenario.soil).get(name), recorded, set_soil)


def _index_input(
    label: str, name: str, moves: str, value: float | None, blank: str, apply: Callable[[Any], None]
) -> None:
    low, high = float(constants.CHANGES[name].low), float(constants.CHANGES[name].high)
    label = _label(label, moves, visitor.selection().model)
    st.number_input(label, low, high, None, 0.05, placeholder=blank, **wired(name, value, apply))
