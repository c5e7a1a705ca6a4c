"""The rows of a web page's tables, laid out as a spreadsheet would show them."""

import csv
import io
from collections.abc import Iterator

lazy from lxml import etree

from cropcore.errors import InputError
from cropcore.intake import limits

MAX_SPAN = 1000


def as_csv(page: str, name: str) -> str:
    """A cell that spans rows is repeated in each; one that spans columns stands in the first."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    spanning: dict[int, tuple[str, int]] = {}  # column → its text, and the line before which it ends
    section, width = None, 0
    for number, row in enumerate(_rows(page, name)):
        if row.getparent() is not section:
            section, spanning = row.getparent(), {}
        spanning = {column: span for column, span in spanning.items() if span[1] > number}
        line: list[str] = []
        for cell in row.iterchildren("td", "th"):
            while len(line) in spanning:
                line.append(spanning[len(line)][0])
            words = " ".join(" ".join(cell.itertext()).split())[: limits.MAX_CELL_CHARS]
            covered = [words, *[""] * (min(_span(cell.get("colspan")), MAX_SPAN) - 1)]
            if (height := _span(cell.get("rowspan"))) > 1:
                spanning |= {len(line) + step: (part, number + height) for step, part in enumerate(covered)}
            line += covered
            limits.check_shape(number, width := max(width, len(line)), name)
        line += [spanning.get(column, ("", 0))[0] for column in range(len(line), max(spanning, default=-1) + 1)]
        writer.writerow(line)
        if text.tell() > limits.MAX_TEXT_CHARS:
            raise InputError("files.grows_too_far", field="file", name=name)
    return text.getvalue()


def _rows(page: str, name: str) -> Iterator[etree._Element]:
    """Those of the innermost tables."""
    # The parser holds every tag at once.
    if page.count("<") - page.count("</") + page.count("=") > limits.MAX_PAGE_PARTS:
        raise InputError("files.grows_too_far", field="file", name=name)
    root = etree.fromstring(page.encode(errors="replace"), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    return (row for row in (root.iter("tr") if root is not None else ()) if row.find(".//tr") is None)


def _span(attribute: str | None) -> int:
    return max(int(attribute.strip()[:7]), 1) if attribute and attribute.strip().isdecimal() else 1
