from dataclasses import replace

import numpy as np
import pytest

from cropcore import Forecaster, Scenario
from cropcore.analysis.explain.fuzzy import Reasoning, graph_skill_pct, learned_rules
from cropcore.catalog import crops
from cropcore.catalog.dates import parse_month
from cropcore.forecast.bundle import Bundle
from cropcore.models.fuzzy.sets import Term

HOT_AND_DRY = Scenario(temperature_c=1.5, rain_pct=-40)
WOBBLE = 3e-4  # propagation stops within its tolerance, in one row and perhaps not in the next


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.load(device="cpu")


def reason(forecaster, stated=(), **options):
    forecast = forecaster.predict("soybean", district="Latur", model="fuzzy", **options)
    learned = learned_rules(forecaster.bundle, forecast.query.crop)
    return Reasoning(forecast, learned, learned, stated)


@pytest.mark.parametrize("year", [2017, 2027])
def test_the_centroid_is_the_models_forecast_and_follows_a_scenario(forecaster, year):
    plain, dry = reason(forecaster, year=year), reason(forecaster, year=year, scenario=HOT_AND_DRY)
    assert dry.yield_t_ha == pytest.approx(dry.forecast.yield_t_ha[0])
    assert dry.yield_t_ha < plain.yield_t_ha
    assert dry.t_ha_per_unit == pytest.approx(plain.t_ha_per_unit, rel=1e-4)
    yields_t_ha, degrees = dry.output_set(points=4000)
    assert np.average(yields_t_ha, weights=degrees) == pytest.approx(dry.yield_t_ha, rel=1e-3)


def test_each_month_sees_only_the_weather_so_far(forecaster):
    season, in_august = reason(forecaster, year=2015), reason(forecaster, year=2015, as_of="2015-08")
    august = season.months.tolist().index(parse_month("2015-08"))
    np.testing.assert_allclose(season.monthly_values[:, august], in_august.values, atol=1e-4)
    assert not np.allclose(season.values, in_august.values, atol=0.1)


def test_words_replace_only_their_own_variable(forecaster):
    plain, wet = reason(forecaster, year=2015), reason(forecaster, [Term("rain", "high")], year=2015)
    assert wet.values[1] == 35
    np.testing.assert_array_equal(np.delete(wet.values, 1), np.delete(plain.values, 1))


def test_without_rules_the_answer_is_the_baseline(forecaster):
    learned = reason(forecaster, year=2027)
    empty = replace(learned, base=replace(learned.base, rules=()))
    assert (empty.firings, empty.yield_t_ha) == ([], learned.forecast.drivers.history.baseline_t_ha[0])
    assert np.isnan(empty.monthly_cuts_t_ha).all()


@pytest.mark.parametrize("crop", Bundle.open().crops, ids=lambda crop: crop.phrase)
def test_no_shipped_surface_rewards_heat_or_drought(forecaster, crop):
    base = learned_rules(forecaster.bundle, crop)
    limits = np.array([variable.limits for variable in base.inputs])
    for held in np.random.default_rng(0).uniform(*limits.T, (10, len(limits))):
        _, rain_pct, share = base.surface(held, across=0, along=1)
        assert np.diff(share, axis=1).max() < WOBBLE
        assert np.diff(share[rain_pct <= 0], axis=0).min() > -WOBBLE


@pytest.mark.parametrize("crop", Bundle.open().crops, ids=lambda crop: crop.phrase)
def test_from_rain_and_temperature_alone_the_graph_carries_evidence_for_every_crop(forecaster, crop):
    base = learned_rules(forecaster.bundle, crop)
    # A drought and a warm season, in a wet and irrigated district.
    values = np.array([[0, -30, 0, 0, 0, 1500, 100], [1, 0, 0, 0, 0, 1500, 100]], float).T
    assert (base.membership(values)[base.terms.index(Term("humidity", "low"))] > 0).any()
    assert (base.infer(values) < replace(base, edges=()).infer(values)).any()
    assert (base.infer(values) < 1).all()


def test_the_path_that_mattered_runs_from_what_was_given_to_a_rule_that_fired(forecaster):
    dry = reason(forecaster, [Term("rain", "low")], year=2027)
    first = dry.inferences[0]
    assert {"humidity", "soil"} <= set(dry.unobserved) & {each.term.variable for each in dry.inferences}
    assert first.path[0].source.variable == "rain"
    assert first.degree == pytest.approx(first.evidence * np.prod([edge.weight for edge in first.path]))
    assert any(first.term in firing.rule.conditions for firing in dry.firings)
    assert dry.yield_t_ha - dry.without_graph_t_ha <= first.effect_t_ha + 1e-6 < 0
    assert reason(forecaster, year=2015).unobserved == []


def test_with_two_inputs_the_graph_beats_rules_learned_without_it(forecaster):
    skill = graph_skill_pct(forecaster.bundle, crops.find("wheat")).loc["all"]
    assert skill.two_inputs_with_graph > skill.two_inputs_without_graph
    assert skill.all_inputs_with_graph >= 5
