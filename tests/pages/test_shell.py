"""The pickers, the link and the visitor's state."""

import socket

import pandas as pd
import pytest
import requests

from cropcore import Forecaster, InputError
from cropcore.catalog import districts
from cropcore.cli.app import app as serve
from cropcore.intake.additions import Additions


def link(app):
    return {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}


def pick(app, name, value):
    return app.selectbox(key=f"pick_{name}").set_value(value).run()


def test_a_deep_link_on_a_cold_server(cold_server, visit):
    tab = visit("map", state="Bihar", district="Patna", crop="wheat", unit="kg/ha")
    tab.page.get_by_test_id("stDeckGlJsonChart").wait_for()
    wheat = tab.page.locator(".cc-main b").inner_text()

    tab.choose("Crop", "Rice")
    rice = tab.page.locator(".cc-main b").inner_text()
    expected_t_ha = Forecaster.load().forecast("rice", district="Patna", year=tab.link["year"]).yield_t_ha.item()
    assert rice == f"{1000 * expected_t_ha:,.0f}" != wheat

    tab.go_to("Forecast")
    assert tab.answer.startswith(f"Kharif rice in Patna is forecast to yield {rice} kg/ha")
    assert (tab.link["district"], tab.link["crop"]) == ("Patna", "rice")


def test_typing_an_old_name_going_back_and_typing_markdown(visit):
    tab = visit().choose("District", "Allahabad")
    assert "Prayagraj" in tab.answer
    assert tab.link["state"] == "Uttar Pradesh"
    tab.page.go_back()
    assert "Ludhiana" in tab.settle().answer

    text = "**a** :red[b] <i>c</i> www.d.in $e$ :smile: -> f"
    message = tab.choose("District", text).page.get_by_test_id("stAlert").first
    assert text in message.inner_text().replace("\u2060", "")
    assert message.locator("a, strong, i, .katex").count() == 0


def test_the_link_names_the_defaults_too(open_app):
    saved = link(open_app())
    assert saved.items() >= {"state": "Punjab", "district": "Ludhiana", "crop": "wheat", "season": "rabi"}.items()
    assert saved["year"] in open_app(**saved).words


def test_a_new_state_drops_the_district_and_keeps_the_rest(open_app):
    app = pick(open_app(unit="kg/ha", temperature_c=2), "state", "Bihar")
    assert link(app).items() >= {"state": "Bihar", "district": "all", "unit": "kg/ha", "temperature_c": "2"}.items()
    assert "Patna" in app.selectbox(key="pick_district").options
    assert "Ludhiana" not in app.selectbox(key="pick_district").options


def test_pickers_say_why_a_crop_has_no_forecast(open_app):
    app = open_app(district="Ludhiana", crop="soybean")
    assert "no forecast for kharif soybean in Ludhiana" in app.words
    assert "It is not grown there, or on too little land" in app.words
    assert "Soybean (not grown, or too small)" in app.selectbox(key="pick_crop").options
    assert app.selectbox(key="pick_season").options == ["Kharif"]


def test_a_shared_name_asks_which(open_app):
    app = open_app(district="Bilaspur")
    next(button for button in app.button if button.label == "Bilaspur in Chhattisgarh").click().run()
    assert link(app).items() >= {"state": "Chhattisgarh", "district": "Bilaspur"}.items()


def test_a_wrong_scenario_is_said_and_left_out(open_app):
    app = open_app(temperature_c=40)
    assert "must be from -10 to 10 °C" in app.words
    assert "temperature_c" not in link(app)


def test_the_scenario_is_shown_until_cleared(open_app):
    app = open_app(year=2024, temperature_c=2, as_of="2025-01")
    assert "+2 °C; as known at the end of January 2025" in app.words
    assert link(pick(app, "year", "2023-24"))["as_of"] == "2024-01"
    next(button for button in app.button if button.label == "Clear").click().run()
    assert "What-if" not in app.words
    assert not {"temperature_c", "as_of"} & set(link(app))


def test_start_again_leaves_nothing_of_the_link(open_app):
    app = open_app(district="Patna", rain_pct=-10, price_wheat=3000, plan_a="none", cover_indemnity=90)
    assert link(app).keys() >= {"price_wheat", "plan_a", "cover_indemnity"}
    next(button for button in app.button if button.label == "Start again").click().run()
    assert link(app) == link(open_app())


def test_an_error_is_a_sentence(open_app):
    app = open_app(weather_like=2090)
    assert app.error[0].value.startswith("The weather records end in")
    assert "What-if in force" in app.words


@pytest.fixture
def poor_harvest():
    row = {"district_code": districts.find("Ludhiana").code, "crop": "wheat", "season": "rabi", "year": 2023}
    return Additions().add("mine.csv", pd.DataFrame([row | {"area_ha": 250_000, "yield_t_ha": 2.0}]))


def test_an_upload_is_its_visitors_alone(open_app, with_records, poor_harvest):
    mine = open_app()
    before = mine.words
    mine.session_state.workspace.workspace.change_additions(lambda _: poor_harvest)
    assert "records end in 2023-24" in mine.run().words
    assert open_app().words == before


def test_an_upload_without_the_records_offers_them(open_app, poor_harvest):
    app = open_app()
    app.session_state.workspace.workspace.change_additions(lambda _: poor_harvest)
    assert "Download the ministry's yield records" in app.run().words
    assert app.selectbox(key="pick_state").value == "Punjab"


def test_the_server_carries_the_api_and_the_shapes(server):
    assert requests.get(f"{server}/api/health", timeout=90).ok
    goa = requests.get(f"{server}/shapes/districts.json?state=Goa", timeout=90).json()["features"]
    assert {shape["properties"]["state"] for shape in goa} == {"Goa"}
    assert requests.get(f"{server}/shapes/districts.json?state=Atlantis", timeout=90).status_code == 404
    assert requests.get(f"{server}/forecast?crop=rice", timeout=90).url == f"{server}/?crop=rice"


def test_a_port_in_use_is_a_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="choose another --port"):
        serve(port=taken.getsockname()[1])
