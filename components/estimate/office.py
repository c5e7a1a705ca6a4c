"""What the office brings to an estimate: a sowing report, its own figures, and targets."""

from typing import Any

import streamlit as st

from components import ASSETS, downloads, visitor, widgets, workspace
from components.data import upload as uploads
from components.estimate import saved
from cropcore import Estimate, InputError, Overrule, constants
from cropcore.catalog.units import as_number
from cropcore.text.catalogue import say
from cropcore.text.document import Column
from cropcore.text.estimate import words
from cropcore.text.estimate.tables import Tables
from cropcore.text.languages import named

MEASURES = ("production_t", "yield_t_ha", "area_ha")
WHOLE = ""


def draw(estimate: Estimate) -> None:
    widgets.section(say("estimate_page.yours"), say("estimate_page.yours_about"))
    report, own, targets = st.tabs([say(f"estimate_page.tab_{name}") for name in ("report", "overrule", "target")])
    with report:
        _sowing_report()
    with own:
        _overrule_form(estimate)
        overrule_list()
    with targets:
        _target_form(estimate)


def overrule_list() -> None:
    for key, each in saved.overrules().items():
        label = say(
            "estimate_page.restore_area" if each.area_ha is not None else "estimate_page.restore_harvest",
            figure=words.figure_label(each.crop, str(each.season)),
            place=each.district or each.state,
        )
        _undo(widgets.escape(label), f"restore {key}", overrules={key: None})


def _sowing_report() -> None:
    key = f"sowing_report_{workspace.edition()}_{st.session_state.get('sowing_reports', 0)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(say("estimate_page.report_about"))
        template = (ASSETS / "templates" / "areas.csv").read_bytes
        downloads.button(say("estimate_page.template"), template, "areas.csv", "text/csv", "areas", type="tertiary")
    if file := st.file_uploader(say("estimate_page.tab_report"), key=key, label_visibility="collapsed"):
        try:
            _review(uploads.Upload.of(file))
        except InputError as error:
            st.error(widgets.escape(error), icon=":material/error:")
    if keys := saved.areas():
        _undo(say("estimate_page.clear_areas", count=len(keys)), "clear_areas", areas_ha=dict.fromkeys(keys))


def _review(upload: uploads.Upload) -> None:
    def use() -> None:
        rows = upload.reading.rows.dropna(subset="area_ha")
        keys = map(saved.area_key, rows.crop, rows.season, rows.year, rows.district_code, strict=True)
        if workspace.save(areas_ha=dict(zip(keys, rows.area_ha.tolist(), strict=True))):
            st.session_state.sowing_reports = st.session_state.get("sowing_reports", 0) + 1

    rows = upload.reading.rows
    if not {"district_code", "area_ha"} <= set(rows):
        raise InputError("estimate.report_columns", field="areas")
    uploads.overview(upload)
    (place, year), named = saved.place_and_year(), visitor.forecaster().files.readable(rows)
    if elsewhere := int(((named.year != year) | ((named.state != place) & bool(visitor.selection().state))).sum()):
        st.warning(say("estimate_page.elsewhere", count=elsewhere), icon=":material/info:")
    st.button(say("estimate_page.use_areas"), "use_areas", on_click=use, type="primary", disabled=rows.empty)
    uploads.details(upload)


def _overrule_form(estimate: Estimate) -> None:
    terms, measures = estimate.terms, _measures(estimate)
    with st.container(horizontal=True):
        crop, season = _figure_picker(estimate, "overrule")
        rows = estimate.parts_of(crop, season)
        label = say("reports.district" if terms.state else "reports.state")
        parts = {WHOLE: say("estimate_page.whole_place", place=terms.place)} | {
            name: named(name) for name in rows.index
        }
        part = st.selectbox(label, list(parts), format_func=parts.__getitem__, key="overrule_part", width=200)
        labels = {name: measures[name].heading for name in MEASURES}
        label = say("estimate_tables.measure")
        measure = st.selectbox(label, MEASURES, format_func=labels.__getitem__, key="overrule_measure", width=200)
    now = (rows.loc[part] if part else estimate.row(crop, season))[measure]
    with st.form("overrule", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        hint = say("estimate_page.now", figure=measures[measure].text(now)) if now >= 0 else None
        typed = st.text_input(say("estimate_page.your_figure"), key="overrule_figure", placeholder=hint, width=200)
        limit = constants.MAX_REASON_CHARS
        reason = st.text_input(say("estimate_tables.reason"), key="overrule_reason", max_chars=limit, width=416)
        is_sent = st.form_submit_button(say("estimate_page.overrule"), key="overrule_send")
    if is_sent:
        place = {"state": terms.state, "district": part or None} if terms.state else {"state": part or terms.place}
        figure = {measure: number / measures[measure].scale if (number := as_number(typed)) >= 0 else typed}
        try:
            saved.overrule(Overrule.of({"crop": crop, "season": season, "reason": reason, **place, **figure}))
        except InputError as error:
            st.error(widgets.escape(error), icon=":material/error:")
            return
        st.rerun()


def _target_form(estimate: Estimate) -> None:
    tonnes = _measures(estimate)["production_t"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        crop, season = _figure_picker(estimate, "target")
        entry, target_t = saved.target_key(f"{crop} {season}"), saved.targets_t().get(f"{crop} {season}")
        key = f"target {entry} {workspace.edition()}"

        def remember() -> None:
            typed = st.session_state[key].strip()
            if typed and not as_number(typed) > 0:
                st.session_state.target_problem = say("estimate_page.not_a_target", text=typed)
            else:
                workspace.save(targets_t={entry: as_number(typed) / tonnes.scale if typed else None})

        shown = f"{target_t * tonnes.scale:.10g}" if target_t else ""
        st.text_input(
            say("estimate_page.target", measure=tonnes.heading), shown, 20, key, on_change=remember, width=240
        )
    row = estimate.row(crop, season)
    if problem := st.session_state.pop("target_problem", ""):
        st.error(widgets.escape(problem), icon=":material/error:")
    elif target_t:
        st.info(widgets.escape(say("estimate.target_line", figure=words.figure_label(crop, season), row=row)))
    else:
        st.caption(say("estimate_page.target_about", amount_t=row.production_t))


def _measures(estimate: Estimate) -> dict[str, Column]:
    """Figures are typed in the units of the tables above them."""
    return Tables.for_reading(estimate, visitor.selection().unit).measures()


def _figure_picker(estimate: Estimate, key: str) -> tuple[str, str]:
    whole = estimate.whole
    grown = whole.crop.unique().tolist()
    first = grown.index(words.subject(estimate).crop)
    crop = st.selectbox(say("estimate_page.crop_or_group"), grown, first, words.label, f"{key}_crop", width=200)
    *seasons, year = whole.season[whole.crop == crop]
    label = say("estimate_page.part_of_year")
    return crop, st.selectbox(label, [year, *seasons], 0, words.season_label, f"{key}_season", width=200)


def _undo(label: str, key: str, **sections: Any) -> None:

    def undo() -> None:
        workspace.save(**sections)

    st.button(label, key, on_click=undo, icon=":material/undo:", type="tertiary")
