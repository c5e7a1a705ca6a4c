"""A document as a dated PDF: a first page that stands alone, then the tables and notes."""

from dataclasses import replace

import numpy as np

from cropcore.reports import pdf_map
from cropcore.reports.grid import ROW, Grid
from cropcore.reports.letterhead import (
    ACCENT,
    ACCENT_WASH,
    INK,
    LOSS,
    MUTED,
    PAPER,
    STRIPE,
    WHAT_IF_WASH,
    Letterhead,
)  # fmt: skip
from cropcore.reports.paper import MARGIN, Paper
from cropcore.reports.pdf_map import Frame
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.document import Bars, DistrictMap, Document, Figure, Table
from cropcore.text.languages import named

MAP_WIDTH, MAP_HEIGHTS = 108, (80, 155)
TABLE_HEAD = 30  # a table's title, the words under it, and its headings
KEPT_WHOLE_ROWS = 14


def render(document: Document, letterhead: Letterhead) -> bytes:
    footer = "reports.what_if_footer" if document.scenario else "reports.footer"
    made_by = {"model": document.model_label, "version": document.origin.version}
    paper = Paper(say(footer, title=document.title, day=letterhead.day, **made_by))
    paper.set_title(letterhead.title or document.title)
    paper.set_creator("cropcore")
    paper.set_lang("en-IN")

    _opening(paper, document, letterhead)
    if document.figures:
        _figures(paper, list(document.figures))
    small_print = [*document.provenance, " ".join(document.cautions)]
    bottom = paper.page_break_trigger - sum(paper.height_of(text, 8) for text in small_print) - 6
    chart = document.chart
    if document.map:
        _map(paper, document, document.map, bottom)
        chart = chart if document.lead else None
    elif document.lead:
        _lead(paper, document.lead, bottom)
    if chart and paper.y + _height(chart) <= bottom:
        _bars(paper, chart)
        chart = None
    paper.rule(paper.y)
    paper.ln(2.5)
    for text, colour in zip(small_print, (INK, INK, MUTED), strict=True):
        paper.paragraph(text, 8, colour)
    paper.ln(3)

    if chart:
        _bars(paper, chart)
    notes = [*document.notes, f"{document.sources} {say('reports.boundaries')}"]
    notes_height = 10 + sum(paper.height_of(text, 7) for text in notes)
    for table in document.tables:
        # A short last table stays with the notes, so that they do not stand alone.
        is_short, is_last = len(table.rows) <= KEPT_WHOLE_ROWS, table is document.tables[-1]
        room = TABLE_HEAD + ROW * min(len(table.rows) + 1, KEPT_WHOLE_ROWS) + notes_height * (is_short and is_last)
        paper.section(table.title, table.about, room)
        Grid(paper, table).draw()
        paper.ln(3)
    paper.section(say("reports.notes"), room=notes_height)
    for text in notes:
        paper.paragraph(text, 7)
    return bytes(paper.output())


def _opening(paper: Paper, document: Document, letterhead: Letterhead) -> None:
    paper.box(0, 0, paper.w, 15, ACCENT)
    paper.style(10, PAPER, bold=True)
    paper.put(MARGIN, 9.5, document.kind.upper())
    paper.style(10, PAPER)
    paper.put(paper.w - MARGIN, 9.5, wording.dated(letterhead.day), 1)
    paper.set_y(21)
    if document.state:
        pdf_map.locator(paper, Frame(paper.w - MARGIN - 26, 19, 26, 29), document.state)
        paper.set_right_margin(MARGIN + 30)
    title = letterhead.title or document.title
    paper.paragraph(title, 20 if len(title) < 45 else 15, ACCENT, bold=True)
    paper.paragraph(document.headline, 12, bold=True)
    paper.paragraph(document.detail, 9, MUTED)
    paper.set_right_margin(MARGIN)
    paper.set_y(max(paper.y + 1, 51 if document.state else 0))
    paper.paragraph(document.what_if, 9, bold=True, wash=WHAT_IF_WASH)
    paper.paragraph(letterhead.note, 9, wash=STRIPE)


def _figures(paper: Paper, figures: list[Figure]) -> None:
    gap, top, height = 2.5, paper.y + 1, 20
    width = (paper.epw + gap) / len(figures) - gap
    for position, figure in enumerate(figures):
        left, is_main = MARGIN + position * (width + gap), position == 0
        paper.box(left, top, width, height, ACCENT_WASH if is_main else STRIPE)
        paper.style(7.5, MUTED, bold=True)
        paper.put(left + 2.5, top + 5, named(figure.label), within=width - 4)
        paper.style(7, MUTED)
        unit_width = paper.width_of(named(figure.unit))
        paper.style(14, ACCENT if is_main else INK, bold=True)
        paper.put(left + 2.5, top + 12, figure.value, within=width - 5 - unit_width)
        after = left + 3.5 + paper.width_of(figure.value)
        paper.style(7, MUTED)
        paper.put(after, top + 12, named(figure.unit))
        paper.put(left + 2.5, top + 17, figure.note, within=width - 4)
    paper.set_y(top + height + 5)


def _map(paper: Paper, document: Document, shown: DistrictMap, bottom: float) -> None:
    """With the lead table beside it or, failing that, the chart."""
    if paper.will_page_break(MAP_HEIGHTS[0] + 12):
        paper.add_page()
    top, width = paper.y, MAP_WIDTH if document.lead or document.chart else paper.epw
    paper.section(shown.title, room=0)
    frame = Frame(MARGIN, paper.y, width, float(np.clip(bottom - paper.y, *MAP_HEIGHTS)))
    pdf_map.draw(paper, frame, document.state, shown)
    paper.set_left_margin(MARGIN + width + 5)
    paper.set_y(top)
    if document.lead:
        _lead(paper, document.lead, frame.y + frame.height)
    elif document.chart:
        _bars(paper, document.chart)
    paper.set_left_margin(MARGIN)
    paper.set_y(max(paper.y, frame.y + frame.height + 3))


def _lead(paper: Paper, table: Table, bottom: float) -> None:
    paper.section(table.title, table.about, room=0)
    shown = table.rows.head(max(int((bottom - paper.y - 18) / ROW) - (table.total is not None), 1))
    Grid(paper, replace(table, rows=shown)).draw()
    if len(shown) < len(table.rows):
        paper.paragraph(say("reports.first_rows", shown=len(shown), count=len(table.rows)), 7, MUTED)
    paper.ln(2)


def _height(chart: Bars) -> float:
    return 14 + ROW * len(chart.values)


def _bars(paper: Paper, chart: Bars) -> None:
    paper.section(chart.title, chart.about, _height(chart))
    paper.style(7.5, bold=True)
    left = paper.l_margin + max(map(paper.width_of, chart.labels), default=0) + 3
    right = paper.w - paper.r_margin - max(map(paper.width_of, chart.texts), default=0) - 3
    low, high = min([0, *chart.values]), max([0, *chart.values])
    per_unit = (right - left) / (high - low or 1)
    zero, top = left - low * per_unit, paper.y
    for position, (label, value, text) in enumerate(zip(chart.labels, chart.values, chart.texts, strict=True)):
        y = top + position * ROW
        paper.rule(y + ROW - 0.1, STRIPE)
        paper.box(zero + min(value, 0) * per_unit, y + 0.8, abs(value) * per_unit, 3.1, LOSS if value < 0 else ACCENT)
        paper.style(7.5)
        paper.put(paper.l_margin, y + 3.3, named(label))
        paper.style(7.5, LOSS if value < 0 else INK, bold=True)
        paper.put(paper.w - paper.r_margin, y + 3.3, named(text), 1)
    paper.box(zero - 0.1, top, 0.2, ROW * len(chart.values), MUTED)
    paper.set_y(top + ROW * len(chart.values) + 4)
