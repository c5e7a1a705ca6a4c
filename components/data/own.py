"""Adding a visitor's own yields, areas, estimates or weather, seeing what that changes, and taking it out again."""

from contextlib import suppress
from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from components import downloads, streamlit_internals, visitor, widgets, workspace, workspace_menu
from components.data import tables, upload
from components.data.holdings import ADDED
from components.data.upload import Upload
from components.widgets import Tile
from cropcore import Additions, CropcoreError, Forecaster
from cropcore.catalog import variables
from cropcore.text.catalogue import say

MONTHS_KNOWN = frozendict(
    {variables.RAIN: "data_page.months_of_rain", variables.TEMPERATURE: "data_page.months_of_temperature"}
)


def draw() -> None:
    additions_so_far()
    widgets.section(
        say("data_page.own_title"),
        say("data_page.own_detail"),
    )
    file = st.file_uploader(
        say("data_page.own_upload"),
        [*tables.FILE_TYPES, "zip"],
        key=f"own_file_{st.session_state.get('uploads', 0)}",
        label_visibility="collapsed",
    )
    if file is None:
        st.session_state.pop("upload", None)
        with st.container(horizontal=True):
            tables.template(say("data_page.yields_template"), "yields")
            tables.template(say("data_page.areas_template"), "areas")
            tables.template(say("data_page.estimates_template"), "estimates")
            tables.template(say("data_page.weather_template"), "weather")
    elif file.name.lower().endswith(".zip"):
        saved = Additions.from_bytes(file.getvalue(), file.name)
        tables.show(saved.summary().drop(columns="number"))
        _offer(saved, file)
    else:
        read = Upload.of(file)
        upload.overview(read)
        if read.addition.items:
            _offer(read.addition, file, is_ready=not read.problem)
        elif len(read.reading.rows) and visitor.forecaster().records is None:
            downloads.offer_records(say("data_page.offer_for_yields"))
        elif len(read.reading.rows):
            st.info(widgets.escape(say("additions.no_gaps", name=file.name)))
        upload.details(read)


def add(new: Additions) -> None:
    workspace.current().change_additions(lambda added: added.extend(new))


def additions_so_far() -> None:
    own = workspace.current().additions
    if stored := len(_without_own().additions.items):
        st.caption(f":material/dns: {say('data_page.stored_additions', count=stored)}")
    if not own.items:
        return
    widgets.section(say("data_page.your_additions"), say("data_page.additions_detail"))
    for number, item in enumerate(own.items, 1):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            places = say("data_page.districts_count", count=item.districts)
            figures = say(ADDED[item.kind], count=len(item.rows))
            about = say("data_page.addition_size", figures=figures, places=places) if item.districts else figures
            st.markdown(f"**{widgets.escape(item.name)}** · {about}", width="stretch")
            rows = partial(Forecaster.files.readable, item.rows)
            downloads.csv(say("data_page.download"), rows, f"added-{item.kind}-{number}.csv", key=f"download_{number}")
            undo = partial(_undo, own, number)
            st.button(say("data_page.undo"), key=f"undo_{number}", icon=":material/undo:", on_click=undo)
    workspace_menu.export_button(say("data_page.save_all_as_one_file"), "save_additions")
    # The series may exist only through the additions, and then there is nothing to compare with.
    with suppress(CropcoreError):
        _effect()


def _undo(shown: Additions, number: int) -> None:
    """If another tab has changed the list meanwhile, the number may mean another file, so nothing is undone."""
    with workspace.reporting():
        workspace.current().change_additions(lambda stored: stored.undo(number) if stored == shown else stored)


def _without_own() -> Forecaster:
    shared = Forecaster.shared()
    return shared.without_additions if workspace.current().is_command_lines else shared


def _offer(new: Additions, file: UploadedFile, is_ready: bool = True) -> None:
    forecaster = visitor.forecaster()
    if forecaster.additions.extend(new) is forecaster.additions:
        st.info(say("data_page.added_already"))
    elif any(item.kind == "yields" for item in new.items) and forecaster.records is None:
        downloads.offer_records(say("data_page.offer_for_yields"))
    elif (
        st.button(say("data_page.add_to_my_forecasts"), type="primary", icon=":material/add:", disabled=not is_ready)
        and is_ready
    ):
        add(new)
        _empty_uploader(file)
        st.rerun()


def _empty_uploader(file: UploadedFile) -> None:
    """A new key empties the widget."""
    st.session_state.uploads = st.session_state.get("uploads", 0) + 1
    streamlit_internals.release_upload(file)


def _effect() -> None:
    chosen, unit = visitor.selection(), visitor.selection().unit
    before, after = (each.predict(**chosen.options) for each in (_without_own(), visitor.forecaster()))
    widgets.section(say("data_page.what_they_change"), chosen.topic)
    tiles = []
    for label, forecast in ((say("data_page.without_your_additions"), before), (say("data_page.with_them"), after)):
        mean, lower, upper = forecast.mean_with_band
        note = say("data_page.range_note", level=chosen.level, lower=unit.number(lower), upper=unit.number(upper))
        tiles.append(Tile(label, unit.number(mean), unit.label, note, "main" if forecast is after else "plain"))
    gap, old_gap = (round(f.mean(f.gap_years)) for f in (after, before))
    tiles.append(
        Tile(say("data_page.years_since_last_record"), str(gap), note=say("data_page.without_them", figure=old_gap))
    )
    for variable, label in MONTHS_KNOWN.items():
        position = variables.DEPARTURES.index(variable)
        known, old = (round(f.mean(f.drivers.weather.known[..., position].sum(axis=1))) for f in (after, before))
        tiles.append(
            Tile(say(label), str(known), say("data_page.of_twelve"), say("data_page.without_them", figure=old))
        )
    widgets.tiles(*tiles)
