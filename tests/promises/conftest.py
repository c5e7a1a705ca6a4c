"""Release 0.1.0 made two promises: what its docs show keeps working, and what it stored opens whole.

Its examples are frozen in these tests, and `stored/` was written by its code (commit d593f28) with made-up values.
When one of these tests fails, change the program and not the example or the file.
"""

import io
import shlex
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from cropcore.cli import main

STORED = Path(__file__).with_name("stored")
FORECAST_KEY = {"model", "district_code", "state", "district", "crop", "season", "year"}
BAND = {"yield_t_ha", "lower_t_ha", "upper_t_ha"}
FORECAST_COLUMNS = FORECAST_KEY | BAND | {"area_ha", "mean5_t_ha", "below_normal_probability", "lead_months"}
FORECAST_COLUMNS |= {"gap_years", "borrowed", "beyond_experience"}
CHANGE_COLUMNS = {"unchanged_t_ha", "change_pct"}
EFFECT_COLUMNS = {"driver", "effect_t_ha", "group", "variable", "month", "departure", "unit"}
OUTLOOK_COLUMNS = FORECAST_COLUMNS - {"below_normal_probability", "beyond_experience"}
OUTLOOK_COLUMNS |= {"area_edited", "production_t", "lower_t", "upper_t", "value_inr", "scenario"}
OUTLOOK_COLUMNS |= {"last_year", "last_area_ha", "last_t_ha", "last_production_t", "mean5_production_t"}
OUTLOOK_COLUMNS |= {"change_from_last_pct", "change_from_mean5_pct"}
OUTLOOK_COLUMNS |= {f"loss_over_{loss}_probability" for loss in (10, 33, 50)}
COVER_COLUMNS = {"threshold_t_ha", "average_t_ha", "dropped_years", "claim_probability"}
COVER_COLUMNS |= {"expected_claim_inr", "one_in_ten_claim_inr"}


def assert_forecast(rows, columns=FORECAST_COLUMNS):
    assert columns - set(rows) == set()
    assert len(rows) > 0
    assert (rows.lower_t_ha >= 0).all()
    assert rows.yield_t_ha.between(rows.lower_t_ha, rows.upper_t_ha).all()


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shell(capsys):
    """Runs a line that must succeed. `rows` asks it for CSV, and reads that."""

    def run(line):
        program, *arguments = shlex.split(line)
        status = main(arguments)
        out, err = capsys.readouterr()
        assert (program, status) == ("cropcore", 0), err
        return SimpleNamespace(out=out, err=err)

    run.rows = lambda line: pd.read_csv(io.StringIO(run(f"{line} --format csv").out))
    return run


@pytest.fixture
def released_records(home):
    """A made-up download: Ludhiana's wheat and rice, and Latur's soybean, from 2000 to 2022."""
    home.mkdir(exist_ok=True)
    return shutil.copy(STORED / "records.parquet", home)


@pytest.fixture
def released_bundle(tmp_path):
    """`--model linear --crop chickpea --seed 7`, on made-up weather and made-up records of chickpea and wheat."""
    with zipfile.ZipFile(STORED / "bundle.zip") as archive:
        archive.extractall(tmp_path / "released")
    return tmp_path / "released"
