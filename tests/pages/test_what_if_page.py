import json
import re

import pytest

from cropcore import Forecaster, Scenario
from cropcore.text.wording import crore

LATUR = {"state": "Maharashtra", "district": "Latur", "crop": "soybean", "year": 2026, "model": "linear"}


def test_a_slider_changes_the_answer_and_the_link_and_reset_undoes_it(open_app):
    app = open_app("what_if", **LATUR, price_soybean=6000)
    app.slider(key="what_if_monsoon_rain_pct").set_value(-30.0).run()
    impact = Forecaster.load().impact(
        "soybean", 6000, **{k: v for k, v in LATUR.items() if k != "crop"}, scenario=Scenario(monsoon_rain_pct=-30)
    )
    assert f"{-impact.change_pct:.1f}% less, a loss of {crore(-impact.change_inr)}" in app.words
    assert "Irrigated" in app.words and "Rainfed" in app.words
    assert "monsoon_rain_pct" in app.query_params

    next(button for button in app.button if button.label == "Reset").click().run()
    assert "is forecast to yield" in app.words
    assert not {"monsoon_rain_pct", "price_soybean"} & set(app.query_params)


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ({"view": "districts", "monsoon_rain_pct": -30}, "Largest losses in Maharashtra"),
        ({"view": "curves", "state": "India", "district": "all"}, "sampled by area"),
        ({"view": "curves", "model": "mean5"}, "has no curves"),
        ({"view": "season", "year": 2015, "as_of": "2015-07"}, "Observed since sowing Deficient"),
        ({"temperature_c": 9.5}, "beyond any season since 2000"),
        ({"weather_like": 2040}, "The weather records end in"),
        ({"view": "plans", "plan_a": "rain_pct=-900", "plan_b": "weather_like=2040", "price_soybean": "nan"}, "Empty"),
    ],
)
def test_links_open_each_view_and_bad_ones_get_a_sentence(open_app, link, expected):
    assert expected in open_app("what_if", **LATUR | link).words


def test_a_replayed_year_stands_beside_its_recorded_harvest(open_app, with_records):
    words = open_app("what_if", **LATUR, weather_like=2015).words
    assert re.search(r"That year's recorded yield here was \d+% below the five years before", words)
    assert "That year's" not in open_app("what_if", **LATUR, weather_like=2024).words


def test_the_table_of_districts_has_the_largest_loss_first(open_app):
    app = open_app("what_if", **LATUR, view="districts", monsoon_rain_pct=-30)
    app.session_state["what_if_all_districts"] = True
    table = app.run().dataframe[0].value
    assert table.Tonnes.is_monotonic_increasing and "Latur" in set(table.District)


def test_a_control_says_when_the_model_does_not_use_it(open_app):
    labels = [slider.label for slider in open_app("what_if", model="fuzzy").main.slider]
    assert [label.split()[0] for label in labels if "not used" in label] == ["Irrigated", "Fertiliser"]


def test_three_plans_stand_side_by_side_and_come_back_from_the_link(open_app):
    app = open_app("what_if", **LATUR, view="plans")
    app.button(key="save_plan_a").click().run()
    for plan, field in (("b", "irrigation_points"), ("c", "fertiliser_pct")):
        # After a run of fragments, AppTest holds only those, so a whole run comes first.
        app.run().slider(key=f"what_if_{field}").set_value(20.0).run()
        app.button(key=f"save_plan_{plan}").click().run()
    next(button for button in app.button if button.label == "Put these plans in the link").click().run()
    link = {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}
    words = open_app("what_if", **link).words
    assert "Plan A: 0.0%" in words and "With irrigation +20 points." in words
    assert "Plan C: +" in words and "With irrigation +20 points, fertiliser +20%." in words


def type_into_cell(tab, row, text):
    """The table is a canvas, so its rain cells are found by their place: mid-table, in rows of 30 px."""
    canvas = tab.page.get_by_test_id("data-grid-canvas")
    canvas.scroll_into_view_if_needed()
    box = canvas.bounding_box()
    tab.page.mouse.click(box["x"] + 0.45 * box["width"], box["y"] + box["height"] - 30 * (11.5 - row))
    tab.page.locator(f"#glide-cell-2-{row}[aria-selected=true]").wait_for(state="attached")
    tab.page.keyboard.press("Enter")
    tab.page.locator(".gdg-input").fill(text)
    tab.page.keyboard.press("Enter")


def test_in_a_browser_only_a_typed_cell_counts_and_it_survives_a_page_change(visit):
    tab = visit("what_if", **LATUR, view="season")
    type_into_cell(tab, 8, "20")
    tab.page.get_by_text("What if: 1 reported month").wait_for()
    assert json.loads(tab.settle().link["observed"]) == [{"month": "2026-07", "rain_mm": 20, "district_code": 481}]
    answer = tab.answer
    assert "less" in answer and "Large deficient" in tab.words

    assert tab.go_to("Forecast").go_to("What-if").answer == answer
    tab.page.get_by_role("slider", name="Temperature").press("ArrowRight")
    tab.page.get_by_text("+0.5 °C.").wait_for()
    assert tab.settle().answer != answer and tab.link["temperature_c"] == "0.5"

    # A preset lies in another fragment than the sliders, which must still follow it.
    tab.page.get_by_text("March heat").click()
    tab.page.get_by_text("+3.0 °C").first.wait_for()
    assert "What if: 1 reported month, +3 °C in March." in tab.settle().words
