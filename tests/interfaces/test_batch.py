import pandas as pd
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


def test_a_bad_case_has_its_reason_and_the_others_their_answers(forecaster):
    asked = {"year": 2026, "model": "linear"}
    cases = [{"district": 36}, {"crop": "tea"}, "nonsense", {"district": 36, "year": 2018, "model": "mean5"}]
    cases += [{"state": "Kerala"}, {"state": "Punjab", "rain_pct": -20}]
    found = forecaster.run_batch(cases, "wheat", **asked)
    fields = [(error.position, error.field) for error in found.errors]
    assert fields == [(1, "crop"), (2, "cases"), (3, "year"), (4, "crop")]
    table, punjab = found.table, forecaster.forecast("wheat", state="Punjab", scenario={"rain_pct": -20}, **asked)
    assert table.scenario.unique().tolist() == [f"Scenario {n}" for n in range(1, 7)]
    assert table.error[1].startswith("Scenario 2: There is no crop called 'tea'")
    assert (table.error != "").tolist() == table.yield_t_ha.isna().tolist()
    assert table.yield_t_ha[5:].tolist() == punjab.yield_t_ha.tolist()
    assert ",36,Punjab,Ludhiana,wheat,rabi,2026," in forecaster.files.to_csv(table)
    assert batch.summary(table).place.tolist() == ["Ludhiana", "Punjab"]


@pytest.mark.parametrize("container", [pd.DataFrame, lambda rows: pd.DataFrame(rows).to_dict("records")])
def test_a_blank_cell_turns_codes_and_years_into_floats_and_changes_nothing(forecaster, container):
    cases = container([{"district": 36, "year": 2026, "weather_like": 2015}, {"state": "Haryana"}])
    table = forecaster.forecast_many(cases, "wheat", model="linear")
    assert (table.district[0], table.year[0], set(table.error)) == ("Ludhiana", 2026, {""})
