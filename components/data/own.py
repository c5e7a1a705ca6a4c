"""Adding a visitor's own yields or weather, seeing what that changes, and taking it out again."""

from contextlib import suppress
from functools import partial

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components import downloads, engine, visitor, widgets
from components.data import tables, upload
from components.data.upload import Upload
from components.widgets import Tile
from cropcore.errors import CropcoreError, InputError
from cropcore.intake import limits
from cropcore.intake.additions import Additions
from cropcore.reports import export
from cropcore.text import wording

MAX_ADDITIONS = 50


def draw() -> None:
    additions_so_far()
    widgets.section(
        "Add newer yields or monthly weather",
        "Upload a download from the ministry, UPAg or ICRISAT, or fill in a template. "
        "Only you see it, and it lasts until you close or reload this tab.",
    )
    file = st.file_uploader(
        "A table of yields or weather, or additions that you saved earlier",
        [*tables.FILE_TYPES, "zip"],
        key=f"own_file_{st.session_state.get('uploads', 0)}",
        label_visibility="collapsed",
    )
    if file is None:
        st.session_state.pop("upload", None)
        with st.container(horizontal=True):
            tables.template("yields")
            tables.template("weather")
    elif file.name.lower().endswith(".zip"):
        saved = Additions.from_bytes(file.getvalue(), file.name)
        tables.show(saved.summary().drop(columns="number"))
        _offer(saved, file)
    else:
        read = Upload.of(file)
        upload.overview(read)
        if len(read.reading.rows):
            _offer(read.addition, file)
        upload.details(read)


def add(new: Additions) -> None:
    """A visitor's additions are held in the server's memory, so their size is limited."""
    combined = visitor.additions().extend(new)
    if len(combined.items) > MAX_ADDITIONS or sum(len(item.rows) for item in combined.items) > limits.MAX_ROWS:
        message = f"A visit holds at most {MAX_ADDITIONS} additions and a million rows; undo an earlier one first."
        raise InputError(message, field="file")
    visitor.set_additions(combined)


def additions_so_far() -> None:
    own = visitor.additions()
    if stored := len(visitor.forecaster().additions.items) - len(own.items):
        st.caption(f":material/dns: This server also has {wording.counted(stored, 'stored addition')} for everyone.")
    if not own.items:
        return
    widgets.section("Your additions", "Every page uses them. Save them to bring them back on another visit.")
    for number, item in enumerate(own.items, 1):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            places = wording.counted(item.districts, "district")
            about = f"{wording.counted(len(item.rows), 'row')} of {item.kind}, {places}"
            st.markdown(f"**{widgets.escape(item.name)}** · {about}", width="stretch")
            rows = partial(export.readable, item.rows)
            tables.download("Download", rows, f"added-{item.kind}-{number}.csv", key=f"download_{number}")
            undo = partial(visitor.set_additions, own.undo(number))
            st.button("Undo", key=f"undo_{number}", icon=":material/undo:", on_click=undo)
    st.download_button(
        "Save all as one file", own.to_bytes, "cropcore-additions.zip", icon=":material/save:", on_click="ignore"
    )
    # The series may exist only through the additions, and then there is nothing to compare with.
    with suppress(CropcoreError):
        _effect()


def _offer(new: Additions, file: UploadedFile) -> None:
    forecaster = visitor.forecaster()
    if forecaster.additions.extend(new) is forecaster.additions:
        st.info("These rows have been added already, so adding them again would change nothing.")
    elif any(item.kind == "yields" for item in new.items) and forecaster.records is None:
        downloads.offer_records("add these yields to them")
    elif st.button("Add to my forecasts", type="primary", icon=":material/add:"):
        add(new)
        _empty_uploader(file)
        st.rerun()


def _empty_uploader(file: UploadedFile) -> None:
    """A new key empties the widget, but Streamlit would keep the file's bytes until the visit ends."""
    st.session_state.uploads = st.session_state.get("uploads", 0) + 1
    if (context := get_script_run_ctx()) and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)


def _effect() -> None:
    chosen, unit = visitor.selection(), visitor.selection().unit
    before, after = (each.predict(**chosen.options) for each in (engine.shared().forecaster, visitor.forecaster()))
    widgets.section("What they change", chosen.topic)
    tiles = []
    for label, forecast in (("Without your additions", before), ("With them", after)):
        mean, lower, upper = forecast.total().per_hectare()
        note = f"{chosen.level}% range {unit.number(lower)} to {unit.number(upper)}"
        tiles.append(Tile(label, unit.number(mean), unit.label, note, "main" if forecast is after else "plain"))
    gap, old_gap = (round(f.mean(f.gap_years)) for f in (after, before))
    known, old_known = (round(f.mean(f.drivers.weather.observed.sum(axis=1))) for f in (after, before))
    widgets.tiles(
        *tiles,
        Tile("Years since the last record", str(gap), note=f"{old_gap} without them"),
        Tile("Months of weather known", str(known), "of 12", f"{old_known} without them"),
    )
