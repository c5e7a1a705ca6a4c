"""A4 pages with the documents' type and headings. Lengths are in millimetres, and font sizes in points."""

import re
import textwrap
from functools import cache
from typing import Any

from fontTools import unicodedata
from fontTools.ttLib import TTFont
from fpdf import FPDF

from cropcore.reports.letterhead import ACCENT, INK, MUTED, PAPER, RULE, Letterhead
from cropcore.text import languages
from cropcore.text.catalogue import say

STYLES = dict(zip(("", "B"), languages.WEIGHTS, strict=True))
MARGIN = 14
MM_PER_PT = 25.4 / 72
LEADING, PARAGRAPH_GAP = 1.35, 1.5
# India's scripts must be shaped: their letters join and change places.
INDIC = re.compile("[\u0900-\u0d7f]")


def drawable(text: str) -> str:
    """With a question mark for each character that the font lacks. It has Latin and Devanagari.

    >>> drawable("गेहूँ ₹ 麦")
    'गेहूँ ₹ ?'
    """
    known = _characters(languages.current())
    return "".join(character if ord(character) in known else "?" for character in text)


def missing_letters(letterhead: Letterhead) -> str:
    """A warning, or nothing if the user's text can all be drawn."""
    text = letterhead.title + letterhead.note
    return "" if drawable(text) == text else say("reports.missing_letters")


@cache
def _characters(language: str) -> frozenset[int]:
    with TTFont(languages.font(language, STYLES[""]), lazy=True) as font:
        return frozenset(font.getBestCmap())


class Paper(FPDF):
    def __init__(self, footer: str) -> None:
        super().__init__(format="A4")
        self.footer_text, self.c_margin = footer, 0
        for style, weight in STYLES.items():
            self.add_font("plex", style, languages.font(languages.current(), weight))
        # Otherwise a user's "{nb}" would become the number of pages.
        self.alias_nb_pages(None)  # type: ignore[arg-type]
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(True, MARGIN + 4)
        self.add_page()

    def footer(self) -> None:
        y = self.h - MARGIN + 2
        self.rule(y - 4)
        self.style(7, MUTED)
        self.put(MARGIN, y, self.footer_text, within=self.w - 2 * MARGIN - 14)
        self.put(self.w - MARGIN, y, say("reports.page", page=self.page_no()), 1)

    def style(self, size: float, colour: str = INK, bold: bool = False) -> None:
        self.set_font("plex", "B" if bold else "", size)
        self.set_text_color(colour)

    def put(self, x: float, baseline: float, text: str, anchor: float = 0, within: float | None = None) -> None:
        """`anchor` is 0 for text that starts at `x`, 0.5 for text centred on it, and 1 for text that ends there.
        The type shrinks to keep it `within` a width."""
        text = drawable(text)
        if within and self.width_of(text) > within:
            self.set_font_size(self.font_size_pt * within / self.width_of(text))
        x -= anchor * self.width_of(text)
        if not INDIC.search(text):
            self.text(x, baseline, text)
            return
        before, breaks_pages = (self.x, self.y), self.auto_page_break
        self.auto_page_break = False
        self._shape(text)
        self.set_xy(x, baseline - 0.8 * self.font_size)
        self.cell(None, self.font_size, text)
        self.set_text_shaping(False)
        self.set_xy(*before)
        self.auto_page_break = breaks_pages

    def width_of(self, text: str) -> float:
        if INDIC.search(text):
            self._shape(text)
            width = self.get_string_width(drawable(text))
            self.set_text_shaping(False)
            return width
        # Many times faster than `get_string_width`.
        widths: Any = self.current_font.cw  # type: ignore[union-attr]
        return sum(widths[ord(character)] for character in text) * self.font_size / 1000

    def _shape(self, text: str) -> None:
        letter = INDIC.search(text)
        self.set_text_shaping(bool(letter), script=letter and unicodedata.script(letter[0]))

    def lines(self, text: str, width: float) -> list[str]:
        """Broken between words, and inside a word that is too long for a line."""
        lines: list[str] = []
        for word in text.split(" "):
            if lines and self.width_of(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            elif (excess := self.width_of(word) / width) > 1:
                lines += textwrap.wrap(word, max(int(0.9 * len(word) / excess), 1))
            else:
                lines.append(word)
        return lines

    def height_of(self, paragraph: str, size: float) -> float:
        self.style(size)
        return len(self.lines(paragraph, self.epw)) * LEADING * size * MM_PER_PT + PARAGRAPH_GAP

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.set_fill_color(colour)
        self.rect(x, y, width, height, "F")

    def rule(self, y: float, colour: str = RULE, left: float | None = None, right: float | None = None) -> None:
        left, right = left or self.l_margin, right or self.w - self.r_margin
        self.box(left, y, right - left, 0.2, colour)

    def paragraph(self, text: str, size: float, colour: str = INK, bold: bool = False, wash: str | None = None) -> None:
        if not (text := drawable(text)):
            return
        self.style(size, colour, bold)
        self.set_fill_color(wash or PAPER)
        self._shape(text)
        options = {"fill": True, "padding": (1.6, 2.5)} if wash else {}
        self.multi_cell(0, LEADING * size * MM_PER_PT, text, align="L", new_x="LMARGIN", **options)  # type: ignore[arg-type]
        self.set_text_shaping(False)
        self.ln(PARAGRAPH_GAP)

    def section(self, title: str, about: str = "", room: float = 30) -> None:
        """It starts a page unless there is `room` below it."""
        if self.will_page_break(room):
            self.add_page()
        self.paragraph(title, 11.5, ACCENT, bold=True)
        self.set_y(self.y - 1)
        self.paragraph(about, 7.5, MUTED)
