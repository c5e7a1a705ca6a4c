from cropcore import Forecaster
from cropcore.text import wording
from tests.pages.conftest import Connection

PUNJAB = {"state": "Punjab", "year": 2026, "model": "linear", "unit": "kg/ha"}
REPORT = b'District,Crop,Year,Area sown (ha)\nMoga,wheat,2026-27,"1,00,000"\n'


def overrule(app, figure, reason):
    app.text_input(key="overrule_figure").set_value(figure)
    app.text_input(key="overrule_reason").set_value(reason)
    return app.button(key="overrule_send").click().run()


def test_the_offices_figures_are_kept_issued_and_revised(open_app):
    app = open_app("estimate", who := Connection.remote(), **PUNJAB)
    next(box for box in app.text_input if box.label == "Title").set_value("First estimate").run()
    app.button(key="issue_estimate").click().run()
    assert "issued on" in app.words and "First estimate" in [box.value for box in app.text_input]

    app = open_app("estimate", who, **PUNJAB)
    app.main.file_uploader[0].set_value(("sown.csv", REPORT, "text/csv")).run().button(key="use_areas").click().run()
    app.selectbox(key="overrule_crop").select("wheat").run()
    app.selectbox(key="overrule_part").select("Ludhiana").run()
    app.selectbox(key="overrule_measure").select("yield_t_ha").run()
    assert "needs a reason" in overrule(app, "3,000", "").words
    assert "check its unit" in overrule(app, "30,000", "Hail").words
    overrule(app, "3,000", "<i>Hail</i>")
    next(box for box in app.text_input if box.label.startswith("Target")).set_value("9,999").run()

    words = open_app("estimate", who, **PUNJAB).words
    expected = Forecaster.load().estimate(
        state="Punjab",
        year=2026,
        model="linear",
        areas=[{"district": "Moga", "crop": "wheat", "area_ha": 1e5}],
        overrules=[{"crop": "wheat", "district": "Ludhiana", "yield_t_ha": 3, "reason": "a"}],
    )
    for said in (wording.tonnes(expected.row("foodgrains").production_t), "<i>Hail</i>", "is revised by", "over 99%"):
        assert said in words
    assert "edited in 1 of" in open_app("estimate", who, view="crop", **PUNJAB).words
    assert "Hail" not in open_app("estimate", who, view="issued", **PUNJAB).words
    assert "Hail" not in open_app("estimate", Connection.remote(), **PUNJAB).words
    assert "Hail" not in next(each for each in app.button if each.label.startswith("Restore")).click().run().words
