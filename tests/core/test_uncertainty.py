from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cropcore.catalog import districts
from cropcore.uncertainty import aci, calibration, conformal, horizons, luck, totals
from cropcore.uncertainty.conformal import Quantiles
from cropcore.uncertainty.distribution import Distribution


def distribution(scores, centre=50.0, spread=1.0, states=(0,)):
    """Districts that share one set of scores."""
    count, quantiles = len(states), Quantiles.of(np.array(scores), np.array(scores))[None]
    rows = (np.full(count, centre), np.full((count, 2), spread), np.full(count, 2 * centre), np.array(states))
    return Distribution(*rows, np.zeros(count, int), quantiles, quantiles.scaled)


@pytest.mark.parametrize("level", [50, 80, 90, 95, 99])
def test_bands_and_distribution_agree_with_crepes(level):
    from crepes import ConformalPredictiveSystem, ConformalRegressor

    random = np.random.default_rng(1)
    size, forecast = random.uniform(0.5, 2, 1000), np.array([50.0])
    errors = size * (random.gamma(2, size=1000) - 2)
    found = distribution(conformal.scores(errors, np.column_stack([size, size])), spread=1.5)
    asked, ours = {"sigmas": np.array([1.5]), "confidence": level / 100}, found.band_t_ha(level)
    assert np.ravel(ours) == pytest.approx(ConformalRegressor().fit(errors, size).predict_int(forecast, **asked)[0])
    ours = found.yields_t_ha[0, [99 - level, 99 + level]]
    theirs = ConformalPredictiveSystem().fit(errors, size).predict_int(forecast, **asked)[0]
    assert np.ravel(ours) == pytest.approx(theirs)


@given(st.integers(0, 600), st.integers(50, 99))
def test_the_rank_is_the_smallest_that_guarantees_the_level(count, level):
    scores = np.arange(1.0, count + 1)
    rank = conformal.quantile(scores, level / 100)
    assert conformal.margin_at(conformal.margins(scores), level) == rank
    if Fraction(count, count + 1) < Fraction(level, 100):
        assert rank == np.inf
    else:
        assert Fraction(int(rank) - 1, count + 1) < Fraction(level, 100) <= Fraction(int(rank), count + 1)


@given(st.lists(st.floats(-9, 9), max_size=300), st.floats(50, 99), st.floats(50, 99))
def test_a_higher_level_holds_a_lower_one(scores, one, other):
    inner, outer = map(distribution(scores, centre=5).band_t_ha, sorted([one, other]))
    assert 0 <= outer[0] <= inner[0] <= 5 <= inner[1] <= outer[1] <= 10


def test_too_few_scores_fall_back_to_the_wider_group():
    scores = np.arange(1000.0)
    assert len(calibration.own_or_pooled(scores, scores < 198)) == 1000
    assert len(calibration.own_or_pooled(scores, scores < 199)) == 199


def test_chances_follow_the_scores_distribution():
    assert distribution(np.random.default_rng(0).normal(size=50_000)).chance_below(49) == pytest.approx(
        0.1587, abs=0.01
    )


def shifted_seasons(seed, shift):
    random = np.random.default_rng(seed)
    known = np.sort(np.abs(random.normal(size=300)))
    return [aci.Season(year, random.normal(shift * (year > 5), size=100), known) for year in range(20)]


@given(st.integers(0, 99), st.floats(0, 20), st.floats(0.005, 0.5), st.sampled_from([0.01, 0.1, 0.5]))
def test_aci_keeps_its_long_run_bound_under_any_shift(seed, shift, gamma, target):
    """Proposition 4.1 of Gibbs and Candès (2021)."""
    seasons = shifted_seasons(seed, shift)
    for steps, count in ((aci.by_record(seasons, target, gamma), 2000), (aci.by_season(seasons, target, gamma), 20)):
        assert abs(steps.error.mean() - target) <= (max(target, 1 - target) + gamma) / (gamma * count) + 1e-9
        assert (steps.error != steps.covered)[~steps.saturated].all()


def test_aci_recovers_the_coverage_that_a_fixed_band_loses():
    seasons = shifted_seasons(0, 1.2)
    assert aci.by_record(seasons, 0.1, gamma=0).covered.mean() < 0.8
    assert aci.by_record(seasons, 0.1).covered.mean() > 0.87


def test_a_states_spread_is_that_of_its_covariance_matrix():
    sizes = np.random.default_rng(0).uniform(1, 5, (16, 2))
    correlation = totals.WITHIN_STATE + (1 - totals.WITHIN_STATE) * np.eye(16)
    assert totals.spread(sizes, np.full(16, 3))[0] == pytest.approx(np.sqrt(np.diag(sizes.T @ correlation @ sizes)))


def test_joint_draws_keep_each_districts_distribution_and_share_a_states_luck():
    found = distribution(np.random.default_rng(0).normal(size=50_000), states=[0] * 12 + [1])
    state = districts.state_numbers()
    district = np.r_[np.flatnonzero(state == np.bincount(state).argmax())[:12], np.argmin(state)]
    draws = found.draws_t_ha(luck.of_districts("rice kharif", "yield", luck.YIELD, district, 20_000, 0))
    assert (draws < 49).mean(axis=1) == pytest.approx(found.chance_below(49), abs=0.015)
    assert np.corrcoef(draws)[0, [1, 12]] == pytest.approx([0.35, 0.35 * 0.15], abs=0.025)
    total = found.total(np.array([1.0] * 12 + [0]), 90)
    assert np.quantile(draws[:12].sum(axis=0), [0.05, 0.95]) == pytest.approx([total.lower_t, total.upper_t], abs=0.5)


def test_each_backtested_lead_maps_to_its_own_calibration(forecaster):
    weather = forecaster.predict("rice", year=2020).drivers.weather
    for lead, known in enumerate(horizons.at_each_lead(weather)):
        assert horizons.lead(known) == pytest.approx(lead)
