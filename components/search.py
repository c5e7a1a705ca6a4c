"""One box that finds a state, a district or a crop by any of its names."""

from contextlib import suppress

import streamlit as st

from components import visitor
from components.selection import INDIA, is_india, split_district
from cropcore import Choices, InputError
from cropcore.catalog import crops, districts
from cropcore.catalog.names import MAX_NAME_CHARS, key, nearest
from cropcore.text import languages
from cropcore.text.catalogue import say

# From these pages a find leads to its own page. Any other stays open, and shows what was found.
OPENING_PAGES = ("", "forecast", "district", "tour")
PAGES = {"district": "district", "crop": "forecast", "state": "forecast"}


def box(page: str) -> None:
    """It lists today's names as one types, and looks any other up on Enter."""
    labels = _labels(visitor.choices())

    def found() -> None:
        text, st.session_state.search = st.session_state.search or "", None
        try:
            name, value = text.split("=") if text in labels else meaning(text)
        except InputError as error:
            visitor.tell(error)
            return
        before = visitor.selection()
        visitor.pick(name, value)
        is_found = name != "district" or visitor.selection() != before or len(districts.candidates(value)) == 1
        if page in OPENING_PAGES and is_found and PAGES[name] != (page or "forecast"):
            st.session_state.found_page = PAGES[name]

    st.selectbox(
        say("finding.search"),
        list(labels),
        index=None,
        format_func=lambda value: labels.get(value, value),
        key="search",
        on_change=found,
        placeholder=say("finding.search_hint"),
        label_visibility="collapsed",
        icon=":material/search:",
        accept_new_options=True,
        filter_mode="contains",
    )
    if found_page := st.session_state.pop("found_page", None):
        visitor.go_to(found_page)


def meaning(text: str) -> tuple[str, str]:
    """A link's parameter and its value.

    >>> meaning("paddy"), meaning("Orissa"), meaning("Allahabad")
    (('crop', 'rice'), ('state', 'Odisha'), ('district', 'Allahabad'))
    """
    text = " ".join(text[:MAX_NAME_CHARS].split())
    with suppress(InputError):
        return "crop", crops.find(text).name
    if state := INDIA if is_india(text) else districts.match_state(text):
        return "state", state
    if districts.candidates(split_district(text)[0]):
        return "district", text
    with suppress(InputError):
        return "state", districts.find_state(text)
    names = (*(crop.label for crop in crops.table()), *districts.states(), *districts.table().district)
    known = {key(name): name for name in names}
    begun = [name for each, name in known.items() if key(text) and each.startswith(key(text))]
    if len(begun) == 1 and begun != [text]:
        return meaning(begun[0])
    choices = begun[:3] or nearest(text, known)
    raise InputError(
        "finding.nothing_but" if choices else "finding.nothing", field="search", choices=choices, name=text
    )


def _labels(choices: Choices) -> dict[str, str]:
    labels = {f"crop={crop.name}": crop.label for crop in choices.crops(None, None)}
    labels |= {f"state={INDIA}": say("shell.all_india")} | {f"state={state}": state for state in choices.states}
    labels |= {f"district={d.code}": f"{d.name}, {d.state}" for d in choices.districts(None)}
    return {value: languages.named(label) for value, label in labels.items()}
