import csv
import io
import json

import pandas as pd
import pytest
from typer.testing import CliRunner

from cropcore.cli import data, weather
from cropcore.cli.output import print_table
from cropcore.errors import InputError, RecordsNeededError
from cropcore.evidence import records
from cropcore.evidence.climate import OBSERVATION_COLUMNS
from cropcore.intake import additions
from cropcore.reports import export
from cropcore.sources import power, stored_records


@pytest.fixture
def run(monkeypatch, plain_climate):
    for module in (data, weather):
        monkeypatch.setattr(module, "shipped_climate", lambda: plain_climate)
    return lambda *arguments: CliRunner().invoke(data.app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "own.csv"
    path.write_text("district,crop,year,yield (kg/ha)\nLudhiana,wheat,2022,5125\nBilaspur,wheat,2022,2000\n")
    return path


def test_read_prints_what_it_resolved_names_the_rest_and_stores_nothing(run, file, home):
    result = run("read", file, "--format", "csv")
    assert result.stdout.splitlines() == [
        "district_code,state,district,crop,season,year,area_ha,yield_t_ha",
        "36,Punjab,Ludhiana,wheat,rabi,2022,,5.125000",
    ]
    assert "line 3: Bilaspur" in result.stderr
    assert "--answer 'Bilaspur=Bilaspur in Chhattisgarh'" in result.stderr
    assert (result.exit_code, home.exists()) == (0, False)
    answered = run("read", file, "--format", "json", "--answer", "Bilaspur=Bilaspur in Chhattisgarh")
    assert [row["state"] for row in json.loads(answered.stdout)] == ["Punjab", "Chhattisgarh"]


def test_add_list_and_undo(run, file, monkeypatch, tmp_path):
    with pytest.raises(RecordsNeededError):
        run("add", file)
    ministry = pd.DataFrame([(36, "wheat", "rabi", 2022, 1000.0, 4.75)], columns=records.COLUMNS)
    monkeypatch.setattr(stored_records, "load", lambda: ministry)
    assert run("add", file).stdout.split()[-3:] == ["4.7500", "5.1250", "ministry"]
    saved = additions.path().read_bytes()
    assert "nothing has changed" in run("add", file).stderr
    assert additions.path().read_bytes() == saved
    assert [row["name"] for row in json.loads(run("list", "--format", "json").stdout)] == ["own.csv"]
    assert "Removed own.csv" in run("undo").stderr
    with pytest.raises(InputError, match="nothing to undo"):
        run("undo")
    (tmp_path / "saved.zip").write_bytes(saved)
    run("add", tmp_path / "saved.zip")
    assert additions.load().yields.yield_t_ha.tolist() == [5.125]


def test_weather_is_fetched_for_a_state_and_stored(run, monkeypatch):
    def observations(codes, shipped, progress):
        return pd.DataFrame(
            [(code, shipped.last_month + 1, 1.0, -20.0, None) for code in codes], columns=OBSERVATION_COLUMNS
        )

    monkeypatch.setattr(power, "observations", observations)
    printed = json.loads(run("weather", "--state", "goa", "--format", "json").stdout)
    assert {(row["state"], row["month"]) for row in printed} == {("Goa", "2026-01")}
    assert additions.load().weather.rain_pct.tolist() == [-20] * len(printed)


def test_text_stays_text_in_csv():
    names = ["=HYPERLINK(1)", "+1", "-1", "@A1", " =1", "a;=1", 'say "hi"\nagain']
    rows = list(csv.reader(io.StringIO(export.to_csv(pd.DataFrame({"=name": names, "change": -1.5})))))
    assert [row[0] for row in rows] == ["'=name", *(f"'{name}" for name in names[:5]), *names[5:]]
    assert {row[1] for row in rows[1:]} == {"-1.500000"}


def test_text_stays_text_in_a_terminal(capsys):
    print_table(pd.DataFrame({"name": ["[red]x[/]\x1b[2J"]}))
    assert capsys.readouterr().out.splitlines()[-1] == "[red]x[/] [2J"
