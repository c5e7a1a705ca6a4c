"""What a visitor types for one crop: a price, and the areas that the workspace keeps."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import streamlit as st

from components import typed, visitor, widgets, workspace
from components.estimate import saved
from components.selection import Selection
from cropcore import Forecast, InputError, Outlook
from cropcore.catalog import prices
from cropcore.catalog.crops import Crop
from cropcore.text.catalogue import say

LISTED_PROBLEMS = 5


@dataclass
class Edits:
    """Of one crop and season. A new `revision` redraws the table."""

    crop: Crop
    year: int
    revision: int = 0
    problems: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, chosen: Selection) -> Edits:
        season = chosen.crop, chosen.year
        return st.session_state.setdefault("outlook_edits", {}).setdefault(season, cls(*season))

    def applied(self, forecast: Forecast) -> Outlook:
        kept = workspace.current().entries.areas_ha
        areas_ha = {code: kept[key] for code in forecast.places.district_code if (key := self._key(code)) in kept}
        return visitor.forecaster().outlook(forecast, areas_ha, typed.price(forecast.query.crop))

    def take(self, forecast: Forecast, cells: Mapping[int, str | None]) -> None:
        """By district code. An emptied cell goes back to the forecast's own area, and a bad one to what it was."""
        areas_ha: dict[str, float | None] = {}
        for code, text in cells.items():
            try:
                typed_ha = {code: text} if text and text.strip() else {}
                areas_ha[self._key(code)] = visitor.forecaster().outlook(forecast, typed_ha).edited_ha.get(code)
            except InputError as error:
                self.problems.append(str(error))
        is_saved = workspace.save(areas_ha=areas_ha)
        self.revision += not is_saved or bool(self.problems) or None in areas_ha.values()

    def show_problems(self, outlook: Outlook) -> None:
        """Their place is kept even when it is empty, so that the table below is not drawn afresh."""
        place, problems, self.problems = st.container(), self.problems, []
        if problems:
            place.error("  \n".join(map(widgets.escape, problems[:LISTED_PROBLEMS])), icon=":material/error:")
        if len(doubtful := outlook.doubtful_areas.head(LISTED_PROBLEMS)):
            lines = [say("outlook_page.doubtful_area", **row) for row in doubtful.to_dict("records")]
            place.warning("  \n".join(map(widgets.escape, lines)), icon=":material/warning:")

    def _key(self, code: int) -> str:
        return saved.area_key(self.crop.name, self.crop.season, self.year, code)

    def restore(self, outlook: Outlook) -> None:
        self.take(outlook.forecast, dict.fromkeys(outlook.edited_ha))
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
