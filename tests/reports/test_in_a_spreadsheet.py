"""Downloads as a spreadsheet program opens them."""

import codecs
import io
import shutil
import subprocess

import pandas as pd
import pytest

from cropcore import Forecaster, Letterhead
from cropcore.reports import outlook_files
from cropcore.text import outlook_document
from tests.conftest import skip_outside_ci

TITLE = "=1+1 गेहूँ का पहला अनुमान"
ASKED = {"state": "Punjab", "year": 2026, "model": "linear", "scenario": {"temperature_c": 2}}
# Comma, quote, UTF-8; values and not their display; every sheet to a file of its own.
EVERY_SHEET = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,-1"


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.load(device="cpu")


def test_each_csv_is_marked_as_utf8_and_says_what_it_holds(forecaster):
    files, forecast = forecaster.files, forecaster.predict("wheat", **ASKED)
    for content, column in (
        (files.content(outlook_document.of(forecaster.outlook(forecast)), ".csv"), "scenario"),
        (files.csv_file(files.labelled(forecaster.impact(forecast).table, forecast.query)), "scenario"),
        (files.csv_file(forecaster.forecast_many([{"name": "गर्मी"}], "wheat", **ASKED)), "changes"),
    ):
        assert content.startswith(codecs.BOM_UTF8)
        said = pd.read_csv(io.BytesIO(content))[["crop", "state", "year", "model", column]].drop_duplicates()
        assert said.to_numpy().tolist() == [["wheat", "Punjab", 2026, "linear", "'+2 °C"]]


def test_libreoffice_reads_the_workbook_and_a_csv_as_they_were_written(forecaster, tmp_path):
    if not (soffice := shutil.which("soffice") or shutil.which("libreoffice")):
        skip_outside_ci("needs LibreOffice")
    outlook = forecaster.outlook("wheat", {"Ludhiana": "2,40,000.5"}, **ASKED)
    outlook_files.save(outlook, tmp_path / "book.xlsx", Letterhead(TITLE))
    (tmp_path / "batch.csv").write_bytes(forecaster.files.csv_file(pd.DataFrame({"scenario": [TITLE], "rain": [-30]})))
    command = [soffice, f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", EVERY_SHEET, "--outdir", "opened"]
    # Without its dialog, LibreOffice takes no notice of a byte order mark.
    for given in (["book.xlsx"], ["--infilter=CSV:44,34,76", "batch.csv"]):
        subprocess.run([*command, *given], cwd=tmp_path, check=True, capture_output=True, timeout=300)
    sheets = {path.stem: path.read_text("utf-8") for path in (tmp_path / "opened").iterdir()}

    assert TITLE in sheets["book-Summary"] and TITLE in sheets["batch-batch"]
    rows = pd.read_csv(io.StringIO(sheets["book-Districts"]), header=None, index_col=0)
    shown = pd.to_numeric(rows.loc["Ludhiana"], errors="coerce").dropna().tolist()
    ludhiana = outlook.table.set_index("district").loc["Ludhiana"]
    assert all(
        pytest.approx(value, rel=1e-6) in shown for value in (240_000.5, ludhiana.yield_t_ha, ludhiana.production_t)
    )
