"""The routes and examples of docs/api.md in 0.1.0, asked of `cropcore app`."""

import os
import socket
import subprocess
import sys

import httpx2
import pandas as pd
import pytest

from tests.pages.conftest import ROOT, TIMEOUT_S, _wait_for
from tests.promises.conftest import CHANGE_COLUMNS, EFFECT_COLUMNS, FORECAST_COLUMNS, assert_forecast

HOT_SPRING = {"crop": "wheat", "state": "Punjab", "scenario": {"temperature_c": 2, "months": ["feb", "mar"]}}
OBSERVED = [{"month": "2026-07", "rain_mm": 210}, {"month": "aug", "rain_pct": -40}]
CUTTACK = {"crop": "rice", "district": "Cuttack", "year": "2026-27", "level": 80}
CUTTACK |= {"scenario": {"remaining": "dry", "observed": OBSERVED}}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "cropcore", "app", "--port", str(port), "--host", "127.0.0.1"]
    settings = {"CROPCORE_HOME": str(tmp_path_factory.mktemp("served")), "STREAMLIT_SERVER_HEADLESS": "true"}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | settings, stdout=subprocess.DEVNULL) as process:
        try:
            _wait_for(port, process)
            with httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=TIMEOUT_S, trust_env=False) as client:
                yield client
        finally:
            process.kill()


def rows_of(reply):
    assert reply.status_code == 200, reply.text
    assert reply.json()["model_version"]
    return pd.DataFrame(reply.json()["rows"])


def test_a_forecast_by_address(api):
    rows = rows_of(api.get("/api/forecast?crop=wheat&district=Ludhiana"))
    assert_forecast(rows)
    assert rows.district_code.tolist() == [36]


@pytest.mark.parametrize("question", [HOT_SPRING, CUTTACK])
def test_a_forecast_with_a_scenario(api, question):
    reply = api.post("/api/forecast", json=question)
    assert_forecast(rows_of(reply), FORECAST_COLUMNS | CHANGE_COLUMNS)
    body = reply.json()
    assert body["total"]["production_t"] > 0
    assert all(" " in sentence for sentence in [body["basis"], *body["cautions"]])


def test_a_batch_keeps_its_order(api):
    cases = [CUTTACK | {"name": "Dry"}, HOT_SPRING | {"name": "Hot"}]
    assert list(rows_of(api.post("/api/forecast/batch", json={"cases": cases})).scenario.unique()) == ["Dry", "Hot"]


def test_an_explanation(api):
    question = {"crop": "soybean", "district": "Latur", "year": 2015, "method": "shap"}
    assert EFFECT_COLUMNS - set(rows_of(api.post("/api/explain", json=question))) == set()


def test_what_is_on_offer(api):
    assert {"version", "model_version", "last_record_year", "last_weather_month"} <= set(api.get("/api/health").json())
    assert {"crops", "states", "years", "models", "scenario_limits"} <= set(api.get("/api/catalogue").json())
    districts = rows_of(api.get("/api/catalogue/districts?state=Punjab&crop=wheat&season=rabi"))
    assert districts.set_index("district_code").district[36] == "Ludhiana"
    assert {"/forecast", "/forecast/batch", "/explain"} <= set(api.get("/api/openapi.json").json()["paths"])


def test_errors(api):
    reply = api.get("/api/forecast?crop=weat")
    assert (reply.status_code, reply.json()["field"], reply.json()["choices"]) == (422, "crop", ["wheat"])
    assert "weat" in reply.json()["error"]
    cases = [CUTTACK, CUTTACK, {"crop": "rice", "scenario": {"rain_pct": -500}}]
    assert api.post("/api/forecast/batch", json={"cases": cases}).json()["field"] == "cases.2.scenario.rain_pct"
    assert api.post("/api/forecast", json=CUTTACK | {"colour": "red"}).status_code == 422
    assert api.post("/api/forecast", content="{", headers={"Content-Type": "application/json"}).status_code == 400
    assert api.get("/api/forecast?crop=wheat&district=Ludhiana&year=2018&model=mean5").status_code == 409
