"""A table on paper, between the margins, with its headings on every page."""

from itertools import accumulate, groupby, pairwise

from cropcore.reports.letterhead import ACCENT, ACCENT_WASH, INK, LOSS, PAPER, STRIPE
from cropcore.reports.paper import MM_PER_PT, Paper
from cropcore.text.catalogue import say
from cropcore.text.document import Table
from cropcore.text.languages import named

LARGEST_PT, ROW, CELL_PADDING = 7.5, 4.7, 1.2
WRAPPED_WIDTH, INDENT = 62, 2.5


class Grid:
    """Its type is the largest at which nothing is cut."""

    def __init__(self, paper: Paper, table: Table) -> None:
        self.paper, self.table, self.columns, self.cells = paper, table, table.columns, table.cells()
        paper.style(LARGEST_PT, bold=True)
        # Text starts at the left and a number ends at the right, so the two would touch.
        self.indents = [
            0,
            *(INDENT * (a.decimals is not None and b.decimals is None) for a, b in pairwise(self.columns)),
        ]
        needed = [self._needed(position) for position in range(len(self.columns))]
        scale = min(1, (paper.epw - 2 * CELL_PADDING * len(needed) - sum(self.indents)) / sum(needed))
        widths = [scale * width + indent for width, indent in zip(needed, self.indents, strict=True)]
        spare = (paper.epw - sum(widths)) / len(widths)
        self.edges = list(accumulate((width + spare for width in widths), initial=paper.l_margin))
        self.size = scale * LARGEST_PT
        self.leading = 1.15 * self.size * MM_PER_PT

    def draw(self) -> None:
        paper, count = self.paper, len(self.table.rows)
        bands = [*(self.table.rows[self.table.bands] if self.table.bands else [""] * count), ""]
        sums = [*self.table.sums, True]
        self._headings()
        for position, row in enumerate(self.cells):
            paper.style(self.size, bold=sums[position])
            lines = [self._wrapped(text, n) if self.columns[n].wraps else [text] for n, text in enumerate(row)]
            height, band = ROW + self.leading * (max(map(len, lines)) - 1), bands[position]
            is_new = bool(band) and (position == 0 or band != bands[position - 1])
            if is_turned := paper.will_page_break(height + ROW * (is_new or position == count - 1)):
                paper.add_page()
                paper.section(say("reports.continued", name=self.table.title))
                self._headings()
            if band and (is_new or is_turned):
                self._row([[named(band) if is_new else say("reports.continued", name=band)]], ROW, ACCENT_WASH, True)
            is_washed = position == count or (sums[position] and not band)
            self._row(lines, height, ACCENT_WASH if is_washed else STRIPE if position % 2 else None, sums[position])
        paper.rule(paper.y, ACCENT)
        paper.ln(2)

    def _needed(self, position: int) -> float:
        column, width_of = self.columns[position], self.paper.width_of
        widest = max((width_of(row[position]) for row in self.cells), default=0)
        return max(
            *(0.9 * width_of(word) for word in column.heading.split(" ")),
            min(widest, WRAPPED_WIDTH) if column.wraps else widest,
            0.9 * width_of(column.group) / sum(other.group == column.group for other in self.columns),
        )

    def _row(self, cells: list[list[str]], height: float, wash: str | None, bold: bool) -> None:
        paper = self.paper
        if wash:
            paper.box(self.edges[0], paper.y, self.edges[-1] - self.edges[0], height, wash)
        baseline = paper.y + ROW / 2 + 0.35 * self.size * MM_PER_PT
        for position, lines in enumerate(cells):
            column = self.columns[position]
            paper.style(self.size, LOSS if lines[0].startswith(column.bad_sign) else INK, bold or column.is_main)
            for below, line in enumerate(lines):
                self._in_cell(position, baseline + below * self.leading, line)
        paper.set_y(paper.y + height)

    def _in_cell(self, position: int, baseline: float, text: str) -> None:
        if self.columns[position].decimals is None:
            self.paper.put(self.edges[position] + self.indents[position] + CELL_PADDING, baseline, text)
        else:
            self.paper.put(self.edges[position + 1] - CELL_PADDING, baseline, text, 1)

    def _headings(self) -> None:
        paper, edges, top = self.paper, self.edges, self.paper.y
        paper.style(0.9 * self.size, PAPER, bold=True)
        wrapped = [self._wrapped(column.heading, position) for position, column in enumerate(self.columns)]
        height = (6.2 if any(column.group for column in self.columns) else 2.2) + self.leading * max(map(len, wrapped))
        paper.box(edges[0], top, edges[-1] - edges[0], height, ACCENT)
        first = 0
        for group, members in groupby(self.columns, lambda column: column.group):
            last = first + len(list(members))
            if group:
                paper.put((edges[first] + edges[last]) / 2, top + 3.3, group, 0.5)
                paper.rule(top + 4.3, "#7FB7AE", edges[first] + CELL_PADDING, edges[last] - CELL_PADDING)
            first = last
        for position, lines in enumerate(wrapped):
            for above, line in enumerate(reversed(lines)):
                self._in_cell(position, top + height - 1.5 - above * self.leading, line)
        paper.set_y(top + height)

    def _wrapped(self, text: str, position: int) -> list[str]:
        width = self.edges[position + 1] - self.edges[position] - self.indents[position] - 2 * CELL_PADDING
        return self.paper.lines(text, width + 0.01)
