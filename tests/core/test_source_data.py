import pandas as pd
import pytest

from cropcore.evidence import records
from cropcore.sources import ministry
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


def test_the_vegetation_proxy_follows_real_ndvi(shared, bundle):
    assert studies.ndvi_correlations(shared / "data", bundle.climate, bundle.evidence.farms)["monthly"] > 0.5
