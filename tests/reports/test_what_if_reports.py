from dataclasses import replace

import numpy as np
import pytest

from cropcore import Forecaster, Scenario
from cropcore.analysis import presets, season, typed_weather
from cropcore.catalog.dates import parse_month
from cropcore.errors import InputError
from cropcore.features.scenario import ObservedMonth

DRY = Scenario(monsoon_rain_pct=-30)
LATUR = {"district": "Latur", "year": 2026, "model": "linear"}
JULY = parse_month("2026-07")


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.load(device="cpu")


def mean_t_ha(table):
    return np.average(table.yield_t_ha, weights=table.area_ha)


def test_tonnes_and_rupees_are_those_of_two_forecasts_with_rice_priced_as_paddy(forecaster):
    options = {"state": "Bihar", "year": 2026, "model": "linear"}
    before, after = (forecaster.forecast("rice", scenario=scenario, **options) for scenario in (None, DRY))
    lost_t = (after.yield_t_ha - before.yield_t_ha) * before.area_ha
    impact = forecaster.impact("rice", 2000, scenario=DRY, **options)

    assert impact.change_t == pytest.approx(lost_t.sum()) and impact.change_t < 0
    assert impact.change_inr == pytest.approx(lost_t.sum() / 0.67 * 10 * 2000)
    assert impact.table.change_inr.sum() == pytest.approx(impact.change_inr)
    assert impact.table.district[0] == before.district[lost_t.idxmin()]


def test_irrigated_and_rainfed_are_what_the_irrigation_slider_gives_at_its_ends(forecaster):
    found = forecaster.impact("rice", state="Bihar", model="linear", scenario=DRY).by_irrigation()
    for name, points in (("irrigated", 100), ("rainfed", -100)):
        before, after = (
            forecaster.forecast("rice", state="Bihar", model="linear", scenario=replace(each, irrigation_points=points))
            for each in (Scenario(), DRY)
        )
        assert found[name] == pytest.approx(100 * (mean_t_ha(after) / mean_t_ha(before) - 1), abs=1e-3)
    assert found["rainfed"] < found["irrigated"]


@pytest.mark.parametrize(("state", "tolerance"), [("Maharashtra", 1e-5), (None, 0.02)])
def test_curves_agree_with_whole_forecasts_and_flag_extrapolation(forecaster, state, tolerance):
    options, scenario = {"state": state, "year": 2026, "model": "linear"}, Scenario(temperature_c=0.5)
    curves = forecaster.response_curves("soybean", scenario=scenario, **options)
    # Curves are drawn as shares of the baseline. All India's come from a sample of districts.
    margin_t_ha = tolerance * mean_t_ha(forecaster.forecast("soybean", **options))
    for lever, value, yield_t_ha, _ in curves[::9].to_numpy():
        whole = forecaster.forecast("soybean", scenario=replace(scenario, **{lever: value}), **options)
        assert yield_t_ha == pytest.approx(mean_t_ha(whole), abs=margin_t_ha)
    beyond = curves[curves.lever == "temperature_c"].set_index("value").beyond_experience
    assert beyond[6] and not beyond[0]


def test_a_model_has_curves_only_for_what_it_uses(forecaster):
    assert "fertiliser_pct" not in set(forecaster.response_curves("wheat", district="Ludhiana", model="fuzzy").lever)
    assert forecaster.response_curves("wheat", district="Ludhiana", model="mean5").empty


def test_a_preset_replaces_the_weather_and_keeps_the_rest():
    typed = Scenario(rain_pct=40, months=["aug"], irrigation_points=10, observed=[ObservedMonth("jun", rain_pct=-5)])
    warmed = presets.warming(3).applied_to(typed)
    assert warmed == Scenario(temperature_c=3, monsoon_rain_pct=16, irrigation_points=10, observed=typed.observed)


def test_rain_so_far_gets_its_imd_class(forecaster):
    short = [ObservedMonth("2026-06", rain_pct=-30), ObservedMonth("2026-07", rain_pct=-30)]
    found = forecaster.rainfall("soybean", scenario=Scenario(observed=short), as_of="2026-07", **LATUR)
    assert (round(found["so_far"].departure_pct), found["so_far"].imd_class) == (-30, "deficient")
    assert found["monsoon"].imd_class == "normal"
    assert "so_far" not in forecaster.rainfall("soybean", **LATUR | {"year": 2027})


def test_the_forecast_moves_in_the_month_of_a_planted_drought_and_ends_at_the_present_one(forecaster):
    options = LATUR | {"scenario": Scenario(observed=[ObservedMonth("2026-07", rain_pct=-90)])}
    steps = forecaster.movement("soybean", **options).set_index("month")
    assert steps.yield_t_ha.diff().idxmin() == JULY
    present = forecaster.forecast("soybean", **options)[steps.columns].iloc[0]
    assert steps.iloc[-1].tolist() == pytest.approx(present.tolist(), rel=1e-5)
    assert forecaster.movement("wheat", district="Ludhiana", year=2027).empty


@pytest.mark.parametrize("place", [{"district": "Patna"}, {}])
def test_the_year_most_like_a_years_own_weather_is_that_year(forecaster, place):
    options = place | {"year": 2027, "model": "linear"}
    nearest = forecaster.similar_years("wheat", scenario=Scenario(weather_like=2009), **options).iloc[0]
    assert nearest.year == 2009
    assert nearest.effect_pct == pytest.approx(
        forecaster.impact("wheat", scenario=Scenario(weather_like=2009), **options).change_pct, abs=0.01
    )


def test_a_similar_years_harvest_is_set_against_the_five_records_before_it(with_records):
    forecaster = Forecaster.load(device="cpu")
    nearest = forecaster.similar_years("soybean", scenario=Scenario(weather_like=2015), **LATUR).iloc[0]
    rows = forecaster.records.query("district_code == 481 and crop == 'soybean' and year <= 2015").sort_values("year")
    assert nearest.recorded_pct == pytest.approx(100 * (rows.yield_t_ha.iloc[-1] / rows.yield_t_ha[-6:-1].mean() - 1))


def test_a_typed_cell_is_the_only_thing_reported_and_can_be_taken_back(forecaster):
    july = season.months(forecaster.predict("soybean", **LATUR)).loc[JULY]
    typed = typed_weather.with_cell(Scenario(), july, "rain_mm", 50, 481)
    assert typed.observed == (ObservedMonth("2026-07", rain_mm=50, district_code=481),)
    months = season.months(forecaster.predict("soybean", scenario=typed, as_of="2026-07", **LATUR))
    assert months.rain_mm[JULY] == pytest.approx(50) and months.observed[JULY] and not months.observed[JULY + 1]

    retyped = typed_weather.with_cell(typed, july, "rain_pct", -10, 481)
    assert retyped.observed == (ObservedMonth("2026-07", rain_pct=-10, district_code=481),)
    assert not typed_weather.with_cell(retyped, july, "rain_mm", None, 481)
    with pytest.raises(InputError, match="July's rain must be from 0"):
        typed_weather.with_cell(typed, july, "rain_mm", -5, 481)


def test_an_amount_typed_for_a_state_is_its_mean_and_each_district_keeps_its_own_normal(forecaster):
    options = {"state": "Maharashtra", "year": 2026, "model": "linear"}
    july = season.months(forecaster.predict("soybean", **options)).loc[JULY]
    typed = typed_weather.with_cell(Scenario(), july, "rain_mm", july.normal_rain_mm / 2, None)
    assert typed.observed == (ObservedMonth("2026-07", rain_pct=-50),)
    after = season.months(forecaster.predict("soybean", scenario=typed, **options))
    assert after.rain_mm[JULY] == pytest.approx(july.normal_rain_mm / 2)
