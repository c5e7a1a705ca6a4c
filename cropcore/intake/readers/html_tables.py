"""The rows of a web page's tables, laid out as a spreadsheet would show them."""

from cropcore.intake import limits

MAX_SPAN = 1000


def rows(page: str, name: str) -> list[list[str]]:
    """A cell that spans rows is repeated in each; one that spans columns stands in the first."""
    from lxml import etree

    limits.check_shape(page.count("<tr") - 1, 1, name)
    root = etree.fromstring(page.encode(), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    grid: list[list[str]] = []
    spanning: dict[int, tuple[str, int]] = {}  # column → its text, and the line before which it ends
    section, width = None, 0
    for row in root.iter("tr") if root is not None else ():
        if row.find(".//tr") is not None:
            continue
        if row.getparent() is not section:
            section, spanning = row.getparent(), {}
        spanning = {column: span for column, span in spanning.items() if span[1] > len(grid)}
        line: list[str] = []
        for cell in row.iterchildren("td", "th"):
            while len(line) in spanning:
                line.append(spanning[len(line)][0])
            text = " ".join(" ".join(cell.itertext()).split()) if len(cell) else " ".join((cell.text or "").split())
            covered = [text, *[""] * (min(_span(cell.get("colspan")), MAX_SPAN) - 1)]
            if (height := _span(cell.get("rowspan"))) > 1:
                spanning |= {len(line) + step: (part, len(grid) + height) for step, part in enumerate(covered)}
            line += covered
            if len(line) > width:
                width = len(line)
                limits.check_shape(MAX_SPAN, width, name)
        line += [spanning.get(column, ("", 0))[0] for column in range(len(line), max(spanning, default=-1) + 1)]
        grid.append(line)
        limits.check_shape(len(grid) - 1, width, name)
    return [line + [""] * (width - len(line)) for line in grid]


def _span(attribute: str | None) -> int:
    return max(int(attribute.strip()[:7]), 1) if attribute and attribute.strip().isdecimal() else 1
