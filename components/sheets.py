"""A document's long tables, map and ranking of districts, on a page."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from components import documents, maps, theme, visitor, widgets
from components.widgets import Bar
from cropcore.text import watch_tables, wording
from cropcore.text.catalogue import say
from cropcore.text.document import DistrictMap, Table

RANKED, MAX_ROWS, SCROLLED_PX = 12, 100, 560


def one_of(tables: Sequence[Table], name: str) -> None:
    """The visitor chooses which, and the link keeps its number as `name`. A long one scrolls."""
    titles = {str(number): table.title for number, table in enumerate(tables, 1)}
    shown = tables[int(widgets.linked_choice(say("watch_page.which_table"), name, titles)) - 1]
    with st.container(height=SCROLLED_PX if len(shown.rows) > RANKED else "content", border=False):
        documents.table(watch_tables.first(shown, MAX_ROWS), titled=False)


def district_map(shown: DistrictMap, tooltips: pd.Series, key: str) -> None:
    """A click selects a district."""
    chosen, classes = visitor.selection(), shown.classes
    maps.choropleth(
        shown.values,
        maps.Scale(classes.title, tuple(classes.breaks), tuple(classes.colours), classes.label),
        tooltips,
        key=key,
        state=chosen.state,
        selected=chosen.district.code if chosen.district else None,
        on_click=lambda code: visitor.select(district=code),
        height=480,
    )


def ranking(title: str, districts: pd.DataFrame, rupees: str) -> None:
    """The first of these districts, by their column of `rupees`."""
    rows = districts[districts[rupees] > 0].head(RANKED)
    names = rows.district if visitor.selection().state else rows.district + " (" + rows.state + ")"
    if bars := [Bar(name, inr, wording.crore(inr), theme.AMBER) for name, inr in zip(names, rows[rupees], strict=True)]:
        widgets.ranking(title, bars)
