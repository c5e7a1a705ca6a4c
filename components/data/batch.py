"""A table of scenarios, forecast in one go."""

import streamlit as st
from streamlit.typing import UploadedFile

from components import downloads, theme, visitor, widgets
from components.data import tables
from components.widgets import Bar
from cropcore import Batch, constants
from cropcore.catalog.units import grouped
from cropcore.text.catalogue import say

CHARTED = 15
COLUMNS = ["scenario", "place", "crop", "season", "year", "model", "unchanged_t_ha", "yield_t_ha", "change_pct"]


def draw() -> None:
    widgets.section(
        say("data_page.batch_title"),
        say("data_page.batch_detail", max_cases=constants.MAX_CASES),
    )
    file = st.file_uploader(say("data_page.table_of_scenarios"), tables.FILE_TYPES, label_visibility="collapsed")
    if file is None:
        st.session_state.pop("batch", None)
        tables.template(say("data_page.scenarios_template"), "scenarios")
        return
    batch = _forecasts(file)
    table = batch.table
    cases = visitor.forecaster().what_if.batch_summary(table)
    detail = say("data_page.batch_results_detail", count=len(table) - len(batch.errors))
    widgets.section(say("data_page.results_of_scenario", count=len(cases)), detail)
    if batch.errors:
        lines = [say("data_page.unanswered", count=len(batch.errors)), *map(widgets.escape, batch.errors[:CHARTED])]
        st.error("  \n".join(lines), icon=":material/error:")
    largest = cases.loc[cases.change_pct.dropna().abs().nlargest(CHARTED).index].sort_values("change_pct")
    widgets.ranking(
        say("data_page.change_in_yield")
        if len(cases) <= CHARTED
        else say("data_page.largest_changes_in_yield", charted=CHARTED),
        [
            Bar(name, change, f"{grouped(change, 1, signed=True)}%", theme.LOSS if change < 0 else theme.GAIN)
            for name, change in largest[["scenario", "change_pct"]].to_numpy()
        ],
    )
    tables.show(cases[COLUMNS], key="exported_batch")
    downloads.csv(
        say("data_page.download_every_district"), lambda: table, "scenario-forecasts.csv", key="download_batch"
    )
    if len(cautioned := cases[cases.cautions != ""]):
        lines = [widgets.escape(f"{case.scenario}: {case.cautions}") for case in cautioned.head(CHARTED).itertuples()]
        lines += [say("data_page.more_cautions")] * (len(cautioned) > CHARTED)
        st.warning("  \n".join(lines), icon=":material/info:")


def _forecasts(file: UploadedFile) -> Batch:
    forecaster, chosen = visitor.forecaster(), visitor.selection()
    asked = (
        file.file_id,
        forecaster.additions.fingerprint,
        forecaster.records is None,
        chosen.model,
        chosen.level,
        chosen.band,
    )
    if st.session_state.get("batch", [None])[0] != asked:
        with st.spinner(say("data_page.forecasting")):
            cases = forecaster.data.read_scenarios(file.getvalue(), file.name)
            batch = forecaster.run_batch(cases, model=chosen.model, level=chosen.level, band=chosen.band)
        st.session_state.batch = asked, batch
    return st.session_state.batch[1]
