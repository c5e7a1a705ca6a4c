import json
import re

import pytest

from cropcore import Accuracy, Forecaster
from cropcore.catalog.dates import year_label

SOYBEAN = {"state": "Maharashtra", "crop": "soybean", "model": "linear"}


def test_the_leaderboard_holds_the_naive_methods_and_the_page_names_the_years_lost(open_app):
    app = open_app("models", state="Punjab", crop="wheat", model="trend")
    board = app.dataframe[0].value
    assert {"Five-year mean", "Trend line"} <= set(board.Model)
    assert {"Skill", "RMSE", "MAE", "MAPE", "R²", "Coverage", "Width", "PINAW", "Size", "Speed"} <= set(board)
    years = Forecaster.load().accuracy("wheat", state="Punjab").by("year", "trend")
    lost = Accuracy.losses(years).year
    assert f"The five-year mean did better in {len(lost)} of {len(years)} years: {year_label(lost.min())}" in app.words


@pytest.mark.parametrize(("gap", "name"), [(3, "records 3 years old"), (1, "last year's records")])
def test_the_models_page_names_the_test_that_it_shows(open_app, gap, name):
    app = open_app("models", **SOYBEAN, gap=gap)
    board = Forecaster.load().accuracy("soybean", gap, state="Maharashtra").leaderboard
    assert f"backtest on {name}" in app.words and f"Skill on {name}" in app.words
    assert app.dataframe[0].value.RMSE.tolist() == pytest.approx(board.rmse_t_ha.tolist())


@pytest.mark.parametrize(
    ("page", "link", "expected"),
    [
        ("models", {"view": "losses"}, "By lead and gap"),
        ("models", {"view": "losses", "model": "mean5"}, "Choose another model"),
        ("models", {"view": "seasons"}, "Download the ministry's yield records"),
        ("models", {"view": "forecasts", "district": "Latur"}, "Forecasts for Latur"),
        ("models", {"view": "training"}, "Yearly updates"),
        ("models", {"state": "Goa", "crop": "sugarcane"}, "Goa has too few cases"),
        ("models", {"state": "Bihar", "crop": "pearl_millet"}, "Bihar has too few cases"),
        ("models", {"crop": "soybean", "season": "rabi", "state": "India"}, "too few past cases"),
        ("models", {"view": "losses"}, "Too few cases to judge (under 30)"),
        ("uncertainty", {"state": "Goa", "crop": "sugarcane"}, "Goa has too few cases"),
        ("uncertainty", {}, "as a multiple of the error that was expected"),
        ("uncertainty", {"view": "coverage"}, "State totals held"),
    ],
)
def test_each_view_works_before_the_download(open_app, page, link, expected):
    assert expected in open_app(page, **SOYBEAN | link).words


def test_with_records_the_2015_drought_is_replayed_against_the_five_year_mean(open_app, with_records):
    app = open_app("models", **SOYBEAN, view="seasons")
    assert app.main.selectbox[-1].value == 2015
    assert "Before sowing (hindsight)" in app.words and "the forecast at harvest was closer" in app.words


def test_with_records_bands_are_drawn_in_the_visitors_unit(open_app, with_records):
    app = open_app("uncertainty", **SOYBEAN, district="Latur", unit="kg/ha")
    axis = json.loads(app.get("plotly_chart")[0].proto.spec)["layout"]["yaxis"]
    assert "Bands and misses in Latur" in app.words and axis["title"]["text"] == "Yield (kg/ha)"


def test_with_no_step_aci_is_fixed_split_conformal(open_app):
    app = open_app("uncertainty", **SOYBEAN, view="aci")
    assert "2015-16 (−" in app.words
    assert len(app.table[0].value.drop(columns="Method").drop_duplicates()) > 1
    app.select_slider(key="uncertainty_gamma").set_value(0).run()
    assert len(app.table[0].value.drop(columns="Method").drop_duplicates()) == 1
    assert open_app("uncertainty", **app.query_params).table[0].value.equals(app.table[0].value)


def test_uncertainty_follows_the_range_method_and_year_and_compares_states(open_app):
    app = open_app("uncertainty", **SOYBEAN, band="constant", level=80, year=2015, view="states")
    forecaster = Forecaster.load()
    held = forecaster.past.held(forecaster.query(**SOYBEAN)).in_year(2015)
    assert f"In 2015-16, the 80% band held {held.pct(80, 'constant'):.0f}% of {len(held)} district" in app.words
    states = json.loads(app.get("plotly_chart")[0].proto.spec)["data"][0]["y"]
    assert f"<b>Maharashtra ({len(held)})</b>" in states and len(states) > 3
    assert "2026-27 is 3 years past the records" in open_app("uncertainty", **SOYBEAN, year=2026).words


@pytest.mark.parametrize("place", [{}, {"district": "Latur"}])
def test_forecast_and_models_name_the_same_winner_by_the_same_margin(open_app, place):
    margin = r"missed by \**(\d+% (?:less|more))|about as"
    models, forecast = (open_app(page, **SOYBEAN, **place).words for page in ("models", "forecast"))
    assert re.search(margin, models)[1] == re.search(margin, forecast)[1]
    assert ("too few to judge by" in forecast) == bool(place)


def test_in_a_browser_the_teaching_shift_is_labelled_and_leaves_the_real_answer_alone(visit):
    tab = visit("uncertainty", **SOYBEAN, view="aci")
    answer, figures = tab.answer, tab.page.get_by_test_id("stTable").inner_text()
    tab.page.get_by_text("Inject a made-up shift").click()
    tab.page.get_by_text("Not real results").wait_for()
    assert tab.settle().answer == answer and tab.page.get_by_test_id("stTable").inner_text() != figures


def test_in_a_browser_the_models_page_shows_where_a_model_loses(visit):
    tab = visit("models", **SOYBEAN)
    tab.page.get_by_text("Wins and losses").first.click()
    tab.page.get_by_text("By state, for kharif soybean").wait_for()
    assert tab.settle().page.locator(".js-plotly-plot").count() == 4 and tab.link["view"] == "losses"
