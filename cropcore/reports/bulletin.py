"""An outlook as a dated PDF: a first page that stands alone, then the tables, track record and notes."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from cropcore.analysis.outlook import Outlook
from cropcore.catalog.units import YieldUnit
from cropcore.models.registry import MODELS
from cropcore.reports import bulletin_map
from cropcore.reports.bulletin_map import Classes, Frame
from cropcore.reports.bulletin_paper import MARGIN, ROW, Paper
from cropcore.reports.letterhead import ACCENT, ACCENT_WASH, INK, MUTED, PAPER, STRIPE, WHAT_IF_WASH, Letterhead
from cropcore.text import outlook as outlook_text
from cropcore.text import outlook_tables, wording
from cropcore.text.catalogue import say
from cropcore.text.outlook_tables import Column, Table

# Fixed, so that one bulletin's map compares with another's.
CHANGE_BREAKS_PCT = (-20, -10, -3, 3, 10, 20)
CHANGE_COLOURS = ("#A6451A", "#DB8A43", "#F3CD9A", "#F4F1E1", "#A9D8CC", "#4BA898", "#0B6B62")
GREENS = ("#F1F5C4", "#9BD194", "#62B789", "#2F9A7F", "#0A5857")
MAP_WIDTH, MAP_HEIGHTS, BASIS_HEIGHT = 108, (80, 155), 30
RECORD_AND_NOTES_HEIGHT = 70  # without the table's rows
WORKBOOK_ONLY = ("last_area_ha", "lower_t", "upper_t", "mean5_production_t", "last_year", "remarks")


def render(outlook: Outlook, letterhead: Letterhead) -> bytes:
    query, title = outlook.forecast.query, outlook_text.title(outlook)
    model, version = MODELS[query.model].label, outlook.bundle.manifest.version
    footer = "reports.what_if_footer" if query.scenario else "reports.footer"
    paper = Paper(say(footer, title=title, day=letterhead.day, model=model, version=version))
    paper.set_title(letterhead.title or title)
    paper.set_creator("cropcore")
    paper.set_lang("en-IN")

    districts = _numbered(outlook_tables.districts(outlook, letterhead.unit))
    _opening(paper, outlook, letterhead)
    _figures(paper, outlook_text.figures(outlook, letterhead.unit))
    _map_and_watch_list(paper, outlook, letterhead.unit, districts.rows)
    for heading, text in list(outlook_text.provenance(outlook).items())[:2]:
        paper.paragraph(f"{heading}: {text}", 8)
    paper.paragraph(" ".join([*map(str, outlook.forecast.cautions), *outlook_text.cautions(outlook)]), 8, MUTED)

    paper.add_page()
    if query.state:
        _districts(paper, districts, outlook)
    else:
        _table(paper, outlook_tables.states(outlook, letterhead.unit).without(*WORKBOOK_ONLY))
    _record_and_notes(paper, outlook, letterhead.unit)
    if not query.state:
        _districts(paper, districts, outlook)
    return bytes(paper.output())


def _numbered(table: Table) -> Table:
    rows = table.rows.assign(number=(table.rows.index + 1).astype(str))
    return replace(table, rows=rows, columns=[Column("number", say("reports.number")), *table.columns]).without(
        "state", *WORKBOOK_ONLY
    )


def _opening(paper: Paper, outlook: Outlook, letterhead: Letterhead) -> None:
    state, title = outlook.forecast.query.state, outlook_text.title(outlook)
    paper.box(0, 0, paper.w, 15, ACCENT)
    paper.style(10, PAPER, bold=True)
    paper.put(MARGIN, 9.5, say("reports.banner"))
    paper.style(10, PAPER)
    paper.put(paper.w - MARGIN, 9.5, wording.dated(letterhead.day), 1)
    paper.set_y(21)
    if state:
        bulletin_map.locator(paper, Frame(paper.w - MARGIN - 26, 19, 26, 29), state)
        paper.set_right_margin(MARGIN + 30)
    paper.paragraph(letterhead.title or title, 20 if len(letterhead.title) < 50 else 15, ACCENT, bold=True)
    paper.paragraph(outlook_text.headline(outlook), 12, bold=True)
    paper.paragraph(outlook_text.detail(outlook), 9, MUTED)
    paper.set_right_margin(MARGIN)
    paper.set_y(max(paper.y + 1, 51 if state else 0))
    if what_if := outlook_text.what_if(outlook):
        paper.paragraph(what_if, 9, bold=True, wash=WHAT_IF_WASH)
    if letterhead.note:
        paper.paragraph(letterhead.note, 9, wash=STRIPE)


def _figures(paper: Paper, figures: list[outlook_text.Figure]) -> None:
    gap, top, height = 2.5, paper.y + 1, 20
    width = (paper.epw + gap) / len(figures) - gap
    for position, figure in enumerate(figures):
        left, is_main = MARGIN + position * (width + gap), position == 0
        paper.box(left, top, width, height, ACCENT_WASH if is_main else STRIPE)
        paper.style(7.5, MUTED, bold=True)
        paper.put(left + 2.5, top + 5, figure.label)
        paper.style(14, ACCENT if is_main else INK, bold=True)
        paper.put(left + 2.5, top + 12, figure.value)
        after = left + 3.5 + paper.width_of(figure.value)
        paper.style(7, MUTED)
        paper.put(after, top + 12, figure.unit)
        paper.style(min(7, 7 * (width - 4) / paper.width_of(figure.note)), MUTED)
        paper.put(left + 2.5, top + 17, figure.note)
    paper.set_y(top + height + 5)


def _map_and_watch_list(paper: Paper, outlook: Outlook, unit: YieldUnit, rows: pd.DataFrame) -> None:
    if paper.will_page_break(MAP_HEIGHTS[0] + 12):
        paper.add_page()
    state, top, by_code = outlook.forecast.query.state, paper.y, rows.set_index("district_code")
    width = MAP_WIDTH if outlook.has_history else paper.epw
    paper.section(say("reports.by_district"), room=0)
    height = float(np.clip(paper.page_break_trigger - BASIS_HEIGHT - paper.y, *MAP_HEIGHTS))
    frame = Frame(MARGIN, paper.y, width, height)
    if outlook.has_history:
        label = partial(wording.percent, signed=True)
        classes = Classes(say("reports.change_legend"), CHANGE_BREAKS_PCT, CHANGE_COLOURS, label)
        bulletin_map.draw(paper, frame, state, by_code.change_from_mean5_pct, classes, rows)
        paper.set_left_margin(MARGIN + width + 5)
        paper.set_y(top)
        _watch_list(paper, outlook, unit, frame.y + height)
        paper.set_left_margin(MARGIN)
    else:
        breaks = by_code.yield_t_ha.quantile(np.arange(1, len(GREENS)) / len(GREENS)).tolist()
        classes = Classes(say("reports.yield_legend", unit=unit.label), breaks, GREENS, unit.number)
        bulletin_map.draw(paper, frame, state, by_code.yield_t_ha, classes, rows)
    paper.rule(frame.y + height + 3)
    paper.set_y(frame.y + height + 5.5)


def _watch_list(paper: Paper, outlook: Outlook, unit: YieldUnit, bottom: float) -> None:
    table = outlook_tables.watch_list(outlook, unit).without("area_ha", "yield_t_ha", "mean5_t_ha")
    paper.section(table.title, table.about, room=0)
    shown = table.rows.head(int((bottom - paper.y - 18) / ROW))
    if not outlook.forecast.query.state:
        shown = shown.assign(district=[_cut(f"{row.district}, {row.state}") for row in shown.itertuples()])
    paper.grid(replace(table, rows=shown).without("state"))
    if len(shown) < len(table.rows):
        paper.paragraph(say("reports.first_rows", shown=len(shown), count=len(table.rows)), 7, MUTED)


def _cut(text: str, limit: int = 32) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _districts(paper: Paper, table: Table, outlook: Outlook) -> None:
    names, key = outlook_tables.marked_names(table)
    rows = table.rows.assign(district=names)
    paper.section(table.title, f"{table.about}  {key}", room=60)
    paper.grid(replace(table, rows=rows), () if outlook.forecast.query.state else rows.state.tolist())
    paper.ln(3)


def _table(paper: Paper, table: Table, room: float = 0) -> None:
    paper.section(table.title, table.about, room)
    paper.grid(table)
    paper.ln(3)


def _record_and_notes(paper: Paper, outlook: Outlook, unit: YieldUnit) -> None:
    """Kept on one page, so that the notes never stand alone."""
    record = outlook_tables.track_record(outlook, unit)
    _table(paper, record, ROW * len(record.rows) + RECORD_AND_NOTES_HEIGHT)
    paper.section(say("reports.notes"))
    *_, sources = outlook_text.provenance(outlook).values()
    for text in (*outlook_text.method(outlook), f"{sources} {say('reports.boundaries')}"):
        paper.paragraph(text, 7)
    paper.ln(3)
