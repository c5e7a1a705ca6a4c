"""A crop with no support price has tonnes everywhere, and rupees only at a price that the user gives."""

import re

import openpyxl
import pytest
from pypdf import PdfReader

from cropcore import Scenario
from cropcore.catalog import prices
from tests.pages.conftest import open_app  # noqa: F401

PUNJAB = {"state": "Punjab", "year": 2026, "model": "linear"}
WHY = "no support price"


@pytest.fixture(autouse=True)
def unlisted_wheat(monkeypatch):
    others = prices._table().query("crop != 'wheat'")
    monkeypatch.setattr(prices, "_table", lambda: others)


def has_no_rupees(text):
    return not re.search(r"(?i)\bnan\b|₹\s?[\d–]|crore", text)


def test_rupees_are_missing_until_a_price_is_given(forecaster):
    hot = PUNJAB | {"scenario": Scenario(temperature_c=3)}
    assert forecaster.outlook("wheat", **hot).table.value_inr.isna().all()
    bare, priced = (forecaster.impact("wheat", price, **hot) for price in (None, 2000))
    assert bare.table.change_inr.isna().all() and bare.change_t < 0
    assert priced.change_inr == pytest.approx(20_000 * bare.change_t)


def test_the_command_and_its_files_say_why(cropcore, tmp_path):
    words = "outlook --crop wheat --state Punjab --model linear --temperature 3 --out"
    said = [cropcore(words, tmp_path / name).err for name in ("a.xlsx", "a.pdf")]
    cells = [str(cell) for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx") for row in sheet.values for cell in row]
    pages = [page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages]
    for parts in (said, cells, pages):
        text = " ".join(" ".join(parts).split())
        assert WHY in text and has_no_rupees(text)


@pytest.mark.parametrize(
    ("page", "view"), [("outlook", ""), ("what_if", "result"), ("what_if", "districts"), ("what_if", "plans")]
)
def test_the_pages_say_why_and_take_a_price(open_app, page, view):  # noqa: F811
    link = PUNJAB | {"crop": "wheat", "temperature_c": 3, "plan_a": "temperature_c=1", "view": view}
    words = open_app(page, **link).words
    assert WHY in words and has_no_rupees(words)
    words = open_app(page, price_wheat=2000, **link).words
    assert "₹2,000 a quintal" in words and WHY not in words
