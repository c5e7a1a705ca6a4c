import pytest

from cropcore import InputError, Scenario
from cropcore.forecast import batch


def test_a_case_overrides_the_defaults_and_is_summarised_as_its_own_forecast_is(forecaster):
    cases = [{"name": "dry", "rain_pct": -30}, {"name": "dry", "state": "Bihar"}, {"district": "Kataka"}]
    table = forecaster.forecast_many(cases, "rice", state="Odisha", model="linear", scenario=Scenario(temperature_c=1))
    summary = batch.summary(table)
    assert summary.scenario.tolist() == ["dry (scenario 1)", "dry (scenario 2)", "Scenario 3"]
    assert summary.place.tolist() == ["Odisha", "Bihar", "Kataka"]
    changed, unchanged = (
        forecaster.predict("rice", state="Odisha", model="linear", scenario=scenario).total().production_t
        for scenario in (Scenario(temperature_c=1, rain_pct=-30), None)
    )
    assert summary.change_pct[0] == pytest.approx(100 * (changed / unchanged - 1), abs=1e-3)


@pytest.mark.parametrize(
    ("cases", "says"),
    [
        ([], "1 to 1,000 scenarios"),
        ([{"crop": "rice"}] * 1001, "1 to 1,000 scenarios"),
        ([{"crop": "rice"}] * 1000, "at most 100,000 district forecasts"),
        ([{"state": "Goa"}], "Scenario 1: No crop"),
        ([{"crop": "rice", "temperature": 2, "line": 7}], "Line 7: There is no option called 'temperature'"),
    ],
)
def test_a_bad_batch_is_refused_before_anything_runs(forecaster, monkeypatch, cases, says):
    monkeypatch.setattr(forecaster.engine, "run", None)
    with pytest.raises(InputError, match=says):
        forecaster.forecast_many(cases)
