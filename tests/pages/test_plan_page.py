PUNJAB = {"state": "Punjab", "district": "all", "crop": "rice"}


def test_a_switch_follows_its_link_and_its_controls(open_app):
    app = open_app("plan", **PUNJAB, switch_to="maize", switch_share=10)
    assert "Moving 10% of Punjab's rice to maize would save" in app.words
    assert "no record of kharif maize" in app.words
    app.slider(key="switch_share").set_value(30).run()
    assert "Moving 30% of" in app.words
    assert app.query_params["switch_share"] == "30"


def test_a_visitors_own_price_changes_the_answer(open_app):
    assert "earn farmers" in open_app("plan", **PUNJAB, switch_to="maize", price_maize=9000).words


def test_a_link_with_nonsense_still_opens(open_app):
    app = open_app("plan", **PUNJAB, switch_to="<b>", switch_share="nan", switch_year="x", switch_rice_days="0")
    assert "Moving 20% of Punjab's rice" in app.words


def test_a_crop_with_a_season_to_itself_has_nowhere_to_go(open_app):
    assert "No other crop of the annual season" in open_app("plan", **PUNJAB | {"crop": "sugarcane"}).words


def test_an_uploaded_file_is_scored(open_app):
    app = open_app("plan", plan="score")
    content = b"State,Crop,Year,Forecast (kg/ha)\nPunjab,Wheat,2022-23,4900\nPunjab,Wheat,2003-04,4000"
    app.file_uploader[0].set_value(("ours.csv", content, "text/csv")).run()
    assert "1 case is too few" in app.words
    assert "1 case or row was left out" in app.words


def test_the_picker_puts_a_climate_in_the_link_and_shows_it_over_past_seasons(open_app):
    app = open_app("what_if")
    app.selectbox(key="what_if_pathway").select("ssp585").run()
    app.selectbox(key="what_if_climate_year").select(2080).run()
    assert app.query_params["climate"] == "ssp585:2080"
    assert all(words in app.words for words in ("chance of a bad year would go from 20%", "CO2", "extrapolating"))
    app.segmented_control(key="linked_view").set_value("result").run()
    assert "one season's weather" in app.words
    assert "chance of a bad year" not in app.words


def test_the_opening_district_has_a_plan(open_app):
    assert "Moving 20% of Ludhiana's wheat to mustard" in open_app("plan").words
