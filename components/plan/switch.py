"""A share of the selected crop moved to another. All that the visitor sets is kept in the link."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from components import documents, notices, sheets, typed, visitor, widgets
from components.plan import terms
from components.selection import Selection
from cropcore import Switch, constants
from cropcore.catalog import crops
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.text import switch_document
from cropcore.text.catalogue import say
from cropcore.text.languages import named

TO, SHARE, YEAR = "switch_to", "switch_share", "switch_year"
SELECTED = "selected"


def show() -> None:
    notices.scenario_line()
    chosen, forecaster, answer = visitor.selection(), visitor.forecaster(), st.container()
    new, share_pct, year = _controls(chosen)
    options: dict[str, Any] = chosen.options | {"year": year}
    months = forecaster.query(**options).months
    options |= {"scenario": visitor.scenario().reported_in(months), "as_of": visitor.as_of()}
    entered = {crop.name: terms.entered(crop) for crop in (chosen.crop, new)}
    planned = partial(forecaster.switch, options.pop("crop"), new.name, share_pct, entered, **options)
    switch = planned()
    document = switch_document.of(switch, chosen.unit)
    with answer:
        widgets.heading(document.title, document.headline, document.detail)
    widgets.tiles(*(widgets.Tile(*figure) for figure in document.figures))
    documents.offer(document)

    by_crop, hectare, by_district, _ = document.sheets
    left, right = st.columns(2, gap="large")
    with left:
        _map(planned(district=None) if chosen.district else switch)
    with right:
        documents.table(hectare)
    notices.caution_lines(document.cautions)
    with st.expander(by_district.title):
        documents.table(by_district.without("number"), titled=False)
        documents.table(by_crop)
    terms.editor(switch)
    with st.expander(say("shell.method")):
        documents.notes(document)


def _controls(chosen: Selection) -> tuple[Crop, float, int]:
    """The new crop is by default the state's largest other one that is sown at about the same time."""
    choices, what_if = visitor.choices(), visitor.forecaster().what_if
    grown = sorted(
        choices.crops(chosen.state, None), key=lambda c: not what_if.is_sown_with(chosen.crop, c, chosen.state)
    )
    others = {c.name: c.label for c in grown if c.season == chosen.crop.season and c != chosen.crop}
    next_year = what_if.next_year(chosen.crop, chosen.state)
    years = {"": say("plan_page.next_season", year=next_year)}
    years |= {SELECTED: year_label(chosen.year)} if chosen.year != next_year else {}
    with st.container(border=True):
        old, new, share, when = st.columns([2, 2, 3, 3], gap="medium")
        st.session_state.switch_from = chosen.crop.key
        old.selectbox(
            say("plan_page.from"),
            [crop.key for crop in choices.crops(chosen.state, chosen.district)],
            format_func=lambda key: named(crops.by_key(key).phrase.capitalize()),
            key="switch_from",
            on_change=_select_crop,
        )
        if not others:
            st.info(say("plan_page.nothing_to_move_to", season=chosen.crop.season, place=chosen.whole_state.place))
            raise visitor.PageEnded
        with new:
            name = _choice(say("plan_page.to"), TO, others)
        share_pct = typed.number(SHARE, constants.SHARE.low, constants.SHARE.high) or constants.DEFAULT_SHARE_PCT
        st.session_state[SHARE] = float(share_pct)
        share.slider(say("plan_page.move"), min(1.0, share_pct), 100.0, step=1.0, format="%g%%", **_kept(SHARE))
        with when:
            year = chosen.year if _choice(say("plan_page.when"), YEAR, years) else next_year
    return crops.find(name, chosen.crop.season), share_pct, year


def _select_crop() -> None:
    crop = crops.by_key(st.session_state.switch_from)
    visitor.select(crop=crop.name, season=crop.season)


def _choice(label: str, name: str, labels: Mapping[str, str]) -> str:
    st.session_state[name] = visitor.typed(name) if visitor.typed(name) in labels else next(iter(labels))
    return st.selectbox(label, list(labels), format_func=lambda value: named(labels[value]), **_kept(name))


def _kept(name: str) -> dict[str, Any]:
    return {"key": name, "on_change": lambda: visitor.set_typed(name, st.session_state[name])}


def _map(switch: Switch) -> None:
    """A district is shown among the others of its state."""
    rows, shown = switch.districts.set_index("district_code"), switch_document.district_map(switch)
    tooltips = [
        say(
            "plan_page.tooltip" if pd.notna(inr_ha) else "plan_page.water_tooltip",
            inr_ha=grouped(round(inr_ha, -2), signed=True),
            water=switch_document.water(water_m3, signed=True),
        )
        for inr_ha, water_m3 in rows[["income_change_inr_ha", "water_change_m3"]].to_numpy()
    ]
    widgets.section(shown.title)
    sheets.district_map(shown, pd.Series(tooltips, rows.index), "switch_map")
