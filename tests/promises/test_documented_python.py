"""Every Python example in the docs of 0.1.0, and the methods that they list."""

import pandas as pd
import pytest
from pypdf import PdfReader

from cropcore import CropcoreError, Forecaster, InputError, ObservedMonth, Scenario
from cropcore.reports import outlook_files
from tests.promises.conftest import (
    BAND,
    CHANGE_COLUMNS,
    COVER_COLUMNS,
    EFFECT_COLUMNS,
    FORECAST_COLUMNS,
    FORECAST_KEY,
    OUTLOOK_COLUMNS,
    assert_forecast,
)


@pytest.fixture
def forecaster():
    return Forecaster.load(device="auto")


def test_a_hot_spring(forecaster):
    hot_spring = Scenario(temperature_c=2, months=["feb", "mar"])
    assert_forecast(Forecaster.load().forecast("wheat", state="Punjab", scenario=hot_spring))
    hot = forecaster.forecast("wheat", state="Punjab", year=2026, scenario=hot_spring)
    assert hot.yield_t_ha.mean() < forecaster.forecast("wheat", state="Punjab", year=2026).yield_t_ha.mean()


def test_a_dry_july(forecaster):
    dry_july = Scenario(observed=[ObservedMonth("2026-07", rain_pct=-60)])
    forecast = forecaster.predict("soybean", state="Maharashtra", year=2026, scenario=dry_july)
    rows = forecast.table
    assert_forecast(rows)
    assert forecast.total().production_t == pytest.approx((rows.area_ha * rows.yield_t_ha).sum(), rel=0.02)
    assert forecast.chance_below(rows.lower_t_ha.to_numpy()).mean() == pytest.approx(0.05, abs=0.04)
    assert len(forecast.distribution_t_ha) == len(rows)


@pytest.mark.parametrize("container", [list, pd.DataFrame])
def test_many_forecasts(forecaster, container):
    cases = container([{"rain_pct": change} for change in (-40, -20, 20)])
    rows = forecaster.forecast_many(cases, "rice", district="Cuttack")
    assert_forecast(rows, FORECAST_COLUMNS | CHANGE_COLUMNS | {"scenario", "cautions"})
    assert (len(rows), rows.unchanged_t_ha.nunique(), rows.yield_t_ha.nunique()) == (3, 1, 3)


def test_every_field_of_a_scenario(forecaster):
    weather = {"temperature_c": 1, "rain_pct": -10, "monsoon_rain_pct": -10, "weather_like": 2015, "remaining": "wet"}
    farm = {"irrigation_points": 5, "fertiliser_pct": 10, "ndvi": 0.6, "soil": {"soil_nitrogen": -0.5}}
    options = {"district": "Cuttack", "season": "kharif", "year": "2026-27", "as_of": "2026-08", "level": 80}
    assert_forecast(forecaster.forecast("rice", scenario=Scenario(**weather, **farm), band="constant", **options))


def test_attention(forecaster):
    rows = forecaster.explain("wheat", method="attention", district="Ludhiana", year=2021, model="cat")
    assert {"part", "driver", "weight"} <= set(rows)
    assert rows.groupby("part").weight.sum().tolist() == pytest.approx([1] * rows.part.nunique(), abs=1e-4)


def test_shap(forecaster):
    rows = forecaster.explain("soybean", "shap", district="Latur", year=2015)
    assert EFFECT_COLUMNS - set(rows) == set()
    assert rows.effect_t_ha.sum() < 0


def test_outlook():
    outlook = Forecaster.load().outlook("wheat", state="Punjab", areas_ha={"Ludhiana": 240_000})
    assert_forecast(outlook.table, OUTLOOK_COLUMNS)
    assert outlook.table.query("area_edited")[["district", "area_ha"]].to_numpy().tolist() == [["Ludhiana", 240_000]]
    assert outlook.total.production_t == pytest.approx(outlook.table.production_t.sum(), rel=0.02)
    assert outlook.states.state.tolist() == ["Punjab"]
    assert outlook.watch_list(33).loss_over_33_probability.is_monotonic_decreasing
    outlook_files.save(outlook, "wheat.pdf")
    assert "Punjab" in PdfReader("wheat.pdf").pages[0].extract_text()


def test_insure():
    cover = Forecaster.load().insure("wheat", district="Ludhiana", threshold_kg_ha=3900, sum_insured_inr=60_000)
    assert COVER_COLUMNS - set(cover.table) == set()
    assert cover.table.threshold_t_ha.tolist() == [3.9]
    assert all(isinstance(caution, str) and " " in caution for caution in cover.cautions())


def test_impact(forecaster):
    impact = forecaster.impact("soybean", state="Maharashtra", scenario=Scenario(monsoon_rain_pct=-30))
    assert max(impact.change_pct, impact.change_t, impact.change_inr) < 0
    assert impact.table.change_t.is_monotonic_increasing
    assert len(impact.by_irrigation()) == 2


@pytest.mark.parametrize("method", ["response_curves", "rainfall", "movement", "similar_years"])
def test_the_season_so_far_takes_the_options_of_a_forecast(forecaster, method):
    assert len(getattr(forecaster, method)("soybean", state="Maharashtra", year=2025, as_of="2025-08")) > 1


def test_the_evidence(forecaster):
    assert_forecast(forecaster.backtest("wheat", state="Punjab"), FORECAST_KEY | BAND)
    assert {"blend", "mean5"} <= set(forecaster.accuracy("wheat", state="Punjab").leaderboard.index)
    assert forecaster.coverage("wheat", state="Punjab").cases > 100
    assert "wheat" in set(forecaster.metrics("blend").crop)


def test_what_is_on_offer(forecaster):
    assert "wheat" in set(forecaster.available().query("district == 'Ludhiana'").crop)
    assert {"blend", "cat"} <= set(forecaster.models)
    assert {2015, 2026} <= set(forecaster.years)
    assert forecaster.records is None


def test_an_error_names_its_field_and_choices(forecaster):
    with pytest.raises(CropcoreError) as raised:
        forecaster.forecast("weat")
    assert isinstance(raised.value, InputError)
    assert (raised.value.field, list(raised.value.choices)) == ("crop", ["wheat"])
    assert "weat" in str(raised.value)
