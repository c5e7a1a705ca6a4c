"""The prices, costs and water needs of a switch, each with its source and a field for the visitor's own."""

import streamlit as st

from components import typed, visitor, widgets
from cropcore import Switch, constants
from cropcore.catalog.crops import Crop
from cropcore.text.catalogue import say
from cropcore.text.switch_tables import term_text


def entered(crop: Crop) -> dict[str, float]:
    given = {name: typed.number(_typed(crop, name), term.low, term.high) for name, term in constants.TERMS.items()}
    return {name: value for name, value in given.items() if value is not None}


def editor(switch: Switch) -> None:
    both = switch.old.crop, switch.new.crop
    part = st.expander(say("switch.terms"), icon=":material/edit:", key="switch_terms", on_change="rerun")
    if not part.open:
        return
    with part:
        st.caption(say("switch.terms_about"))
        for column, crop in zip(st.columns(2, gap="large"), both, strict=True):
            with column:
                widgets.section(crop.label)
                for row in switch.terms[switch.terms.crop == crop.name].itertuples():
                    with st.container(gap=None):
                        _field(crop, row.term, row.value)
                        st.caption(widgets.escape(row.source))
        is_changed = any(map(entered, both))
        st.button(
            say("plan_page.restore"), icon=":material/undo:", on_click=_restore, args=both, disabled=not is_changed
        )


def _field(crop: Crop, name: str, used: float) -> None:
    """It is empty, and shows the listed figure behind, until the visitor types one."""
    term, key = constants.TERMS[name], f"term_{crop.name}_{name}"
    st.session_state[key] = entered(crop).get(name)
    st.number_input(
        say(f"switch.term_{name}"),
        float(term.low),
        float(term.high),
        None,
        step=0.05 if name.startswith("kc_") else 1.0,
        format="%g",
        placeholder=term_text(used),
        key=key,
        on_change=lambda: visitor.set_typed(_typed(crop, name), st.session_state[key]),
    )


def _restore(*both: Crop) -> None:
    for crop in both:
        for name in entered(crop):
            visitor.set_typed(_typed(crop, name), None)


def _typed(crop: Crop, name: str) -> str:
    """A price is the one that the other pages use too."""
    return f"price_{crop.name}" if name == "inr_per_quintal" else f"switch_{crop.name}_{name}"
