import json
from pathlib import Path

import pytest

LATUR = {"state": "Maharashtra", "district": "Latur", "crop": "soybean"}
SURFACE = "() => JSON.stringify(document.querySelector('.js-plotly-plot').data[0].z)"


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ({"year": 2027}, "None of this season's weather is known yet"),
        ({**LATUR, "year": 2015, "view": "memberships"}, "below a year of normal weather"),
        ({**LATUR, "year": 2027, "words": "rain is very low", "view": "graph"}, "What the graph is worth"),
        ({**LATUR, "year": 2027, "words": "rain is low"}, "This path lowers the answer"),
        ({"year": 2027, "words": "rain is low", "view": "graph"}, "Not observed in every growing month: humidity"),
        ({**LATUR, "terms": "paper", "view": "graph"}, "Coverage not measured"),
        ({"terms": "paper", "words": "it is hot"}, "No rule fires, so the answer is the district's baseline"),
        ({"words": "rain is *odd*"}, "'rain is *odd*' was not understood"),
        ({"crop": "sugarcane", "terms": "paper"}, "too low for sugarcane"),
    ],
)
def test_the_page_says_what_the_rules_made_of_the_season(open_app, link, expected):
    assert expected in open_app("fuzzy", **link).words


def test_loaded_rules_belong_to_one_visitor_and_one_crop_until_restored(open_app):
    app = open_app("fuzzy", **LATUR)
    learned = app.words
    rules = [{"if": {}, "then": "high", "confidence": 1}]
    file = {"format_version": 1, "crop": "soybean", "season": "kharif", "rules": rules, "edges": []}

    def load(**more):
        return (
            app.file_uploader[0].set_value(("rules.json", json.dumps(file | more).encode(), "application/json")).run()
        )

    assert "These rules give yield in t/ha" in load(yield_unit="t/ha").words
    edited = load(yield_unit="share of a normal year's").words
    assert "Your rules give" in edited
    assert open_app("fuzzy", **LATUR).words == learned
    assert "The rules give" in app.selectbox(key="pick_crop").select("chickpea").run().words
    assert app.selectbox(key="pick_crop").select("soybean").run().words == edited
    assert next(button for button in app.button if button.label.startswith("Restore")).click().run().words == learned


def test_a_visitor_types_words_edits_a_confidence_and_downloads_the_rules(visit):
    tab = visit("fuzzy", **LATUR)
    page, normal_answer = tab.page, tab.answer
    page.get_by_role("textbox", name="Describe the weather").fill("rain is low, it is hot")
    page.keyboard.press("Enter")
    learned_answer, learned_surface = tab.settle().answer, page.evaluate(SURFACE)
    assert "below" in learned_answer
    assert learned_answer != normal_answer

    page.get_by_text("Edit, download or load the rules").click()
    grid = page.get_by_test_id("stDataFrame")
    # The grid is a canvas. The first rule's confidence is the last cell of its first row.
    grid.click(position={"x": grid.bounding_box()["width"] - 40, "y": 52})
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill("0.2")
    page.keyboard.press("Enter")
    page.get_by_text("Your rules give").wait_for()
    assert tab.settle().answer != learned_answer
    assert page.evaluate(SURFACE) != learned_surface

    with page.expect_download() as download:
        page.get_by_role("button", name="Download rules").click()
    first_rule = json.loads(Path(download.value.path()).read_bytes())["rules"][0]
    assert first_rule == {"if": {}, "then": "normal", "confidence": 0.2}
