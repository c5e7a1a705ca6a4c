from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cropcore import Forecaster
from cropcore.catalog import crops
from cropcore.catalog.window import LENGTH, Window
from cropcore.evidence import climate
from cropcore.features.inputs import Inputs
from cropcore.features.weather import Weather
from cropcore.forecast.bundle import Bundle
from cropcore.models.contract import Examples
from cropcore.models.fuzzy import files, learning, paper, relative
from cropcore.models.fuzzy.model import FuzzyGraphModel
from cropcore.models.fuzzy.sets import Term

ROWS = 3000
WOBBLE = 1e-4  # propagation stops within its tolerance, in one row and perhaps not in the next
CROPS = WHEAT, SOYBEAN, SUGARCANE = [crops.find(name).key for name in ("wheat", "soybean", "sugarcane")]


def weather_of(warming_c, rain_percent):
    """Twelve like months of 25 °C and 80 mm, the last five of them growing."""
    rows = len(warming_c)
    window = Window(np.arange(LENGTH), np.array([0] * 7 + [1, 1, 2, 2, 3]))[None][np.zeros(rows, int)]
    normals = np.ones((rows, LENGTH, len(climate.NORMALS)), np.float32)
    normals[..., [climate.MAX_TEMPERATURE, climate.MIN_TEMPERATURE]] = 30, 20
    normals[..., [climate.RAIN_MM, climate.HUMIDITY_G_KG]] = 80, 12
    departures = np.zeros((rows, LENGTH, len(climate.DEPARTURES)), np.float32)
    departures[..., climate.TEMPERATURE] = np.c_[warming_c]
    departures[..., climate.RAIN] = np.c_[rain_percent]
    return Weather(
        crop=np.full(rows, WHEAT),
        window=window,
        normals=normals,
        departures=departures,
        known=np.ones(departures.shape, bool),
        real_ndvi=np.full((rows, LENGTH), np.nan),
        earlier_ndvi=np.full((rows, LENGTH), np.nan),
        top_radiation_mj_m2=np.full((rows, LENGTH), 32.0),
    )


@cache
def plain_district():
    """With a history that says nothing, and 30% of its crop irrigated."""
    drivers = Forecaster(Bundle.open(), "cpu").predict("wheat", district="Sagar", model="mean5").drivers
    history = replace(drivers.history, features=0 * drivers.history.features, irrigated_share=np.array([0.3]))
    return replace(drivers, history=history)


def drivers_of(crop, warming_c, rain_percent):
    crop, warming_c, rain_percent = np.broadcast_arrays(crop, np.atleast_1d(warming_c), rain_percent)
    drivers, weather = plain_district()[np.zeros(len(crop), int)], weather_of(warming_c, rain_percent)
    return replace(drivers, history=replace(drivers.history, crop=crop), weather=replace(weather, crop=crop))


def inputs_of(*season):
    return Inputs.of(drivers_of(*season))


@pytest.fixture(scope="module")
def examples():
    """Wheat loses 10% a degree, and soybean half of any shortfall in rain."""
    rng = np.random.default_rng(0)
    crop, warming_c, rain = rng.choice([WHEAT, SOYBEAN], ROWS), rng.normal(0, 1, ROWS), rng.uniform(-60, 60, ROWS)
    ratio = np.where(crop == WHEAT, 1 - 0.1 * warming_c, 1 + np.minimum(rain, 0) / 200) + rng.normal(0, 0.1, ROWS)
    return Examples(
        drivers_of(crop, warming_c, rain), inputs_of(crop, warming_c, rain), ratio, np.ones(ROWS), np.full(ROWS, 2005)
    )


@pytest.fixture(scope="module")
def model(examples):
    fitted = FuzzyGraphModel(CROPS)
    fitted.fit(examples)
    return fitted


def test_weather_is_measured_in_a_persons_units():
    temperature, rain, *_, normal_rain_mm, irrigation = relative.measure(inputs_of(WHEAT, 2, -30))[:, 0]
    assert (temperature, rain, normal_rain_mm, irrigation) == pytest.approx((2, -30, 960, 30), rel=1e-4)
    assert paper.measure(weather_of([2], [-30]))[:2, 0] == pytest.approx([27, 5 * 56])


def test_each_crop_learns_its_own_planted_effect(model):
    for crop, heat, drought in ((WHEAT, -0.15, 0), (SOYBEAN, 0, -0.2)):
        normal, hot, dry = model.predict(inputs_of(crop, [0, 1.5, 0], [0, 0, -40]))
        assert (hot - normal, dry - normal) == pytest.approx((heat, drought), abs=0.05)
        assert len(model.rule_bases[crop].rules) <= learning.MAX_RULES + 1


def test_no_rule_rewards_heat_or_drought_whatever_the_data_say(examples, model):
    perverse = FuzzyGraphModel(CROPS)
    perverse.fit(replace(examples, ratio=2 - examples.ratio))
    for fitted in (model, perverse):
        for crop in (WHEAT, SOYBEAN):
            assert np.diff(fitted.predict(inputs_of(crop, np.linspace(-3, 5, 33), 0))).max() < WOBBLE
            assert np.diff(fitted.predict(inputs_of(crop, 0, np.linspace(0, -90, 31)))).max() < WOBBLE


def test_noise_adds_nothing_to_the_common_rules():
    rng = np.random.default_rng(1)
    values = relative.measure(inputs_of(WHEAT, rng.normal(0, 1, 500), rng.uniform(-60, 60, 500)))
    anchor, *rules = learning.learn(values, rng.normal(1, 0.1, 500), np.ones(500)).rules
    assert (anchor, {replace(rule, confidence=0) for rule in rules}) == (learning.ANCHOR, set(learning.COMMON))


def test_humidity_and_soil_count_only_in_months_that_have_what_they_are_worked_out_from():
    inputs = inputs_of(WHEAT, 2, -30)
    two = replace(inputs, given=inputs.given & np.isin(range(4), [climate.RAIN, climate.TEMPERATURE]))
    (*whole, humidity, _, soil), (*same, no_humidity, _, no_soil) = (relative.measure(i)[:5, 0] for i in (inputs, two))
    assert (same, no_humidity, no_soil) == (whole, 0, 0)
    assert max(humidity, soil) < 0


def test_where_no_rule_fires_the_forecast_is_the_baseline(model):
    assert model.predict(inputs_of(SUGARCANE, 2, -30)) == 1


def test_cuts_are_nested_and_hold_most_outcomes(model, examples):
    (low, inner_low), (high, inner_high) = model.cuts(examples.inputs, [0.1, 0.5]).T
    assert ((low < inner_low) & (inner_low < inner_high) & (inner_high < high)).all()
    assert np.mean((low < examples.ratio) & (examples.ratio < high)) > 0.8


def test_saved_rules_come_back_unchanged(model, examples, tmp_path):
    model.save(tmp_path)
    loaded = FuzzyGraphModel(CROPS)
    loaded.load(tmp_path)
    assert loaded.rule_bases == model.rule_bases
    assert loaded.predict(examples.inputs) == pytest.approx(model.predict(examples.inputs))


def test_the_papers_preset_learns_in_its_own_units_and_leaves_out_sugarcane():
    warming_c, crop = np.repeat([-3, 5], 100), np.tile([WHEAT, SUGARCANE], 100)
    yield_t_ha = np.where(crop == SUGARCANE, 70, np.where(warming_c < 0, 4.8, 1.8))
    weather = weather_of(warming_c, np.zeros(200))
    bases = files.load_all(paper.learn(weather, crop, yield_t_ha))
    assert list(bases) == [WHEAT]
    outcomes = {(rule.conditions[0], rule.outcome) for rule in bases[WHEAT].rules if rule.confidence == 1}
    assert outcomes == {(Term("temperature", "cool"), "high"), (Term("temperature", "warm"), "low")}
    assert bases[WHEAT].infer(paper.measure(weather[[0, -1]])) == pytest.approx([4.8, 1.8], abs=0.3)
