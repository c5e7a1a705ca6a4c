"""What a visitor types on the Outlook page: sown areas, a price, a title and a note. It is kept across pages."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from components import typed, visitor
from components.selection import Selection
from cropcore import Forecast, Letterhead, Outlook, constants
from cropcore.catalog import prices
from cropcore.catalog.units import YieldUnit
from cropcore.text.catalogue import say


@dataclass
class Edits:
    """Of one crop and season, so that a state's areas also count in India's sum. A new `revision` redraws the table."""

    areas_ha: dict[int, float] = field(default_factory=dict)
    revision: int = 0

    @classmethod
    def of(cls, chosen: Selection) -> Edits:
        return st.session_state.setdefault("outlook_edits", {}).setdefault((chosen.crop.key, chosen.year), cls())

    def applied(self, forecast: Forecast) -> Outlook:
        listed = set(forecast.places.district_code)
        areas_ha = {code: area_ha for code, area_ha in self.areas_ha.items() if code in listed}
        return visitor.forecaster().outlook(forecast, areas_ha, typed.price(forecast.query.crop))

    def set_area(self, code: int, area_ha: float | None) -> None:
        """An emptied cell goes back to the forecast's own area."""
        if area_ha is None:
            self.areas_ha.pop(code, None)
            self.revision += 1
        else:
            self.areas_ha[code] = area_ha

    def restore(self, outlook: Outlook) -> None:
        for code in outlook.edited_ha:
            self.set_area(code, None)
        typed.set_price(outlook.forecast.query.crop, None)


def controls(edits: Edits, outlook: Outlook) -> None:
    query, price = outlook.forecast.query, outlook.price
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed.price_input(query.crop, query.year, "outlook_price", help=say("outlook_page.price_help"), width=340)
        st.button(
            say("outlook_page.restore_areas_and_price"),
            icon=":material/undo:",
            type="tertiary",
            on_click=edits.restore,
            args=(outlook,),
            disabled=not outlook.edited_ha and price == prices.find(query.crop, query.year),
        )


def typed_letterhead(unit: YieldUnit) -> Letterhead:
    return Letterhead(_texts()["title"], _texts()["note"], unit)


def letterhead_fields(default_title: str) -> None:
    def remember(name: str) -> None:
        _texts()[name] = st.session_state[f"outlook_{name}"]

    for name, hint in {"title": default_title, "note": say("outlook_page.note_hint")}.items():
        key = f"outlook_{name}"
        st.session_state[key] = _texts()[name]
        shape: dict[str, Any] = {"max_chars": constants.MAX_LETTERHEAD_CHARS[name], "placeholder": hint, "width": 460}
        st.text_input(
            say("outlook_page.title" if name == "title" else "outlook_page.note"),
            key=key,
            on_change=remember,
            args=(name,),
            **shape,
        )
    st.caption(say("outlook_page.letterhead_caption"))


def _texts() -> dict[str, str]:
    """Streamlit forgets a widget that is off the page, so the texts are kept apart from them."""
    return st.session_state.setdefault("outlook_texts", dict.fromkeys(constants.MAX_LETTERHEAD_CHARS, ""))
