"""The yields of `data update`, against a local server with the columns that the portal's public clients read."""

import pandas as pd
import pytest

from cropcore.evidence import estimates, records
from cropcore.intake import additions
from cropcore.sources import imd_daily, portal, stored_records, update

LUDHIANA, MOGA = 36, 38
HEADER = "id,year,state_name,state_code,district_name,district_code,crop_name,crop_code,season,area,production,yield"
HELD = pd.DataFrame(
    [
        (code, "wheat", "rabi", year, 200_000.0, 5 + year % 2 / 5)
        for code in (LUDHIANA, MOGA)
        for year in range(2018, 2024)
    ],
    columns=records.COLUMNS,
)


def table(*rows):
    lines = [f"0,{y}-{y + 1},Punjab,3,{name},0,{crop},0,{season},{ha},0,{kg}" for y, name, crop, season, ha, kg in rows]
    return 200, "\n".join([HEADER, *lines]).encode()


def wheat(year, kg_ha, name="Ludhiana", area_ha=200_100):
    return year, name, "Wheat", "Rabi", area_ha, kg_ha


@pytest.fixture
def run(server, monkeypatch, plain_climate):
    monkeypatch.setenv("CROPCORE_PORTAL_URL", server.address)
    monkeypatch.setattr(imd_daily.Days, "fetch", lambda *arguments: None)
    monkeypatch.setattr(update, "_store_weather", lambda days: [])
    monkeypatch.setattr(stored_records, "load", lambda: HELD)
    monkeypatch.setattr(stored_records, "estimates", lambda: pd.DataFrame(columns=estimates.COLUMNS))

    def update_with(*replies):
        server.asked.clear()
        server.answer = lambda path: replies[min(len(server.asked), len(replies)) - 1]
        outcome = update.run(plain_climate)
        return " ".join(map(str, outcome.news + outcome.failures))

    return update_with


def stored():
    return additions.load().yields.set_index(["crop", "year"]).yield_t_ha.round(3).to_dict()


def test_only_new_and_revised_records_are_stored(run, server):
    said = run(
        table(
            wheat(2022, 4000),
            wheat(2023, 5200, "Moga"),
            wheat(2023, 5300),
            wheat(2024, 5100),
            wheat(2024, "NA", "Moga"),
            wheat(2024, 5000, "Atlantis"),
            (2024, "Ludhiana", "Wheat", "Total", 200_100, 5100),
            (2024, "Ludhiana", "Total Food Grains", "Rabi", 300_000, 5000),
            (2024, "Ludhiana", "Cotton", "Kharif", 900, 600),
        )
    )
    assert stored() == {("cotton", 2024): 0.6, ("wheat", 2023): 5.3, ("wheat", 2024): 5.1}
    assert "3 new or revised district records, up to 2024-25" in said
    assert server.asked == [portal.PATH]


def test_a_revision_replaces_the_last_update_but_not_the_users_own_figure(run):
    run(table(wheat(2024, 5100), wheat(2025, 5300)))
    own = HELD[:1].assign(year=2025, yield_t_ha=4.4)
    additions.update(lambda old: old.add("own.csv", own))
    run(table(wheat(2024, 4900), wheat(2025, 5350)))
    assert stored() == {("wheat", 2024): 4.9, ("wheat", 2025): 4.4}
    assert len(additions.load().items) == 2


def test_a_slip_is_mended_before_it_is_stored(run):
    said = run(table(wheat(2023, 5200), wheat(2023, 5200, "Moga"), wheat(2024, 51000)))
    assert stored() == {("wheat", 2024): 5.1}
    assert "One of them could not be right" in said


def test_nothing_newer(run):
    assert "no newer" in run(table(wheat(2023, 5200)))
    assert stored() == {}


def test_throttling_is_waited_out(run, server):
    run((429, b"", {"Retry-After": 0}), table(wheat(2024, 5100)))
    assert (stored(), len(server.asked)) == ({("wheat", 2024): 5.1}, 2)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((429, b""), "limiting requests"),
        ((404, b""), "404"),
        ((200, b"<html><body>Under maintenance</body></html>"), "could not be read"),
        ((200, b""), "could not be read"),
        ((200, b"\xff\xfe\x00"), "could not be read"),
        ((200, table(wheat(2024, 4000))[1], {"Content-Length": 9999}), "cut short"),
        (table(), "could not be read"),
        (table(wheat(2024, 5.1)), "does not fit"),
        (table(wheat(2024, 5100, area_ha=200)), "does not fit"),
    ],
)
def test_a_bad_reply_is_named_and_changes_nothing(run, reply, words):
    run(table(wheat(2024, 5100)))
    assert words in run(reply)
    assert stored() == {("wheat", 2024): 5.1}


def test_the_portal_is_not_asked_before_the_records_are_downloaded(run, server, monkeypatch):
    monkeypatch.setattr(stored_records, "load", lambda: None)
    assert "data pull" in run(table(wheat(2024, 5100)))
    assert server.asked == []
