"""The What-if page's controls. Each shows the visitor's scenario, and changes it from its callback."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from components import typed, visitor
from components.selection import Selection
from cropcore.analysis import presets
from cropcore.analysis.curves import LEVERS, Lever
from cropcore.analysis.outlook import MAX_INR_PER_QUINTAL
from cropcore.catalog import calendars, prices
from cropcore.catalog.dates import MONTH_NAMES, MONTHS, year_label
from cropcore.evidence.farms import SOIL
from cropcore.features.scenario import LIMITS, Scenario
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS

PRESETS = {preset.label: preset for preset in (*presets.EVENTS, *presets.WARMING)}
FORMATS = {"°C": "%+.1f °C", "%": "%+d%%", "points": "%+d points"}
# The fragments that a slider redraws. The controls are left out, which spares the browser much of its work.
PRESETS_PART, RESULTS_PART = "what_if_presets", "what_if_results"
HINTS = {
    "irrigation_points": "Percentage points added to the share of the crop that is irrigated, which stays between none "
    "and all of it. The effect is an association within districts, not the result of a trial.",
    "fertiliser_pct": "A change from the district's recorded use on all crops. The effect is an association within "
    "districts, not the result of a trial.",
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
    shown = next((label for label, preset in PRESETS.items() if preset.is_in(visitor.scenario())), None)
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        wiring = wired("preset", shown, _apply_preset)
        st.pills("Presets", list(PRESETS), label_visibility="collapsed", wrap=True, **wiring)
        st.button("Reset", icon=":material/restart_alt:", on_click=_reset, type="tertiary")


def sliders(chosen: Selection, plain: Forecast) -> None:
    """`plain` is the forecast without the scenario."""
    scenario, calendar = visitor.scenario(), calendars.find(chosen.crop, chosen.state)
    _slider(LEVERS["temperature_c"], chosen.model)
    _slider(LEVERS["rain_pct"], chosen.model)
    months, like = st.columns(2, gap="xsmall", wrap=False)
    months.multiselect(
        "In these months",
        [MONTHS[month] for month in calendar.months],
        format_func=lambda month: MONTH_NAMES[MONTHS.index(month)][:3],
        placeholder="All twelve",
        **wired("months", list(scenario.months), lambda value: change(months=value)),
    )
    years = {*presets.weather_years(visitor.forecaster().climate, calendar), scenario.weather_like} - {None}
    like.selectbox(
        "On the weather of",
        sorted(filter(None, years), reverse=True),
        index=None,
        format_func=year_label,
        placeholder="This season",
        **wired("weather_like", scenario.weather_like, lambda value: change(weather_like=value)),
    )
    _slider(LEVERS["monsoon_rain_pct"], chosen.model, ", June to September")
    _slider(LEVERS["irrigation_points"], chosen.model, f", now {plain.mean(plain.drivers.irrigated_share):.0%}")
    _slider(LEVERS["fertiliser_pct"], chosen.model)

    more = st.expander("More: price, soil, vegetation", key="what_if_more", on_change="rerun")
    if more.open:
        with more:
            _price(chosen)
            _soil_and_vegetation(plain)


def _apply_preset(label: str | None) -> None:
    open_scenario(PRESETS.get(label or "", presets.NO_WEATHER).applied_to(visitor.scenario()))


def _reset() -> None:
    """Saved plans are kept."""
    visitor.clear_scenario()
    typed.set_price(visitor.selection().crop, None)
    st.rerun()


def _label(text: str, moves: str, model: str) -> str:
    return text if moves in MODELS[model].responds_to else f"{text} :gray[(not used by this model)]"


def _slider(lever: Lever, model: str, remark: str = "") -> None:
    scenario = visitor.scenario()

    def slide(value: float) -> None:
        visitor.set_scenario(lever.moved(visitor.scenario(), value))
        st.rerun([PRESETS_PART, RESULTS_PART])

    st.slider(
        _label(lever.label + remark, lever.moves, model),
        *lever.span(scenario),
        step=float(lever.step),
        format=FORMATS[lever.unit],
        help=HINTS.get(lever.field),
        **wired(lever.field, getattr(scenario, lever.field), slide),
    )


def _price(chosen: Selection) -> None:
    listed = prices.find(chosen.crop, chosen.year)
    shown = typed.price(chosen.crop) or listed.inr_per_quintal
    st.number_input(
        f"Price of {listed.produce} (₹ a quintal)",
        1.0,
        float(MAX_INR_PER_QUINTAL),
        step=50.0,
        format="%.0f",
        **wired("price", float(shown), lambda value: typed.set_price(chosen.crop, value)),
    )


def _soil_and_vegetation(plain: Forecast) -> None:
    scenario = visitor.scenario()
    _index_input(
        "Peak greenness (NDVI)",
        "ndvi",
        "vegetation",
        scenario.ndvi,
        "From the weather",
        lambda value: change(ndvi=value),
    )
    st.caption("A soil index is the share of samples that test high, less the share that test low.")
    for column, name in enumerate(SOIL):

        def set_soil(value: float | None, name: str = name) -> None:
            soil = dict(visitor.scenario().soil) | {name: value}
            change(soil={index: given for index, given in soil.items() if given is not None})

        recorded = f"{plain.mean(plain.drivers.soil[:, column]):.2f} on record"
        label = name.replace("_", " ").capitalize()
        _index_input(label, name, "soil", dict(scenario.soil).get(name), recorded, set_soil)


def _index_input(
    label: str, name: str, moves: str, value: float | None, blank: str, apply: Callable[[Any], None]
) -> None:
    low, high = map(float, LIMITS[name][2:])
    label = _label(label, moves, visitor.selection().model)
    st.number_input(label, low, high, None, 0.05, placeholder=blank, **wired(name, value, apply))
