"""A district's crops, a card each: the figure, its range against normal, and the chance of a poor year."""

import math
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from components import visitor, widgets
from components.selection import Selection
from cropcore.catalog import crops
from cropcore.text import watch_tables, wording
from cropcore.text.catalogue import say
from cropcore.text.languages import named

# Every strip runs from nothing to this many times the normal yield, so that cards compare.
STRIP_NORMALS = 2
STAGES = {"not sown": "overview.not_sown", "critical": "overview.critical"}


def show(chosen: Selection, rows: pd.DataFrame, key: str) -> None:
    """A crop's name opens its forecast."""
    with st.container(key=f"cards_{key}"):
        for row in rows.itertuples():
            crop = crops.find(row.crop, row.season)
            with st.container(border=True, gap=None):
                style: dict[str, Any] = {"type": "tertiary", "icon": ":material/arrow_forward:"}
                if st.button(named(crop.phrase.capitalize()), key=f"open_{crop.key}", icon_position="right", **style):
                    visitor.select(crop=crop.name, season=crop.season, year=row.year)
                    visitor.go_to("forecast")
                st.html(_card(chosen, row))


def _card(chosen: Selection, row: Any) -> str:
    unit, stage = chosen.unit, say(STAGES[row.stage]) if row.stage in STAGES else watch_tables.term(row.stage)
    about = " · ".join([*([say("overview.area", area_ha=row.area_ha)] if row.area_ha else []), stage])
    bounds = {"lower": unit.number(row.lower_t_ha), "upper": unit.number(row.upper_t_ha)}
    figure = f"<b>{unit.number(row.yield_t_ha)}</b>{widgets.tag('span', 'unit', unit.label)}"
    strip = chance = ""
    if math.isfinite(row.mean5_t_ha):
        figure += widgets.tag(
            "span", "against", wording.compared(row.yield_t_ha, row.mean5_t_ha, say("watch.term_normal"))
        )
        strip, risk = _strip(row), "cc-loss" if row.below_normal_probability > 2 / 3 else ""
        odds = escape(wording.chance(row.below_normal_probability))
        chance = f'<div class="cc-odds {risk}">{escape(say("overview.chance"))} <b>{odds}</b></div>'
    span = widgets.tag("div", "note", say("overview.range", level=chosen.level, **bounds))
    return f'{widgets.tag("div", "note", about)}<div class="cc-value">{figure}</div>{strip}{span}{chance}'


def _strip(row: Any) -> str:
    lower, middle, upper = (
        100 * min(t_ha / row.mean5_t_ha / STRIP_NORMALS, 1) for t_ha in (row.lower_t_ha, row.yield_t_ha, row.upper_t_ha)
    )
    places = f"--lower:{lower:.1f}%;--middle:{middle:.1f}%;--upper:{upper:.1f}%"
    return f'<div class="cc-strip" style="{places}"><div></div></div>'
