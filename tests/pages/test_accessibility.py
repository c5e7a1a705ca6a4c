"""Each page on a laptop and a phone, light and dark: nothing is cut off, and axe-core finds nothing of ours."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from components import navigation

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
PAGES = [page for titles in navigation.JOBS.values() for page in titles]
WCAG = {"resultTypes": ["violations"], "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}
# Streamlit's menu on a phone nests its list wrongly, and WCAG asks no contrast of a disabled control's label.
NOT_OURS = {"exclude": ["[data-testid=stSidebarNav]", ".stSelectbox:has(input:disabled)"]}
# Streamlit's grids scroll sideways by design.
CUT_OFF = """() => [...document.querySelectorAll('.stMain, .stMain *:not(.stDataFrame *, input)')]
    .filter(e => e.checkVisibility() && e.clientWidth > 60 && e.scrollWidth > e.clientWidth + 3)
    .filter(e => getComputedStyle(e).overflowX != 'visible')
    .map(e => e.innerText.slice(0, 60))"""


def faults(tab):
    broken = Axe().run(tab.page, NOT_OURS, WCAG).response["violations"]
    found = [(rule["id"], node["html"][:200]) for rule in broken for node in rule["nodes"]]
    return found + [("cut off", text) for text in tab.page.evaluate(CUT_OFF)]


def on(tab, screen, theme="light"):
    tab.page.set_viewport_size(screen)
    tab.page.emulate_media(color_scheme=theme)
    tab.page.wait_for_function(
        "theme => getComputedStyle(document.querySelector('.stApp')).colorScheme == theme", arg=theme
    )
    return tab.settle()


@pytest.mark.parametrize("page", PAGES)
def test_a_page_is_whole_and_accessible(visit, page):
    tab = visit(page, district="Karnal", crop="wheat")
    assert tab.page.get_by_test_id("stAlertContentError").all_inner_texts() == []
    assert faults(on(tab, LAPTOP)) + faults(on(tab, PHONE, "dark")) == []


def test_the_methods_are_in_the_bar_of_a_laptop(visit):
    header = on(visit(), LAPTOP).page.get_by_test_id("stHeader")
    for title in ("District", "Explain", "Fuzzy rules", "Uncertainty"):
        assert header.get_by_role("link", name=title).first.is_visible()


def test_a_phone_has_the_pickers_a_readable_map_and_the_guide(visit):
    tab = on(visit("map", state="Haryana", crop="wheat", tour_story=1), PHONE)
    crop = tab.page.get_by_test_id("stMain").get_by_role("combobox", name="Crop")
    crop.click()
    crop.fill("Rice")
    crop.press("Enter")
    assert tab.settle().link["crop"] == "rice"

    canvas = tab.page.locator(".stDeckGlJsonChart canvas")
    area = canvas.bounding_box()
    assert 0 <= area["x"] < area["x"] + area["width"] <= PHONE["width"]
    assert canvas.evaluate("canvas => getComputedStyle(canvas).touchAction") == "manipulation"
    name = tab.page.locator(".cc-map-names span", has_text="Sirsa")
    assert name.evaluate("name => getComputedStyle(name).opacity") == "1"
    # Sirsa is the state's north-west corner.
    at = name.bounding_box()
    assert at["height"] >= 12
    assert area["x"] < at["x"] < area["x"] + area["width"] / 3
    assert area["y"] < at["y"] < area["y"] + area["height"] / 2

    assert tab.page.get_by_role("button", name="Next").bounding_box()["y"] < PHONE["height"]
    tab.page.mouse.move(area["x"] + area["width"] / 2, area["y"] + 20)
    tab.page.mouse.wheel(0, 200)
    tab.page.wait_for_function("document.querySelector('.stMain').scrollTop > 100")
