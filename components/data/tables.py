"""A user's rows on screen, and the templates that they can fill in."""

import pandas as pd
import streamlit as st

from components import ASSETS, language, visitor
from cropcore import Message
from cropcore.catalog.dates import year_label
from cropcore.text.catalogue import say
from cropcore.text.languages import named

FILE_TYPES = ["csv", "xlsx", "xls", "tsv", "txt"]
SHOWN_ROWS = 1_000
# Heading and format of the columns that are not named by their own words.
FIGURES = {
    "area_ha": (Message("shell.area_ha"), "%.0f"),
    "temperature_departure_c": (Message("shell.temperature_departure"), "%+.1f"),
    "rain_departure_pct": (Message("shell.rain_departure"), "%+.0f"),
    "ndvi": (Message("data_page.ndvi"), "%.2f"),
    "change_pct": (Message("shell.change_pct"), "%+.1f"),
    "old": (Message("data_page.old_value"), "%.2f"),
    "new": (Message("data_page.new_value"), "%.2f"),
}
YIELDS = {
    "yield_t_ha": Message("shell.yield"),
    "unchanged_t_ha": Message("data_page.with_no_change"),
    "old_t_ha": Message("data_page.old_yield"),
    "new_t_ha": Message("data_page.new_yield"),
}


def show(rows: pd.DataFrame, of: int | None = None, key: str | None = None) -> None:
    """The first rows, with yields in the visitor's unit and text as it is. `of` counts all, if these are a part."""
    unit = visitor.selection().unit
    shown = rows.head(SHOWN_ROWS).drop(columns="district_code", errors="ignore").dropna(axis=1, how="all")
    shown = shown.assign(**{name: shown[name] * unit.per_t_ha for name in YIELDS if name in shown})
    if "year" in shown:
        shown["year"] = shown.year.map(year_label)
    if "crop" in shown:
        shown["crop"] = shown.crop.str.replace("_", " ")
    figures = {name: (str(label), style) for name, (label, style) in FIGURES.items()}
    figures |= {name: (f"{label} ({unit.label})", f"%.{unit.decimals}f") for name, label in YIELDS.items()}
    headings = {
        name: st.column_config.NumberColumn(figures[name][0], format=figures[name][1])
        if name in figures
        else named(name.capitalize())
        for name in shown
    }
    st.dataframe(language.cells(shown), column_config=headings, hide_index=True, placeholder="", key=key)
    if (count := of or len(rows)) > SHOWN_ROWS:
        st.caption(say("data_page.first_rows", shown_rows=SHOWN_ROWS, count=count))


def template(label: str, name: str) -> None:
    content = (ASSETS / "templates" / f"{name}.csv").read_text("utf-8").encode("utf-8-sig")
    st.download_button(label, content, f"{name}.csv", "text/csv", icon=":material/table:", on_click="ignore")
