"""The advance estimate: its sums, the office's changes, and what is kept of an issued one."""

import gzip
import io
import json
from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from pypdf import PdfReader

from cropcore import Forecaster, InputError, Overrule, Scenario
from cropcore.api import create_app
from cropcore.catalog import crops, districts
from cropcore.cli import main
from cropcore.text.estimate import document

PUNJAB = {"state": "Punjab", "year": 2026, "model": "linear"}
FIGURES = ["area_ha", "production_t"]
MOGA = {"district": "Moga", "crop": "wheat", "area_ha": "1,00,000"}
HAIL = {"crop": "wheat", "district": "Ludhiana", "yield_t_ha": 3, "reason": "=Hail, in <b>March</b>"}


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.load(device="cpu")


@pytest.fixture(scope="module")
def punjab(forecaster):
    return forecaster.estimate(**PUNJAB)


@pytest.fixture(scope="module")
def india(forecaster):
    return forecaster.estimate(year=2026, model="linear")


def near(values):
    return pytest.approx(np.asarray(values, float), rel=1e-6, nan_ok=True)


def assert_adds_up(estimate):
    rows = estimate.table.set_index(["state", "crop", "season"])[FIGURES]
    seasons = rows.drop("total", level="season").groupby(["state", "crop"]).sum()
    assert rows.xs("total", level="season").loc[seasons.index].to_numpy() == near(seasons)
    parts = estimate.districts.groupby(["state", "crop", "season"])[FIGURES].sum()
    assert rows.loc[parts.index].to_numpy() == near(parts)
    whole = rows.loc[estimate.terms.place].xs("total", level="season")
    for group, kinds in {"foodgrains": ("cereals", "pulses"), "pulses": ("pulses",), "oilseeds": ("oilseeds",)}.items():
        members = {crop.name for crop in crops.table() if crop.group in kinds}
        assert whole.loc[group].to_numpy() == near(whole[whole.index.isin(members)].sum())


def pdf_text(forecaster, estimate):
    pages = PdfReader(io.BytesIO(forecaster.files.content(document.of(estimate), ".pdf"))).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def test_districts_seasons_groups_and_states_add_up(punjab, india):
    assert_adds_up(india)
    states = india.table[india.table.state != "India"].groupby(["crop", "season"])[FIGURES].sum()
    assert india.whole.set_index(["crop", "season"]).loc[states.index, FIGURES].to_numpy() == near(states)
    columns = [*FIGURES, "lower_t", "upper_t"]
    assert india.table.query("state == 'Punjab'")[columns].to_numpy() == pytest.approx(punjab.table[columns], rel=1e-4)
    assert india.row("cotton").production_bales == pytest.approx(india.row("cotton").production_t / 0.170)
    assert india.row("jute").production_bales == pytest.approx(india.row("jute").production_t / 0.180)


def test_a_sum_has_a_narrower_range_than_its_parts_together(india):
    states = india.table.query("state != 'India' and crop == 'foodgrains' and season == 'total'")
    whole = india.row("foodgrains")
    assert states.lower_t.sum() < whole.lower_t < whole.production_t < whole.upper_t < states.upper_t.sum()


def test_a_final_year_gives_the_official_figures_of_every_state(forecaster):
    rows = forecaster.estimate(year=2024, model="linear").table.query("season == 'total' and crop == 'rice'")
    official = forecaster.bundle.evidence.estimates.query("year == 2024 and crop == 'rice'").set_index("state")
    rows = rows.set_index("state").loc[official.index]
    for column in ("production_t", "lower_t", "upper_t"):
        assert rows[column].tolist() == pytest.approx((official.area_ha * official.yield_t_ha).tolist(), rel=1e-4)
    assert set(rows.basis) == {"final"}


def test_comparisons_are_the_official_ones_and_the_change_splits_whole(forecaster, punjab):
    official = forecaster.bundle.evidence.estimates.query("state == 'Punjab' and crop == 'wheat'").set_index("year")
    production_t, row = official.area_ha * official.yield_t_ha, punjab.row("wheat")
    assert [row.last_production_t, row.mean5_production_t] == near([production_t[2025], production_t.loc[2021:].mean()])
    assert row.area_change_t + row.yield_change_t == pytest.approx(row.production_t - production_t[2025], rel=1e-4)
    same_yield = {"crop": "wheat", "yield_t_ha": row.last_t_ha, "reason": "As last year"}
    assert forecaster.estimate(overrules=[same_yield], **PUNJAB).row("wheat").yield_change_t == pytest.approx(0, abs=1)
    assert forecaster.estimate(**PUNJAB | {"year": 2025}).row("wheat").basis == "advance"


def test_states_that_last_years_estimate_left_out_do_not_pass_for_growth(forecaster, india):
    rice = forecaster.bundle.evidence.estimates.query("crop == 'rice' and year >= 2021").sort_values("year")
    assert india.row("rice").last_area_ha == pytest.approx(rice.groupby("state").area_ha.last().sum(), rel=1e-3)


def test_the_chance_of_missing_a_target_agrees_with_the_range(punjab):
    row = punjab.row("foodgrains")
    aimed = punjab.with_targets({"Foodgrains": row.lower_t, "rice kharif": punjab.row("rice", "kharif").upper_t})
    assert aimed.table.below_target_probability.dropna().tolist() == pytest.approx([0.95, 0.05], abs=0.005)


def test_a_sowing_report_replaces_areas_as_an_outlook_does(forecaster):
    estimate = forecaster.estimate(areas=[MOGA, MOGA | {"year": 2025}, MOGA | {"crop": "jute"}], **PUNJAB)
    outlook = forecaster.outlook("wheat", {"Moga": 100_000}, **PUNJAB)
    assert estimate.row("wheat")[FIGURES].tolist() == near(outlook.total[FIGURES])
    assert (estimate.terms.reported_areas, estimate.terms.unused_areas) == (1, 2)


def test_overruled_figures_all_hold_and_the_rest_adds_up(forecaster, punjab):
    given = [
        Overrule("foodgrains", "Procurement", production_t=3e7),
        Overrule("wheat", "Survey", area_ha=3.4e6, yield_t_ha=4.5),
        HAIL,
    ]
    estimate = forecaster.estimate(overrules=given, **PUNJAB)
    assert_adds_up(estimate)
    wheat = estimate.row("wheat")
    assert [estimate.row("foodgrains").production_t, wheat.area_ha, wheat.yield_t_ha] == near([3e7, 3.4e6, 4.5])
    assert estimate.parts_of("wheat").yield_t_ha["Ludhiana"] == pytest.approx(3)
    assert wheat.lower_t < wheat.production_t < wheat.upper_t
    assert estimate.table.model_production_t.to_numpy() == near(punjab.table.production_t)
    assert estimate.overrules.ours[0] == pytest.approx(punjab.row("foodgrains").production_t)
    assert not estimate.row("cotton").overruled and HAIL["reason"] in pdf_text(forecaster, estimate)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"overrules": [HAIL | {"reason": " "}]}, "needs a reason"),
        ({"overrules": [HAIL | {"yield_t_ha": 4200}]}, "check its unit"),
        ({"overrules": [HAIL | {"yield_t_ha": "nan"}]}, "is no area"),
        ({"overrules": [HAIL | {"production_t": 1}]}, "either a yield or a production"),
        ({"overrules": [HAIL | {"colour": 1}]}, "its fields are"),
        ({"overrules": [HAIL | {"crop": "jute"}]}, "no figure for jute in Ludhiana"),
        ({"overrules": [HAIL, {"crop": "wheat", "production_t": 10, "reason": "a"}]}, "cannot hold together"),
        ({"areas": [MOGA | {"area_ha": -1}]}, "must be from 0"),
        ({"areas": [{"state": "Punjab", "crop": "wheat", "area_ha": 1}]}, "needs a district"),
        ({"targets_t": {"wheat": "much"}}, "is no target"),
        ({"district": "Moga"}, "ask for an outlook"),
    ],
)
def test_refusals(forecaster, asked, words):
    with pytest.raises(InputError, match=words):
        forecaster.estimate(**asked, **PUNJAB)


def test_an_issued_estimate_opens_the_same_and_the_next_says_why_it_moved(forecaster, punjab):
    store = forecaster.workspaces()
    august = forecaster.estimate(as_of="2026-08", targets_t={"wheat": 18e6}, **PUNJAB)
    first = store.default().issue(august)
    second = store.default().issue(forecaster.estimate(areas=[MOGA], overrules=[HAIL], **PUNJAB))
    assert (first.issue.day, second.previous.number, second.issue.number) == (date.today(), 1, 2)
    pd.testing.assert_frame_equal(first.table, august.table, check_dtype=False)

    wheat = second.revisions.query("crop == 'wheat' and season == 'total'").iloc[0]
    ours = punjab.parts_of("wheat")
    assert wheat.causes == "weather"
    assert [wheat.forecast_change_t, wheat.sowing_change_t, wheat.overrule_change_t] == near(
        [
            punjab.row("wheat").production_t - august.row("wheat").production_t,
            (100_000 - ours.area_ha["Moga"]) * ours.yield_t_ha["Moga"],
            (3 - ours.yield_t_ha["Ludhiana"]) * ours.area_ha["Ludhiana"],
        ]
    )
    assert second.after(second).revisions.empty

    copy = store.import_file(store.default().export(), "copy.zip")
    copy.withdraw("Punjab", 2026, 1)
    assert pdf_text(forecaster, copy.last_issued("Punjab", 2026)) == pdf_text(forecaster, second)
    assert "newer weather" in pdf_text(forecaster, second) and copy.issue_numbers("Punjab", 2026) == [2]
    with pytest.raises(InputError, match="cannot be issued"):
        copy.issue(forecaster.estimate(scenario=Scenario(rain_pct=-10), **PUNJAB))


def test_a_newer_or_damaged_issue_is_refused(forecaster, punjab):
    workspace = forecaster.workspaces().default()
    workspace.issue(punjab)
    file = next(workspace.folder.rglob("*.json.gz"))
    stored = json.loads(gzip.decompress(file.read_bytes()))
    lacking = stored | {"tables": stored["tables"] | {"inputs": {}}}
    for content, key in ((stored | {"format_version": 2}, "too_new"), (lacking, "unreadable"), ([], "unreadable")):
        file.write_bytes(gzip.compress(json.dumps(content).encode()))
        with pytest.raises(InputError) as refusal:
            forecaster.workspaces().import_file(workspace.export(), "a.zip")
        assert refusal.value.message.key == f"workspaces.{key}"


@pytest.mark.parametrize("asked", [{"year": 2016}, {"state": "Chandigarh"}, {"model": "mean5"}, {"year": 2027}])
def test_no_missing_figure_is_printed(forecaster, asked):
    assert "nan" not in pdf_text(forecaster, forecaster.estimate(**PUNJAB | asked)).lower().replace("%", " ").split()


def test_the_command_takes_a_report_and_reopens_what_it_issued(tmp_path, capsys):
    (tmp_path / "sown.csv").write_text('District,Crop,Area sown (ha)\nMoga,wheat,"1,00,000"\n')
    command = ["estimate", "--state", "Punjab", "--year", "2026-27", "--model", "linear"]
    overrule = "crop=rice,production_t=1,20,00,000,reason=Floods, then pests"
    changes = ["--areas", str(tmp_path / "sown.csv"), "--overrule", overrule, "--target", "wheat=1e9"]
    assert main([*command, *changes, "--issue", "--format", "csv"]) == 0
    printed = capsys.readouterr()
    assert "over 99%" in printed.err
    assert main([*command, "--issued", "1", "--format", "csv"]) == 0
    assert capsys.readouterr().out == printed.out
    assert main([*command, "--issued", "1", "--out", str(tmp_path / "a.xlsx")]) == 0
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert {12_000_000, "Floods, then pests"} <= set(list(book["Overruled figures"].values)[-1])
    assert any(row[0] == "Moga" and 100_000 in row for row in book["Districts"].values)


def test_the_api_gives_rows_or_a_file(forecaster):
    client = TestClient(create_app(lambda: forecaster))
    moga = {"district": districts.find("Moga").code, "crop": "wheat", "area_ha": 1}
    reply = client.post("/estimate", json=PUNJAB | {"areas": [moga], "overrules": [HAIL]}).json()
    assert reply["overrules"][0]["theirs"] == 3 and "1 district area" in reply["cautions"][0]
    file = client.get("/estimate", params=PUNJAB | {"format": "pdf", "title": "T" * 110})
    assert file.content.startswith(b"%PDF") and "estimate-punjab-2026-27.pdf" in file.headers["content-disposition"]
    assert client.post("/estimate", json=PUNJAB | {"overrules": [HAIL | {"yield_t_ha": 4200}]}).status_code == 422
