"""The month-by-month table into which an official types observed weather. Only changed cells count."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from components import visitor, widgets
from components.selection import Selection
from components.what_if import controls
from cropcore import Forecast, InputError, Message, ObservedMonth
from cropcore.catalog.dates import calendar_year
from cropcore.text.catalogue import say
from cropcore.text.languages import named

# For each form, its columns' headings and formats.
FORMS = {
    "Amounts": {
        "rain_mm": (Message("what_if_page.rain_mm"), "%.0f"),
        "mean_temperature_c": (Message("what_if_page.mean_temp_c"), "%.1f"),
    },
    "Departures": {
        "rain_pct": (Message("shell.rain_departure"), "%+.0f"),
        "temperature_c": (Message("what_if_page.temperature_departure"), "%+.1f"),
    },
}
FORM_LABELS = {"Amounts": Message("what_if_page.amounts"), "Departures": Message("what_if_page.departures")}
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
    how = say("what_if_page.typing_detail")
    widgets.section(say("what_if_page.type_what_was_observed"), how)
    with st.container(horizontal=True, vertical_alignment="center"):
        wiring = controls.wired("form", editor.form, lambda form: setattr(editor, "form", form))
        st.segmented_control(
            say("what_if_page.type"),
            list(FORMS),
            format_func=lambda form: str(FORM_LABELS[form]),
            required=True,
            label_visibility="collapsed",
            **wiring,
        )
        st.button(
            say("what_if_page.clear_typed_months"), disabled=not scenario.observed, on_click=_clear, type="tertiary"
        )
    refusal = st.empty()
    if editor.problem:
        refusal.error(widgets.escape(editor.problem), icon=":material/error:")
        editor.problem = ""

    what_if, codes = visitor.forecaster().what_if, set(baseline.places.district_code)
    months = what_if.typed_months(baseline, scenario)
    reports = {month: what_if.reports_in(scenario, month, codes) for month in months.index}
    _grid(chosen, editor, months, [_source(months, month, reports[month], baseline) for month in months.index])
    derived = say("what_if_page.derived_amounts")
    shared = f" {say('what_if_page.shared_amounts')}"
    st.caption(derived if chosen.district else derived + shared)
    if elsewhere := len(set(scenario.observed).difference(*reports.values())):
        st.caption(say("what_if_page.typed_elsewhere", count=elsewhere))


def _clear() -> None:
    controls.change(observed=())


def _source(months: pd.DataFrame, month: int, reports: list[ObservedMonth], baseline: Forecast) -> str:
    if not reports:
        return say("shell.recorded") if months.observed[month] else say("what_if_page.assumed_normal")
    is_late = baseline.query.as_of is not None and month > baseline.query.as_of
    return say("what_if_page.typed_after_as_of_month") if is_late else say("what_if_page.typed")


def _grid(chosen: Selection, editor: _Editor, months: pd.DataFrame, sources: list[str]) -> None:
    columns, code = FORMS[editor.form], chosen.district.code if chosen.district else None
    key = f"what_if_grid_{editor.version}_{editor.form}_{chosen.topic}"

    def take_edits() -> None:
        scenario, what_if = visitor.scenario(), visitor.forecaster().what_if
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, value in cells.items():
                try:
                    scenario = what_if.with_cell(scenario, months.iloc[int(row)], column, value, code)
                except InputError as error:
                    editor.problem = str(error)
                editor.version += value is None or bool(editor.problem)
        editor.reports = tuple(scenario.observed)
        visitor.set_scenario(scenario)

    shown = months[list(columns)].round(2) + 0.0  # adding zero turns -0.0 into 0.0
    shown.insert(
        0,
        "month",
        [say("what_if_page.short_month", month=month, year=calendar_year(month)) for month in months.index],
    )
    shown.insert(1, "stage", months.stage.str.capitalize().map(named))
    fixed = {"month": say("shell.month"), "stage": say("shell.crop"), "source": say("what_if_page.source")}
    config: dict[str, Any] = {
        column: st.column_config.NumberColumn(str(heading), format=style)
        for column, (heading, style) in columns.items()
    }
    st.data_editor(
        shown.assign(source=sources).reset_index(drop=True),
        hide_index=True,
        height="content",
        row_height=ROW_HEIGHT,
        disabled=list(fixed),
        column_config=config | fixed,
        key=key,
        on_change=take_edits,
        alt=say("what_if_page.grid_alt"),
    )
