import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cropcore import InputError, ObservedMonth, Scenario
from cropcore.catalog.dates import MONTHS
from cropcore.features import physics, response, stress
from cropcore.features.scenario import PARAMS
from cropcore.models import linear


def test_radiation_matches_fao_56():
    # Examples 8 (20°S, 3 September) and 15 (Lyon in July).
    assert physics.top_radiation_mj_m2(np.array(-20.0), np.array(246)) == pytest.approx(32.2, abs=0.05)
    assert physics.solar_radiation_mj_m2(np.array(40.6), np.array(26.6 - 14.8)) == pytest.approx(22.3, abs=0.05)


def test_evapotranspiration_matches_fao_56():
    # Example 20: Lyon in July, by Hargreaves' equation.
    found = physics.evapotranspiration_mm_day(np.array(40.6), np.array(20.7), np.array(11.8))
    assert found == pytest.approx(5.0, abs=0.05)


@given(st.lists(st.floats(0, 3000), min_size=12, max_size=12), st.floats(5, 300))
def test_the_soil_never_gives_more_water_than_it_got(rain_mm, demand_mm):
    water = physics.water_balance(np.array([rain_mm]), np.full((1, 12), demand_mm))
    assert all(((part >= -1e-9) & (part <= 1 + 1e-9)).all() for part in water)
    assert water.supply.sum() * demand_mm <= sum(rain_mm) + physics.STARTING_SOIL_WATER_MM + 1e-6


def test_within_district_effects_recover_a_planted_loss_to_heat(made_up, seasons_of, forecaster):
    seasons = seasons_of(made_up(120, 2016))
    warmer = forecaster.predict("wheat", state="Uttar Pradesh", year=2026, scenario=Scenario(temperature_c=1)).drivers
    losses = seasons.effects(2017).weather_losses[0]
    effect = response.weather_effect(losses, stress.measure(warmer.weather), warmer.history.irrigated_share)
    # The ridge penalty shrinks the planted -0.12.
    assert -0.13 < effect.mean() < -0.04


def test_one_misreported_year_barely_moves_the_baseline(made_up, seasons_of):
    records = made_up(20, 2012)
    wrong = records.assign(
        yield_t_ha=records.yield_t_ha.mask(
            (records.district_code == records.district_code.min()) & (records.year == 2010), records.yield_t_ha * 2
        )
    )
    right, moved = (seasons_of(each).histories(2013)[0] for each in (records, wrong))
    assert moved.baseline_t_ha / right.baseline_t_ha - 1 < 0.5 * (moved.recent.mean5_t_ha / right.recent.mean5_t_ha - 1)


@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"rain_pct": -101}, "rain_pct"),
        ({"temperature_c": float("nan")}, "temperature_c"),
        ({"temperature_c": "hot"}, "temperature_c"),
        ({"months": ["smarch"]}, "months"),
        ({"weather_like": 1990}, "weather_like"),
        ({"remaining": "damp"}, "remaining"),
        ({"soil": {"soil_gold": 1}}, "soil"),
    ],
)
def test_impossible_values_are_refused_by_name(values, field):
    with pytest.raises(InputError) as refusal:
        Scenario(**values)
    assert refusal.value.field == field


months = st.builds(ObservedMonth, st.sampled_from([*MONTHS, "2026-08"]), rain_mm=st.none() | st.floats(0, 900))
scenarios = st.builds(
    Scenario,
    temperature_c=st.floats(-10, 10),
    rain_pct=st.floats(-100, 300),
    months=st.lists(st.sampled_from(MONTHS), max_size=3),
    monsoon_rain_pct=st.floats(-100, 300),
    weather_like=st.none() | st.integers(2000, 2024),
    remaining=st.sampled_from(["normal", "dry", "wet"]),
    irrigation_points=st.floats(-100, 100),
    fertiliser_pct=st.floats(-100, 300),
    observed=st.lists(months, max_size=2),
    soil=st.dictionaries(st.just("soil_carbon"), st.floats(-1, 1)),
    ndvi=st.none() | st.floats(-1, 1),
)


@given(scenarios)
def test_a_link_restores_its_scenario(scenario):
    assert Scenario.from_params(scenario.to_params()) == scenario


@given(st.sampled_from(PARAMS), st.text(max_size=12) | st.sampled_from(["[1]", '[{"month":3}]', '{"a":[]}', "1e999"]))
def test_a_mangled_link_is_read_or_refused(name, text):
    try:
        assert isinstance(Scenario.from_params({name: text}), Scenario)
    except InputError as refusal:
        assert str(refusal).endswith(".")


@given(scenarios, st.sampled_from(["rice", "wheat"]))
def test_any_scenario_gives_a_finite_forecast_inside_its_band(forecaster, scenario, crop):
    rows = forecaster.forecast(crop, state="Punjab", year=2026, scenario=scenario)
    assert np.isfinite(rows[["lower_t_ha", "upper_t_ha"]]).all(axis=None)
    assert (rows.lower_t_ha >= 0).all()
    assert rows.yield_t_ha.between(rows.lower_t_ha, rows.upper_t_ha).all()


def test_decorrelated_rows_give_generalised_least_squares():
    random = np.random.default_rng(0)
    x, y, weight, group = (
        random.normal(size=(40, 2)),
        random.normal(size=40),
        random.uniform(0.2, 3, 40),
        np.arange(40) % 5,
    )
    precision = np.linalg.inv(np.diag(1 / weight) + linear.SHARED_ERROR * (group[:, None] == group))
    rows = linear.decorrelated(np.column_stack([x, y]), weight, group) * np.sqrt(weight)[:, None]
    fitted = np.linalg.lstsq(rows[:, :2], rows[:, 2])[0]
    np.testing.assert_allclose(fitted, np.linalg.solve(x.T @ precision @ x, x.T @ precision @ y))
