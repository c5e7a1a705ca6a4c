import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cropcore import ObservedMonth, Scenario
from cropcore.forecast.bundle import SHIPPED
from cropcore.models import device
from cropcore.models.registry import NAIVE

ROOT = Path(__file__).parents[2]
LUDHIANA = "forecast --crop wheat --district Ludhiana --year 2026-27 --model linear --format csv"
COLUMNS = ["model", "district_code", "state", "district", "crop", "season", "year"]
BAND = ["yield_t_ha", "lower_t_ha", "upper_t_ha"]


def ludhiana(forecaster, **options):
    return forecaster.forecast("wheat", district="Ludhiana", year=2026, model="linear", **options)[BAND].to_numpy()


def test_every_format_gives_the_forecast_of_python(cropcore, forecaster):
    expected, asked = forecaster.forecast("rice", state="Bihar", model="linear"), "forecast --crop rice --state bihar"
    result = cropcore(f"{asked} --model linear --format csv")
    assert result.rows()[COLUMNS].to_dict("records") == expected[COLUMNS].to_dict("records")
    assert result.rows()[[*BAND, "area_ha"]].to_numpy() == pytest.approx(expected[[*BAND, "area_ha"]], abs=1e-4)
    assert (result.status, "Yield records end in" in result.err) == (0, True)
    as_json = json.loads(cropcore(f"{asked} --model linear --format json").out)
    assert [row["yield_t_ha"] for row in as_json] == pytest.approx(expected.yield_t_ha, abs=1e-4)
    lines = cropcore(f"{asked} --model linear").out.splitlines()
    assert len(lines) == 2 + len(expected)
    assert f"{expected.yield_t_ha[0]:.2f}" in lines[2].split()


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("--temperature=+2 --months feb,mar", {"scenario": Scenario(temperature_c=2, months=["feb", "mar"])}),
        ("--rain -30 --monsoon-rain=-20", {"scenario": Scenario(rain_pct=-30, monsoon_rain_pct=-20)}),
        ("--weather-like 2021-22 --remaining dry", {"scenario": Scenario(weather_like=2021, remaining="dry")}),
        ("--irrigation=-10 --fertiliser=+20", {"scenario": Scenario(irrigation_points=-10, fertiliser_pct=20)}),
        ("--level 60 --band constant", {"level": 60, "band": "constant"}),
    ],
)
def test_options_reach_the_forecast(cropcore, forecaster, words, options):
    printed = cropcore(f"{LUDHIANA} {words}").rows()[BAND].to_numpy()
    assert printed == pytest.approx(ludhiana(forecaster, **options), abs=1e-5)
    assert printed != pytest.approx(ludhiana(forecaster), abs=1e-5)


def test_a_weather_file_counts_as_observed_months(cropcore, forecaster, tmp_path):
    file = tmp_path / "weather.csv"
    file.write_text("Month;Temp anomaly\nFebruary;3\nMar;2,5\n")
    observed = [ObservedMonth("feb", temperature_c=3), ObservedMonth("mar", temperature_c=2.5)]
    result = cropcore(f"{LUDHIANA} --weather-file", file)
    assert result.rows()[BAND].to_numpy() == pytest.approx(
        ludhiana(forecaster, scenario=Scenario(observed=observed)), abs=1e-5
    )
    assert result.rows().change_pct[0] < 0
    assert re.search(r"Temperature is observed in .* to March 2027", result.err)
    assert result.rows().lead_months[0] == cropcore(LUDHIANA).rows().lead_months[0], "no rain was reported"

    file.write_text("district,month,rain_mm\nPatna,2026-07,100\n")
    elsewhere = cropcore(f"{LUDHIANA} --weather-file", file)
    assert (elsewhere.status, "has no weather for Ludhiana" in elsewhere.err) == (1, True)


def test_read_turns_amounts_into_departures_from_the_shipped_normals(cropcore, forecaster, tmp_path):
    normal = forecaster.climate.normal_table(36).loc[6]
    file = tmp_path / "weather.csv"
    file.write_text(
        f"district,month,rain_mm,mean_temperature_c\nLudhiana,2026-07,{normal.rain_mm / 2},{normal.temperature_c + 1}\n"
    )
    row = cropcore("data read --format csv", file).rows().iloc[0]
    assert (row.rain_departure_pct, row.temperature_departure_c) == pytest.approx((-50, 1), abs=0.01)


def test_a_batch_takes_the_options_as_defaults_and_names_a_bad_line(cropcore, forecaster, tmp_path):
    file = tmp_path / "scenarios.csv"
    file.write_text("Our cases\nname,temperature_c,months\n=hot,3,feb-mar\nsame,,\n")
    rows = cropcore(f"{LUDHIANA} --scenarios", file).rows()
    hot = ludhiana(forecaster, scenario=Scenario(temperature_c=3, months=["feb", "mar"]))
    assert rows.scenario.tolist() == ["'=hot", "same"]
    assert rows.yield_t_ha.tolist() == pytest.approx([hot[0, 0], ludhiana(forecaster)[0, 0]], abs=1e-5)

    file.write_text("crop,district,rain_pct\nwheat,Ludhiana,-10\n\nwheat,Ludhiana,-200\n")
    refused = cropcore("forecast --scenarios", file)
    assert (refused.status, refused.out.count("Ludhiana")) == (1, 1)
    assert refused.err.splitlines()[-1].startswith("Line 4: The change in rain")

    file.write_text("crop,district,rain_pct\nwheat,Ludhiana,lots\nwheat,36.0,-10\n")
    rows = cropcore("forecast --format csv --model linear --scenarios", file).rows()
    assert (rows.error[0], rows.district[1]) == ("Line 2: 'lots' is not a number.", "Ludhiana")


def test_backtest_skips_the_naive_models_until_the_records_are_here(cropcore, forecaster):
    result = cropcore("backtest --crop wheat --district Ludhiana")
    assert list(result.rows())[:10] == [*COLUMNS, *BAND]
    assert set(result.rows().model) == set(forecaster.models) - set(NAIVE)
    assert "Skipping mean5 and trend" in result.err


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ("forecast", "Name the crop"),
        ("forecast --crop weat", "did you mean wheat?"),
        ("forecast --crop wheat --district Bilaspur", "Himachal Pradesh"),
        ("forecast --crop wheat --district 0", "No district"),
        ("forecast --crop wheat --state Goa", "no recent record of wheat"),
        ("forecast --crop wheat --year 1990", "not 1990-91"),
        ("forecast --crop wheat --level 100", "50 to 99"),
        ("forecast --crop wheat --rain nan", "change in rain"),
        ("forecast --crop wheat --rain lots", "'--rain'"),
        ("forecast --crop wheat --as-of August", "like 2026-08"),
        ("forecast --crop wheat --device cuda", "no usable CUDA GPU"),
        ("forecast --crop wheat --bundle nowhere", "not a bundle"),
        ("forecast --crop wheat --weather-file nowhere.csv", "nowhere.csv"),
        ("forecast --crpo wheat", "--crpo"),
        ("forcast", "forcast"),
        ("backtest --model mean5", "cropcore data pull"),
        ("data read .", "Cannot use"),
        ("data weather", "Choose a state or a district"),
        ("train", "--out"),
        ("train --out new --model gpt", "no model called 'gpt'"),
        ("train --out new --crop tea", "no crop called 'tea'"),
        ("train --out new --device cuda", "no usable CUDA GPU"),
        ("train --out ..", "other than a bundle"),
    ],
)
def test_a_mistake_gets_one_sentence_and_changes_nothing(cropcore, words, says, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CROPCORE_MIRROR", str(tmp_path / "no-mirror"))
    monkeypatch.setattr(device, "_has_cuda", lambda: False)
    result = cropcore(words)
    assert (bool(result.status), result.out, len(result.err.splitlines())) == (True, "", 1)
    assert says in result.err
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_bundle_is_named(cropcore, tmp_path):
    shutil.copy(SHIPPED / "manifest.json", tmp_path)
    (tmp_path / "histories.parquet").write_bytes((SHIPPED / "histories.parquet").read_bytes()[:-1])
    result = cropcore(f"{LUDHIANA} --bundle", tmp_path)
    assert (result.status, "is damaged" in result.err) == (1, True)


def test_help_imports_nothing_slow():
    code = "import sys, cropcore.cli as c; c.main(['forecast', '--help']); print(*sys.modules, file=sys.stderr)"
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert "--weather-like" in result.stdout
    assert not {"pandas", "numpy", "streamlit", "torch"} & set(result.stderr.split())


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "cropcore", "backtest", "--model", "linear", "--crop", "wheat"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"model,")
        process.stdout.close()
        assert process.stderr.read() == b""
