import re

LATUR = {"state": "Maharashtra", "district": "Latur", "crop": "soybean", "model": "linear"}


def test_the_guidelines_example_can_be_pasted_and_outlasts_a_page_change(visit):
    tab = visit("insurance", district="Ludhiana", crop="wheat", model="linear", unit="kg/ha")
    assert "Download the ministry's yield records" in tab.words
    tab.page.get_by_text("Seven yields", exact=True).click()
    tab.page.get_by_role("textbox", name="Yields of the last").fill("4500, 3750, 2000, 4250, 1800, 4300, 1750")
    tab.page.keyboard.press("Enter")
    assert "3,008 kg/ha is 80% of 3,760 kg/ha" in tab.settle().words
    tab.page.get_by_text("90%", exact=True).last.click()
    words = tab.settle().go_to("Forecast").go_to("Insurance").words
    assert "3,384 kg/ha is 90% of 3,760 kg/ha" in words
    assert "Year 5 (1,800) and Year 7 (1,750)" in words
    assert visit("insurance", **tab.link).answer == tab.answer


def test_the_records_give_a_threshold_and_a_backtest(open_app, with_records):
    app = open_app("insurance", **LATUR, year=2026)
    for words in (
        "The chance of a claim on kharif soybean in Latur is",
        "are not the latest seven",
        "claims were expected in",
    ):
        assert words in app.words
    assert "The yield recorded in 2015-16" in app.selectbox(key="pick_year").select("2015-16").run().words


def test_a_notified_threshold_belongs_to_its_district(open_app):
    app = open_app("insurance", **LATUR)
    app.segmented_control(key="insurance_source").set_value("notified").run()
    assert "Threshold yield 0.90 t/ha" in app.number_input(key="insurance_threshold").set_value(900).run().words
    assert "What is the chance" in app.selectbox(key="pick_district").select_index(1).run().words


def test_bad_yields_get_a_sentence(open_app):
    app = open_app("insurance", **LATUR)
    app.segmented_control(key="insurance_source").set_value("entered yields").run()
    assert "takes 7 yields, not 2" in app.text_input(key="insurance_yields").set_value("900 1100").run().words
    assert "'**a**' is not a yield" in app.text_input(key="insurance_yields").set_value("**a**").run().words


def test_wrong_terms_in_a_link_give_way_to_the_defaults(open_app):
    wrong = {"cover_indemnity": 85, "cover_sum": "nan", "cover_threshold_481_soybean_kharif": -1}
    app = open_app("insurance", **LATUR, cover_source="notified", **wrong)
    assert [box.value for box in app.number_input] == [60_000, None]
    assert app.segmented_control(key="insurance_indemnity").value == 80


def test_a_whole_state_is_offered_the_records(open_app):
    assert "to work out each district's threshold" in open_app("insurance", state="Bihar").words


def claim_pct(app):
    return float(re.search(r"([\d.]+)% of the sum insured", app.words)[1])


def test_a_whole_states_claims_follow_its_terms_and_lead_to_a_district(open_app, with_records):
    app = open_app("insurance", state="Goa", crop="rice", model="linear", cover_part="crop")
    assert "assumes that 30% of each crop's area is insured" in app.words
    before = claim_pct(app)
    assert "assumes that 60% of" in app.number_input(key="insurance_insured").set_value(60).run().words
    app.number_input(key="insurance_sum_rice").set_value(45_000).run()
    assert "for a hectare: rice ₹45,000" in app.words
    app.segmented_control(key="insurance_indemnity").set_value(90).run()
    assert claim_pct(app) > before
    app.selectbox(key="pick_district").select_index(2).run()
    assert "The chance of a claim on" in app.words
    assert "Claims on yields in Goa" in next(b for b in app.button if b.label == "All of Goa").click().run().words
