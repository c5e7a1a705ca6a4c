import numpy as np
import pandas as pd
import pytest

from cropcore.catalog import districts
from cropcore.evidence import climate, records
from cropcore.sources import climate_files, ministry
from cropcore.training import studies


def test_records_agree_with_the_benchmarks_own_table(shared):
    ours, _ = ministry.read(shared / "data")
    both = pd.read_csv(shared / "benchmark/records.csv").merge(ours, "left", records.KEY)
    assert both.yield_t_ha_y.to_numpy() == pytest.approx(both.yield_t_ha_x.to_numpy(), abs=1e-4)


def test_every_dropped_row_is_counted_under_its_check():
    rows = pd.DataFrame(
        [
            (36, "Rice", "Autumn", 1000, 2000),
            (36, "Rice", "Winter", 3000, 10000),
            (36, "Cotton(lint)", "Kharif", 1000, 2000),
            (36, "Onion", "Rabi", 1000, 9000),
            (None, "Rice", "Kharif", 1000, 2000),
            (36, "Wheat", "Rabi", 1000, None),
            (36, "Bajra", "Summer", 1000, 1000),
            (36, "Gram", "Rabi", 50, 50),
            (36, "Maize", "Kharif", 1000, 45000),
        ],
        columns=["district_code", "crop", "label", "area_ha", "production"],
    )
    kept, checks = ministry.tidy(rows.assign(year=2020))
    assert dict(zip(kept.crop, kept.yield_t_ha, strict=True)) == pytest.approx({"cotton": 0.34, "rice": 3})
    assert sorted(checks.dropped.values()) == [0, 0, 1, 1, 1, 1, 1, 1]


def test_the_shipped_climate_is_rebuilt_from_the_sources(shared, bundle):
    built, borrowed = climate_files.read(shared / "data")
    np.testing.assert_allclose(built.departures, bundle.climate.departures, rtol=2e-3, atol=2e-3)
    assert 0 < borrowed["rain normals"].sum() < 300


def test_the_climate_shows_known_seasons(bundle):
    ludhiana = bundle.climate.normal_table(36)
    assert 11 < ludhiana.temperature_c[0] < 14
    assert 550 < ludhiana.rain_mm.sum() < 800
    march_2022, july_2002 = bundle.climate.departures[districts.positions(36), [22 * 12 + 2, 2 * 12 + 6]]
    assert march_2022[climate.TEMPERATURE] > 1.5
    assert july_2002[climate.RAIN] < -40


def test_the_vegetation_proxy_follows_real_ndvi(shared, bundle):
    assert studies.ndvi_correlations(shared / "data", bundle.climate, bundle.farms)["monthly"] > 0.5
