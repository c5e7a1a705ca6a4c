import json
from dataclasses import replace

import numpy as np
import pytest
from fastapi.testclient import TestClient

from cropcore import InputError, Scenario
from cropcore.api import create_app
from cropcore.catalog import projections
from scripts import build_projections

PUNJAB = {"state": "Punjab", "year": 2026}


def test_the_table_is_what_the_pinned_files_give(shared):
    assert projections.TABLE.read_text("utf-8") == build_projections.build(shared / "data")


@pytest.mark.parametrize("year", [2030, 2045, 2090])
def test_a_change_is_a_twenty_year_mean_less_the_models_own_recent_one(shared, year):
    files = [next((shared / "data").rglob(f"*temp_{run}.json")) for run in ("historical", "ssp585")]
    series = {int(row["date"]): row["value"] for file in files for row in json.loads(file.read_text())["observations"]}
    later, recent = (np.mean([series[first + n] for n in range(20)]) for first in (year - 9, 2005))
    assert projections.find(f"ssp585:{year}").temperature_c == pytest.approx(later - recent, abs=0.03)


@pytest.mark.parametrize("name", ["ssp370:2050", "ssp245", "2050", "ssp245:2020", "ssp245:2100", 7, ["ssp245:2050"]])
def test_a_climate_that_the_source_lacks_is_refused(name):
    with pytest.raises(InputError) as refusal:
        Scenario(climate=name)
    assert refusal.value.field == "climate"


def test_a_climate_travels_in_a_link():
    scenario = Scenario(climate="SSP2-4.5:2050", irrigation_points=10)
    assert scenario.to_params()["climate"] == "ssp245:2050"
    assert Scenario.from_params(scenario.to_params()) == scenario


def test_a_forecast_in_a_climate_is_one_with_its_change_typed_in(forecaster):
    projected = projections.find("ssp585:2070")
    typed = Scenario(temperature_c=projected.temperature_c, rain_pct=projected.rain_pct)
    named, expected = (
        forecaster.predict("wheat", **PUNJAB, scenario=s) for s in (Scenario(climate=projected.name), typed)
    )
    assert named.yield_t_ha == pytest.approx(expected.yield_t_ha, rel=1e-5)
    said = " ".join(map(str, named.cautions))
    assert all(words in said for words in ("CO2", "new varieties", "no rain for SSP5-8.5", "beyond"))


def test_each_year_is_that_years_what_if(forecaster):
    change = forecaster.climate_change("soybean", "ssp245:2050", district="Latur", year=2026)
    year = change.by_year.set_index("year").loc[2015]
    for column, climate in (("today_t_ha", None), ("later_t_ha", "ssp245:2050")):
        alone = forecaster.predict(
            "soybean", district="Latur", year=2026, scenario=Scenario(weather_like=2015, climate=climate)
        )
        assert year[column] == pytest.approx(alone.yield_t_ha[0], rel=0.005)
    assert change.whole.drop("area_ha").to_dict() == pytest.approx(
        change.table.iloc[0][change.whole.index[1:]].to_dict()
    )


def test_more_warming_brings_less_wheat_more_bad_years_and_more_extrapolation(forecaster):
    mild, severe = (forecaster.climate_change("wheat", name, **PUNJAB).whole for name in ("ssp126:2030", "ssp585:2080"))
    assert severe.change_pct < mild.change_pct < 0
    assert severe.bad_year_probability > mild.bad_year_probability > 0.2
    assert severe.beyond_share > 0.9 > mild.beyond_share


def test_without_a_change_one_year_in_five_is_bad(forecaster):
    change = forecaster.climate_change("wheat", "ssp245:2050", **PUNJAB)
    same = replace(change, later_t_ha=change.today_t_ha)
    assert [same.whole.bad_year_probability, *same.table.bad_year_probability] == pytest.approx([0.2] * 24, abs=0.005)


def test_a_model_without_weather_and_a_missing_climate_are_refused(forecaster):
    with pytest.raises(InputError, match="no notice of weather"):
        forecaster.climate_change("wheat", "ssp245:2050", **PUNJAB, model="mean5")
    with pytest.raises(InputError, match="Name a climate"):
        forecaster.climate_change("wheat", **PUNJAB)


def test_every_interface_gives_the_same_figures(forecaster, cropcore, tmp_path):
    scenario, words = Scenario(climate="ssp245:2050"), "--crop wheat --state Punjab --year 2026 --format csv"
    client, asked = TestClient(create_app(lambda: forecaster)), {"crop": "wheat", **PUNJAB}
    (batch := tmp_path / "batch.csv").write_text("name,climate\nlater,ssp245:2050\n")
    season = pytest.approx(forecaster.predict(**asked, scenario=scenario).yield_t_ha.tolist(), abs=1e-5)
    run = cropcore(f"forecast {words} --climate ssp245:2050")
    assert run.rows().yield_t_ha.tolist() == season
    assert "chance of a bad year" in run.err
    assert cropcore(f"forecast {words} --scenarios", batch).rows().yield_t_ha.tolist() == season
    reply = client.post("/forecast", json=asked | {"scenario": {"climate": "ssp245:2050"}}).json()
    assert [row["yield_t_ha"] for row in reply["rows"]] == season

    mean = pytest.approx(forecaster.climate_change(**asked, scenario=scenario).table.change_pct.tolist(), abs=1e-4)
    assert cropcore(f"climate {words} --climate ssp245:2050").rows().change_pct.tolist() == mean
    asked |= {"climate": "ssp245:2050"}
    assert [row["change_pct"] for row in client.post("/climate", json=asked).json()["rows"]] == mean
    assert client.post("/climate", json=asked | {"format": "pdf"}).content.startswith(b"%PDF")
