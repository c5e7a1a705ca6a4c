"""The pickers that every page shares: all of them in the sidebar, and the place and crop above the page too."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from components import visitor
from components.selection import BANDS, INDIA, LEVELS, WHOLE, Selection
from cropcore import MODELS, Choices
from cropcore.catalog import crops
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import YIELD_UNITS
from cropcore.text.catalogue import say
from cropcore.text.languages import named


def draw() -> None:
    chosen, choices = visitor.selection(), visitor.choices()
    shown = chosen.to_params()
    _picker(
        say("shell.state"), "state", shown, {INDIA: say("shell.all_india")} | {state: state for state in choices.states}
    )
    _district_picker(chosen, choices)

    _crop_picker(chosen, choices)
    grown = choices.crops(chosen.state, chosen.district)
    left, right = st.columns(2, gap="xsmall", wrap=False)
    with left:
        seasons = {crop.season: crop.season.title() for crop in crops.seasons(chosen.crop.name) if crop in grown}
        _picker(say("shell.season"), "season", shown, seasons)
    with right:
        years = [year_label(year) for year in reversed(choices.years(chosen.crop, chosen.state, chosen.district))]
        _picker(say("shell.year"), "year", shown, dict(zip(years, years, strict=True)))

    models = {name: MODELS[name].label for name in choices.models}
    _picker(say("shell.model"), "model", shown, models, help=MODELS[chosen.model].summary)
    _picker(say("shell.unit"), "unit", shown, {unit: unit for unit in YIELD_UNITS})
    with st.expander(say("shell.more")):
        st.session_state.pick_level = chosen.level
        about = say("shell.range_covers_help")
        st.slider(say("shell.range_covers"), LEVELS[0], LEVELS[-1], format="%d%%", help=about, **_wired("level"))
        _picker(say("shell.range_method"), "band", shown, BANDS)
    about = say("shell.start_again_help")
    st.button(
        say("shell.start_again"), icon=":material/restart_alt:", type="tertiary", help=about, on_click=visitor.reset
    )


def draw_near() -> None:
    """style.css shows these only on a phone, where the sidebar is out of sight."""
    chosen, choices = visitor.selection(), visitor.choices()
    with st.container(key="near_pickers", horizontal=True, wrap=False, gap="xsmall"):
        _district_picker(chosen, choices, key="near_district", label_visibility="collapsed")
        _crop_picker(chosen, choices, key="near_crop", label_visibility="collapsed")


def need_district(prompt_key: str, of_any_crop: bool = False) -> Selection:
    """The selection if it is one district. Otherwise asks for one in those words, and ends the page there."""
    chosen = visitor.selection()
    if chosen.district:
        return chosen
    growing = visitor.choices().districts(chosen.state, None if of_any_crop else chosen.crop)
    labels = {str(d.code): d.name if chosen.state else f"{d.name}, {d.state}" for d in growing}
    choose = partial(visitor.pick, "district") if of_any_crop else lambda code: visitor.select(district=code)
    with st.container(border=True):
        st.selectbox(
            say(prompt_key, place=chosen.place),
            list(labels),
            index=None,
            format_func={code: named(label) for code, label in labels.items()}.__getitem__,
            placeholder=say("shell.district"),
            key="needed_district",
            on_change=lambda: choose(st.session_state.needed_district or ""),
        )
    raise visitor.PageEnded


def _district_picker(chosen: Selection, choices: Choices, **options: Any) -> None:
    """Any name can be typed into it: an old one, or one from another state."""
    labels = {WHOLE: say("shell.whole_state") if chosen.state else say("shell.all_districts")}
    labels |= {str(d.code): d.name if chosen.state else f"{d.name}, {d.state}" for d in choices.districts(chosen.state)}
    shown = {"district": str(chosen.district.code) if chosen.district else WHOLE}
    about = say("shell.district_help")
    _picker(say("shell.district"), "district", shown, labels, accept_new_options=True, help=about, **options)


def _crop_picker(chosen: Selection, choices: Choices, **options: Any) -> None:
    """Those that have no forecast here come last, each with the reason."""
    place = chosen.state, chosen.district
    labels = {crop.name: crop.label for crop in sorted(choices.crops(*place), key=lambda crop: crop.label)}
    for crop, year in sorted(choices.absent(*place).items(), key=lambda item: item[0].label):
        labels[crop.name] = say("finding.lapsed_option" if year else "finding.never_option", crop=crop.label, year=year)
    _picker(say("shell.crop"), "crop", {"crop": chosen.crop.name}, labels, **options)


def _picker(
    label: str, name: str, shown: Mapping[str, str], labels: Mapping[str, object], key: str = "", **options: Any
) -> None:
    wiring = _wired(name, key)
    st.session_state[wiring["key"]] = shown[name]
    texts = {value: named(str(words)) for value, words in labels.items()}
    st.selectbox(
        label,
        list(labels),
        format_func=lambda value: texts.get(value, value),
        filter_mode="contains",
        **wiring,
        **options,
    )


def _wired(name: str, key: str = "") -> dict[str, Any]:
    """A widget only shows the selection: its change goes the same way as a link's."""
    key = key or f"pick_{name}"
    return {"key": key, "on_change": lambda: visitor.pick(name, st.session_state[key] or "")}
