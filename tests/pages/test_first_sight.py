"""The search box, a district's main crop, and its view of all crops."""

import pytest

from cropcore import Forecaster, InputError
from cropcore.catalog import crops, districts
from tests.pages.test_shell import link, pick

LATUR = districts.find("Latur")


def search(app, text):
    app.session_state.search = None
    box = app.selectbox(key="search")
    box.options.append(text)
    return box.set_value(text).run()


def test_a_district_comes_with_its_main_crop_until_a_crop_is_chosen(open_app):
    app = pick(pick(open_app(**link(open_app())), "state", "Maharashtra"), "district", str(LATUR.code))
    assert link(app).items() >= {"district": "Latur", "crop": "soybean", "season": "kharif"}.items()
    assert not app.warning
    app = pick(pick(app, "crop", "chickpea"), "district", str(districts.find("Nanded").code))
    assert link(app).items() >= {"district": "Nanded", "crop": "chickpea"}.items()


def test_a_link_keeps_its_crop(open_app):
    app = pick(open_app(district="Nanded", crop="wheat"), "district", str(LATUR.code))
    assert link(app).items() >= {"district": "Latur", "crop": "wheat"}.items()


def test_a_crop_whose_records_stopped_says_when(open_app):
    forecaster = Forecaster.shared()
    crop, year = next((crop, year) for crop, year in forecaster.choices.absent(LATUR.state, LATUR).items() if year)
    assert (
        year == forecaster.bundle.last_areas().query("district_code == @LATUR.code and crop == @crop.name").year.max()
    )
    assert f"the last is of {year}-" in pick(open_app(district="Latur"), "crop", crop.name).words


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Osmanabad", {"district": "Dharashiv", "crop": "soybean"}),
        ("लातूर", {"district": "Latur"}),
        ("sangr", {"district": "Sangrur"}),
        ("Bilaspur, Chhattisgarh", {"district": "Bilaspur", "state": "Chhattisgarh"}),
        ("orissa", {"state": "Odisha", "district": "all"}),
        ("धान", {"district": "Ludhiana", "crop": "rice"}),
    ],
)
def test_search_finds_any_name(open_app, text, found):
    assert link(search(open_app("uncertainty"), text)).items() >= found.items()


@pytest.mark.parametrize(
    ("text", "said"),
    [("Ludhianna x", "did you mean Ludhiana"), ("a=b", "No state, district or crop is"), ("Bilaspur", "Which 'Bil")],
)
def test_search_never_guesses(open_app, text, said):
    app = search(open_app(), text)
    assert said in app.words
    assert "Wheat in Ludhiana is forecast" in app.words


def test_a_collector_finds_her_district_and_a_crop_by_keyboard(visit):
    tab = visit()
    tab.page.get_by_role("combobox", name="Search").focus()
    tab.page.keyboard.type("Latur")
    tab.page.keyboard.press("Enter")
    tab.page.get_by_role("heading", name="In Latur").wait_for()
    figure = tab.settle().page.locator("[class*=st-key-cards_] .cc-value b").first.inner_text()
    tab.page.get_by_role("combobox", name="Search").focus()
    for _ in range(6):
        tab.page.keyboard.press("Tab")
        if tab.page.evaluate("document.activeElement.innerText").startswith("Kharif soybean"):
            break
    tab.page.keyboard.press("Enter")
    tab.page.get_by_role("heading", name=f"Kharif soybean in Latur is forecast to yield {figure} t/ha").wait_for()


def test_the_overview_agrees_with_each_forecast_and_with_the_watch():
    forecaster = Forecaster.shared()
    overview = forecaster.overview(district="Latur", year=2026, as_of="2026-09", level=80)
    rows = overview.table
    assert {crops.find(*names) for names in zip(rows.crop, rows.season, strict=True)} == set(
        forecaster.choices.crops(LATUR.state, LATUR)
    )
    assert rows.area_ha.is_monotonic_decreasing
    assert overview.main.area_ha.sum() >= 0.95 * rows.area_ha.sum() > overview.main.area_ha[:-1].sum()
    alone = forecaster.forecast("soybean", district="Latur", year=2026, as_of="2026-09", level=80)
    assert rows.iloc[0][alone.columns].tolist() == alone.iloc[0].tolist()
    watched = forecaster.watch(state=LATUR.state, as_of="2026-09").districts.set_index("district_code")
    assert overview.rain.departure_pct == pytest.approx(watched.rain_pct[LATUR.code])
    with pytest.raises(InputError, match="one district"):
        forecaster.overview(state="Goa")


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"state": "Goa"}, "Choose a district of Goa"),
        ({"district": "Ludhiana", "year": 2018}, "to compare a past year with its normal"),
        ({"district": "Ludhiana", "year": 2027}, "not yet sown"),
    ],
)
def test_the_district_page_without_a_district_a_normal_or_rain(open_app, asked, said):
    app = open_app("district", **asked)
    assert said in " ".join([app.words, *(box.label for box in app.main.selectbox)])


def test_an_irrigated_share_that_the_areas_contradict_is_not_shown(open_app):
    def label(district):
        sliders = open_app("what_if", district=district, crop="rice").slider
        return next(slider.label for slider in sliders if slider.label.startswith("Irrigated"))

    assert label("Purba Bardhaman").endswith("not known")
    assert label("Ludhiana").endswith("100%")
