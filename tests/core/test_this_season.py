"""What a first offline run says of the seasons after the records, against the official figures that it ships."""

import pandas as pd
import pytest

from cropcore.intake.additions import Additions

KARNATAKA_KHARIF = ("maize", "finger_millet", "pigeonpea", "groundnut", "cotton", "soybean", "moong")


def notes(forecast):
    return " ".join(map(str, (*forecast.basis, *forecast.cautions)))


def year_total_t(forecaster, crop, seasons, **options):
    return sum(forecaster.predict(crop, season=season, **options).total().production_t for season in seasons)


@pytest.mark.parametrize("crop", KARNATAKA_KHARIF)
def test_karnatakas_kharif_of_2026_is_hit_by_its_drought_and_says_why(forecaster, crop):
    asked = {"crop": crop, "season": "kharif", "state": "Karnataka", "year": 2026}
    forecast, before_the_monsoon = forecaster.predict(**asked), forecaster.predict(**asked, as_of="2026-05")
    assert forecast.mean_with_band[0] < 0.95 * before_the_monsoon.mean_with_band[0]
    assert "below normal. The weather so far has cut the forecast by" in str(forecast.cause)


def test_the_notes_say_which_weather_is_observed_and_which_assumed(forecaster):
    said = notes(forecaster.predict("wheat", district="Ludhiana", year=2026))
    assert "Rain is observed in 7 months, from May 2026 to November 2026." in said
    assert "Temperature is observed in 2 months, from May 2026 to June 2026." in said
    assert "assumed normal" in said
    assert "estimates up to 2025-26" in said


def test_indias_wheat_is_the_final_estimate_and_then_a_believable_successor(forecaster):
    final = forecaster.predict("wheat", year=2024)
    assert final.total().production_t == pytest.approx(117.9e6, rel=0.003)
    assert "final official estimates" in notes(final)
    assert forecaster.predict("wheat", year=2026).total().production_t == pytest.approx(119.5e6, rel=0.06)


@pytest.mark.parametrize(
    ("crop", "seasons", "state", "year"),
    [("maize", ("kharif", "rabi"), "Bihar", 2024), ("soybean", ("kharif",), "Madhya Pradesh", 2023)],
)
def test_a_year_past_the_crops_records_adds_up_to_its_final_estimate(forecaster, shared, crop, seasons, state, year):
    official = pd.read_csv(shared / "benchmark/states.csv").set_index(["state", "crop", "year"]).loc[state, crop, year]
    found_t = year_total_t(forecaster, crop, seasons, state=state, year=year)
    assert found_t == pytest.approx(official.area_ha * official.yield_t_ha, rel=2e-3)


@pytest.mark.parametrize(
    ("crop", "place", "season"),
    [
        ("sorghum", {"state": "Maharashtra"}, "rabi"),
        ("sorghum", {"district": "Solapur"}, "rabi"),
        ("sorghum", {"state": "Rajasthan"}, "kharif"),
        ("rice", {}, "kharif"),
    ],
)
def test_the_default_season_is_the_one_with_most_area_in_the_place(forecaster, crop, place, season):
    rows = forecaster.forecast(crop, **place)
    assert set(rows.season) == {season}
    assert rows.district_code.is_unique


def test_a_harvest_added_for_the_current_season_stands_and_moves_its_state(forecaster):
    latur = forecaster.query("soybean", district="Latur").district.code
    harvest = {"district_code": latur, "crop": "soybean", "season": "kharif", "year": 2026}
    rows = pd.DataFrame([harvest | {"area_ha": 400_000.0, "yield_t_ha": 0.3}])
    told = forecaster.with_additions(Additions().add("Latur", rows))
    before, after = (each.forecast("soybean", year=2026).set_index("district_code") for each in (forecaster, told))
    assert after.loc[latur, ["lower_t_ha", "yield_t_ha", "upper_t_ha", "area_ha"]].tolist() == [0.3, 0.3, 0.3, 400_000]
    change = (after.yield_t_ha / before.yield_t_ha).drop(latur)
    assert change[before.state == "Maharashtra"].between(0.6, 0.99).all()
    assert (change[before.state != "Maharashtra"] == 1).all()
    assert "the harvest that was added" in notes(told.predict("soybean", district="Latur", year=2026))
    in_july = (each.forecast("soybean", district="Latur", year=2026, as_of="2026-07") for each in (forecaster, told))
    pd.testing.assert_frame_equal(*in_july)
