from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cropcore.catalog import districts
from cropcore.training import correlations
from cropcore.training.spreads import Errors, SpreadFitter
from cropcore.uncertainty import aci, calibration, conformal, horizons, luck
from cropcore.uncertainty.conformal import Quantiles
from cropcore.uncertainty.distribution import Distribution, Ties
from cropcore.uncertainty.luck import Sharing

STATE = districts.state_numbers()
# Twelve districts of the largest state, and one of another.
PLACES = np.r_[np.flatnonzero(np.bincount(STATE).argmax() == STATE)[:12], np.argmin(STATE)]
PLANTED = Sharing(*np.array([[0.4, 0.2], [0.1, 0.04], [0.5, 0.1], [1, 0.3]]))
NORMAL = np.random.default_rng(0).normal(size=50_000)


def distribution(scores, centre=50.0, spread=0.02, places=PLACES[:1], crop="rice kharif", ties=(0, 0, 0)):
    """Districts of 1,000 ha that share one set of scores."""
    ones, margins = np.ones(len(places)), conformal.margins(np.array(scores))[None]
    return Distribution(
        district=places,
        centre_t_ha=centre * ones,
        spread=np.outer(ones * spread, [1, 1]),
        ceiling_t_ha=2 * centre * ones,
        area_ha=1000 * ones,
        area_spread=np.outer(ones * spread, [1, 1]),
        ties=Ties(*np.outer(ties, ones)),
        group=np.zeros(len(places), int),
        crop=np.array([crop]),
        quantiles=Quantiles(margins, margins, margins),
        sharing=PLANTED[None],
    )


def draws(found, count=20_000, rows=None):
    every = np.ones(len(found.district), bool)
    return found.draws(count, 0, every if rows is None else rows, fixed_area=~every)


@pytest.mark.parametrize("level", [50, 80, 90, 95, 99])
def test_bands_agree_with_crepes(level):
    """Above the forecast in shares of it, and below in logarithms."""
    from crepes import ConformalRegressor

    random = np.random.default_rng(1)
    size = random.uniform(0.02, 0.08, 1000)
    errors = size * (random.gamma(2, size=1000) - 2)
    observed = 50 * np.where(errors < 0, np.exp(errors), 1 + errors)
    found = distribution(conformal.scores(observed, np.full(1000, 50.0), np.column_stack([size, size])), spread=0.05)
    asked = {"sigmas": np.array([0.05]), "confidence": level / 100}
    lower, upper = ConformalRegressor().fit(errors, size).predict_int(np.zeros(1), **asked)[0]
    assert np.ravel(found.band_t_ha(level)) == pytest.approx([50 * np.exp(lower), 50 * (1 + upper)])


@given(st.integers(0, 99), st.floats(-2, 2), st.floats(0.01, 1), st.integers(50, 99), st.floats(0, 100))
def test_headline_range_and_chances_tell_one_story(seed, shift, spread, level, threshold):
    found = distribution(np.random.default_rng(seed).normal(shift, 0.3, 500) / 3, spread=spread)
    lower, upper = found.band_t_ha(level)
    assert lower > 0
    assert (found.chance_below(threshold) > 0.5) == (threshold > 50)
    assert found.chance_below(lower) == pytest.approx((1 - level / 100) / 2, abs=0.003)
    assert upper == 100 or found.chance_below(upper) == pytest.approx((1 + level / 100) / 2, abs=0.003)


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
    inner, outer = map(distribution(scores, centre=5, spread=0.2).band_t_ha, sorted([one, other]))
    assert 0 <= outer[0] <= inner[0] <= 5 <= inner[1] <= outer[1] <= 10


def test_too_few_scores_fall_back_to_the_wider_group():
    scores = np.arange(1000.0)
    assert len(calibration.own_or_pooled(scores, scores < 198)) == 1000
    assert len(calibration.own_or_pooled(scores, scores < 199)) == 199


def test_chances_follow_the_scores_distribution():
    assert distribution(NORMAL).chance_below(50 * np.exp(-0.02)) == pytest.approx(0.1587, abs=0.01)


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


def test_joint_draws_keep_each_districts_distribution_and_share_its_luck():
    found = distribution(NORMAL, places=PLACES)
    rice, maize = draws(found), draws(distribution(NORMAL, places=PLACES, crop="maize kharif"))
    assert (rice.yield_t_ha < 49).mean(axis=1) == pytest.approx(found.chance_below(49), abs=0.015)
    assert rice.area_ha.mean(axis=1) == pytest.approx(1000, rel=1e-3)
    others = [rice.yield_t_ha[1], rice.yield_t_ha[12], maize.yield_t_ha[0], rice.area_ha[1]]
    expected = [0.4, 0.1, 0.4 * 0.5, 0.3 * np.sqrt(0.4 * 0.2)]
    assert np.corrcoef(rice.yield_t_ha[0], others)[0, 1:] == pytest.approx(expected, abs=0.025)


def test_a_districts_draws_do_not_depend_on_its_company():
    alone, among = (draws(distribution(NORMAL, places=places), 50) for places in (PLACES[3:4], PLACES))
    np.testing.assert_array_equal(alone.production_t[0], among.production_t[3])


def test_a_final_estimate_fixes_the_states_sum_and_leaves_a_reported_harvest_alone():
    found = distribution(NORMAL, spread=np.r_[0, np.full(11, 0.2)], places=PLACES[:12], ties=(1, 0, 1))
    drawn = draws(found, 200)
    assert drawn.production_t.sum(axis=0) == pytest.approx(12 * 50 * 1000)
    assert drawn.area_ha.sum(axis=0) == pytest.approx(12 * 1000)
    assert (drawn.production_t[0] == 50 * 1000).all()
    assert (drawn.yield_t_ha[1:].std(axis=1) > 5).all()
    np.testing.assert_array_equal(draws(found, 200, np.arange(12) == 5).yield_t_ha[0], drawn.yield_t_ha[5])


def test_a_tied_states_area_has_the_states_own_error():
    drawn = draws(distribution(NORMAL, spread=0.3, places=PLACES[:12], ties=(1, 0.05, 0)))
    assert np.log(drawn.area_ha.sum(axis=0) / 12_000).std() == pytest.approx(0.05, rel=0.05)
    assert np.log(drawn.area_ha[0]).std() > 0.2


def test_planted_correlations_are_found_again(monkeypatch):
    monkeypatch.setattr(correlations, "COVERAGE", 0.9)
    places, crops, years = np.arange(len(STATE)), 8, 60
    shocks = np.hstack([luck.of_districts(str(crop), PLANTED, places, years, 0) for crop in range(crops)])
    keys = np.repeat(np.arange(crops), len(places)), np.tile(STATE, crops)
    found = correlations.fit([correlations.summed(year, np.ones_like(year), *keys, crops) for year in shocks.T])
    for name, planted in vars(PLANTED).items():
        assert getattr(found, name) == pytest.approx(planted, abs=0.12 if name == "across_crops" else 0.06), name


def test_the_spread_learns_a_planted_skew_and_which_places_are_steady():
    random, places, fitter = np.random.default_rng(0), np.arange(len(STATE)), SpreadFitter(np.array(["rice kharif"]))
    size, columns, errors = np.where(places % 2, 0.05, 0.15), np.ones((len(places), 1), np.float32), None
    for year in range(2003, 2023):
        fitter.begin(year, errors)
        shock = size[:, None] * random.normal(size=(len(places), 2))
        ratio = np.where(shock < 0, np.exp(2 * shock), 1 + shock)
        errors = Errors(0 * places, places, columns, ratio, np.ones_like(ratio), np.full(len(places), 1e4))
        fitter.learn(errors, made_in=year)
    found = fitter.fit().predict(columns, np.full(len(places), "rice kharif"), places)
    for each in (0.05, 0.15):
        assert np.median(found[size == each], axis=0) == pytest.approx(1.645 * each * np.array([2, 1, 2, 1]), rel=0.25)


def test_a_total_is_read_from_the_draws_and_given_areas_carry_no_error(forecaster):
    forecast = forecaster.predict("soybean", state="Maharashtra", year=forecaster.years[-1])
    total, given = forecast.total(), forecast.total(forecast.area_ha)
    sums_t = forecast.draws().production_t.sum(axis=0)
    assert [total.lower_t, total.upper_t] == pytest.approx(np.quantile(sums_t, [0.05, 0.95]))
    assert total.upper_t - total.lower_t > given.upper_t - given.lower_t
    assert (forecast.draws(area_ha=forecast.area_ha).area_ha == forecast.area_ha[:, None]).all()


def test_each_backtested_lead_maps_to_its_own_calibration(forecaster):
    weather = forecaster.predict("rice", year=2020).drivers.weather
    for lead, known in enumerate(horizons.at_each_lead(weather)):
        assert horizons.lead(known) == pytest.approx(lead)
