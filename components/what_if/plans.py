"""Three saved scenarios, side by side in the place that is chosen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from components import theme, typed, visitor, widgets, workspace_menu
from components.selection import Selection
from components.what_if import controls, result
from cropcore import Impact, InputError, Scenario, constants
from cropcore.text.catalogue import say

PLANS = {"a": theme.AMBER, "b": theme.BLUE, "c": theme.PLUM}


def show(chosen: Selection, current: Impact) -> None:
    workspace_menu.failure()
    saved = {}
    for name, column in zip(PLANS, st.columns(len(PLANS), gap="xsmall", border=True), strict=True):
        with column.container(gap="xsmall"):
            if impact := _card(name, chosen):
                saved[name] = impact
    if not saved:
        st.caption(say("what_if_page.no_plans"))
        st.button(say("what_if_page.fill_in_three_examples"), icon=":material/auto_fix_high:", on_click=_fill_examples)
        return
    rows = [(_title(name), impact.changed, PLANS[name]) for name, impact in saved.items()]
    result.ranges(chosen, [(say("what_if_page.without"), current.baseline, theme.FORECAST), *rows])
    said = set(map(str, current.changed.cautions))
    cautions = dict.fromkeys(str(text) for impact in saved.values() for text in impact.changed.cautions)
    unsaid = [text for text in cautions if text not in said]
    st.caption(widgets.escape(" ".join([say("what_if_page.plans_caption"), *unsaid])))
    if all(visitor.typed(f"plan_{name}") for name in saved):
        st.caption(f":material/link: {say('what_if_page.plans_are_in_link')}")
    else:
        st.button(say("what_if_page.put_plans_in_link"), icon=":material/link:", type="tertiary", on_click=_share)


def _title(name: str) -> str:
    return say("what_if_page.plan", name=name.upper())


def _card(name: str, chosen: Selection) -> Impact | None:
    scenario, impact = typed.plan(name), None
    if scenario is None:
        widgets.section(_title(name), say("what_if_page.empty"))
        st.button(say("what_if_page.save_here"), f"save_plan_{name}", on_click=_save, args=(name,))
        return None
    try:
        impact = visitor.forecaster().impact(visitor.predict(scenario=scenario), typed.price(chosen.crop))
        title = f"{_title(name)}: {result.change_text(impact.change_pct)}"
        widgets.section(title, result.amounts(impact.change_t, impact.change_inr))
    except InputError as error:
        widgets.section(_title(name), str(error))
    st.caption(widgets.escape(say("what_if_page.plan_changes", changes=scenario.describe())))
    actions: dict[str, tuple[str, Callable[[], None]]] = {
        "replace": (say("what_if_page.replace"), partial(_save, name)),
        "open": (say("what_if_page.open"), partial(_open, scenario)),
        "clear": (say("shell.clear"), partial(typed.clear_plan, name)),
    }
    if not typed.is_plan_saved(name):
        st.caption(say("what_if_page.plan_from_link"))
        actions = {"keep": (say("what_if_page.keep_plan"), partial(typed.save_plan, name, scenario))} | actions
    with st.container(horizontal=True):
        for verb, (label, action) in actions.items():
            st.button(label, f"{verb}_plan_{name}", on_click=action, type="tertiary")
    return impact


def _save(name: str) -> None:
    typed.save_plan(name, visitor.scenario())


def _open(plan: Scenario) -> None:
    controls.open_scenario(visitor.forecaster().what_if.keeping_typed(plan, visitor.scenario()))


def _share() -> None:
    for name in PLANS:
        typed.share_plan(name)


def _fill_examples() -> None:
    for name, inputs in zip(PLANS, constants.EXAMPLE_PLANS, strict=True):
        typed.save_plan(name, replace(visitor.scenario(), **inputs))
