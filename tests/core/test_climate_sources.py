import json

import numpy as np
import pandas as pd
import pytest

from cropcore.catalog import districts
from cropcore.catalog.dates import month_iso, month_number
from cropcore.evidence import climate
from cropcore.sources import climate_files, gauge_rain, imd_grids, pins

MONSOON = np.arange(5, 9)


@pytest.fixture(scope="module")
def built(shared):
    return climate_files.read(shared / "data")[0]


def period_pct(source, year, months=MONSOON):
    """Each district's departure over these calendar months, and its normal."""
    normal_mm = source.normals[:, months, climate.RAIN_MM]
    departures = source.departures[:, month_number(year, 1) + months, climate.RAIN]
    return pd.Series(np.average(departures, 1, normal_mm), districts.table().index), normal_mm.sum(axis=1)


def test_the_shipped_climate_is_rebuilt_from_the_sources(built, bundle):
    np.testing.assert_allclose(built.departures, bundle.climate.departures, rtol=2e-3, atol=2e-3)


def test_the_climate_shows_known_seasons(built):
    ludhiana = built.normal_table(36)
    assert 11 < ludhiana.temperature_c[0] < 14
    assert 550 < ludhiana.rain_mm.sum() < 800
    march_2022, july_2002 = built.departures[districts.positions(36), [22 * 12 + 2, 2 * 12 + 6]]
    assert march_2022[climate.TEMPERATURE] > 1.5
    assert july_2002[climate.RAIN] < -40


@pytest.mark.parametrize("name", ["bihar", "chhattisgarh", "telangana", "marathwada", "jharkhand", "punjab"])
def test_a_gauged_drought_shows_in_full(built, shared, name):
    table = json.loads(pins.paths(shared / "data", "gauge-rain", ".json")[0].read_bytes())
    gauged, normal = (
        pd.DataFrame(rows).query("subdivision_id == @name", local_dict={"name": name})
        for rows in (table["rows"], table["metadata"]["normals"])
    )
    gauged_mm, normal_mm = (rows.filter(regex="_(jun|jul|aug|sep)_").sum(axis=1) for rows in (gauged, normal))
    published = 100 * (gauged_mm[gauged.year >= 2000].to_numpy() / normal_mm.item() - 1)
    inside = gauge_rain.subdivisions() == name
    ours = np.array([period_pct(built, year)[0][inside].mean() for year in range(2000, 2026)])
    assert np.polyfit(published, ours, 1)[0] == pytest.approx(1, abs=0.1)
    assert np.mean(ours[-10:] - published[-10:]) == pytest.approx(0, abs=6)


def test_later_gauges_change_no_earlier_month(shared):
    count = len(districts.table())
    gauges = gauge_rain.Gauges.read(shared / "data", np.ones(count), 2025)
    shares, normal_mm = np.random.default_rng(0).gamma(4, 0.25, (count, 312)), np.full((count, 312), 80.0)
    before = gauges.scaled_rain(shares, normal_mm), gauges.scaled_normals(normal_mm[:, :12])
    for rain_mm in (gauges.subdivision_mm, gauges.district_mm):
        rain_mm[:, 2011 - gauge_rain.NORMAL_FROM :] *= 3
    after = gauges.scaled_rain(shares, normal_mm)
    np.testing.assert_allclose(after[:, :132], before[0][:, :132])
    np.testing.assert_allclose(gauges.scaled_normals(normal_mm[:, :12]), before[1])
    assert after[:, 132:].mean() > 2 * before[0][:, 132:].mean()


def test_the_drought_of_2026_is_as_imd_published_it(built, shared):
    departure, normal_mm = period_pct(built, 2026)
    published = pd.read_csv(shared / "data/transcribed/imd-monsoon-2026.csv", index_col="dist_lgd").period_dep_pct
    assert ((departure - published).dropna().abs() < 0.5).sum() >= 700
    state = districts.table().state
    medians = departure.groupby(state).median()[["Bihar", "Maharashtra", "Odisha"]]
    assert medians.tolist() == pytest.approx([-34, -26, 30], abs=1)
    # IMD's -37% is of the districts that it lists, and counts one whose gauge had stalled.
    listed = departure[state == "Karnataka"].filter(published.dropna().index)
    assert listed.median() == pytest.approx(-37, abs=2.5)
    # Ladakh has no normal of its own, and borrows a far wetter one.
    volume = normal_mm * imd_grids.TEMPERATURE.weights(shared / "data").sum(axis=1) * (state != "Ladakh")
    assert 100 + np.average(departure, weights=volume) == pytest.approx(87, abs=1.5)
    assert period_pct(built, 2026, np.array([9, 10]))[0][state == "Maharashtra"].median() == pytest.approx(-98, abs=1)


def test_each_variable_has_its_own_last_month(built):
    last = {name: month_iso(month) for name, month in built.last_months.items()}
    assert last == {"temperature_c": "2026-06", "rain_pct": "2026-11", "humidity_pct": "2025-12", "range_c": "2026-06"}
    shared_out = built.apportioned[districts.positions(36), :, climate.RAIN]
    assert [month_iso(month) for month in np.flatnonzero(shared_out)] == ["2026-08", "2026-09", "2026-10", "2026-11"]
