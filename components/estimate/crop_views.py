"""One crop's watch list, map and tables."""

from typing import Any

import pandas as pd
import streamlit as st

from components import maps, theme, visitor, widgets, workspace
from components.estimate.crop_edits import Edits
from components.widgets import Bar
from cropcore import Outlook, constants
from cropcore.catalog.units import YieldUnit, grouped
from cropcore.text import outlook as outlook_text
from cropcore.text import outlook_tables, wording
from cropcore.text.catalogue import say
from cropcore.text.document import Column, Table
from cropcore.text.languages import named

WATCHED = 10
BREAKS_PCT = {10: (10, 20, 30, 40, 50, 70), 33: (2, 5, 10, 20, 30, 50), 50: (1, 2, 5, 10, 20, 30)}
ROW_PX, LETTER_PX, VISIBLE_ROWS = 35, 8, 12
# The table on screen has one row of headings.
HEADINGS = {
    "area_ha": "shell.area_ha",
    "yield_t_ha": "shell.yield_axis",
    "lower_t_ha": "outlook_page.low",
    "upper_t_ha": "outlook_page.high",
    "last_t_ha": "outlook_page.last_yield",
    "mean5_t_ha": "outlook_page.5_yr_mean",
    "change_from_last_pct": "outlook_page.vs_last",
    "change_from_mean5_pct": "outlook_page.vs_mean",
    "production_t": "outlook_page.harvest_t",
    "last_production_t": "outlook_page.last_t",
    "value_inr": "shell.crore",
}


def watch_map(outlook: Outlook, loss_pct: int, unit: YieldUnit) -> None:
    rows, chosen = outlook.table.set_index("district_code"), visitor.selection()
    chances = rows[constants.LOSS_COLUMNS[loss_pct]]
    tooltips = [
        say(
            "outlook_page.watch_tooltip",
            loss_pct=loss_pct,
            chance=chance,
            forecast=unit.text(forecast),
            mean=unit.text(mean),
        )
        for chance, forecast, mean in zip(chances, rows.yield_t_ha, rows.mean5_t_ha, strict=True)
    ]
    maps.choropleth(
        100 * chances,
        maps.Scale(
            say("outlook_page.watch_map", loss_pct=loss_pct), BREAKS_PCT[loss_pct], theme.ORANGES, wording.percent
        ),
        pd.Series(tooltips, rows.index),
        key="outlook_map",
        state=chosen.state,
        height=420,
    )


def watch_list(outlook: Outlook, loss_pct: int) -> None:
    rows = outlook.watch_list(loss_pct).head(WATCHED)
    names = rows.district if outlook.forecast.query.state else rows.district + " (" + rows.state + ")"
    chances = rows[constants.LOSS_COLUMNS[loss_pct]]
    bars = [Bar(name, p, wording.chance(p), theme.AMBER) for name, p in zip(names, chances, strict=True)]
    widgets.ranking(say("outlook_page.likeliest", loss_pct=loss_pct), bars)


def district_editor(outlook: Outlook, unit: YieldUnit, edits: Edits) -> None:
    table, query = outlook_tables.districts(outlook, unit), outlook.forecast.query
    names, marks = outlook_tables.marked_names(table)
    rows, columns = _on_screen(table, unit)
    rows["district"] = list(map(named, names))
    about = say("outlook_page.area_help")
    # As text, since a column of numbers would drop 2,40,000 and clamp an absurd figure without a word.
    rows["area_ha"] = [
        grouped(ha, 1 if is_edited and ha % 1 else 0)
        for ha, is_edited in table.rows[["area_ha", "area_edited"]].to_numpy()
    ]
    columns["area_ha"] = st.column_config.TextColumn(say(HEADINGS["area_ha"]), help=about, alignment="right")
    key = f"exported_areas_{query.state}_{edits.crop.key}_{edits.year}_{edits.revision}_{workspace.edition()}"

    def remember() -> None:
        codes, edited = table.rows.district_code.tolist(), st.session_state[key]["edited_rows"]
        edits.take(outlook.forecast, {codes[int(row)]: cells.get("area_ha") for row, cells in edited.items()})

    edits.show_problems(outlook)
    fixed = [name for name in rows if name != "area_ha"]
    st.data_editor(rows, column_config=columns, disabled=fixed, key=key, on_change=remember, **_size(rows))
    st.caption(widgets.escape(" ".join([marks, *outlook_text.cautions(outlook), outlook_text.price_line(outlook)])))


def state_table(outlook: Outlook, unit: YieldUnit) -> None:
    rows, columns = _on_screen(outlook_tables.states(outlook, unit), unit)
    st.dataframe(rows, column_config=columns, **_size(rows))


def _on_screen(table: Table, unit: YieldUnit) -> tuple[pd.DataFrame, dict[str, Any]]:
    cells: dict[str, pd.Series] = {}
    settings: dict[str, Any] = {}
    for column in table.columns:
        values = table.rows[column.name]
        if column.name in ("district", "state"):
            cells[column.name] = values.map(named)
            width = int(min(values.str.len().max() * LETTER_PX + 32, 190)) if not settings else None
            settings[column.name] = st.column_config.TextColumn(column.heading, width=width, pinned=not settings)
        elif column.name in HEADINGS and values.notna().any():
            cells[column.name] = (values * column.scale).round(column.decimals)
            settings[column.name] = _number(column, unit)
    return pd.DataFrame(cells), settings


def _number(column: Column, unit: YieldUnit) -> Any:
    decimals = column.decimals
    about = f"{column.group.partition(' (')[0]}: {column.heading.lower()}" if column.group else column.heading
    form = f"%+.{decimals}f%%" if column.is_change else f"%.{decimals}f" if decimals else "localized"
    return st.column_config.NumberColumn(say(HEADINGS[column.name], unit=unit.label), help=about, format=form)


def _size(rows: pd.DataFrame) -> dict[str, Any]:
    height = ROW_PX * (1 + min(len(rows), VISIBLE_ROWS)) + 5
    return {"hide_index": True, "placeholder": "–", "row_height": ROW_PX, "height": height}
