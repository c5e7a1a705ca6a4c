"""Three saved scenarios, side by side in the place that is chosen."""

from dataclasses import replace

import streamlit as st

from components import theme, visitor, what_if_link, what_if_result, widgets
from components.selection import Selection
from components.widgets import Tile
from cropcore.catalog.units import crore_text, tonnes_text
from cropcore.errors import InputError
from cropcore.forecasting import notes
from cropcore.reports import presets
from cropcore.reports.impact import Impact

COLOURS = dict(zip(what_if_link.PLANS, (theme.AMBER, theme.BLUE, theme.PLUM), strict=True))


def show(chosen: Selection, current: Impact) -> None:
    saved = {}
    for name, column in zip(what_if_link.PLANS, st.columns(len(COLOURS), gap="xsmall"), strict=True):
        with column:
            if impact := _card(name, current):
                saved[name] = impact
    if not saved:
        st.caption("Set the sliders, save them as a plan, and repeat. Or start from more irrigation and fertiliser.")
        st.button("Fill in three examples", icon=":material/auto_fix_high:", on_click=_fill_examples)
        return
    rows = [(_title(name), impact.changed, COLOURS[name]) for name, impact in saved.items()]
    what_if_result.ranges(chosen, [("Without", current.baseline, theme.FORECAST), *rows])
    said = notes.cautions(current.changed)
    cautions = dict.fromkeys(text for impact in saved.values() for text in notes.cautions(impact.changed))
    unsaid = [text for text in cautions if text not in said]
    st.caption(widgets.escape(" ".join(["Values are of the harvest alone, before what a plan would cost.", *unsaid])))


def _title(name: str) -> str:
    return f"Plan {name.upper()}"


def _card(name: str, current: Impact) -> Impact | None:
    scenario, impact = what_if_link.plan(name), None
    if scenario is None:
        widgets.tiles(Tile(_title(name), "Empty"))
    else:
        try:
            impact = Impact.of(visitor.predict(scenario=scenario), current.price.inr_per_quintal)
            amounts = f"{tonnes_text(impact.change_t, signed=True)}, {crore_text(impact.change_inr, signed=True)}"
            change = what_if_result.change_text(impact.change_pct)
            widgets.tiles(Tile(f"{_title(name)}: {scenario.describe()}", change, "", amounts))
        except InputError as error:
            st.error(widgets.escape(error))
    with st.container(horizontal=True, gap="small"):
        st.button(
            "Save here" if scenario is None else "Replace",
            key=f"save_plan_{name}",
            type="secondary" if scenario is None else "tertiary",
            on_click=lambda: what_if_link.set_plan(name, visitor.scenario()),
        )
        if scenario is not None:
            st.button("Open", f"open_plan_{name}", on_click=visitor.set_scenario, args=(scenario,), type="tertiary")
            st.button(
                "Remove", f"remove_plan_{name}", on_click=what_if_link.set_plan, args=(name, None), type="tertiary"
            )
    return impact


def _fill_examples() -> None:
    for name, inputs in zip(what_if_link.PLANS, presets.EXAMPLE_PLANS, strict=True):
        what_if_link.set_plan(name, replace(visitor.scenario(), **inputs))
