"""Any document, in each kind of file."""

import io
from dataclasses import replace
from datetime import date

import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader

from cropcore.analysis.origin import Origin
from cropcore.catalog import districts
from cropcore.reports import files
from cropcore.text.document import Bars, Classes, Column, DistrictMap, Document, Figure, Table

REASON = "=1+1 The canal was shut for repairs through the whole of August, so the tail end had no water at all. " * 3
ROWS = pd.DataFrame(
    {
        "district": ["North Goa", "South Goa"],
        "change_t": [-1234567.0, None],
        "reason": [REASON, "नहर बंद थी " + "W" * 90],
        "is_sum": [False, True],
    }
)
COLUMNS = [Column("district", "District"), Column("change_t", "Change", "", 0), Column("reason", "Why", wraps=True)]
TABLE = Table("Losses: [a/b]", "By district.", COLUMNS, ROWS)
CHANGES = pd.Series([-25.0, 5.0], [districts.find(name).code for name in ROWS.district])
BARE = Document(
    name="watch Goa 2026-27",
    kind="Crop watch",
    title="Goa, 2026-27",
    headline="Losses are building.",
    rows=ROWS,
    origin=Origin("linear", "7", 2023, "2026-11", 0),
    cut_off="Rain is known to August.",
)
PARTS = {
    "figures": [Figure("Loss", "12.35", "lakh tonnes", "in two districts")],
    "map": DistrictMap("Where", CHANGES, Classes.of_change_pct("Change")),
    "chart": Bars("Largest changes", ["Rice", "Maize"], [-3, 1], ["−3 t", "+1 t"]),
    "lead": replace(TABLE, title="Worst hit").without("reason"),
}


def pages(document):
    return [
        " ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(files.content(document, ".pdf"))).pages
    ]


@pytest.mark.parametrize("without", [(), ("map",), ("lead",), ("map", "lead", "figures")])
def test_no_part_is_dropped_from_the_pdf(without):
    parts = {name: part for name, part in PARTS.items() if name not in without}
    text = " ".join(pages(replace(BARE, state="Goa", tables=[TABLE], issued=date(2026, 9, 1), **parts)))
    words = {"figures": "12.35", "map": "Where", "chart": "Largest changes", "lead": "Worst hit"}
    for expected in (*map(words.get, parts), "1 September 2026", "version 7", "−12,34,567", REASON.strip()):
        assert expected in text


def test_the_workbook_keeps_numbers_and_text_apart():
    book = openpyxl.load_workbook(io.BytesIO(files.content(replace(BARE, tables=[TABLE]), ".xlsx")))
    assert book.sheetnames == ["Summary", "Losses ab"]
    *_, first, _ = book["Losses ab"].rows
    assert [(cell.value, cell.data_type) for cell in first] == [("North Goa", "s"), (-1234567, "n"), (REASON, "s")]


def test_a_what_if_is_named_as_one():
    hot = replace(BARE, scenario="+2 °C")
    assert files.name(hot, ".pdf") == "watch-goa-2026-27-what-if.pdf"
    assert "not the plain forecast" in pages(hot)[0]
