import pytest
from fastapi.testclient import TestClient

from cropcore import Forecaster, Scenario
from cropcore.api import MAX_BODY_BYTES, create_app, schemas

LUDHIANA = {"crop": "wheat", "district": "Ludhiana", "year": 2026, "model": "linear"}


@pytest.fixture(scope="module")
def client(forecaster):
    return TestClient(create_app(lambda: forecaster))


def test_a_forecast_is_that_of_python_in_the_published_shape(client, forecaster, home):
    changes = {"temperature_c": 2, "months": ["feb", "mar"]}
    asked = {"crop": "wheat", "state": "Punjab", "model": "linear", "level": 80}
    reply = client.post("/forecast", json=asked | {"scenario": changes}).json()
    expected = forecaster.predict(**asked, scenario=Scenario(**changes))
    assert [row["lower_t_ha"] for row in reply["rows"]] == pytest.approx(expected.table.lower_t_ha, abs=1e-5)
    assert reply["total"]["production_t"] == pytest.approx(expected.total().production_t)
    assert schemas.ForecastReply(**reply).model_dump() == reply
    assert not home.exists()


def test_an_address_gives_the_same_forecast_as_a_body(client):
    assert client.get("/forecast", params=LUDHIANA).json() == client.post("/forecast", json=LUDHIANA).json()


def test_what_is_unknown_is_null(client):
    assert client.post("/forecast", json=LUDHIANA | {"year": 2020}).json()["rows"][0]["mean5_t_ha"] is None


def test_a_batch_keeps_its_order_and_names(client):
    cases = [LUDHIANA | {"name": "hot", "scenario": {"temperature_c": 3}}, LUDHIANA]
    reply = client.post("/forecast/batch", json={"cases": cases}).json()
    hot, plain = schemas.BatchReply(**reply).rows
    assert (hot.scenario, plain.scenario) == ("hot", "Scenario 2")
    assert hot.yield_t_ha < hot.unchanged_t_ha == plain.yield_t_ha


def test_effects_add_up_to_the_change_from_a_normal_year(client):
    # Before any of its weather is known, the unchanged season is a normal year.
    asked = LUDHIANA | {"as_of": "2026-03", "scenario": {"temperature_c": 2}}
    effects, (row,) = (client.post(route, json=asked).json()["rows"] for route in ("/explain", "/forecast"))
    change_t_ha = row["yield_t_ha"] - row["unchanged_t_ha"]
    assert sum(effect["effect_t_ha"] for effect in effects) == pytest.approx(change_t_ha, abs=1e-3)


def test_the_catalogue_lists_what_can_be_forecast(client, forecaster):
    assert [model["model"] for model in client.get("/catalogue").json()["models"]] == forecaster.models
    place = {"crop": "soybean", "state": "Maharashtra"}
    listed = client.get("/catalogue/districts", params=place).json()["rows"]
    assert {row["district_code"] for row in listed} == set(forecaster.forecast(**place, model="linear").district_code)
    assert client.get("/health").json()["model_version"] == forecaster.bundle.manifest.version


def test_there_is_a_schema_and_no_page_that_loads_from_outside(client):
    assert "crop" in client.get("/").json()["components"]["schemas"]["Case"]["properties"]
    assert {"/forecast", "/forecast/batch", "/explain"} <= set(client.get("/").json()["paths"])
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"crop": "tea"}, "crop"),
        ({"crop": None}, "crop"),
        ({"district": "Bilaspur"}, "district"),
        ({"district": 3.6}, "district"),
        ({"district": -36}, "district"),
        ({"district": True}, "district"),
        ({"level": True}, "level"),
        ({"scenario": {"temperature_c": True}}, "scenario.temperature_c"),
        ({"scenario": {"soil": {"soil_carbon": True}}}, "scenario.soil.soil_carbon"),
        ({"scenario": {"observed": [{"month": "dec", "rain_mm": True}]}}, "scenario.observed.0.rain_mm"),
        ({"scenario": {"observed": [{"month": "2025-12", "rain_mm": 5}]}}, "scenario.observed"),
        ({"year": 1990}, "year"),
        ({"level": 100}, "level"),
        ({"model": "m" * 100}, "model"),
        ({"bundle": "a/folder"}, "bundle"),
        ({"scenario": {"temperature": 2}}, "scenario.temperature"),
        ({"scenario": {"rain_pct": -200}}, "scenario.rain_pct"),
        ({"scenario": {"weather_like": 2040}}, "scenario.weather_like"),
        ({"scenario": {"observed": [{"month": "dec", "rain_mm": -1}]}}, "scenario.observed.0.rain_mm"),
        ({"scenario": {"observed": [{"month": "dec", "district_code": 99999}]}}, "scenario.observed.0"),
    ],
)
def test_a_bad_request_names_its_field(client, changes, field):
    for route in ("/forecast", "/explain"):
        reply = client.post(route, json=LUDHIANA | changes)
        assert (reply.status_code, reply.json()["field"]) == (422, field)
    cases = [LUDHIANA, LUDHIANA | changes | {"name": "bad"}, LUDHIANA]
    reply = schemas.BatchReply(**client.post("/forecast/batch", json={"cases": cases}).raise_for_status().json())
    (problem,), (first, bad, last) = reply.errors, reply.rows
    assert (problem.field, bad.scenario, bad.error) == (f"cases.1.{field}", "bad", problem.error)
    assert first.yield_t_ha == last.yield_t_ha > 0


def test_a_batch_with_no_good_case_is_refused(client):
    reply = client.post("/forecast/batch", json={"cases": [7, {"crop": "tea"}]})
    assert (reply.status_code, reply.json()["field"]) == (422, "cases.0")


@pytest.mark.parametrize("code", [36, 36.0, "36.0"])
def test_a_code_as_pandas_writes_it_is_that_district(client, code):
    asked = LUDHIANA | {"district": code, "year": 2026.0}
    replies = client.post("/forecast", json=asked), client.post("/forecast/batch", json={"cases": [asked]})
    assert [reply.json()["rows"][0]["district"] for reply in replies] == ["Ludhiana"] * 2


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"[" * 10**5, b'{"crop": "\\ud800"}', b'{"level": NaN}'], ids=len)
def test_a_broken_body_is_refused(client, body):
    reply = client.post("/forecast", content=body, headers={"content-type": "application/json"})
    assert reply.status_code in (400, 422)
    assert reply.json()["field"] in ("body", "crop")


def test_sizes_are_limited(client):
    too_long = b" " * (MAX_BODY_BYTES + 1)
    for declared_or_streamed in (too_long, iter([too_long])):
        reply = client.post("/forecast", content=declared_or_streamed)
        assert (reply.status_code, reply.json()["field"]) == (413, "body")
    assert client.post("/forecast/batch", json={"cases": [LUDHIANA] * 1001}).json()["field"] == "cases"


def test_what_the_server_lacks_is_said_without_its_paths(client, tmp_path):
    assert client.post("/forecast", json=LUDHIANA | {"year": 2020, "model": "mean5"}).status_code == 409
    reply = TestClient(create_app(lambda: Forecaster.load(tmp_path))).get("/health")
    assert (reply.status_code, tmp_path.name in reply.text) == (503, False)
