"""A user's rows on screen and as downloads, and the templates that they can fill in."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from components import ASSETS, visitor
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.reports import export

FILE_TYPES = ["csv", "xlsx", "xls", "tsv", "txt"]
SHOWN_ROWS = 1_000
# Heading and format of the columns that are not named by their own words.
FIGURES = {
    "area_ha": ("Area (ha)", "%.0f"),
    "temperature_departure_c": ("Temperature (°C from normal)", "%+.1f"),
    "rain_departure_pct": ("Rain (% from normal)", "%+.0f"),
    "ndvi": ("NDVI", "%.2f"),
    "change_pct": ("Change (%)", "%+.1f"),
    "old": ("Old value", "%.2f"),
    "new": ("New value", "%.2f"),
}
YIELDS = {"yield_t_ha": "Yield", "unchanged_t_ha": "With no change", "old_t_ha": "Old yield", "new_t_ha": "New yield"}


def show(rows: pd.DataFrame, of: int | None = None) -> None:
    """The first rows, with yields in the visitor's unit and text as it is. `of` counts all, if these are a part."""
    unit = visitor.selection().unit
    shown = rows.head(SHOWN_ROWS).drop(columns="district_code", errors="ignore").dropna(axis=1, how="all")
    shown = shown.assign(**{name: shown[name] * unit.per_t_ha for name in YIELDS if name in shown})
    if "year" in shown:
        shown["year"] = shown.year.map(year_label)
    if "crop" in shown:
        shown["crop"] = shown.crop.str.replace("_", " ")
    figures = FIGURES | {name: (f"{label} ({unit.label})", f"%.{unit.decimals}f") for name, label in YIELDS.items()}
    headings = {
        name: st.column_config.NumberColumn(figures[name][0], format=figures[name][1])
        if name in figures
        else name.capitalize()
        for name in shown
    }
    st.dataframe(shown, column_config=headings, hide_index=True, placeholder="")
    if (count := of or len(rows)) > SHOWN_ROWS:
        st.caption(f"These are the first {grouped(SHOWN_ROWS)} of {grouped(count)} rows.")


def download(label: str, rows: Callable[[], pd.DataFrame], file_name: str, key: str) -> None:
    """The CSV is written on a click. Its byte order mark tells Excel that it is UTF-8."""
    st.download_button(
        label,
        lambda: export.to_csv(rows()).encode("utf-8-sig"),
        file_name,
        "text/csv",
        key=key,
        icon=":material/download:",
        on_click="ignore",
    )


def template(name: str) -> None:
    content = (ASSETS / "templates" / f"{name}.csv").read_bytes()
    label = f"Template for {name}"
    st.download_button(label, content, f"{name}.csv", "text/csv", icon=":material/table:", on_click="ignore")
