import errno
import io
import json
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cropcore.errors import CropcoreError, InputError
from cropcore.evidence import records
from cropcore.intake import additions, kinds
from cropcore.intake.additions import Additions

WEATHER_COLUMNS = ["district_code", "month", "start", "end", "temperature_c", "rain_pct", "ndvi"]


def wheat(by_year, area_ha=1000.0):
    return pd.DataFrame(
        [(36, "wheat", "rabi", year, area_ha, t_ha) for year, t_ha in by_year.items()], columns=records.COLUMNS
    )


def weather(temperature_c, rain_pct):
    return pd.DataFrame([{"district_code": 36, "month": 312, "temperature_c": temperature_c, "rain_pct": rain_pct}])


def test_nothing_is_stored_at_first(home):
    stored = additions.load()
    assert (stored.fingerprint, list(stored.yields), list(stored.weather)) == ("", records.COLUMNS, WEATHER_COLUMNS)
    assert not home.exists()


def test_the_same_rows_twice_change_nothing():
    once = Additions().add("a.csv", wheat({2023: 5.0, 2024: 5.1}))
    assert once.add("copy.xlsx", wheat({2024: 5.1, 2023: 5.0})) is once


def test_a_newer_value_replaces_an_older_one_visibly_and_can_be_undone():
    first = Additions().add("a.csv", wheat({2023: 5.0, 2024: 5.1}))
    newer = wheat({2021: 4.444, 2022: 4.0, 2024: 5.3, 2025: 5.2}, area_ha=np.nan)
    replaced = first.replaced_by(newer, ministry=wheat({2021: 4.44, 2022: 4.7, 2024: 1.0}))
    assert replaced[["year", "old", "new", "source"]].to_numpy().tolist() == [
        [2022, 4.7, 4.0, "ministry"],
        [2024, 5.1, 5.3, "a.csv"],
    ]
    second = first.add("b.csv", newer)
    assert second.yields.yield_t_ha.tolist() == [4.444, 4.0, 5.0, 5.3, 5.2]
    assert second.fingerprint != first.fingerprint == second.undo().fingerprint
    assert second.undo(1).summary().name.tolist() == ["b.csv"]
    with pytest.raises(InputError, match="no addition 3"):
        second.undo(3)


def test_a_blank_keeps_the_older_weather():
    both = Additions().add("a", weather(1.5, -20)).add("b", weather(np.nan, -35))
    assert both.weather[["temperature_c", "rain_pct"]].to_numpy().tolist() == [[1.5, -35]]


def test_years_before_the_weather_data_never_reach_a_forecast():
    assert Additions().add("a", wheat({1999: 4.0, 2000: 4.1})).yields.year.tolist() == [2000]


def test_an_export_reads_back_exactly():
    saved = Additions().add("=a.csv", wheat({2023: 14 / 3}, area_ha=np.nan)).add("b", weather(0.1, -20))
    assert Additions.from_bytes(saved.to_bytes()) == saved


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"format_version": 2', b'"format_version": 3', "later cropcore"),
        (b"36,wheat", b"99999,wheat", "damaged"),
        (b",2023,", b",9999,", "damaged"),
        (b",5.0", b",inf", "damaged"),
        (b"crop,", b"plant,", "damaged"),
    ],
)
def test_an_altered_export_is_refused(old, new, message):
    original, altered = zipfile.ZipFile(io.BytesIO(Additions().add("a", wheat({2023: 5.0})).to_bytes())), io.BytesIO()
    with zipfile.ZipFile(altered, "w") as archive:
        for name in original.namelist():
            archive.writestr(name, original.read(name).replace(old, new))
    with pytest.raises(InputError, match=message):
        Additions.from_bytes(altered.getvalue())


def test_a_file_added_again_after_another_applies_again():
    a, b = wheat({2023: 5.0, 2024: 5.1}), wheat({2024: 4.0})
    again = Additions().add("a", a).add("b", b).add("a", a)
    assert again.yields.yield_t_ha.tolist() == [5.0, 5.1]
    assert again.undo().yields.yield_t_ha.tolist() == [5.0, 4.0]
    assert again.add("a", a) is again
    assert again.extend(Additions.from_bytes(again.to_bytes())) is again
    assert again.undo().extend(again) == again


def test_every_kind_is_kept_apart_and_reads_back():
    estimates = [
        ("India", "wheat", None, 2025, None, 3.5, "advance"),
        ("Punjab", "rice", "kharif", 2025, 3e6, 4, "final"),
    ]
    periods = [(36, None, "2026-06-01", "2026-09-30", None, -10, None), (36, 317, None, None, 1, None, None)]
    saved = (
        Additions()
        .add("sown", wheat({2026: 0}).drop(columns="yield_t_ha"))
        .add("states", pd.DataFrame(estimates, columns=kinds.ESTIMATES.columns))
        .add("rain", pd.DataFrame(periods, columns=WEATHER_COLUMNS))
    )
    opened = Additions.from_bytes(saved.to_bytes())
    assert opened == saved
    assert opened.yields.empty
    assert opened.areas.to_numpy().tolist() == [[36, "wheat", "rabi", 2026, 1000]]
    assert opened.estimates.season.isna().tolist() == [True, False]
    assert opened.weather.end.tolist() == [pd.NaT, pd.Timestamp("2026-09-30")]
    assert opened.replaced_by(opened.weather.assign(rain_pct=-30))[["old", "new"]].to_numpy().tolist() == [[-10, -30]]


def test_format_1_opens_whole_whatever_the_clock_says():
    content = io.BytesIO()
    listed = [{"name": name, "added": "2026-12-01", "file": name} for name in ("1-yields.csv", "2-weather.csv")]
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format_version": 1, "additions": listed}))
        archive.writestr("1-yields.csv", "district_code,crop,season,year,area_ha,yield_t_ha\n36,wheat,rabi,2060,,5.1\n")
        archive.writestr("2-weather.csv", "district_code,month,temperature_c,rain_pct,ndvi\n36,720,1.5,,0.6\n")
    opened = Additions.from_bytes(content.getvalue())
    assert opened.yields[["year", "yield_t_ha"]].to_numpy().tolist() == [[2060, 5.1]]
    assert opened.weather[["month", "temperature_c", "ndvi"]].to_numpy().tolist() == [[720, 1.5, 0.6]]


def test_a_damaged_store_names_its_remedy_which_loses_nothing():
    add_year(2023)
    _, stored = add_year(2024)
    assert additions.restore() == (stored, None)
    additions.path().write_bytes(damaged := additions.path().read_bytes()[:99])
    with pytest.raises(additions.StoreError, match="cropcore data restore"):
        additions.load()
    restored, kept = additions.restore()
    assert (restored, additions.load(), kept.read_bytes()) == (stored, stored, damaged)


def test_a_damaged_store_with_no_copy_is_set_aside(home):
    home.mkdir()
    additions.path().write_bytes(b"torn")
    assert additions.restore()[1].read_bytes() == b"torn"
    assert additions.load() == Additions()


def add_year(year):
    return additions.update(lambda stored: stored.add(str(year), wheat({year: 5.0})))


def test_changes_at_the_same_time_all_count():
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add_year, range(2018, 2024)))
    assert additions.load().yields.year.tolist() == list(range(2018, 2024))


def test_a_full_disk_loses_nothing(monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    _, stored = add_year(2023)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(CropcoreError, match="No space left"):
        add_year(2024)
    assert additions.load() == stored


STALLS_WHILE_WRITING = """
import os, sys
from cropcore.intake import additions

def stall(descriptor):
    os.ftruncate(descriptor, 40)
    print("writing", flush=True)
    sys.stdin.read()

os.fsync = stall
additions.update(lambda stored: stored.undo())
"""


def test_a_process_killed_mid_write_loses_nothing(home):
    _, stored = add_year(2023)
    command, root = [sys.executable, "-c", STALLS_WHILE_WRITING], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as writer:
        assert writer.stdout.readline() == "writing\n"
        writer.kill()
    assert additions.load() == stored
    add_year(2024)
    assert additions.load().yields.year.tolist() == [2023, 2024]
    assert not list(home.glob("*.part"))
