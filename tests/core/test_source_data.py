import numpy as np
import pandas as pd
import pytest

from cropcore.catalog import crops, districts
from cropcore.evidence import cleaning, estimates, records
from cropcore.sources import ministry, state_estimates
from cropcore.training import ndvi_study


@pytest.fixture(scope="module")
def published(shared):
    return ministry.read(shared / "data")[0]


@pytest.fixture(scope="module")
def official(shared):
    return state_estimates.read(shared / "data")


@pytest.fixture(scope="module")
def cleaned(published, official):
    return cleaning.clean(published, official)


def of(rows, district, crop, season=None):
    return records.of_crop(rows[rows.district_code == districts.find(district).code], crops.find(crop, season))


@pytest.mark.parametrize("name", ["records.csv", "records-2023.csv", "more-crops.csv"])
def test_records_agree_with_the_benchmarks_own_tables(shared, published, cleaned, name):
    theirs = pd.read_csv(shared / "benchmark" / name)
    both = theirs.merge(published, "left", records.KEY)
    assert np.allclose(both.yield_t_ha_x, both.yield_t_ha_y, rtol=0, atol=1e-4)
    assert np.allclose(both.area_ha_x, both.area_ha_y, rtol=0, atol=1)
    assert len(theirs.merge(cleaned[0][records.SERIES].drop_duplicates())) == len(theirs)


def test_final_estimates_agree_with_the_benchmarks_own_table(shared, official):
    theirs = pd.read_csv(shared / "benchmark/states.csv").query("status == 'final'")
    both = theirs.merge(official, "left", [*estimates.KEY, "status"])
    undivided = (both.state == "Andhra Pradesh") & (both.year < 2010)
    assert both[undivided & (both.crop == "rice")].area_ha_y.isna().all()
    assert np.allclose(both[~undivided].yield_t_ha_x, both[~undivided].yield_t_ha_y, rtol=0, atol=1e-3)
    assert np.allclose(both[~undivided].area_ha_x, both[~undivided].area_ha_y, rtol=0, atol=1)


def test_the_advance_estimate_is_for_a_whole_year_and_flags_repeats(official):
    advance = official[official.status == "advance"].set_index(["state", "crop"])
    assert set(advance.year) == {2025}
    # The ministry's later estimate for India, summer included, in lakh ha.
    for crop, lakh_ha in {"rice": 528.32, "moong": 61.76, "pearl_millet": 69.63}.items():
        assert advance.xs(crop, level="crop").area_ha.sum() / 1e5 == pytest.approx(lakh_ha, rel=0.04)
    flags = ["summer_is_assumed", "yield_is_repeated"]
    assert advance.loc[("Punjab", "wheat"), flags].tolist() == [False, True]
    assert advance.loc[("Madhya Pradesh", "moong"), flags].tolist() == [True, False]


def test_districts_add_up_to_indias_official_wheat_once_restated(cleaned, official):
    wheat = estimates.on_official_level(cleaned[0], official).query("crop == 'wheat' and year >= 2021")
    production_mt = (wheat.area_ha * wheat.yield_t_ha).groupby(wheat.year).sum() / 1e6
    assert production_mt.tolist() == pytest.approx([107.742, 110.554, 113.292], rel=0.005)


def test_known_faults_are_mended(cleaned):
    rows, changes = cleaned
    assert of(rows, "Narmadapuram", "wheat").query("year == 2021").yield_t_ha.item() == pytest.approx(5.6, abs=0.05)
    assert of(rows, "Narsimhapur", "sugarcane").query("year >= 2015").yield_t_ha.between(45, 80).all()
    assert not of(rows, "Buxar", "pearl_millet").query("2016 <= year <= 2020").is_measured.any()
    assert of(rows, "Ranchi", "rice", "rabi").empty
    assert of(changes, "Visakhapatnam", "rice").query("reason == 'border_moved'").year.tolist() == [2022]


@pytest.mark.parametrize("series", [("Guntur", "sorghum", "rabi"), ("Barmer", "pearl_millet"), ("Jhansi", "soybean")])
def test_real_extremes_are_kept(published, cleaned, series):
    assert of(cleaned[0], *series).yield_t_ha.tolist() == of(published, *series).yield_t_ha.tolist()


def test_later_years_change_nothing_before_them(published, official, cleaned):
    rows, changes = cleaning.clean(published.query("year <= 2018"), official.query("year <= 2018"))
    pd.testing.assert_frame_equal(rows, cleaned[0].query("year <= 2018").reset_index(drop=True))
    pd.testing.assert_frame_equal(changes, cleaned[1].query("year <= 2018").reset_index(drop=True))
    pd.testing.assert_frame_equal(
        estimates.on_official_level(rows, official.query("year <= 2018")),
        estimates.on_official_level(cleaned[0], official).query("year <= 2018").reset_index(drop=True),
    )


def test_every_dropped_row_is_counted_under_its_check():
    rows = pd.DataFrame(
        [
            (36, "Rice", "Autumn", 1000, 2000),
            (36, "Rice", "Winter", 3000, 10000),
            (36, "Cotton(lint)", "Kharif", 1000, 2000),
            (36, "Coconut", "Rabi", 1000, 9000),
            (None, "Rice", "Kharif", 1000, 2000),
            (36, "Wheat", "Rabi", 1000, None),
            (36, "Bajra", "Spring", 1000, 1000),
            (36, "Gram", "Rabi", 50, 50),
            (36, "Jute", "Kharif", 1000, 10000),
            (36, "Moth", "Kharif", 1000, 200),
            (36, "Horse-gram", "Kharif", 1000, 600),
        ],
        columns=["district_code", "crop", "label", "area_ha", "production"],
    )
    kept, checks = ministry.tidy(rows.assign(year=2020))
    expected = {"cotton": 0.34, "jute": 1.8, "other_pulses": 0.4, "rice": 3}
    assert dict(zip(kept.crop, kept.yield_t_ha, strict=True)) == pytest.approx(expected)
    assert sorted(checks.dropped.values()) == [0, 1, 1, 1, 1, 1]


def test_the_vegetation_proxy_follows_real_ndvi(shared, bundle):
    assert ndvi_study.correlations(shared / "data", bundle.climate, bundle.evidence.farms)["monthly"] > 0.4
