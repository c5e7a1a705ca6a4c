"""A4 pages with the bulletin's type, headings and tables. Lengths are in millimetres, and font sizes in points."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from fontTools.ttLib import TTFont
from fpdf import FPDF

from cropcore.reports.letterhead import ACCENT, ACCENT_WASH, INK, LOSS, MUTED, PAPER, RULE, STRIPE, Letterhead
from cropcore.text.catalogue import say
from cropcore.text.outlook_tables import Column, Table

FONTS = {
    style: Path(__file__).with_name("fonts") / f"IBMPlexSansDevanagari-{weight}.ttf"
    for style, weight in (("", "Regular"), ("B", "SemiBold"))
}
MARGIN = 14
MM_PER_PT = 25.4 / 72
TABLE_PT, ROW, CELL_PADDING = 7.5, 4.7, 1.2


def drawable(text: str) -> str:
    """With a question mark for each character that the font lacks. It has Latin and Devanagari.

    >>> drawable("गेहूँ ₹ 麦")
    'गेहूँ ₹ ?'
    """
    return "".join(character if ord(character) in _characters() else "?" for character in text)


def missing_letters(letterhead: Letterhead) -> str:
    """A warning, or nothing if the user's text can all be drawn."""
    text = letterhead.title + letterhead.note
    return "" if drawable(text) == text else say("reports.missing_letters")


@cache
def _characters() -> frozenset[int]:
    with TTFont(FONTS[""], lazy=True) as font:
        return frozenset(font.getBestCmap())


class Paper(FPDF):
    def __init__(self, footer: str) -> None:
        super().__init__(format="A4")
        self.footer_text, self.c_margin = footer, 0
        for style, path in FONTS.items():
            self.add_font("plex", style, path)
        # Otherwise a user's "{nb}" would become the number of pages.
        self.alias_nb_pages(None)  # type: ignore[arg-type]
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(True, MARGIN + 4)
        self.add_page()

    def footer(self) -> None:
        y = self.h - MARGIN + 2
        self.rule(y - 4)
        self.style(7, MUTED)
        self.put(MARGIN, y, self.footer_text)
        self.put(self.w - MARGIN, y, say("reports.page", page=self.page_no()), 1)

    def style(self, size: float, colour: str = INK, bold: bool = False) -> None:
        self.set_font("plex", "B" if bold else "", size)
        self.set_text_color(colour)

    def put(self, x: float, baseline: float, text: str, anchor: float = 0) -> None:
        """`anchor` is 0 for text that starts at `x`, 0.5 for text centred on it, and 1 for text that ends there."""
        self.text(x - anchor * self.width_of(text), baseline, text)

    def width_of(self, text: str) -> float:
        """For plain Latin text, and many times faster than `get_string_width`."""
        widths: Any = self.current_font.cw  # type: ignore[union-attr]
        return sum(widths[ord(character)] for character in text) * self.font_size / 1000

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.set_fill_color(colour)
        self.rect(x, y, width, height, "F")

    def rule(self, y: float, colour: str = RULE, left: float | None = None, right: float | None = None) -> None:
        left, right = left or self.l_margin, right or self.w - self.r_margin
        self.box(left, y, right - left, 0.2, colour)

    def paragraph(self, text: str, size: float, colour: str = INK, bold: bool = False, wash: str | None = None) -> None:
        text = drawable(text)
        self.style(size, colour, bold)
        self.set_fill_color(wash or PAPER)
        # Devanagari must be shaped: its letters join and change places.
        self.set_text_shaping(any("\u0900" <= character <= "\u097f" for character in text), script="deva")
        options = {"fill": True, "padding": (1.6, 2.5)} if wash else {}
        self.multi_cell(0, 1.35 * size * MM_PER_PT, text, align="L", new_x="LMARGIN", **options)  # type: ignore[arg-type]
        self.set_text_shaping(False)
        self.ln(1.5)

    def section(self, title: str, about: str = "", room: float = 30) -> None:
        """It starts a page unless there is `room` below it."""
        if self.will_page_break(room):
            self.add_page()
        self.paragraph(title, 11.5, ACCENT, bold=True)
        self.set_y(self.y - 1)
        if about:
            self.paragraph(about, 7.5, MUTED)

    def grid(self, table: Table, bands: Sequence[str] = ()) -> None:
        """Between the margins, with its headings on every page. `bands` names the group that each row is under."""
        cells = table.cells()
        size, edges = self._fitted(table.columns, cells)
        self._headings(table.columns, edges, size)
        for position, row in enumerate(cells):
            is_total = position == len(table.rows)
            band = bands[position] if bands and not is_total else ""
            is_new = bool(band) and (position == 0 or band != bands[position - 1])
            keeps_next = is_new or position == len(table.rows) - 1
            if is_turned := self.will_page_break(ROW * (1 + keeps_next)):
                self.add_page()
                self._headings(table.columns, edges, size)
            if band and (is_new or is_turned):
                heading = band if is_new else say("reports.continued", state=band)
                self._row([Column("", "")], [heading], edges, size, ACCENT_WASH, True)
            wash = ACCENT_WASH if is_total else STRIPE if position % 2 else None
            self._row(table.columns, row, edges, size, wash, is_total)
        self.rule(self.y, ACCENT)
        self.ln(2)

    def _row(
        self, columns: Sequence[Column], cells: list[str], edges: list[float], size: float, wash: str | None, bold: bool
    ) -> None:
        if wash:
            self.box(edges[0], self.y, edges[-1] - edges[0], ROW, wash)
        baseline = self.y + ROW / 2 + 0.35 * size * MM_PER_PT
        for position, (column, text) in enumerate(zip(columns, cells, strict=True)):
            self.style(size, LOSS if text.startswith("−") else INK, bold or column.is_main)
            self._in_cell(column, edges[position : position + 2], baseline, text)
        self.set_y(self.y + ROW)

    def _in_cell(self, column: Column, edges: list[float], baseline: float, text: str) -> None:
        if column.decimals is None:
            self.put(edges[0] + CELL_PADDING, baseline, text)
        else:
            self.put(edges[1] - CELL_PADDING, baseline, text, 1)

    def _headings(self, columns: Sequence[Column], edges: list[float], size: float) -> None:
        self.style(0.9 * size, PAPER, bold=True)
        wrapped = [self._wrapped(c.heading, edges[n + 1] - edges[n] - 2 * CELL_PADDING) for n, c in enumerate(columns)]
        leading, top = 1.15 * size * MM_PER_PT, self.y
        height = 6.2 + leading * max(map(len, wrapped))
        self.box(edges[0], top, edges[-1] - edges[0], height, ACCENT)
        first = 0
        for group, members in groupby(columns, lambda column: column.group):
            last = first + len(list(members))
            if group:
                self.put((edges[first] + edges[last]) / 2, top + 3.3, group, 0.5)
                self.rule(top + 4.3, "#7FB7AE", edges[first] + CELL_PADDING, edges[last] - CELL_PADDING)
            first = last
        for position, (column, lines) in enumerate(zip(columns, wrapped, strict=True)):
            for above, line in enumerate(reversed(lines)):
                self._in_cell(column, edges[position : position + 2], top + height - 1.5 - above * leading, line)
        self.set_y(top + height)

    def _wrapped(self, text: str, width: float) -> list[str]:
        lines: list[str] = []
        for word in text.split(" "):
            if lines and self.width_of(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def _fitted(self, columns: Sequence[Column], cells: list[list[str]]) -> tuple[float, list[float]]:
        """The largest font size at which nothing is cut, and the columns' edges."""
        self.style(TABLE_PT, bold=True)
        needed = [
            max(
                *(0.9 * self.width_of(word) for word in column.heading.split(" ")),
                *(self.width_of(row[position]) for row in cells),
                0.9 * self.width_of(column.group) / sum(other.group == column.group for other in columns),
            )
            for position, column in enumerate(columns)
        ]
        room = self.epw - 2 * CELL_PADDING * len(columns)
        scale = min(1, room / sum(needed))
        spare = (self.epw - scale * sum(needed)) / len(columns)
        return scale * TABLE_PT, list(accumulate((scale * width + spare for width in needed), initial=self.l_margin))
