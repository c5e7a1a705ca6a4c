"""The published records that were set aside or mended before any model learned from them, and why."""

import pandas as pd
import streamlit as st

from components import downloads, language, theme, visitor, widgets
from components.widgets import Bar
from cropcore.catalog import crops
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.text.catalogue import say


def draw() -> None:
    chosen = visitor.selection()
    widgets.section(say("data_page.cleaning_title", place=chosen.whole_state.place), say("data_page.cleaning_detail"))
    if (changes := visitor.forecaster().data.cleaning_changes(chosen.state)) is None:
        downloads.offer_records(say("data_page.offer_cleaning"))
        return
    if changes.empty:
        st.markdown(say("data_page.nothing_cleaned"))
        return
    counts = changes.reason.value_counts()
    bars = [Bar(say(reason), count, grouped(count), theme.REFERENCE) for reason, count in counts.items()]
    widgets.ranking(say("data_page.records_by_reason"), bars)
    reason = st.selectbox(say("data_page.list_those"), counts.index, format_func=say, key="cleaning_reason")
    rows = changes[changes.reason == reason]
    unit = "ha" if rows.variable.iloc[0] == "area_ha" else "t/ha"
    columns = {
        say("shell.state"): rows.state,
        say("shell.district"): rows.district,
        say("shell.crop"): (rows.crop + " " + rows.season).map(lambda key: crops.by_key(key).phrase.capitalize()),
        say("shell.year"): rows.year.map(year_label),
        say("data_page.as_published", unit=unit): rows.old.round(3),
        say("data_page.as_used", unit=unit): rows.new.round(3),
    }
    st.dataframe(language.cells(pd.DataFrame(columns)), hide_index=True, placeholder="–")
