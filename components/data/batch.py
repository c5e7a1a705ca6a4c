"""A table of scenarios, forecast in one go."""

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components import theme, visitor, widgets
from components.data import tables
from components.widgets import Bar
from cropcore.catalog.units import grouped
from cropcore.forecast import batch
from cropcore.intake import readers
from cropcore.text import wording

CHARTED = 15
COLUMNS = ["scenario", "place", "crop", "season", "year", "model", "unchanged_t_ha", "yield_t_ha", "change_pct"]


def draw() -> None:
    widgets.section(
        "Forecast many scenarios at once",
        f"One row for each, up to {grouped(batch.MAX_CASES)}. A row without a district covers its state, and without a "
        "state all India. The range, and the model where a row names none, are those in the sidebar.",
    )
    file = st.file_uploader("A table of scenarios", tables.FILE_TYPES, label_visibility="collapsed")
    if file is None:
        st.session_state.pop("batch", None)
        tables.template("scenarios")
        return
    table = _forecasts(file)
    cases = batch.summary(table)
    detail = (
        f"{wording.counted(len(table), 'district forecast')}, averaged by area here. The download has each one's range."
    )
    widgets.section(f"Results of {wording.counted(len(cases), 'scenario')}", detail)
    largest = cases.loc[cases.change_pct.dropna().abs().nlargest(CHARTED).index].sort_values("change_pct")
    widgets.ranking(
        "Change in yield" if len(cases) <= CHARTED else f"The {CHARTED} largest changes in yield",
        [
            Bar(name, change, f"{grouped(change, 1, signed=True)}%", theme.LOSS if change < 0 else theme.GAIN)
            for name, change in largest[["scenario", "change_pct"]].to_numpy()
        ],
    )
    tables.show(cases[COLUMNS])
    tables.download("Download every district", lambda: table, "scenario-forecasts.csv", key="download_batch")
    if len(cautioned := cases[cases.cautions != ""]):
        lines = [widgets.escape(f"{case.scenario}: {case.cautions}") for case in cautioned.head(CHARTED).itertuples()]
        lines += ["The download has the cautions of the others."] * (len(cautioned) > CHARTED)
        st.warning("  \n".join(lines), icon=":material/info:")


def _forecasts(file: UploadedFile) -> pd.DataFrame:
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
        with st.spinner("Forecasting"):
            cases = readers.read_scenarios(file.getvalue(), file.name)
            table = forecaster.forecast_many(cases, model=chosen.model, level=chosen.level, band=chosen.band)
        st.session_state.batch = asked, table
    return st.session_state.batch[1]
