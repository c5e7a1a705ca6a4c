import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from fastapi.testclient import TestClient
from python_calamine import CalamineWorkbook

from cropcore import InputError, Scenario
from cropcore.api import create_app
from cropcore.catalog import costs, crops, districts, water_needs
from cropcore.features import irrigation
from scripts import build_costs

RICE, MAIZE = crops.find("rice"), crops.find("maize")
COLUMNS = ["crop", "area_change_ha", "production_change_t", "income_change_inr", "water_change_m3"]


@pytest.fixture(scope="module")
def punjab(forecaster):
    return forecaster.switch("rice", "maize", 20, state="Punjab")


def steady(rain_mm):
    """Six growing months, each with 5 mm of evapotranspiration a day."""
    growing, months = np.arange(12)[None] >= 6, np.ones((1, 12))
    return SimpleNamespace(growing=growing, evapotranspiration_mm_day=5 * months, rain_mm=rain_mm * months)


def said(switch):
    return " ".join(map(str, switch.cautions))


def test_the_cost_tables_are_what_the_source_files_give(shared):
    assert all(path.read_text("utf-8") == text for path, text in build_costs.build(shared / "data").items())


def test_a_survey_is_raised_as_the_all_india_cost_rose():
    assert costs.find(RICE, "Punjab", 2026).at(4) == pytest.approx(58_783 * 1627 / 1293, rel=0.001)


def test_a_state_without_a_sound_survey_pays_indias_cost_on_paddy_or_seed_cotton():
    assert costs.find(RICE, "West Bengal", 2026).at(2.01) == pytest.approx(30 * 1627)
    assert costs.find(crops.find("cotton"), "Tripura", 2026).at(0.34) == pytest.approx(10 * 5511)
    assert math.isnan(costs.find(crops.find("tobacco"), "Gujarat", 2026).at(2))


def test_every_crop_has_water_needs_with_sources():
    for crop in crops.table():
        assert water_needs.find(crop).days > 60
        assert all(" " in str(water_needs.source(crop, figure)) for figure in water_needs.FIGURES)


def test_water_in_steady_weather_is_the_sum_done_by_hand():
    maize_mm = 5 * (20 * 0.3 + 35 * 0.75 + 40 * 1.2 + 30 * 0.775)
    dry = irrigation.season(water_needs.find(MAIZE), steady(0))
    assert [*dry.consumed_mm, *dry.applied_mm] == pytest.approx([maize_mm, maize_mm / 0.6])
    assert irrigation.season(water_needs.find(MAIZE), steady(400)).applied_mm == 0
    flat = replace(water_needs.find(RICE), kc_initial=1.1, kc_mid=1.1, kc_end=1.1)
    paddy_mm = 120 * 5.5 + 300 + 105 * 5 - 55 * 120 / 30.4
    assert irrigation.season(flat, steady(100)).applied_mm == pytest.approx(paddy_mm)


def test_a_fifth_of_punjabs_rice_to_maize_is_credible(punjab):
    """Paddy there is reported to take 1,200 to 1,500 mm, and to pay far better than maize."""
    (_, rice), (_, maize) = punjab.per_hectare.iterrows()
    assert 5e5 < punjab.moved_ha.sum() < 8e5
    assert 11_000 < rice.water_m3_ha < 16_000
    assert 2_000 < maize.water_m3_ha < 0.5 * rice.water_m3_ha
    assert 30_000 < rice.income_inr_ha - maize.income_inr_ha < 90_000
    assert punjab.total.water_change_m3 < punjab.consumed_change_m3 < 0


def test_the_rows_add_up_and_rice_is_sold_as_paddy(forecaster, punjab):
    rice, table = forecaster.predict("rice", state="Punjab", year=punjab.query.year), punjab.table.set_index("crop")
    assert table.area_change_ha.tolist() == pytest.approx(rice.area_ha.sum() * np.array([-0.2, 0.2, 0]))
    assert table.production_change_t.rice == pytest.approx(-0.2 * rice.total().production_t)
    sales_inr = table.production_change_t.rice / 0.67 * 10 * punjab.old.terms.price.inr_per_quintal
    cost_inr = table.area_change_ha.rice * costs.find(RICE, "Punjab", punjab.query.year).inr_ha
    assert table.income_change_inr.rice == pytest.approx(sales_inr - cost_inr)
    for name in COLUMNS[2:]:
        assert [table[name].iloc[:2].sum(), punjab.districts[name].sum()] == pytest.approx([table[name].total] * 2)
        assert (table[name.replace("change", "lower")] < table[name]).all()
        assert (table[name.replace("change", "upper")] > table[name]).all()


def test_at_the_break_even_price_income_stays(forecaster, punjab):
    terms = {"maize": {"inr_per_quintal": punjab.break_even_inr_per_quintal}}
    even = forecaster.switch("rice", "maize", 20, terms, state="Punjab")
    assert even.total.income_change_inr == pytest.approx(0, abs=1e4)
    assert 0.3 < even.pays_probability < 0.7


def test_a_district_alone_is_as_it_is_in_its_state(forecaster, punjab):
    assumed = punjab.districts[punjab.districts.to_yield_is_assumed].iloc[0]
    alone = forecaster.switch("rice", "maize", 20, district=assumed.district_code)
    assert alone.total[COLUMNS[2:]].tolist() == pytest.approx(assumed[COLUMNS[2:]].tolist(), rel=1e-4)
    assert f"{assumed.district} has no record of kharif maize" in said(alone)
    maize = forecaster.predict("maize", state="Punjab", season="kharif", year=punjab.query.year)
    assert assumed.to_t_ha == pytest.approx(maize.mean(maize.yield_t_ha))


def test_a_state_without_the_new_crop_keeps_its_area(forecaster):
    switch = forecaster.switch("rice", "jute", 10)
    assert "Punjab" in said(switch).partition("No area moves in")[2]
    assert "Punjab" not in districts.table().state[switch.districts.district_code].tolist()


def test_without_a_price_there_is_no_income_until_one_is_entered(forecaster):
    unpriced = forecaster.switch("wheat", "potato", state="Uttar Pradesh")
    assert math.isnan(unpriced.total.income_change_inr)
    assert "potato has no support price" in said(unpriced)
    priced = forecaster.switch("wheat", "potato", terms={"potato": {"inr_per_quintal": 900}}, state="Uttar Pradesh")
    assert math.isfinite(priced.total.income_change_inr)
    assert "no known cost" in said(forecaster.switch("wheat", "tobacco", state="Gujarat"))


def test_irrigated_land_stays_irrigated(forecaster):
    terms = forecaster.switch("rice", "pigeonpea", terms={"rice": {"irrigated_pct": 100}}, state="Bihar").terms
    row = terms.set_index(["crop", "term"]).loc["pigeonpea", "irrigated_pct"]
    assert row.value == pytest.approx(100)
    assert "stays irrigated" in str(row.source)


def test_a_summer_crop_is_not_passed_off_as_wheats_rival(forecaster, punjab):
    assert "sown months apart" in said(forecaster.switch("wheat", "moong", state="Punjab"))
    assert "sown months apart" not in said(punjab)


def test_a_drought_takes_more_water_and_a_rainfed_crop_none(forecaster, punjab):
    asked = {"state": "Punjab", "scenario": Scenario(monsoon_rain_pct=-50)}
    dry = forecaster.switch("rice", "maize", 20, {"maize": {"irrigated_pct": 0}}, **asked).per_hectare.water_m3_ha
    assert dry.rice > 1.05 * punjab.per_hectare.water_m3_ha.rice
    assert dry.maize == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("wheat",), "one season"),
        (("rice",), "another crop"),
        (("jute",), "no recent record of jute"),
        (("maize", 0), "share"),
        (("maize", 101), "share"),
        (("maize", 20, {"wheat": {"days": 100}}), "between rice and maize"),
        (("maize", 20, {"maize": {"price": 100}}), "no term called"),
        (("maize", 20, {"maize": {"days": "many"}}), "days of maize"),
        (("maize", 20, {"maize": 5}), "by crop"),
    ],
)
def test_what_cannot_be_planned_is_refused(forecaster, arguments, words):
    with pytest.raises(InputError, match=f"(?i){words}"):
        forecaster.switch("rice", *arguments, state="Punjab")


def test_every_interface_gives_the_same_figures(forecaster, cropcore, tmp_path):
    terms = {"maize": {"cost_inr_ha": 60000}}
    expected = forecaster.switch("rice", "maize", 10, terms, state="Punjab").table
    words = "switch --state Punjab --from rice --to maize --share 10 --set maize.cost_inr_ha=60,000"
    printed = cropcore(f"{words} --format csv").rows()
    assert list(printed)[:5] == COLUMNS
    assert printed.crop.tolist() == ["rice", "maize", "total"]
    assert printed[COLUMNS[1:]].to_numpy() == pytest.approx(expected[COLUMNS[1:]].to_numpy())
    assert len(cropcore(f"{words} --by-district --format csv").rows()) == 23
    assert cropcore(f"{words} --out", book := tmp_path / "plan.xlsx").status == 0
    assert "Districts" in CalamineWorkbook.from_path(book).sheet_names

    client = TestClient(create_app(lambda: forecaster))
    asked = {"state": "Punjab", "from_crop": "rice", "to_crop": "maize", "share_pct": 10, "terms": terms}
    assert client.post("/switch", json=asked).json()["rows"][2] == pytest.approx(expected.iloc[2].to_dict())
    assert client.post("/switch", json=asked | {"format": "pdf"}).content.startswith(b"%PDF")
    assert client.post("/switch", json=asked | {"to_crop": "wheat"}).json()["field"] == "to_crop"
