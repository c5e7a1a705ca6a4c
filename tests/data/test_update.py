"""`data update` against a local server that answers as imdlib says IMD's does."""

from datetime import date
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest

from cropcore import cli
from cropcore.catalog import districts
from cropcore.intake import additions
from cropcore.sources import download, imd_daily, pins, update, web

LUDHIANA, MADURAI, JANUARY = 36, districts.find("Madurai").code, 312
NORMAL_MM_DAY = 200 / 31
FIELDS = {
    "/cmpg/Realtimedata/Rainfall/rain.php": "rain",
    "/cmpg/Realtimedata/max/max.php": "max",
    "/cmpg/Realtimedata/min/min.php": "min",
    "/cmpg/Griddata/rainfall.php": "rain",
    "/cmpg/Griddata/maxtemp.php": "maxtemp",
    "/cmpg/Griddata/mintemp.php": "mintemp",
}


def grids(path, rain_mm=NORMAL_MM_DAY / 2, absent=lambda day: False):
    """North of 20° N, January is 2 °C hot with half its rain. The south is normal, and no cell is on the sea."""
    address = urlsplit(path)
    field = FIELDS[address.path]
    asked = dict(parse_qsl(address.query))[field]
    if absent(asked if len(asked) == 4 else date.strptime(asked, "%d%m%Y").isoformat()):
        return 200, b""
    if field == "rain":
        latitude, columns, north, south, missing = np.linspace(6.5, 38.5, 129), 135, rain_mm, NORMAL_MM_DAY, -999
    else:
        columns, south, missing = 31 if "temp" in field else 61, 15 if "max" in field else 5, 99.9
        latitude, north = np.linspace(7.5, 37.5, columns), south + 2
    day = np.tile(np.where(latitude > 20, north, south)[:, None], columns)
    day[:, :2] = day[::7, ::5] = missing
    return 200, day.astype("<f4").tobytes() * (365 if len(asked) == 4 else 1)


@pytest.fixture
def imd(server, monkeypatch, tmp_path):
    """Each district lies in the nine cells around its centre."""
    table, regions = districts.table(), {}
    for name, (longitude, latitude, step, rows) in {"r025": (66.5, 6.5, 0.25, 129), "t100": (67.5, 7.5, 1, 31)}.items():
        east, north = np.round((table.longitude - longitude) / step), np.round((table.latitude - latitude) / step)
        cells = np.add.outer((east * rows + north).to_numpy(int), [a * rows + b for a in (-1, 0, 1) for b in (0, 1, 2)])
        regions |= {f"{name}_ptr": 9 * np.arange(len(table) + 1), f"{name}_cell": cells.ravel()}
        regions[f"{name}_frac"] = np.ones(cells.size)
    path = pins.paths(tmp_path, "districts", "regions.npz")[0]
    path.parent.mkdir(parents=True)
    np.savez(path, reg_type=np.ones(len(table)), reg_code=table.index.to_numpy(str), **regions)
    monkeypatch.setattr(download, "pull", lambda datasets: tmp_path)
    monkeypatch.setenv("CROPCORE_IMD_URL", server.address)
    server.answer = grids
    return server


@pytest.fixture
def run(imd, plain_climate):
    def update_on(day, progress=None):
        imd.asked.clear()
        return update.run(plain_climate, progress, today=date.fromisoformat(day))

    return update_on


@pytest.fixture
def january(plain_climate):
    def temperature_and_rain(code=LUDHIANA):
        climate = plain_climate.with_observations(additions.load().weather)
        return pytest.approx(climate.departures[districts.positions(code), JANUARY, :2].tolist(), abs=0.1)

    return temperature_and_rain


def test_days_become_district_months_on_the_shipped_normals(run, imd, january):
    steps = []
    outcome = run("2026-02-03", lambda *step: steps.append(step))
    assert (january(), january(MADURAI)) == ([2, -50], [0, 0])
    assert str(outcome.news[0]) == "Rain is now observed to January 2026, and temperature to January 2026."
    assert (outcome.failures, len(imd.asked), steps[-1]) == ([], 99, (99, 99))


def test_a_missing_day_is_not_a_dry_one_and_is_asked_for_again(run, imd, january):
    imd.answer = lambda path: grids(path, absent=lambda day: day in ("2026-01-01", "2026-01-05"))
    assert "2 days" in str(run("2026-01-20").news[1])
    assert january() == [2, -50]
    run("2026-01-20")
    asked = sorted(path[-8:-6] for path in imd.asked if "rain=" in path)
    assert asked == ["01", "05", "13", "14", "15", "16", "17", "18", "19"]


def test_revised_days_replace_the_first_figures_but_not_the_users(run, imd, january):
    own = pd.DataFrame({"district_code": [MADURAI], "month": JANUARY, "rain_pct": 33.0})
    additions.update(lambda stored: stored.add("gauge.csv", own))
    run("2026-02-01")
    imd.answer = lambda path: grids(path, rain_mm=NORMAL_MM_DAY)
    run("2026-02-02")
    assert (january(), january(MADURAI)) == ([2, -50 * 24 / 31], [0, 33])
    assert [item.name for item in additions.load().items] == [update.WEATHER_ADDITION, "gauge.csv"]


def test_a_month_waits_for_most_of_its_days(run, imd):
    assert "no new month" in str(run("2026-01-16").news[0])
    assert not additions.load().items
    run("2026-01-01")
    assert imd.asked == []


def test_a_past_year_comes_as_one_file(run, imd, january):
    run("2027-01-09")
    assert january() == [2, -50]
    assert len(imd.asked) == 3 * (1 + 8)


def test_a_year_not_yet_in_the_archive_comes_day_by_day(run, imd, january):
    imd.answer = lambda path: grids(path, absent=lambda day: not day.startswith("2026-01"))
    run("2027-01-01")
    assert january() == [2, -50]


def test_throttling_is_waited_out(run, imd, january):
    imd.answer = lambda path: (429, b"", {"Retry-After": 0}) if len(imd.asked) < 4 else grids(path)
    assert run("2026-01-18").failures == []
    assert january() == [2, -50]


@pytest.mark.parametrize(
    ("reply", "words"),
    [((200, b"<html>Database error</html>"), "could not be read"), ((429, b""), "limiting"), ((500, b""), "500")],
)
def test_a_failure_keeps_the_days_before_it(run, imd, january, reply, words):
    imd.answer = lambda path: reply if path[-8:-6] >= "22" else grids(path)
    assert words in str(run("2026-02-01").failures[0])
    assert january() == [2, -50]
    assert len(imd.asked) < 3 * 21 + 2 * imd_daily.WORKERS * (1 + web.RETRIES)


def test_a_damaged_day_is_fetched_again(run, imd, home):
    run("2026-01-18")
    (home / "imd/rain/2026-01-02.json").write_text("{")
    run("2026-01-18")
    assert any(path.endswith("rain=02012026") for path in imd.asked)


def test_the_command_gives_the_licence_and_fails_when_imd_does(imd, capsys, monkeypatch, plain_climate):
    monkeypatch.setattr(cli.weather, "shipped_climate", lambda: plain_climate)
    imd.answer = lambda path: (200, b"<html>")
    assert cli.main(["data", "update"]) == 1
    said = capsys.readouterr().err
    assert "licence" in said
    assert "could not be read" in said
