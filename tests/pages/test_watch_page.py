import re

KARNATAKA = {"state": "Karnataka", "crop": "rice", "model": "linear"}


def test_the_months_are_kept_in_the_link(open_app):
    app = open_app("watch", **KARNATAKA, year=2026)
    assert "no declaration of drought" in app.words
    assert "Karnataka, August 2026" in app.selectbox(key="watch_as_of").select("2026-08").run().words
    assert "crore since June" in app.selectbox(key="watch_since").select("2026-06").run().words
    assert open_app("watch", **app.query_params).words == app.words


def test_a_month_that_cannot_be_compared_gives_way_to_the_one_before(open_app):
    assert "crore since July" in open_app("watch", **KARNATAKA, as_of="2026-08", watch_since="2031-01").words


def test_a_typed_price_values_a_crop_that_has_none(open_app):
    app = open_app("watch", **KARNATAKA, as_of="2026-08")
    app.selectbox(key="watch_priced").select("onion").run().number_input(key="watch_price_onion").set_value(1500).run()
    assert "for a quintal: onion ₹1,500" in app.words


def test_a_selected_district_has_its_crops_listed(open_app):
    app = open_app("watch", **KARNATAKA, district="Kalaburagi", as_of="2026-08")
    assert re.search(r"Kalaburagi [^.]* Main cause .*Pigeonpea Early growth", app.words)


def test_a_past_season_is_offered_the_records(open_app):
    assert "to replay a past season" in open_app("watch", **KARNATAKA, year=2015).words
