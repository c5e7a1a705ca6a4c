"""A document as a formatted Excel workbook. Figures are unrounded numbers, and no cell is a formula."""

import io
import math
import re
from collections.abc import Mapping
from itertools import groupby
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from cropcore.reports.letterhead import ACCENT, ACCENT_WASH, INK, LOSS, MUTED, PAPER, RULE, WHAT_IF_WASH, Letterhead
from cropcore.text.catalogue import say
from cropcore.text.document import Column, Document, Table
from cropcore.text.languages import named

A4 = 9
LINE_PT = 15
MAX_SHEET_CHARS, WRAPPED_WIDTH = 31, 60
SUMMARY_WIDTHS = (64, 14, 14, 14, 20)
type Style = Mapping[str, Any]
TITLE = {"bold": True, "font_size": 16, "font_color": ACCENT}
SECTION = {"bold": True, "font_size": 12, "font_color": ACCENT}
QUIET = {"font_color": MUTED}
HEADING = {"bold": True, "font_color": PAPER, "bg_color": ACCENT, "text_wrap": True, "border": 1, "border_color": RULE}
BODY = {"bottom": 1, "bottom_color": RULE}
TOTAL = {"bold": True, "bg_color": ACCENT_WASH, "bottom": 1, "bottom_color": ACCENT}


def render(document: Document, letterhead: Letterhead) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": letterhead.title or document.title, "author": "cropcore"})
        _summary(_Sheet(book, say("reports.summary"), letterhead), document, letterhead)
        for table in document.sheets or document.tables:
            # Excel refuses these characters in a sheet's name.
            name = re.sub(r"[\[\]:*?/\\]", "", table.title)[:MAX_SHEET_CHARS].strip("' ")
            _whole_sheet(_Sheet(book, name, letterhead), table, document)
    return file.getvalue()


def number_format(column: Column) -> str:
    """Excel groups digits in threes unless told where lakhs and crores begin."""
    places = "." + "0" * column.decimals if column.decimals else ""
    if column.is_change:
        return f"+0{places};-0{places};0{places}"
    return rf"[>=10000000]##\,##\,##\,##0{places};[>=100000]##\,##\,##0{places};#,##0{places}"


class _Sheet:
    """Written from the top down."""

    def __init__(self, book: Workbook, name: str, letterhead: Letterhead) -> None:
        self.book, self.cells, self.row = book, book.add_worksheet(name), 0
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}
        self.cells.hide_gridlines(2)
        self.cells.set_paper(A4)
        self.cells.fit_to_pages(1, 0)
        self.cells.set_margins(0.5, 0.5, 0.6, 0.7)
        left, right = say("reports.sheet_footer", day=letterhead.day), say("reports.page_of", page="&P", pages="&N")
        self.cells.set_footer(f"&L&8{left}&R&8{right}")

    def format(self, style: Style, **more: Any) -> Any:
        key = tuple({"font_color": INK, "valign": "vcenter", **style, **more}.items())
        if key not in self._formats:
            self._formats[key] = self.book.add_format(dict(key))
        return self._formats[key]

    def line(self, text: str, style: Style = QUIET) -> None:
        self.cells.write_string(self.row, 0, text, self.format(style))
        self.row += 1

    def paragraph(self, text: str, style: Style | None = None) -> None:
        """Across the summary's columns. Excel does not fit a merged row to its text, so the height is estimated."""
        if not text:
            return
        size, wrapped = (style or {}).get("font_size", 11) / 11, self.format(style or {}, text_wrap=True, valign="top")
        self.cells.merge_range(self.row, 0, self.row, len(SUMMARY_WIDTHS) - 1, "", wrapped)
        self.cells.write_string(self.row, 0, text, wrapped)
        self.cells.set_row(self.row, 4 + LINE_PT * size * math.ceil(len(text) * size / sum(SUMMARY_WIDTHS)))
        self.row += 1

    def section(self, title: str) -> None:
        self.row += 1
        self.line(title, SECTION)

    def headings(self, table: Table) -> None:
        first, centred = 0, self.format(HEADING, align="center")
        for group, members in groupby(table.columns, lambda column: column.group):
            last = first + len(list(members)) - 1
            if group and last > first:
                self.cells.merge_range(self.row, first, self.row, last, group, centred)
            else:
                self.cells.write_row(self.row, first, [group] * (last - first + 1), centred)
            first = last + 1
        for position, column in enumerate(table.columns):
            align = "left" if column.decimals is None else "center"
            self.cells.write_string(
                self.row + 1, position, column.heading, self.format(HEADING, align=align, valign="top")
            )
        self.cells.set_row(self.row + 1, 3 * LINE_PT)
        self.row += 2

    def rows(self, table: Table, rows: pd.DataFrame, styles: list[Style]) -> None:
        for position, column in enumerate(table.columns):
            look: dict[str, Any] = {"num_format": number_format(column)} if column.decimals is not None else {}
            look |= {"text_wrap": True} if column.wraps else {}
            values = rows.reindex(columns=[column.name])[column.name].tolist()
            for row, (value, style) in enumerate(zip(values, styles, strict=True), self.row):
                plain = self.format(style, **look, **({"bold": True} if column.is_main else {}))
                if pd.isna(value) or value == "":
                    self.cells.write_blank(row, position, None, plain)
                elif column.decimals is None:
                    self.cells.write_string(row, position, named(value), plain)
                else:
                    is_loss = column.is_change and round(value, column.decimals) < 0
                    shown = self.format(style, **look, font_color=LOSS) if is_loss else plain
                    self.cells.write_number(row, position, value * column.scale, shown)
        self.row += len(rows)


def _summary(sheet: _Sheet, document: Document, letterhead: Letterhead) -> None:
    for position, width in enumerate(SUMMARY_WIDTHS):
        sheet.cells.set_column(position, position, width)
    sheet.cells.ignore_errors({"number_stored_as_text": "B1:B20"})
    title = document.title
    sheet.paragraph(letterhead.title or title, TITLE)
    sheet.line(
        say("reports.dated", kind=document.kind, day=letterhead.day) + (f" · {title}" if letterhead.title else "")
    )
    sheet.paragraph(document.what_if, {"bold": True, "bg_color": WHAT_IF_WASH})
    sheet.row += 1
    sheet.paragraph(document.headline, {"bold": True, "font_size": 12})
    sheet.paragraph(document.detail)
    sheet.paragraph(letterhead.note, {"italic": True})
    sheet.row += 1
    for figure in document.figures:
        for position, text in enumerate([*figure, ""]):
            look = {"bold": True, "align": "right"} if position == 1 else {"indent": int(position > 1)}
            sheet.cells.write_string(sheet.row, position, text, sheet.format(BODY, **look))
        sheet.row += 1
    sheet.section(say("reports.notes"))
    for text in (*document.provenance, document.sources, *document.cautions, *document.notes):
        sheet.paragraph(text)


def _whole_sheet(sheet: _Sheet, table: Table, document: Document) -> None:
    """An empty row sets the total apart, so that sorting and filtering leave it be."""
    sheet.line(say("reports.sheet_title", title=document.title, table=table.title), TITLE)
    sheet.line(f"{document.what_if} {table.about}".strip())
    sheet.row += 1
    sheet.headings(table)
    top, last = sheet.row, len(table.columns) - 1
    sheet.rows(table, table.rows, [TOTAL if is_sum else BODY for is_sum in table.sums])
    sheet.cells.autofilter(top - 1, 0, sheet.row - 1, last)
    for position, column in enumerate(table.columns):
        sheet.cells.set_column(position, position, _width(table, column))
        if column.is_chance:
            shades = {"min_color": PAPER, "max_color": "#EE9A4E", "min_value": 0, "max_value": 100}
            scale = {"type": "2_color_scale", "min_type": "num", "max_type": "num", **shades}
            sheet.cells.conditional_format(top, position, sheet.row - 1, position, scale)
    if table.total is not None:
        sheet.cells.set_row(sheet.row, 4)
        sheet.row += 1
        sheet.rows(table, table.total.to_frame().T, [TOTAL])
    sheet.cells.freeze_panes(top, 1)
    sheet.cells.repeat_rows(top - 2, top - 1)
    if len(table.columns) > 10:
        sheet.cells.set_landscape()


def _width(table: Table, column: Column) -> float:
    """In characters: enough for the longest cell, since Excel shows a number that does not fit as ####."""
    if column.wraps:
        return WRAPPED_WIDTH
    total = [] if table.total is None else table.total.reindex([column.name]).dropna()
    values = [*table.rows[column.name].dropna(), *total]
    if column.decimals is not None:
        values = [max(map(abs, values), default=0)]
    return max([11, *(len(column.text(value)) + 2 for value in values)])
