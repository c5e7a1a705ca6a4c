"""Integrated gradients and attention, on networks that have learned a planted effect and on the shipped ones."""

from dataclasses import replace

import numpy as np
import pytest

from cropcore import Scenario
from cropcore.analysis.explain import attention, effects, gradients, networks
from cropcore.errors import InputError
from cropcore.features.inputs import Inputs
from cropcore.models.networks.contract import Recipe
from cropcore.models.neural import Lesson
from cropcore.models.registry import MODELS

LUDHIANA = {"crop": "wheat", "district": "Ludhiana"}
WARM_AND_DRY = Scenario(temperature_c=1.5, rain_pct=-20)
# Third in Punjab's window for wheat, and long before sowing: CAT's prior does not point to it.
JULY = 2
ROWS = 384


def taught_that_july_heat_hurts(shipped, name, learning_rate):
    random, drivers = np.random.default_rng(0), shipped.predict("wheat", state="Punjab", year=2027).drivers
    drivers = drivers[random.integers(len(drivers), size=ROWS)]
    departures = (random.normal(size=drivers.weather.departures.shape) * [1.5, 20, 0, 0]).astype(np.float32)
    inputs = Inputs.of(drivers.with_weather(replace(drivers.weather, departures=departures)))
    model = MODELS[name].create(shipped.bundle.manifest.crops)
    model.student.network.recipe = Recipe(batch_rows=32)
    lesson = Lesson(inputs, 1 - 0.1 * departures[:, JULY, 0], np.ones(ROWS, np.float32))
    model.student.train([lesson] * 6, 6 * ROWS, learning_rate, "mse")
    return model


@pytest.fixture(scope="module")
def taught_cat(shipped):
    return taught_that_july_heat_hurts(shipped, "cat", 1e-3)


@pytest.mark.parametrize("method", ["shap", "ig"])
def test_effects_find_what_a_network_was_taught(planted, taught_cat, method):
    forecaster, options = planted(taught_cat), {**LUDHIANA, "year": 2027, "model": "cat"}
    first, second = forecaster.explain(**options, method=method, scenario=WARM_AND_DRY).iloc[:2].itertuples()
    assert first.driver == "July temperature"
    assert first.effect_t_ha == pytest.approx(-0.15 * forecaster.forecast(**options).yield_t_ha.item(), rel=0.3)
    assert abs(second.effect_t_ha) < 0.2 * abs(first.effect_t_ha)


def test_cat_pools_the_month_that_it_was_taught(planted, taught_cat):
    forecaster = planted(taught_cat)
    engine, forecast = forecaster.engine, forecaster.predict(**LUDHIANA, year=2024, model="cat")
    table = attention.read(engine, forecast).table
    assert table[table.part == "pooling"].set_index("driver").weight["Jul"] > 0.5
    wheat = attention.pooling_by_crop(engine, forecast).query("crop == 'wheat'").set_index("month")
    assert wheat.weight.idxmax() == "Jul"
    assert wheat.stage[["Jul", "Mar"]].tolist() == ["before sowing", "critical"]
    learned, prior = attention.month_bias(engine, forecast)
    assert (learned - prior).loc["wheat"].idxmax() == "Jul"
    assert (learned - prior).loc["kharif maize"].abs().max() < 1e-3


def test_crossformer_attends_to_the_window_that_it_was_taught(shipped, planted):
    forecaster = planted(taught_that_july_heat_hurts(shipped, "crossformer", 5e-3))
    read = attention.read(
        forecaster.engine, forecaster.predict(**LUDHIANA, year=2027, model="crossformer", scenario=WARM_AND_DRY)
    )
    assert [read.windows(size)[0].sum().idxmax() for size in (2, 3, 4)] == ["Jul to Aug", "May to Jul", "May to Aug"]


@pytest.mark.parametrize("model", networks.SUITABLE["integrated gradients"])
def test_integrated_gradients_account_for_the_whole_forecast(shipped, model):
    scenario = Scenario(2, -100, irrigation_points=20, fertiliser_pct=-100, soil={"soil_carbon": 0.7}, ndvi=0.4)
    options = {"crop": "soybean", "district": "Latur", "year": 2027, "as_of": "2026-10", "model": model}
    normal, changed = (shipped.forecast(**options, scenario=s).yield_t_ha.item() for s in (None, scenario))
    found = gradients.integrate(shipped.engine, shipped.predict(**options, scenario=scenario))
    assert found.table.effect_t_ha.sum() == pytest.approx(changed - normal, rel=0.005)
    assert {"irrigation", "fertiliser", "soil carbon", "reported NDVI", "July rain"} < set(found.table.driver)
    assert gradients.is_complete(found)
    assert not gradients.is_complete(replace(found, table=found.table[1:]))


def test_integrated_gradients_and_shap_agree_on_a_past_season_of_a_state(shipped):
    forecast = shipped.predict("wheat", state="Punjab", year=2021, model="mlp")
    integrated, shapley = gradients.integrate(shipped.engine, forecast), effects.shap(shipped.engine, forecast)
    assert gradients.is_complete(integrated)
    apart = integrated.by_variable().sub(shapley.by_variable(), fill_value=0)
    assert apart.abs().sum() < 0.1 * shapley.table.effect_t_ha.abs().sum()


@pytest.mark.parametrize("model", ["cat", "crossformer"])
def test_each_part_of_the_attention_sums_to_one(shipped, model):
    table = shipped.explain("wheat", "attention", state="Punjab", year=2024, model=model)
    assert table.part.nunique() == {"cat": 8, "crossformer": 3}[model]
    assert table.groupby("part").weight.sum().to_numpy() == pytest.approx(1, abs=1e-5)


def test_cats_attention_points_to_the_months_that_count(shipped):
    """Against the months' effects in one season, found here by taking each month's weather away in turn."""
    forecast = shipped.predict("soybean", state="Maharashtra", year=2015, model="cat")
    drivers, response, sizes = forecast.drivers, shipped.engine.response(forecast), []
    for month in forecast.query.window.months:
        without = drivers.with_weather(drivers.weather.only(drivers.weather.window.months != month))
        sizes.append(np.abs(response.yields_t_ha(without, np.arange(len(drivers))) - forecast.yield_t_ha).mean())
    weights = attention.pooling_against_normal(shipped.engine, forecast)
    assert np.corrcoef(weights.loc["season"], sizes)[0, 1] > 0.85
    assert (weights.loc["season"] - weights.loc["normal"]).abs().sum() > 0.2, (
        "a drought does not look like a normal year"
    )


@pytest.mark.parametrize(
    ("method", "model", "field"), [("ig", "blend", "model"), ("attention", "lstm", "model"), ("lime", "cat", "method")]
)
def test_a_method_that_does_not_fit_is_refused(shipped, method, model, field):
    with pytest.raises(InputError) as refusal:
        shipped.explain(**LUDHIANA, method=method, model=model)
    assert refusal.value.field == field
