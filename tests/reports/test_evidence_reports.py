from dataclasses import replace

import numpy as np
import pytest

from cropcore import Forecaster
from cropcore.analysis import coverage, monsoons
from cropcore.analysis.coverage import SHIFT_YEAR, Coverage
from cropcore.catalog import districts
from cropcore.catalog.dates import parse_month
from cropcore.evidence import climate
from cropcore.uncertainty.aci import Season


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.load(device="cpu")


def normal_seasons(spreads):
    random = np.random.default_rng(0)
    calibration = np.sort(np.abs(random.normal(size=5000)))
    return Coverage([Season(2015 + i, random.normal(0, s, 1000), calibration) for i, s in enumerate(spreads)])


def test_the_leaderboard_ranks_every_model_against_the_better_naive_method(forecaster):
    board = forecaster.accuracy("soybean", state="Maharashtra").leaderboard
    assert sorted(board.index) == sorted(forecaster.models) and board.skill_pct.is_monotonic_decreasing
    best_naive = board.rmse_t_ha[["mean5", "trend"]].min()
    np.testing.assert_allclose(
        board.skill_pct, 100 * (1 - board.rmse_t_ha / best_naive), atol=0.15
    )  # stored at half precision


def test_losses_are_the_years_in_which_the_five_year_mean_had_the_lower_rmse(forecaster):
    scores = forecaster.accuracy("wheat", state="Punjab")
    trend, mean5 = (scores.by("year", model).set_index("year") for model in ("trend", "mean5"))
    assert set(scores.losses(trend).index) == set(trend.index[trend.rmse_t_ha > mean5.rmse_t_ha]) != set()
    assert trend.cases.sum() == scores.leaderboard.cases["trend"]
    assert len(scores.by("lead", "trend")) == 16


def test_past_seasons_are_each_years_own_total_beside_the_recorded_mean(with_records):
    forecaster, options = Forecaster.load(device="cpu"), {"state": "Punjab", "model": "linear"}
    found = forecaster.past.seasons(forecaster.query("wheat", **options)).loc[2018]
    rows = forecaster.backtest("wheat", **options).query("year == 2018")
    assert found.yield_t_ha == pytest.approx(np.average(rows.yield_t_ha, weights=rows.area_ha))
    assert found.observed_t_ha == pytest.approx(np.average(rows.observed_t_ha, weights=rows.observed_ha))
    mean5 = forecaster.forecast("wheat", year=2018, **options)
    assert found.mean5_t_ha == pytest.approx(np.average(mean5.mean5_t_ha, weights=mean5.area_ha))


def test_a_planted_dry_monsoon_is_deficient_in_its_state_alone(forecaster):
    departures, june = np.zeros_like(forecaster.climate.departures), parse_month("2017-06")
    departures[(districts.table().state == "Bihar").to_numpy(), june : june + 4, climate.RAIN] = -25
    source = replace(forecaster.climate, departures=departures)
    assert monsoons.deficient(source, "Bihar").round().to_dict() == {2017: -24}
    assert monsoons.deficient(source, "Punjab").empty and monsoons.deficient(source, None).empty


def test_exchangeable_scores_are_covered_as_promised_at_every_level():
    missed = normal_seasons([1] * 6).nested().missed
    for level in coverage.NESTED_LEVELS:
        assert 100 * (missed < level).mean() == pytest.approx(level, abs=1)


def test_after_a_shift_aci_keeps_its_coverage_only_by_saturating():
    summary = Coverage.summary(normal_seasons([1, 1, 4, 4]).adapt(90))
    assert summary.coverage_pct["fixed"] < 70 and summary.saturated["fixed"] == 0
    assert summary.coverage_pct["by_record"] == pytest.approx(90, abs=0.5)
    assert summary.saturated["by_record"] > 0 and summary.drawn_pct["by_record"] < 85


def test_the_teaching_shift_spoils_only_the_seasons_from_its_start(forecaster):
    nested = (forecaster.coverage("rice", shifted, model="linear").nested() for shifted in (False, True))
    real, shifted = (100 * (rows.missed == 0).groupby(rows.year).mean() for rows in nested)
    assert shifted.loc[: SHIFT_YEAR - 1].equals(real.loc[: SHIFT_YEAR - 1])
    assert shifted[SHIFT_YEAR] < real[SHIFT_YEAR] - 10


@pytest.mark.parametrize(("band", "level"), [("scaled", 90), ("scaled", 60), ("constant", 80), ("aci", 95)])
def test_coverage_without_the_records_is_that_of_the_bands_against_the_records(with_records, band, level):
    forecaster, options = Forecaster.load(device="cpu"), {"model": "linear", "band": band, "level": level}
    rows = forecaster.backtest("rice", **options).dropna(subset="observed_t_ha")
    inside = 100 * rows.observed_t_ha.between(rows.lower_t_ha, rows.upper_t_ha)
    held = forecaster.past.held(forecaster.query("rice", **options))
    np.testing.assert_allclose(held.by("year", level, band).held_pct, inside.groupby(rows.year).mean(), atol=1)
    in_bihar = inside[rows.state == "Bihar"].mean()
    assert held.by("state", level, band).held_pct["Bihar"] == pytest.approx(in_bihar, abs=1)
