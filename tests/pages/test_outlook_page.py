import io

import pandas as pd
from pypdf import PdfReader


def download(tab, label):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=label, exact=True).click()
    return io.BytesIO(started.value.path().read_bytes())


def test_typed_areas_price_and_title_outlast_a_page_change_and_reach_the_files(visit):
    tab = visit("outlook", state="Goa", crop="rice", model="linear")
    before, grid = tab.answer, tab.page.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    grid.click(position={"x": 20, "y": 50})
    tab.page.keyboard.press("ArrowRight")
    tab.page.get_by_test_id("glide-cell-1-0").and_(tab.page.locator("[aria-selected=true]")).wait_for(state="attached")
    tab.page.keyboard.press("Enter")
    tab.page.locator(".gdg-input").fill("90000")
    tab.page.keyboard.press("Enter")
    tab.page.get_by_text("edited in 1 of").wait_for()
    edited = tab.settle().answer
    assert edited != before

    tab.page.get_by_role("spinbutton", name="Price of common paddy").fill("3350")
    tab.page.keyboard.press("Enter")
    tab.settle().click("Title and note")
    tab.page.get_by_role("textbox", name="Title").fill("<b>First</b> estimate")
    tab.page.keyboard.press("Enter")
    tab.settle().page.keyboard.press("Escape")
    tab.go_to("Insurance").go_to("Advance estimate").page.get_by_text("One crop by district", exact=True).click()
    assert tab.settle().answer == edited

    first = pd.read_csv(download(tab, "CSV")).iloc[0]
    assert (first.area_ha, round(first.value_inr / first.production_t)) == (90_000, 50_000)
    assert "<b>First</b> estimate" in PdfReader(download(tab, "Bulletin (PDF)")).pages[0].extract_text()
    assert tab.click("Restore areas and price").answer == before


def test_india_has_states_and_follows_the_link(open_app):
    app = open_app("outlook", state="India", crop="soybean", model="linear", rain_pct=-30, loss=33)
    assert "With this what-if, India would harvest" in app.words
    assert "Likeliest to lose over 33%" in app.words
    assert app.dataframe[0].value.state.iloc[0] in ("Madhya Pradesh", "Maharashtra")


def test_a_price_belongs_to_its_crop(open_app):
    app = open_app("outlook", state="Punjab", crop="wheat", year=2026, model="linear")
    assert "₹3,000 a quintal of wheat" in app.number_input(key="outlook_price").set_value(3000).run().words
    assert "₹2,441 a quintal of common paddy" in app.selectbox(key="pick_crop").select("rice").run().words
    assert "₹3,000 a quintal of wheat" in app.selectbox(key="pick_crop").select("wheat").run().words


def test_a_price_is_in_the_link_and_is_the_what_ifs_too(open_app):
    app = open_app("outlook", state="Punjab", crop="wheat", model="linear")
    app.number_input(key="outlook_price").set_value(3000).run()
    link = {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}
    for page in ("outlook", "what_if"):
        assert "₹3,000 a quintal" in open_app(page, **link).words


def test_a_past_season_offers_the_records(open_app):
    words = open_app("outlook", state="Punjab", crop="wheat", year=2018, model="linear").words
    assert "was forecast to harvest" in words
    assert "Download the ministry's yield records" in words
