"""The month-by-month table into which an official types observed weather. Only changed cells count."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import streamlit as st

from components import visitor, widgets
from components.selection import Selection
from components.what_if import controls
from cropcore.analysis import season, typed_weather
from cropcore.catalog.dates import month_label
from cropcore.errors import InputError
from cropcore.features import changes
from cropcore.features.scenario import ObservedMonth, Scenario
from cropcore.forecast.result import Forecast
from cropcore.text import wording

# For each form, its columns' headings and formats.
FORMS = {
    "Amounts": {"rain_mm": ("Rain (mm)", "%.0f"), "mean_temperature_c": ("Mean temp. (°C)", "%.1f")},
    "Departures": {"rain_pct": ("Rain (% from normal)", "%+.0f"), "temperature_c": ("Temp. (°C from normal)", "%+.1f")},
}
ROW_HEIGHT = 30


@dataclass
class _Editor:
    """Streamlit lays a table's edits over its data until the table gets a new key, which a new `version` gives it.
    `reports` are those that the edits last led to."""

    version: int = 0
    reports: tuple[ObservedMonth, ...] = ()
    form: str = next(iter(FORMS))
    problem: str = ""


def show(chosen: Selection, baseline: Forecast) -> None:
    editor, scenario = st.session_state.setdefault("what_if_editor", _Editor()), visitor.scenario()
    if editor.reports != scenario.observed:
        editor.version, editor.reports = editor.version + 1, tuple(scenario.observed)
    how = "Only the cells that you change count; empty one to take it back. The sliders apply on top."
    widgets.section("Type what was observed", how)
    with st.container(horizontal=True, vertical_alignment="center"):
        wiring = controls.wired("form", editor.form, lambda form: setattr(editor, "form", form))
        st.segmented_control("Type", list(FORMS), required=True, label_visibility="collapsed", **wiring)
        st.button("Clear typed months", disabled=not scenario.observed, on_click=_clear, type="tertiary")
    refusal = st.empty()
    if editor.problem:
        refusal.error(widgets.escape(editor.problem), icon=":material/error:")
        editor.problem = ""

    climate, codes = visitor.forecaster().climate, set(baseline.series.district_code)
    typed_in = changes.apply(Scenario(observed=scenario.observed), baseline.drivers, climate)
    months = season.months(replace(baseline, drivers=typed_in))
    reports = {month: typed_weather.reports_in(scenario, month, codes) for month in months.index}
    _grid(chosen, editor, months, [_source(months, month, reports[month], baseline) for month in months.index])
    derived = "Recorded amounts are derived from gridded data, and can differ from a local gauge."
    shared = " These are means over the crop's area, and what you type applies to every district as a departure."
    st.caption(derived if chosen.district else derived + shared)
    if elsewhere := len(set(scenario.observed).difference(*reports.values())):
        st.caption(f"Kept, but not used here: {wording.counted(elsewhere, 'month')} typed for another place or season.")


def _clear() -> None:
    controls.change(observed=())


def _source(months: pd.DataFrame, month: int, reports: list[ObservedMonth], baseline: Forecast) -> str:
    if not reports:
        return "Recorded" if months.observed[month] else "Assumed normal"
    is_late = baseline.query.as_of is not None and month > baseline.query.as_of
    return "Typed, after the as-of month" if is_late else "✎ Typed"


def _grid(chosen: Selection, editor: _Editor, months: pd.DataFrame, sources: list[str]) -> None:
    columns, code = FORMS[editor.form], chosen.district.code if chosen.district else None
    key = f"what_if_grid_{editor.version}_{editor.form}_{chosen.topic}"

    def take_edits() -> None:
        scenario = visitor.scenario()
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, value in cells.items():
                try:
                    scenario = typed_weather.with_cell(scenario, months.iloc[int(row)], column, value, code)
                except InputError as error:
                    editor.problem = str(error)
                editor.version += value is None or bool(editor.problem)
        editor.reports = tuple(scenario.observed)
        visitor.set_scenario(scenario)

    shown = months[list(columns)].round(2) + 0.0  # adding zero turns -0.0 into 0.0
    shown.insert(0, "Month", [f"{label[:3]} {label[-4:]}" for label in map(month_label, months.index)])
    shown.insert(1, "Crop", months.stage.str.capitalize())
    config: dict[str, Any] = {
        column: st.column_config.NumberColumn(heading, format=style) for column, (heading, style) in columns.items()
    }
    st.data_editor(
        shown.assign(Source=sources).reset_index(drop=True),
        hide_index=True,
        height="content",
        row_height=ROW_HEIGHT,
        disabled=["Month", "Crop", "Source"],
        column_config=config,
        key=key,
        on_change=take_edits,
        alt="Rain and temperature in each month up to the harvest",
    )
