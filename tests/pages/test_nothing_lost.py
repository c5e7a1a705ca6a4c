"""What a visitor adds or types is still there, is theirs alone, and is read as it was meant."""

import io
import json
import signal
import zipfile
from contextlib import suppress

import pandas as pd
import pytest
import requests
from playwright import sync_api
from pypdf import PdfReader

from components import access
from cropcore import Forecaster
from cropcore.intake import additions
from tests.pages.conftest import Connection, Tab, serving
from tests.pages.test_data_page import answer, click, upload

GOA = {"state": "Goa", "crop": "rice", "year": 2026, "model": "linear"}
OWN = {"view": "own", "year": 2026, "model": "linear"}
RULES = {"format_version": 1, "crop": "wheat", "season": "rabi", "yield_unit": "share of a normal year's", "edges": []}
RULES |= {"rules": [{"if": {}, "then": "high", "confidence": 1}]}


def weather(departure_c):
    return f"district,month,temperature_departure_c\nLudhiana,2026-12,{departure_c}\n".encode()


def add(app, name, content):
    return click(upload(app, name, content), "Add to my forecasts")


def link(app):
    return {name: value if isinstance(value, str) else value[0] for name, value in app.query_params.items()}


def menu(app):
    """AppTest forgets at each run that an expander was open."""
    app.session_state.workspace_menu = True
    return app.run()


@pytest.mark.parametrize("who", [Connection(), Connection.remote()], ids=["own machine", "shared server"])
def test_files_rules_and_plans_are_there_on_the_next_visit(open_app, who):
    add(open_app("data", who, **OWN), "winter.csv", weather(3))
    upload(open_app("fuzzy", who), "rules.json", json.dumps(RULES).encode())
    open_app("what_if", who, view="plans", rain_pct=-20, model="linear").button(key="save_plan_a").click().run()

    def found(visitor):
        return [
            "winter.csv" in open_app("data", visitor, **OWN).words,
            "Your rules give" in open_app("fuzzy", visitor).words,
            "With rain -20%" in open_app("what_if", visitor, view="plans", model="linear").words.replace("−", "-"),
        ]

    assert found(who) == [True] * 3
    assert found(Connection.remote()) == [False] * 3
    assert len(additions.load().items) == (who == Connection())


def test_a_then_b_then_a_again_applies_a(open_app):
    app = open_app("data", Connection(), **OWN)
    for name, departure_c in (("a.csv", 3), ("b.csv", -1), ("a.csv", 3)):
        add(app, name, weather(departure_c))
        assert additions.load().weather.temperature_c.tolist() == [departure_c]
    assert click(app, "Undo").words.count("a.csv") == 1


def test_answers_chosen_just_before_add_are_applied(open_app):
    app = upload(open_app("data", Connection(), **OWN), "two.csv", weather(3) + b"Bilaspur,2026-12,2\n")
    click(answer(app, run=False, Bilaspur="Bilaspur in Chhattisgarh"), "Add to my forecasts")
    assert sorted(additions.load().weather.temperature_c) == [2, 3]


def test_opening_a_plan_keeps_typed_weather_and_so_does_another_season(open_app):
    typed = [{"month": "2027-03", "temperature_c": 4.0}]
    asked = {"view": "plans", "plan_a": "irrigation_points=10", "year": 2026, "model": "linear"}
    app = open_app("what_if", **asked, observed=json.dumps(typed))
    app.button(key="open_plan_a").click().run()
    assert (link(app)["irrigation_points"], json.loads(link(app)["observed"])) == ("10", typed)
    for picker, choice, counts in (("year", "2027-28", False), ("year", "2026-27", True), ("crop", "rice", False)):
        app.run().selectbox(key=f"pick_{picker}").select(choice).run()
        assert (len(app.error), json.loads(link(app)["observed"])) == (0, typed)
        assert ("outside this season" in app.words) != counts


def test_a_link_carries_plans_only_when_asked_and_overwrites_none(open_app):
    asha, ravi, compare = Connection.remote(), Connection.remote(), {"view": "plans", "model": "linear"}
    for who, change in ((ravi, {"fertiliser_pct": 5}), (asha, {"irrigation_points": 20})):
        app = open_app("what_if", who, **compare, **change).button(key="save_plan_a").click().run()
    assert "plan_a" not in link(app)
    sent = link(click(app.run(), "Put these plans in the link"))
    assert asha.cookies[access.COOKIE] not in str(sent)

    app = open_app("what_if", ravi, **sent)
    assert "With irrigation +20 points. From the link" in app.words
    assert "With fertiliser +5%" in app.button(key="clear_plan_a").click().run().words


def test_the_menu_creates_opens_imports_and_deletes(open_app):
    app = menu(open_app("data", who := Connection.remote(), **OWN))
    app.text_input(key="workspace_name").set_value("*रबी*")
    next(button for button in app.sidebar.button if button.label == "Create").click().run()
    assert "winter.csv" in add(app, "winter.csv", weather(3)).words
    store = Forecaster.workspaces(who.cookies[access.COOKIE])
    exported = store.resume().export()
    assert "winter.csv" not in menu(app).selectbox(key="workspace_choice").select("Default").run().words
    menu(app).sidebar.file_uploader[0].set_value(("copy.zip", exported, "application/zip")).run()
    assert "winter.csv" in app.words and store.names() == ["Default", "*रबी*", "*रबी* 2"]
    assert "winter.csv" not in menu(app).button(key="workspace_delete").click().run().words
    assert store.names() == ["Default", "*रबी*"]


def test_a_full_server_says_so(open_app, monkeypatch):
    monkeypatch.setenv("CROPCORE_ALL_VISITORS_MB", "0")
    assert "are used up" in add(open_app("data", **OWN), "winter.csv", weather(3)).words
    app = open_app("what_if", view="plans", model="linear").button(key="save_plan_a").click().run()
    assert "are used up" in app.toast[0].value


@pytest.mark.parametrize(
    ("connection", "listens_on", "is_own", "is_at_server"),
    [
        (Connection(), "127.0.0.1", True, True),
        (Connection(), "0.0.0.0", False, True),
        (Connection(remote_ip="192.0.2.7"), "0.0.0.0", False, False),
        (Connection(headers=[*Connection().headers, ("X-Forwarded-Proto", "https")]), "127.0.0.1", False, False),
        (Connection(headers=[("Host", "localhost"), ("Origin", "https://crops.example")]), "127.0.0.1", False, False),
        (Connection(headers=[("Host", "crops.example"), ("Origin", "http://localhost")]), "127.0.0.1", False, False),
        (Connection(headers=[]), "127.0.0.1", False, False),
    ],
)
def test_only_the_person_at_the_server_changes_what_is_shared(open_app, connection, listens_on, is_own, is_at_server):
    app = open_app("outlook", connection, listens_on, state="Goa", crop="rice", year=2018, model="linear")
    assert app.session_state.workspace.workspace.is_command_lines == is_own
    assert app.button(key="download_records").disabled != is_at_server


def test_the_cookie_is_set_by_a_page_load_alone_and_hidden_from_scripts(server):
    def cookie(path="", **headers):
        reply = requests.get(f"{server}/{path}", headers={"Accept": "text/html"} | headers, timeout=90)
        return next((each for each in reply.cookies if each.name == access.COOKIE), None)

    first = cookie("outlook?state=Goa")
    assert first.has_nonstandard_attr("HttpOnly") and first.get_nonstandard_attr("SameSite") == "lax"
    assert cookie(Cookie=f"{access.COOKIE}={first.value}").value == first.value != cookie().value
    assert len(cookie(Cookie=f"{access.COOKIE}=short").value) == 64
    assert (first.secure, cookie(**{"X-Forwarded-Proto": "https"}).secure) == (False, True)
    assert cookie("_stcore/health", Accept="*/*") is None


def type_area(tab, text, key="Enter"):
    """Into the first district's cell. The table is a canvas, so the keyboard finds it."""
    grid = tab.page.get_by_test_id("stDataFrame").first
    grid.scroll_into_view_if_needed()
    cell = tab.page.get_by_test_id("glide-cell-1-0").and_(tab.page.locator("[aria-selected=true]"))
    # The canvas takes the focus a frame after the click, and on a busy machine the key can come first.
    for _ in range(10):
        grid.click(position={"x": 20, "y": 50})
        tab.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        tab.page.keyboard.press("ArrowRight")
        with suppress(sync_api.TimeoutError):
            cell.wait_for(state="attached", timeout=4000)
            break
    tab.page.keyboard.press("Enter")
    tab.page.locator(".gdg-input").fill(text)
    if key:
        tab.page.keyboard.press(key)


def download(tab, label):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=label, exact=True).click()
    return started.value.path().read_bytes()


def first_area(tab):
    return pd.read_csv(io.BytesIO(download(tab, "CSV"))).area_ha[0]


def bulletin(tab):
    return PdfReader(io.BytesIO(download(tab, "Bulletin (PDF)"))).pages[0].extract_text()


def test_in_a_browser_areas_are_read_or_refused_and_a_download_has_the_last_edit(visit):
    tab = visit("outlook", **GOA)
    tab.page.set_viewport_size({"width": 1440, "height": 1800})
    type_area(tab, "2,40,000")
    tab.page.get_by_text("2,40,000 ha is far from").wait_for()
    for text, says in (("99,00,00,000", "must be from 0 to 50,00,000 ha"), ("2400,5", "cannot be '2400,5'")):
        type_area(tab.settle(), text)
        tab.page.get_by_text(says).wait_for()
    assert first_area(tab.settle()) == 240_000

    type_area(tab.settle(), "2400.5", key=None)
    assert first_area(tab) == 2400.5
    tab.settle().click("Title and note")
    tab.page.get_by_role("textbox", name="Title").fill("First estimate for Goa")
    assert "First estimate for Goa" in bulletin(tab)
    assert "First estimate" not in bulletin(tab.settle().choose("State", "Kerala"))


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_in_a_browser_two_visitors_keep_their_own_through_a_reload_and_a_killed_server(browser, home, tmp_path):
    # The server kills itself between writing the draft that holds 7777 and putting it in place.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "sys.addaudithook(lambda event, paths: event == 'os.rename' and 'workspace.json' in str(paths[0])\n"
        "    and '7777' in open(paths[0]).read() and os.kill(os.getpid(), 9))\n"
    )
    with browser.new_context() as one, browser.new_context() as other:
        with serving(home, PYTHONPATH=str(tmp_path)) as address:
            asha = Tab(one.new_page(), address).open("outlook", **GOA)
            type_area(asha, "12,345")
            asha.page.get_by_text("edited in 1 of").wait_for()
            ravi = Tab(other.new_page(), address).open("outlook", **asha.link)
            assert "edited in" not in ravi.words
            asha.page.reload()
            assert first_area(asha.settle()) == 12_345
            type_area(ravi, "5000")
            ravi.page.get_by_text("edited in 1 of").wait_for()
            type_area(asha, "7777")
            asha.page.locator("[data-test-connection-state]:not([data-test-connection-state=CONNECTED])").wait_for()
        assert len(list(home.rglob("*.part"))) == 1

        with serving(home, port=int(address.rpartition(":")[2])):
            ravi.page.locator("[data-test-connection-state=CONNECTED]").wait_for()
            # The new server knows the page's buttons only once it has drawn the page itself.
            ravi.page.get_by_text("Over 33%").click()
            ravi.page.locator("[data-test-script-state=running]").wait_for()
            assert first_area(ravi.settle()) == 5000
            asha.page.reload()
            asha.settle().page.get_by_text("Workspace: Default").click()
            exported = zipfile.ZipFile(io.BytesIO(download(asha.settle(), "Export")))
            assert list(json.loads(exported.read("workspace.json"))["areas_ha"].values()) == [12_345]
