import io
from pathlib import Path

import pandas as pd
import pytest

from cropcore import Message
from cropcore.intake import additions
from cropcore.intake.additions import Additions
from cropcore.sources import pins, update
from tests.data.conftest import local_server
from tests.data.test_power import daily_point
from tests.pages.conftest import Connection

YIELDS = b"""District;Crop;Year;Yield
Ludhiana;wheat;2022-23;5900
Ludhiana;wheat;2025-26;6100
Bilaspur;wheat;2025-26;2000
"""
WEATHER = b"district,month,temperature_departure_c\nLudhiana,2026-11,3\n<i>*Nowhere*</i>,2026-11,1\n"
SCENARIOS = Path(__file__).parents[2] / "assets" / "templates" / "scenarios.csv"


def upload(app, name, content):
    return app.main.file_uploader[0].set_value((name, content, "text/csv")).run()


def click(app, label):
    return next(button for button in app.main.button if button.label == label).click().run()


def answer(app, run=True, **choices):
    for words, choice in choices.items():
        next(box for box in app.main.selectbox if words in box.label).set_value(choice)
    return app.run() if run else app


def test_the_download_is_offered_until_it_is_done(open_app, shared, monkeypatch):
    monkeypatch.setenv("CROPCORE_MIRROR", str(shared / "data"))
    app = open_app("data", state="India", model="linear")
    assert "Districts that borrow, of 784 in India" in app.words
    assert "have been downloaded" in click(app, "Download records").words


def test_every_data_set_is_credited_and_every_check_counted(open_app):
    assert {row["dataset"] for row in pins.credit_table()} >= set(pins.listing())
    app = open_app("data", view="sources", model="linear")
    assert "India Meteorological Department" in app.table[0].value.to_csv()
    assert "Area under 100 ha" in app.words


@pytest.mark.usefixtures("with_records")
def test_yields_are_asked_about_previewed_added_for_one_visitor_and_undone(open_app):
    app = upload(open_app("data", view="own", model="linear"), "*ours*.csv", YIELDS)
    assert "Rows read 0" in app.words
    assert "Add to my forecasts" not in [button.label for button in app.main.button]

    answer(app, Yield="kg/ha")
    assert "Left out 1 Older values replaced 1" in app.words
    read, left_out, replaced = (frame.value for frame in app.dataframe)
    assert [*read.yield_t_ha, *replaced.new_t_ha] == pytest.approx([5.9, 6.1, 5.9])
    assert left_out.line.tolist() == [4]
    assert "Rows read 3" in answer(app, Bilaspur="Bilaspur in Chhattisgarh").words

    assert "Years since the last record 1 3 without them" in click(app, "Add to my forecasts").words
    assert "Your additions" not in open_app("data", view="own", model="linear").words
    assert not additions.path().exists()
    saved = app.session_state.workspace.workspace.export()
    assert "added already" in upload(app, "saved.zip", saved).words
    assert "Your additions" not in click(app, "Undo").words
    assert "*ours*.csv** · 3 yields" in click(app, "Add to my forecasts").words


def test_an_assumed_unit_can_be_overruled_and_yields_wait_for_the_records(open_app):
    content = b"State,District,Crop,Crop_Year,Season,Area,Production\nPunjab,Ludhiana,Wheat,2024,Rabi,1000,2000\n"
    app = upload(open_app("data", view="own", model="linear"), "ministry.csv", content)
    assert app.dataframe[0].value.yield_t_ha[0] == 2
    assert answer(app, area="acres").dataframe[0].value.yield_t_ha[0] == pytest.approx(4.942, abs=1e-3)
    assert answer(app, area="hectares").dataframe[0].value.yield_t_ha[0] == 2
    assert "Download the ministry's yield records to add these yields" in app.words
    assert "has no row of headings" in upload(app, "notes.csv", b"some,notes\n1,2\n").words


def test_current_weather_is_added_and_its_absence_is_survived(open_app, monkeypatch):
    with local_server(monkeypatch) as power:
        monkeypatch.setenv("CROPCORE_POWER_URL", power.address)
        power.answer = lambda path: daily_point(path, available_to="2026-12-20")
        app = open_app("data", view="weather", year=2026, model="linear")
        assert power.asked == []
        assert "Months of temperature known 7 of 12 2 without them" in click(app, "Get weather for Ludhiana").words
        assert "no new whole month" in click(app, "Get weather for Ludhiana").words
    click(app, "Get weather for all of Punjab")
    assert "does not answer" in app.words
    assert "Months of temperature known 7" in app.words


def test_an_update_reaches_every_visitor_and_only_the_server_can_ask(open_app, monkeypatch):
    def run(shipped, progress):
        progress(1, 2)
        rows = pd.DataFrame({"district_code": [36], "month": [323], "rain_pct": [-50.0]})
        additions.update(lambda _: Additions().add(update.WEATHER_ADDITION, rows))
        failure = Message("home.locked", path=additions.path())
        return update.Outcome([Message("weather.observed_to", rain=323, temperature=323)], [failure])

    monkeypatch.setattr(update, "run", run)
    words = click(open_app("data", view="weather", model="linear"), "Update now").words
    assert all(
        part in words for part in ("now observed to December 2026", "1 report of weather", "writing additions.zip")
    )
    far = open_app("data", Connection.remote(), view="weather", model="linear")
    assert "1 stored addition for everyone" in far.words
    assert [button.label for button in far.main.button if not button.disabled] == []


def test_a_damaged_store_names_its_remedy_and_no_folder(open_app, home):
    home.mkdir()
    additions.path().write_bytes(b"torn")
    words = open_app("data", Connection.remote()).words
    assert words.startswith("additions.zip is damaged; run `cropcore data restore`")


def test_the_records_that_were_set_aside_are_listed_by_reason(open_app, pulled_home, monkeypatch):
    asked = {"view": "cleaning", "state": "Goa", "crop": "rice", "model": "linear"}
    assert "Download the ministry's yield records to list them" in open_app("data", **asked).words
    monkeypatch.setenv("CROPCORE_HOME", str(pulled_home))
    app = open_app("data", **asked).selectbox(key="cleaning_reason").select("records.unit_slip").run()
    rows = app.dataframe[0].value.query("Crop == 'Kharif rice' and Year == '2022-23'")
    assert len(rows) and (rows["As published (t/ha)"] / rows["As used (t/ha)"]).round().eq(10).all()


def test_a_sowing_report_and_an_estimate_are_counted_as_what_they_are(open_app):
    app = open_app("data", view="own", model="linear")
    for table in (
        b"District,Crop,Year,Area (ha)\nLatur,Soybean,2026,490000",
        b"State,Crop,Year,Yield (t/ha)\nPunjab,Wheat,2025,5",
    ):
        click(upload(app, "report.csv", table), "Add to my forecasts")
    assert "They also use 1 sown area and 1 estimate added here" in app.words


def test_a_batch_is_summarised_and_a_bad_line_named(open_app):
    app = upload(open_app("data", view="batch", model="linear"), "cases.csv", SCENARIOS.read_bytes())
    cases = app.dataframe[0].value.set_index("scenario")
    assert cases.place.tolist() == ["Ludhiana", "Maharashtra", "Maharashtra", "Odisha"]
    assert cases.change_pct["Weak monsoon"] < cases.change_pct["Weak monsoon with more irrigation"]
    mixed = b"crop,district,rain_pct\ntea,,\nwheat,36.0,-10\nwheat,36,lots\n"
    assert "Line 2: There is no crop called 'tea'" in upload(app, "mixed.csv", mixed).words
    assert "Line 4: 'lots' is not a number" in app.words
    assert app.dataframe[0].value.place.tolist() == ["Ludhiana"]


def test_in_a_browser_an_upload_stays_text_is_downloaded_again_and_reaches_the_forecast(visit):
    tab = visit("data", view="own", year=2026, model="linear")
    tab.page.locator("input[type=file]").set_input_files({"name": "w.csv", "mimeType": "text/csv", "buffer": WEATHER})
    tab.page.get_by_text("What was read").wait_for()
    assert "<i>*Nowhere*</i>" in tab.settle().words
    tab.click("Add to my forecasts")
    with tab.page.expect_download() as download:
        tab.page.locator(".st-key-download_1 button").click()
    rows = pd.read_csv(io.BytesIO(Path(download.value.path()).read_bytes()))
    assert rows[["district", "month", "temperature_departure_c"]].to_numpy().tolist() == [["Ludhiana", "2026-11", 3]]
    assert "Temperature is observed in 3 months, from May 2026 to November 2026" in tab.go_to("Forecast").words
