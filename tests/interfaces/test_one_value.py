"""Every way of asking a question gives the same total, whether or not the records have been downloaded."""

import openpyxl
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from pypdf import PdfReader

from cropcore import Forecaster, Scenario
from cropcore.api import create_app
from cropcore.catalog.units import YIELD_UNITS, grouped
from cropcore.text import wording
from tests.pages.conftest import open_app  # noqa: F401

KG_HA = YIELD_UNITS["kg/ha"]
# Each question, and its change in rain.
QUESTIONS = {
    "past maize": ({"crop": "maize", "season": "kharif", "state": "Madhya Pradesh", "year": 2015}, 0),
    "past chickpea": ({"crop": "chickpea", "state": "Andhra Pradesh", "year": 2018}, 0),
    "live state": ({"crop": "wheat", "state": "Punjab", "year": 2026}, 0),
    "all India": ({"crop": "soybean", "year": 2026}, 0),
    "what-if": ({"crop": "rice", "state": "Bihar", "year": 2026}, -30),
}


class Case:
    """`total` is always worked out without the records."""

    def __init__(self, question, rain_pct):
        self.question, self.rain_pct = question, rain_pct
        self.options = question | {"scenario": Scenario(rain_pct=rain_pct)}
        self.words = [word for name, value in (question | {"rain": rain_pct}).items() for word in (f"--{name}", value)]
        self.link = {"state": "India", "unit": "kg/ha", "rain_pct": rain_pct} | question
        forecast = Forecaster.load(device="cpu").predict(**self.options)
        self.is_past, self.total, self.unchanged = forecast.is_backtest, forecast.total(), forecast.unchanged.total()
        self.sums = pytest.approx([self.total.area_ha, self.total.production_t], rel=1e-5)
        self.band = pytest.approx([self.total.lower_t, self.total.upper_t], rel=1e-5)
        self.mean_with_band = forecast.mean_with_band
        self.yield_t_ha = self.total.production_t / self.total.area_ha


@pytest.fixture(params=[(name, has) for has in ("bare", "downloaded") for name in QUESTIONS], ids=", ".join)
def case(request):
    name, has = request.param
    found = Case(*QUESTIONS[name])
    if has == "downloaded":
        request.getfixturevalue("with_records")
    return found


def sums(rows):
    return [rows.area_ha.sum(), (rows.area_ha * rows.yield_t_ha).sum()]


def test_in_python(case):
    forecaster = Forecaster.load(device="cpu")
    assert sums(forecaster.forecast(**case.options)) == case.sums
    assert sums(forecaster.forecast_many([case.options])) == case.sums
    assert forecaster.summary(**case.options).yield_t_ha == pytest.approx(case.yield_t_ha, rel=1e-5)

    outlook = forecaster.outlook(**case.options)
    assert outlook.total[["area_ha", "production_t"]].tolist() == case.sums
    assert outlook.total[["lower_t", "upper_t"]].tolist() == case.band
    assert outlook.states[["area_ha", "production_t"]].sum().tolist() == case.sums

    impact = forecaster.impact(**case.options)
    assert sums(impact.table.rename(columns={"scenario_t_ha": "yield_t_ha"})) == case.sums
    assert impact.change_t == pytest.approx(case.total.production_t - case.unchanged.production_t, rel=1e-4)
    assert (impact.change_t < 0) == bool(case.rain_pct)

    if case.is_past:
        year, query = case.question["year"], forecaster.query(**case.options)
        assert sums(forecaster.backtest(**case.options).query(f"year == {year}")) == case.sums
        earlier = forecaster.past.track_record(query).forecasts.set_index("year")
        assert earlier.yield_t_ha[year] == pytest.approx(case.yield_t_ha, rel=1e-5)


def test_in_the_commands_and_their_files(case, cropcore, tmp_path):
    assert sums(cropcore("forecast --format csv", *case.words).rows()) == case.sums
    assert f"{case.yield_t_ha:.2f} t/ha" in cropcore("forecast", *case.words).err
    for name in ("a.csv", "a.xlsx", "a.pdf"):
        assert cropcore("outlook --out", tmp_path / name, *case.words).status == 0
    assert pd.read_csv(tmp_path / "a.csv")[["area_ha", "production_t"]].sum().tolist() == case.sums
    assert grouped(case.total.production_t) in "".join(p.extract_text() for p in PdfReader(tmp_path / "a.pdf").pages)

    _, _, _, groups, *_, total = openpyxl.load_workbook(tmp_path / "a.xlsx")["Districts"].values
    area, tonnes = groups.index("Area (ha)"), groups.index("Production (tonnes)")
    assert [total[area], total[tonnes]] == case.sums
    assert list(total[tonnes + 1 : tonnes + 3]) == case.band

    if case.is_past:
        rows = cropcore("backtest --model blend", *case.words[:-4]).rows()
        assert sums(rows[rows.year == case.question["year"]]) == case.sums


def test_in_the_api(case):
    client, body = TestClient(create_app()), case.question | {"scenario": {"rain_pct": case.rain_pct}}
    reply = client.post("/forecast", json=body).json()
    assert [reply["total"]["area_ha"], reply["total"]["production_t"]] == case.sums
    assert [reply["total"]["lower_t"], reply["total"]["upper_t"]] == case.band
    assert sums(pd.DataFrame(reply["rows"])) == case.sums
    assert sums(pd.DataFrame(client.post("/forecast/batch", json={"cases": [body]}).json()["rows"])) == case.sums


@pytest.mark.parametrize("name", ["past chickpea", "live state", "what-if"])
def test_in_the_advance_estimate(name, cropcore, open_app):  # noqa: F811
    case = Case(*QUESTIONS[name])
    crop, asked = Forecaster.load().query(**case.options).crop, {key: case.question[key] for key in ("state", "year")}
    words = ["--state", asked["state"], "--year", asked["year"], "--rain", case.rain_pct]
    body = asked | {"scenario": {"rain_pct": case.rain_pct}}
    for rows in (
        Forecaster.load(device="cpu").estimate(**body).table,
        cropcore("estimate --format csv", *words).rows(),
        pd.DataFrame(TestClient(create_app()).post("/estimate", json=body).json()["rows"]),
    ):
        row = rows[(rows.crop == crop.name) & (rows.season == crop.season)].iloc[0]
        assert [row.area_ha, row.production_t] == case.sums
        assert [row.lower_t, row.upper_t] == case.band
    shown = (grouped(value / 1e5, 2) for value in (case.total.production_t, case.total.lower_t, case.total.upper_t))
    assert " ".join(shown) in open_app("estimate", **case.link).words


def test_on_the_pages(case, open_app):  # noqa: F811
    middle, lower, upper = map(KG_HA.number, case.mean_with_band)
    for page in ("forecast", "map"):
        words = open_app(page, **case.link).words
        assert f"Forecast {middle} kg/ha" in words and f"{lower}–{upper} kg/ha" in words

    words = open_app("outlook", **case.link).words
    assert f"Yield {middle} kg/ha" in words and wording.tonnes(case.total.production_t) in words

    change_t = case.total.production_t - case.unchanged.production_t
    tonnes = wording.tonnes(change_t, signed=True) if case.rain_pct else wording.tonnes(case.total.production_t)
    assert f"Production {tonnes}" in open_app("what_if", **case.link).words
