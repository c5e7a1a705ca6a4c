"""Every command in the docs of 0.1.0."""

import io
import json
import shlex
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader

from cropcore.cli import main
from tests.data.conftest import local_server
from tests.data.test_power import daily_point
from tests.promises.conftest import (
    BAND,
    CHANGE_COLUMNS,
    COVER_COLUMNS,
    EFFECT_COLUMNS,
    FORECAST_COLUMNS,
    FORECAST_KEY,
    OUTLOOK_COLUMNS,
    assert_forecast,
)

LUDHIANA = "cropcore forecast --crop wheat --district Ludhiana"
CROPS = "rice wheat maize soybean groundnut pearl_millet sorghum cotton pigeonpea chickpea mustard sugarcane"
MODELS = "blend cat crossformer fuzzy xgboost random_forest lstm bilstm cnn transformer mlp svm linear mean5 trend"


def test_one_district(shell):
    assert "Ludhiana" in shell(LUDHIANA).out
    rows = shell.rows(LUDHIANA)
    assert_forecast(rows)
    assert rows[["model", "district_code", "season"]].to_numpy().tolist() == [["blend", 36, "rabi"]]
    assert json.loads(shell(f"{LUDHIANA} --format json").out)[0]["yield_t_ha"] == pytest.approx(rows.yield_t_ha[0])


@pytest.mark.parametrize(
    "line",
    [
        "cropcore forecast --crop soybean --state Maharashtra --rain=-30 --format csv",
        "cropcore forecast --crop wheat --state Punjab --temperature=+2 --months feb,mar --format csv",
    ],
)
def test_drought_and_heat_cost_yield(shell, line):
    rows = pd.read_csv(io.StringIO(shell(line).out))
    assert_forecast(rows, FORECAST_COLUMNS | CHANGE_COLUMNS)
    assert rows.change_pct.mean() < 0


def test_a_season_part_way_through(shell):
    line = "cropcore forecast --crop soybean --state Maharashtra --year 2025 --as-of 2025-07 --remaining dry"
    assert "Latur" in shell(line).out
    rows = shell.rows(line)
    assert set(rows.year) == {2025}
    assert (rows.lead_months > 0).all()


@pytest.mark.parametrize(
    ("options", "column", "value"),
    [
        *((f"--crop {crop} --model linear", "crop", crop) for crop in CROPS.split()),
        *((f"--crop wheat --district Ludhiana --model {model}", "model", model) for model in MODELS.split()),
        ("--crop BAJRA --state rajasthan", "crop", "pearl_millet"),
        ("--crop wheat --district Allahabad", "district", "Prayagraj"),
        ("--crop wheat --district 36 --device cpu", "district", "Ludhiana"),
        ("--crop rice --state Odisha --season rabi", "season", "rabi"),
        ("--crop wheat --district Ludhiana --year 2026-27 --level 50 --band constant", "year", 2026),
        ("--crop wheat --district Ludhiana --year 2015-16 --level 99 --band aci", "year", 2015),
    ],
)
def test_the_values_of_each_option(shell, options, column, value):
    rows = shell.rows(f"cropcore forecast {options}")
    assert_forecast(rows)
    assert set(rows[column]) == {value}


@pytest.mark.parametrize(
    "options",
    ["--monsoon-rain=-30", "--weather-like 2015", "--irrigation=20", "--fertiliser=-50", "--weather-file july.csv"],
)
def test_each_change_moves_the_forecast(shell, options):
    Path("july.csv").write_text("month,rain_departure_pct\n2026-07,-80\n")
    rows = shell.rows(f"cropcore forecast --crop rice --state Odisha --year 2026 {options}")
    assert (rows.yield_t_ha != rows.unchanged_t_ha).any()


def test_a_table_of_scenarios(shell):
    Path("scenarios.csv").write_text(
        "name,crop,state,district,season,year,model,temperature_c,rain_pct,months,weather_like,irrigation_points,"
        "fertiliser_pct\n"
        "Hot spring,wheat,Punjab,Ludhiana,,,,3,,feb-mar,,,\n"
        "Weak monsoon with more irrigation,soybean,Maharashtra,,,,,,-30,jun-sep,,10,\n"
        "The weather of 2015,rice,Odisha,,kharif,,,,,,2015,,\n"
    )
    rows = shell.rows("cropcore forecast --scenarios scenarios.csv --model linear")
    assert_forecast(rows, FORECAST_COLUMNS | CHANGE_COLUMNS | {"scenario", "cautions"})
    assert (rows.scenario[0], rows.scenario.nunique(), set(rows.model)) == ("Hot spring", 3, {"linear"})


def test_backtest(shell):
    rows = pd.read_csv(io.StringIO(shell("cropcore backtest --model cat --crop rice").out))
    assert_forecast(rows, FORECAST_KEY | BAND | {"observed_t_ha", "observed_ha"})
    assert set(rows.year) >= set(range(2015, 2023))
    assert (set(rows.model), set(rows.crop), rows.observed_t_ha.count()) == ({"cat"}, {"rice"}, 0)


def test_backtest_of_one_place_with_the_records(shell, with_records):
    place = "--crop wheat --state Punjab --district Ludhiana --season rabi"
    rows = shell.rows(f"cropcore backtest --model blend --model mean5 {place} --level 80 --band constant")
    assert (set(rows.model), set(rows.district)) == ({"blend", "mean5"}, {"Ludhiana"})
    assert rows[rows.year <= 2022].observed_t_ha.between(3, 7).all()


@pytest.mark.parametrize(
    "line",
    [
        "cropcore explain --crop soybean --district Latur --year 2015",
        "cropcore explain --crop wheat --state Punjab --temperature=+3 --months feb,mar --model cat --method ig",
    ],
)
def test_drought_and_heat_are_explained_as_losses(shell, line):
    rows = shell.rows(line)
    assert EFFECT_COLUMNS - set(rows) == set()
    assert rows.effect_t_ha.min() < 0


def test_outlook(shell):
    line = "cropcore outlook --crop wheat --state Punjab"
    assert "Ludhiana" in shell(line).out
    rows = shell.rows(line)
    assert_forecast(rows, OUTLOOK_COLUMNS)
    assert rows.production_t.tolist() == pytest.approx((rows.area_ha * rows.yield_t_ha).tolist(), rel=1e-4)
    shell(f"{line} --out wheat.csv")
    pd.testing.assert_frame_equal(pd.read_csv("wheat.csv"), rows)


def test_outlook_as_a_workbook(shell):
    shell("cropcore outlook --crop wheat --state Punjab --area Ludhiana=240000 --price 2650 --out wheat.xlsx")
    rows = [row for sheet in openpyxl.load_workbook("wheat.xlsx") for row in sheet.values]
    assert any("Ludhiana" in row and 240_000 in row for row in rows)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--crop rice --state Bihar --out bulletin.pdf", ["Bihar"]),
        (
            '--crop rice --monsoon-rain=-30 --title "First advance estimate" --unit kg/ha --out rice.pdf',
            ["First advance estimate", "kg/ha"],
        ),
    ],
)
def test_outlook_as_a_bulletin(shell, options, words):
    shell(f"cropcore outlook {options}")
    first_page = PdfReader(options.split()[-1]).pages[0].extract_text()
    assert [word for word in words if word not in first_page] == []


@pytest.mark.parametrize(
    ("options", "threshold_t_ha"),
    [
        # The made-up records rise by 0.05 a year to 1.6, so the best five average 1.5.
        ("--crop soybean --district Latur --indemnity 80 --sum-insured 60000", 0.8 * 1.5),
        ("--crop wheat --district Ludhiana --yields 4500,3750,2000,4250,1800,4300,1750", 0.8 * 3.76),
        ("--crop wheat --district Ludhiana --threshold 3900", 3.9),
    ],
)
def test_insure(shell, released_records, options, threshold_t_ha):
    assert shell(f"cropcore insure {options}").out
    cover = shell.rows(f"cropcore insure {options}").iloc[0]
    assert COVER_COLUMNS - set(cover.index) == set()
    assert cover.threshold_t_ha == pytest.approx(threshold_t_ha)
    assert 0 <= cover.expected_claim_inr <= 60_000 * (cover.claim_probability + 0.005)


@pytest.mark.parametrize("by", ["chance", "year", "crop", "state"])
def test_insure_backtest(shell, with_records, by):
    rows = shell.rows(
        f"cropcore insure-backtest --crop soybean --state Maharashtra --model cat --indemnity 80 --by {by}"
    )
    assert {"expected_claim_pct", "actual_claim_pct", "base_rate_brier", "brier_skill_pct"} <= set(rows)
    assert rows[["claim_probability", "claim_rate", "brier", "past_rate_brier"]].stack().between(0, 1).all()
    assert "all" in set(rows.iloc[:, 0])


def test_pull_and_then_prepare_another_laptop(shell, shared, home, tmp_path, monkeypatch):
    monkeypatch.setenv("CROPCORE_MIRROR", str(shared / "data"))
    assert str(home / "sources") in shell("cropcore data pull").err
    monkeypatch.setenv("CROPCORE_HOME", str(tmp_path / "laptop"))
    monkeypatch.setenv("CROPCORE_MIRROR", str(tmp_path / "no-mirror"))
    shell(f"cropcore data pull --from {shlex.quote(str(home / 'sources'))}")
    assert shell.rows("cropcore insure --crop soybean --district Latur").threshold_t_ha[0] > 0


def test_read_add_list_and_undo(shell, released_records):
    given = {"district": "Ludhiana", "crop": "wheat", "year": "2024-25", "area_ha": 240_000, "yield_t_ha": 6.5}
    pd.DataFrame([given]).to_excel("yields.xlsx", index=False)
    Path("yields.csv").write_text("district,crop,year,area_ha,yield\nBilaspur,rice,2023-24,150000,2100\n")
    before = shell.rows(LUDHIANA).yield_t_ha[0]

    read = shell.rows("cropcore data read yields.xlsx --all")
    columns = ["district_code", "state", "district", "crop", "season", "year", "area_ha", "yield_t_ha"]
    assert read[columns].to_numpy().tolist() == [[36, "Punjab", "Ludhiana", "wheat", "rabi", 2024, 240_000, 6.5]]
    assert shell.rows("cropcore data list").empty

    shell("cropcore data add yields.xlsx")
    shell("cropcore data add yields.csv --answer 'Bilaspur=Bilaspur in Chhattisgarh' --answer 'yield unit=kg/ha'")
    assert shell.rows("cropcore data list").name.tolist() == ["yields.xlsx", "yields.csv"]
    assert shell.rows(LUDHIANA).yield_t_ha[0] != before

    shell("cropcore data undo 1")
    assert shell.rows("cropcore data list").name.tolist() == ["yields.csv"]
    shell("cropcore data undo")
    assert shell.rows("cropcore data list").empty
    assert shell.rows(LUDHIANA).yield_t_ha[0] == before


def test_read_weather(shell):
    Path("weather.csv").write_text("district,month,rain_departure_pct,Temp anomaly,ndvi\nLudhiana,Jul 2026,-40,1.5,0.6")
    row = shell.rows("cropcore data read weather.csv").iloc[0]
    columns = ["district_code", "month", "temperature_departure_c", "rain_departure_pct", "ndvi"]
    assert row[columns].tolist() == [36, "2026-07", 1.5, -40, 0.6]


@pytest.mark.parametrize("place", ["--state Punjab", "--district Ludhiana"])
def test_weather_from_nasa_power(shell, monkeypatch, place):
    with local_server(monkeypatch) as server:
        server.answer = lambda path: daily_point(path, available_to="2100-01-01")
        monkeypatch.setenv("CROPCORE_POWER_URL", server.address)
        assert "Ludhiana" in shell(f"cropcore data weather {place}").out
    assert len(shell.rows("cropcore data list")) == 1


def test_train(shell, shared):
    mirror = shlex.quote(str(shared / "data"))
    shell(f"cropcore train --out mine --model linear --crop soybean --from {mirror} --seed 7 --device cpu")
    for model in ("linear", "mean5", "trend"):
        assert_forecast(shell.rows(f"cropcore forecast --crop soybean --district Latur --model {model} --bundle mine"))


@pytest.mark.parametrize(("line", "status"), [("forecast --crop weat", 1), ("forecast --colour red", 2)])
def test_an_error_is_one_line_and_an_exit_status(capsys, line, status):
    assert main(line.split()) == status
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines())) == ("", 1)


def test_the_module_is_the_same_program(shell):
    command = [sys.executable, "-m", "cropcore", "data", "pull", "--help"]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, encoding="utf-8", check=True)
    assert result.stdout.split() == shell("cropcore data pull --help").out.split()
    assert "--all" in result.stdout
