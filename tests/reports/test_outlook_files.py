import io
import json
import math
from datetime import date

import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader

from cropcore import Forecaster, Scenario
from cropcore.catalog import prices
from cropcore.catalog.units import YIELD_UNITS, grouped
from cropcore.cli import main
from cropcore.errors import InputError
from cropcore.reports import files
from cropcore.reports.letterhead import Letterhead
from cropcore.text import outlook_document

PUNJAB = {"state": "Punjab", "year": 2026, "model": "linear"}
COMMAND = ["outlook", "--crop", "wheat", "--state", "Punjab", "--year", "2026", "--model", "linear", "--device", "cpu"]


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.load(device="cpu")


def bulletin(outlook, letterhead=None):
    """Each page's text."""
    content = files.content(outlook_document.of(outlook), ".pdf", letterhead)
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content), strict=True).pages]


def workbook(outlook, letterhead=None):
    document = outlook_document.of(outlook, (letterhead or Letterhead()).unit)
    return openpyxl.load_workbook(io.BytesIO(files.content(document, ".xlsx", letterhead)))


def test_the_bulletin_has_what_an_official_must_cite(forecaster):
    outlook = forecaster.outlook("wheat", {"Moga": 1234}, scenario=Scenario(temperature_c=2), **PUNJAB)
    first, *rest = bulletin(outlook, Letterhead(day=date(2026, 12, 5)))
    version = forecaster.bundle.manifest.version
    for words in ("5 December 2026", "What-if: +2 °C", "Watch list", "Yield records end in", f"version {version}"):
        assert words in first
    for words in (*outlook.table.district, "Moga † 1,234", grouped(outlook.total.production_t), "Track record"):
        assert words in " ".join(rest)


def test_the_national_bulletin_lists_every_state_and_district(forecaster):
    outlook = forecaster.outlook("soybean", year=2026, model="linear")
    text = " ".join(bulletin(outlook))
    assert [name for name in (*outlook.table.state, *outlook.table.district) if name not in text] == []


def test_the_workbook_holds_the_figures_as_numbers(forecaster):
    outlook = forecaster.outlook("soybean", year=2026, model="linear")
    book = workbook(outlook, Letterhead(unit=YIELD_UNITS["kg/ha"]))
    assert book.sheetnames == ["Summary", "Districts", "States", "Watch list", "Track record"]
    _, _, _, groups, headings, *rows, _, total = book["Districts"].values
    column = groups.index("Yield (kg/ha)")
    assert (headings[column], book["Districts"].freeze_panes) == ("Forecast", "B6")
    assert [row[0] for row in rows] == outlook.table.district.tolist()
    assert [row[column] for row in rows] == pytest.approx((1000 * outlook.table.yield_t_ha).tolist())
    tonnes = groups.index("Production (tonnes)")
    assert total[0] == "Sum of districts"
    assert total[tonnes] == pytest.approx(sum(row[tonnes] for row in rows))
    assert total[tonnes + 1] == pytest.approx(outlook.total.lower_t)


def test_a_users_words_stay_text(forecaster):
    outlook = forecaster.outlook("rice", state="Goa", model="linear")
    for title, note in [("=1+1", "<r><t>a & b</t></r>"), ("{=SUM(A1)}", "**b** {nb} &P mailto:a _x000D_")]:
        letterhead = Letterhead(title, note)
        cells = [cell for sheet in workbook(outlook, letterhead) for row in sheet.rows for cell in row]
        assert {title, note} <= {cell.value for cell in cells}
        assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
        first = bulletin(outlook, letterhead)[0]
        assert title in first and note in first


def test_any_letters_and_lengths_make_a_file(forecaster):
    outlook = forecaster.outlook("rice", state="Goa", model="linear")
    letterhead = Letterhead("धान 🌾 நெல்\x00\udc80" + "W" * 100, "W" * 1000)
    assert "? ????" in bulletin(outlook, letterhead)[0]
    assert workbook(outlook, letterhead)["Summary"]["A1"].value.startswith("धान 🌾 நெல் W")
    with pytest.raises(InputError, match="limit is 120"):
        Letterhead("a" * 121)


@pytest.mark.parametrize("asked", [{"year": 2016}, {"district": "Moga", "areas_ha": {"Moga": 0}}])
def test_missing_figures_are_left_blank(forecaster, asked):
    outlook = forecaster.outlook("wheat", **PUNJAB | asked)
    assert math.isnan(outlook.total.change_from_mean5_pct)
    cells = [str(value) for sheet in workbook(outlook) for row in sheet.values for value in row]
    assert "nan" not in " ".join([*bulletin(outlook), *cells]).lower().replace("%", " ").split()


def test_the_command_prints_the_table_and_the_total(capsys):
    assert main([*COMMAND, "--area", "Ludhiana=2,00,000", "--price", "3000", "--format", "json"]) == 0
    printed = capsys.readouterr()
    row = next(row for row in json.loads(printed.out) if row["district"] == "Ludhiana")
    assert row["value_inr"] == pytest.approx(200_000 * row["yield_t_ha"] * 30_000, rel=1e-5)
    assert "sum of districts" in printed.err and "lakh tonnes" in printed.err


def test_the_command_writes_a_file_by_its_ending(tmp_path, capsys):
    folder = tmp_path / "new"
    for name in ("a.csv", "a.XLSX", "a.pdf"):
        assert main([*COMMAND, "--out", str(folder / name), "--title", "小麦"]) == 0
    assert capsys.readouterr().err.count("Latin and Devanagari") == 1
    assert sorted(path.read_bytes()[:2] for path in folder.iterdir()) == [b"%P", b"PK", b"mo"]
    assert "Ludhiana" in pd.read_csv(folder / "a.csv").district.tolist()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--out", "a.docx"], ".pdf, .xlsx or .csv"),
        (["--out", "taken/a.csv"], "could not be saved"),
        (["--area", "Ludhiana"], "like Ludhiana=250000"),
        (["--unit", "bushel"], "The unit is"),
    ],
)
def test_the_command_refuses_in_a_sentence(arguments, words, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").write_text("kept")
    assert main([*COMMAND, *arguments]) == 1
    assert words in capsys.readouterr().err.splitlines()[-1]
    assert (tmp_path / "taken").read_text() == "kept"


def test_a_crop_without_a_support_price_has_an_outlook_without_rupees(forecaster, monkeypatch):
    unlisted = prices._table()[:0]
    monkeypatch.setattr(prices, "_table", lambda: unlisted)
    outlook = forecaster.outlook("wheat", scenario=Scenario(temperature_c=2), **PUNJAB)
    cells = [str(cell) for sheet in workbook(outlook) for row in sheet.values for cell in row]
    for text in (" ".join(bulletin(outlook)), " ".join(cells)):
        assert "There is no support price for wheat" in text
        assert "nan" not in text.replace("₹", " ").split()
