from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shap

from cropcore import Scenario
from cropcore.analysis.explain import baseline, effects, explanation, importance
from cropcore.analysis.explain.players import Players
from cropcore.catalog.dates import MONTHS
from cropcore.features.inputs import CLIMATE, DEPARTURE_SCALES
from cropcore.intake.additions import Additions
from cropcore.models.registry import MODELS

LUDHIANA = {"crop": "wheat", "district": "Ludhiana"}
EVERYTHING = Scenario(
    temperature_c=1.5, rain_pct=-100, irrigation_points=-20, fertiliser_pct=30, soil={"soil_carbon": 0.7}, ndvi=0.4
)


def warmth_c(inputs, month):
    monthly = inputs.climate[..., CLIMATE.index("temperature")] * DEPARTURE_SCALES["temperature"]
    return monthly[inputs.months == MONTHS.index(month)]


def model_of(predict):
    return type("Planted", (), dict.fromkeys(["predict", "response", "quick_response"], staticmethod(predict)))()


def by_driver(table):
    return table.set_index("driver").effect_t_ha


@pytest.mark.parametrize("model", MODELS)
def test_effects_add_up_to_the_forecast_less_that_of_a_normal_year(shipped, model):
    options = {**LUDHIANA, "year": 2027, "model": model}
    normal, changed = (shipped.forecast(**options, scenario=s).yield_t_ha.item() for s in (None, EVERYTHING))
    assert (abs(changed - normal) > 0.01) != MODELS[model].is_naive
    effects_t_ha = shipped.explain(**options, scenario=EVERYTHING).effect_t_ha
    assert effects_t_ha.sum() == pytest.approx(changed - normal, abs=1e-4)


@pytest.mark.parametrize("place", [{"district": "Latur"}, {"state": "Maharashtra"}, {}])
def test_a_past_drought_is_put_down_to_monsoon_rain(shipped, place):
    forecast = shipped.predict("soybean", year=2015, model="linear", **place)
    found = effects.shap(shipped.engine, forecast)
    in_normal_weather = forecast.drivers.with_weather(forecast.drivers.weather.normal)
    normal_t_ha = shipped.engine.response(forecast).means_t_ha([in_normal_weather])[0]
    assert found.table.effect_t_ha.sum() == pytest.approx(forecast.total().per_hectare()[0] - normal_t_ha, abs=1e-5)
    assert found.by_variable()["rain"] < -0.05
    # The drought was Maharashtra's. Over all India, that year's hot October counts for as much.
    assert not place or found.by_variable().idxmin() == "rain"
    assert "hindsight" in str(explanation.hindsight(forecast))


@pytest.mark.parametrize("place", [{"district": "Ludhiana"}, {}])
def test_a_planted_effect_is_found_and_nothing_else(planted, place):
    """Over India, February stands at different places in the states' windows."""
    forecaster = planted(model_of(lambda inputs: 1 - 0.05 * warmth_c(inputs, "feb")))
    options = {"crop": "wheat", "year": 2027, **place}
    normal_t_ha = forecaster.predict(**options).total().per_hectare()[0]
    found = by_driver(forecaster.explain(**options, scenario=Scenario(temperature_c=2, rain_pct=-30)))
    assert found.pop("February temperature") == pytest.approx(-0.1 * normal_t_ha, rel=1e-4)
    assert len(found) == 23
    assert not found.any()


def test_a_planted_interaction_is_shared_equally(planted):
    forecaster = planted(model_of(lambda inputs: 1 - 0.05 * warmth_c(inputs, "feb") * warmth_c(inputs, "mar")))
    normal_t_ha = forecaster.forecast(**LUDHIANA, year=2027).yield_t_ha.item()
    found = by_driver(forecaster.explain(**LUDHIANA, year=2027, scenario=Scenario(temperature_c=2)))
    assert found[["February temperature", "March temperature"]].tolist() == pytest.approx(
        [-0.1 * normal_t_ha] * 2, 1e-4
    )


def test_agrees_with_the_exact_explainer_of_shap(shipped):
    """The oracle's game is built from scenarios, and shares no code with ours."""
    changes = {"August rain": -70, "August temperature": 3, "irrigation": 30, "fertiliser": 50, "soil carbon": -0.5}
    options = {"crop": "soybean", "district": "Latur", "year": 2027, "as_of": "2026-10", "model": "cat"}

    def scenario(rain, heat, irrigation, fertiliser, carbon):
        soil = {"soil_carbon": carbon} if carbon else {}
        return Scenario(heat, rain, ["aug"], irrigation_points=irrigation, fertiliser_pct=fertiliser, soil=soil)

    def yields(rows):
        return np.array([shipped.predict(**options, scenario=scenario(*row)).yield_t_ha[0] for row in rows])

    actual = np.array([list(changes.values())], float)
    exact = shap.explainers.Exact(yields, np.zeros_like(actual))(actual).values[0]
    ours = by_driver(shipped.explain(**options, scenario=scenario(*actual[0])))
    assert set(ours.index) == set(changes)
    assert np.abs(ours[list(changes)] - exact).sum() < 0.02 * np.abs(exact).sum()


def test_the_few_orders_for_a_network_come_within_5_percent_of_many(shipped):
    forecast = shipped.predict("rice", district="Patna", year=2024, model="mlp")
    few, many = (
        by_driver(effects.shap(shipped.engine, forecast).table),
        by_driver(effects.shap(shipped.engine, forecast, pairs=100, seed=1).table),
    )
    assert (few - many).abs().sum() < 0.05 * many.abs().sum()


def test_a_state_is_the_mean_of_its_districts_by_area(shipped):
    options = {
        "crop": "wheat",
        "year": 2027,
        "model": "linear",
        "scenario": Scenario(temperature_c=2, months="feb,mar"),
    }
    rows = shipped.forecast(**options, state="Uttarakhand")
    march = [by_driver(shipped.explain(**options, district=code))["March temperature"] for code in rows.district_code]
    state = by_driver(shipped.explain(**options, state="Uttarakhand"))
    assert state["March temperature"] == pytest.approx(np.average(march, weights=rows.area_ha), rel=1e-4)


def test_only_drivers_away_from_normal_are_players(shipped):
    forecast = shipped.predict(**LUDHIANA, year=2021, as_of="2021-06", scenario=Scenario(fertiliser_pct=10))
    table = Players.of(shipped.engine.response(forecast)).table
    assert set(table.month) == {"May", "June", ""}
    assert table.driver[table.month == ""].tolist() == ["fertiliser"]


def test_the_largest_drivers_and_the_rest_keep_the_sum(shipped):
    found = effects.shap(shipped.engine, shipped.predict(**LUDHIANA, year=2021, model="linear"))
    shown = found.largest(5)
    assert len(shown) == 6
    assert shown.effect_t_ha.sum() == pytest.approx(found.difference_t_ha, abs=1e-5)


def test_a_season_without_weather_gives_way_to_the_latest_observed(shipped):
    forecast = shipped.predict(**LUDHIANA, year=shipped.years[-1])
    assert "known yet" in str(explanation.why_empty(shipped.engine, forecast))
    latest = explanation.latest_observed(shipped.engine, forecast)
    assert explanation.why_empty(shipped.engine, latest) is None
    assert shipped.climate.last_month - 12 < latest.drivers.weather.window.months.max() <= shipped.climate.last_month


def test_importance_finds_planted_inputs_at_their_size(planted):
    def predict(inputs):
        return 1 + 0.2 * inputs.column("soil_carbon") - 0.05 * warmth_c(inputs, "mar")

    forecaster = planted(model_of(predict))
    forecast = forecaster.predict("wheat", state="Madhya Pradesh", year=2027)
    table = importance.over(forecaster.engine, forecast).set_index("driver")
    found = table[table.importance_t_ha > 1e-6]
    assert found.group.to_dict() == {"temperature": "climate", "soil fertility": "soil"}
    carbon = forecast.drivers.soil[:, 3]
    expected_t_ha = forecast.mean(0.2 * np.abs(carbon - forecast.mean(carbon)) * forecast.drivers.history.baseline_t_ha)
    assert found.importance_t_ha["soil fertility"] == pytest.approx(expected_t_ha, rel=0.15)


def test_importance_samples_every_year_whose_weather_is_known_and_no_other(shipped):
    def is_known(year):
        return all(
            shipped.predict(crop, year=year, model="linear").drivers.weather.known[..., :2].all() for crop in crops
        )

    crops, last = ("soybean", "wheat", "sugarcane"), importance.sampled_years(shipped.engine)[-1]
    assert is_known(last)
    assert not is_known(last + 1)


def test_importance_ignores_the_scenario(shipped):
    forecast = shipped.predict("wheat", state="Bihar", year=2027, model="linear")
    changed = shipped.run(replace(forecast.query, scenario=EVERYTHING))
    assert importance.over(shipped.engine, forecast).equals(importance.over(shipped.engine, changed))


def test_the_levels_of_history(shipped):
    row = shipped.forecast(**LUDHIANA, year=2027).iloc[0]
    levels = baseline.levels_t_ha(
        shipped.engine, shipped.predict(**LUDHIANA, year=2027, scenario=Scenario(temperature_c=3))
    )
    assert list(levels) == ["five-year mean", "baseline", "normal year"]
    assert [levels["five-year mean"], levels["normal year"]] == pytest.approx([row.mean5_t_ha, row.yield_t_ha], 1e-5)
    assert "baseline" not in baseline.levels_t_ha(shipped.engine, shipped.predict(**LUDHIANA, year=2018))


def test_a_states_new_estimate_moves_its_own_step_and_not_the_trend(shipped):
    estimate = {"state": "Punjab", "crop": "wheat", "season": None, "year": 2026, "status": "final"}
    estimate |= {"yield_t_ha": 6.0, "area_ha": 3.5e6}
    told = shipped.with_additions(Additions().add("estimate", pd.DataFrame([estimate])))
    forecasts = [each.predict(**LUDHIANA, year=2026) for each in (shipped, told)]
    before, after = (each.explanations.steps_t_ha(f) for each, f in zip((shipped, told), forecasts, strict=True))
    assert after.trend == pytest.approx(before.trend, abs=1e-4)
    assert after.estimates > before.estimates + 0.3
    effects_t_ha = told.explanations.effects(forecasts[1]).table.effect_t_ha.sum()
    assert forecasts[1].recent.mean5_t_ha + after.sum() + effects_t_ha == pytest.approx(forecasts[1].yield_t_ha, 1e-5)
