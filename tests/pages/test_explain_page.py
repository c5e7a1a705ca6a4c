import json
import re

import pytest

from cropcore import Forecaster, Scenario

DROUGHT = {"state": "Maharashtra", "district": "Latur", "crop": "soybean", "year": 2015}


def traces(app):
    return [trace for chart in app.get("plotly_chart") for trace in json.loads(chart.proto.spec)["data"]]


def test_a_season_without_weather_still_has_its_way_from_the_mean(open_app):
    app = open_app("explain", year=2027, state="Tamil Nadu", crop="rice", season="rabi")
    assert "the five-year mean" in app.words
    assert traces(app)[0]["y"][:2] == ["Trend", "State estimates"]


def test_the_steps_lead_from_the_five_year_mean_to_the_forecast_in_the_visitors_unit(open_app):
    app = open_app("explain", year=2026, temperature_c=3, months="mar", unit="kg/ha")
    warm = Scenario(temperature_c=3, months="mar")
    row = Forecaster.load().forecast("wheat", district="Ludhiana", year=2026, scenario=warm).iloc[0]
    steps, levels, *_ = traces(app)
    assert levels["x"][::2] == pytest.approx([1000 * row.mean5_t_ha, 1000 * row.yield_t_ha], rel=1e-4)
    assert levels["x"][0] + sum(steps["x"]) == pytest.approx(levels["x"][-1], abs=1.5)
    assert re.search(r"kg/ha off a normal year's yield, and March temperature \(\+3.0 °C\)", app.words)


def test_a_naive_model_has_only_its_history(open_app):
    app = open_app("explain", model="mean5")
    assert "uses past yields alone" in app.words
    assert "Download the ministry's yield records" in app.words


@pytest.mark.parametrize("link", [{}, DROUGHT, DROUGHT | {"district": "all"}])
def test_history_shows_the_records(open_app, with_records, link):
    app = open_app("explain", view="history", **link)
    names = [trace["name"] for trace in traces(app)]
    assert names[0] == "Recorded"
    assert ("Baseline" in names) == ("not kept" not in app.words) == (not link)


def test_importance_is_over_the_state_and_coloured_by_kind(open_app):
    app = open_app("explain", view="importance", model="mlp", state="Bihar", district="Patna")
    assert "for wheat in Bihar" in app.words
    assert [trace["name"] for trace in traces(app)] == ["Climate", "Vegetation", "Soil", "Management", "History"]


def test_attention_of_both_networks(open_app):
    app = open_app("explain", view="attention", model="cat")
    assert "the three months that the network weighed most held" in app.words
    before = traces(app)[1]["z"]
    app.selectbox(key="attention_head").select(3).run()
    assert traces(app)[1]["z"] != before
    assert [trace["type"] for trace in traces(app)].count("heatmap") == 6
    assert (traces(app)[-1]["y"][0], len(traces(app)[-1]["y"])) == ("Wheat", 12)
    (heatmap,) = traces(open_app("explain", view="attention", model="crossformer", window=4))
    assert heatmap["x"] == ["May to Aug", "Sep to Dec", "Jan to Apr"]


def test_from_a_drought_to_a_networks_gradients_in_a_browser(visit):
    tab = visit("explain", **DROUGHT)
    assert re.search(r"below a normal year's, and (June|July|August) rain", tab.answer)
    assert "hindsight" in tab.words
    tab.page.get_by_text("Integrated gradients", exact=True).first.click()
    assert "These networks do" in tab.settle().words
    tab.click("Climate-Adaptive Transformer")
    assert "Within the limit" in tab.words
    assert tab.page.locator(".heatmaplayer image").count() == 1
    assert (tab.link["model"], tab.link["view"]) == ("cat", "ig")
