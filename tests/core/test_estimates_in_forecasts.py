"""The shipped bundle beside the ministry's figures, and a user's own estimates."""

import numpy as np
import pandas as pd
import pytest

from cropcore import Forecaster
from cropcore.catalog import crops
from cropcore.intake.additions import Additions


def whole_year(forecaster, crop, **options):
    """The area and production of all the crop's seasons."""
    totals = [forecaster.predict(crop, season=each.season, **options).total() for each in crops.seasons(crop)]
    return np.sum([(total.area_ha, total.production_t) for total in totals], axis=0)


def official(bundle, crop, year, state=None):
    rows = bundle.evidence.estimates.query("crop == @crop and year == @year")
    rows = rows[rows.state == state] if state else rows
    return np.array([rows.area_ha.sum(), rows.area_ha @ rows.yield_t_ha])


def with_estimate(bundle, state, season, area_ha, yield_t_ha):
    row = {"state": state, "crop": "maize", "season": season, "year": 2026, "status": "final"}
    rows = pd.DataFrame([row | {"area_ha": area_ha, "yield_t_ha": yield_t_ha}])
    return Forecaster(bundle, "cpu", Additions().add("mine", rows))


def test_a_year_with_a_final_estimate_is_that_figure_and_says_so(forecaster, bundle):
    found = whole_year(forecaster, "maize", state="Karnataka", year=2024)
    assert found == pytest.approx(official(bundle, "maize", 2024, "Karnataka"))
    by_year = [set(forecaster.predict("maize", state="Karnataka", year=year).rests_on) for year in range(2023, 2027)]
    assert by_year == [{"forecast"}, {"final"}, {"advance"}, {"forecast"}]


def test_looking_back_to_mid_season_hides_the_years_estimate(forecaster):
    assert set(forecaster.predict("soybean", state="Maharashtra", year=2025, as_of="2025-07").rests_on) == {"forecast"}


def test_indias_wheat_follows_on_from_the_last_official_figure(forecaster, bundle):
    assert whole_year(forecaster, "wheat", year=2026) == pytest.approx(official(bundle, "wheat", 2025), rel=0.06)


@pytest.mark.parametrize(("crop", "state"), [("groundnut", "Uttar Pradesh"), ("cotton", "Punjab")])
def test_areas_are_todays(forecaster, bundle, crop, state):
    area_ha = sum(forecaster.predict(crop, state=state, year=2026).area_ha)
    latest = [official(bundle, crop, year, state)[0] for year in (2024, 2025)]
    assert 0.7 * min(latest) < area_ha < 1.1 * max(latest)


def test_karnatakas_kharif_of_2026_shows_its_drought(forecaster):
    before, dry, after = (forecaster.predict("maize", state="Karnataka", year=y).total() for y in (2025, 2026, 2027))
    assert dry.production_t < 0.93 * min(before.production_t, after.production_t)


def test_a_district_has_one_forecast_however_wide_the_question(forecaster):
    alone, india = (forecaster.forecast("maize", year=2026, **place) for place in ({"district": "Haveri"}, {}))
    pd.testing.assert_frame_equal(alone, india[india.district == "Haveri"].reset_index(drop=True), rtol=1e-5)


def test_a_users_estimate_counts_like_the_ministrys_and_carries_into_the_next_year(forecaster, bundle):
    mine = with_estimate(bundle, "Karnataka", None, 1e6, 2.0)
    assert whole_year(mine, "maize", state="Karnataka", year=2026) == pytest.approx([1e6, 2e6])
    ours, theirs = (whole_year(each, "maize", state="Karnataka", year=2027) for each in (forecaster, mine))
    assert (theirs < 0.8 * ours).all()


def test_one_for_a_season_moves_that_season_alone(forecaster, bundle):
    mine = with_estimate(bundle, "Karnataka", "kharif", 1e6, 2.0)
    total = mine.predict("maize", state="Karnataka", year=2026).total()
    assert (total.area_ha, total.production_t) == pytest.approx((1e6, 2e6))
    rabi = [each.forecast("maize", season="rabi", state="Karnataka", year=2026) for each in (forecaster, mine)]
    pd.testing.assert_frame_equal(*rabi)


def test_one_for_india_moves_every_state(forecaster, bundle):
    mine = with_estimate(bundle, "India", None, 1e7, 2.0)
    assert whole_year(mine, "maize", year=2026) == pytest.approx([1e7, 2e7])
    ours, theirs = (whole_year(each, "maize", state="Bihar", year=2026) for each in (forecaster, mine))
    assert (theirs < ours).all()
