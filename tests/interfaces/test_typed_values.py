"""Whatever is passed from Python either works or raises `CropcoreError`."""

import inspect
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from cropcore import CropcoreError, Forecaster, InputError, ObservedMonth, Options, Scenario

ODD = [None, True, "", "x", "7", b"7", -1, 2.5, 10**400, float("nan"), [], ["x"], [[1]], {"x": "y"}, {1: 2}, object()]
LUDHIANA = {"district": "Ludhiana", "year": 2026, "model": "linear"}
SOUND = {"crop": "wheat", "models": ["linear"], "cases": [{}], "model": "linear"}
SOUND |= {"from_crop": "rice", "to_crop": "maize"}
SOUND["forecasts"] = pd.DataFrame([{"district": "Ludhiana", "crop": "wheat", "year": 2020, "yield (t/ha)": 5.0}])
ARGUMENTS = [
    (name, argument)
    for name, method in inspect.getmembers(Forecaster, inspect.isroutine)
    if not name.startswith("_") and callable(method)
    for argument in inspect.signature(method).parameters
    if argument not in ("self", "options")
]


def refusals_of(call, values=ODD):
    """Any other exception fails the test. Each refusal is worded too, since its facts may be as odd."""
    refusals = []
    for value in values:
        try:
            call(value)
        except CropcoreError as error:
            refusals.append(str(error))
    return refusals


@pytest.mark.parametrize(("name", "argument"), ARGUMENTS)
def test_every_argument_of_every_method(forecaster, name, argument):
    method = getattr(forecaster, name)
    parameters = inspect.signature(method).parameters
    sound = {each: SOUND[each] for each in parameters if each in SOUND} | (LUDHIANA if "options" in parameters else {})
    if name == "watch":
        sound["state"] = "Goa"
    if name == "insure" and argument != "yields_kg_ha":
        sound["threshold_kg_ha"] = 4000
    # These are sound, and only slow: they ask for every crop, or load shap.
    slow = {"crop": [None], "by_district": [True]}.get(argument, [])
    values = [value for value in ODD if not any(value is each for each in slow)]
    assert len(refusals_of(lambda value: method(**sound | {argument: value}), values)) > len(ODD) / 2


@pytest.mark.parametrize("option", Options.__annotations__)
def test_every_option(forecaster, option):
    assert len(refusals_of(lambda value: forecaster.forecast("wheat", **LUDHIANA | {option: value}))) > len(ODD) / 2


@pytest.mark.parametrize("field", Scenario.__dataclass_fields__)
def test_every_field_of_a_scenario(forecaster, field):
    assert refusals_of(lambda value: forecaster.forecast("wheat", **LUDHIANA, scenario={field: value}))


@pytest.mark.parametrize("field", ObservedMonth.__dataclass_fields__)
def test_every_field_of_a_reported_month(forecaster, field):
    def forecast(value):
        forecaster.forecast("wheat", **LUDHIANA, scenario={"observed": [{"month": "dec", field: value}]})

    assert refusals_of(forecast)


@pytest.mark.parametrize("kind", [str, float, np.float32, np.int64, Decimal])
def test_a_number_of_any_kind_is_that_number(forecaster, kind):
    def answers(number):
        month = {"month": "dec", "rain_mm": number(40), "district_code": number(36)}
        scenario = {"rain_pct": number(-30), "weather_like": number(2015), "observed": [month]}
        asked = {"district": number(36), "year": number(2026), "level": number(80), "scenario": scenario}
        forecast = forecaster.predict("wheat", model="linear", **asked)
        terms = {"indemnity_pct": number(90), "sum_insured_inr": number(50_000), "yields_kg_ha": [number(6000)] * 7}
        outlook = forecaster.outlook(forecast, {number(36): number(1000)}, number(3000))
        return forecast.query, outlook.total.value_inr, forecaster.insure(forecast, **terms).expected_claim_inr

    assert answers(kind) == answers(int)


def test_true_is_not_one(forecaster):
    with pytest.raises(InputError):
        Scenario(temperature_c=True)
    with pytest.raises(InputError):
        forecaster.backtest("wheat", True, **LUDHIANA)


@pytest.mark.parametrize("month", ["2026-04", "2027-05"])
def test_weather_outside_the_season_is_refused_by_python_and_the_command(forecaster, cropcore, tmp_path, month):
    with pytest.raises(InputError, match="counts from May 2026 to April 2027"):
        forecaster.forecast("wheat", **LUDHIANA, scenario=Scenario(observed=[ObservedMonth(month, rain_pct=-50)]))
    (file := tmp_path / "weather.csv").write_text(f"month,rain_departure_pct\n{month},-50\n")
    assert cropcore("forecast --crop wheat --district 36.0 --year 2026 --model linear --weather-file", file).status == 1


def test_across_india_a_month_of_any_states_season_counts(forecaster):
    def accepted(**place):
        for month in (f"{year}-{month}" for year in (2025, 2026, 2027) for month in range(1, 13)):
            with suppress(InputError):
                yield forecaster.query("rice", year=2026, scenario={"observed": [{"month": month}]}, **place).scenario

    assert set(accepted()) > set(accepted(state="Punjab"))
