import io
import re

from openpyxl import load_workbook

DEVANAGARI = re.compile("[\u0900-\u097f]")


def test_two_visitors_keep_their_own_languages(open_app):
    hindi = open_app("forecast", district="करनाल", crop="गेहूँ", language="hi")
    english = open_app("forecast", district="Karnal", crop="wheat")
    assert "करनाल में गेहूं की उपज" in hindi.run().words
    assert not DEVANAGARI.search(english.run().words)
    assert "language" not in english.query_params


def test_the_link_keeps_the_switch_across_pages_fragments_and_files(visit):
    tab = visit("map", state="Haryana", crop="wheat")
    tab.page.get_by_text("हिन्दी").click()
    assert DEVANAGARI.search(tab.settle().answer)
    assert (tab.link["language"], tab.link["state"], tab.link["district"]) == ("hi", "Haryana", "all")
    assert tab.page.evaluate("document.documentElement.lang") == "hi"
    assert tab.page.evaluate("document.fonts.load('16px \"Local Script\"', 'क').then(faces => faces.length)") == 1

    tab.page.get_by_text("दायरे की चौड़ाई").first.click()
    assert "आम जिले में" in tab.settle().answer
    tab.page.get_by_test_id("stHeader").get_by_role("link", name="पूर्वानुमान").first.click()
    assert tab.settle().link["language"] == "hi"

    tab.open("estimate", **tab.link | {"view": "crop"})
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="वर्कबुक").click()
    assert "सारांश" in load_workbook(io.BytesIO(download.value.path().read_bytes())).sheetnames

    tab.page.get_by_text("English").click()
    assert not DEVANAGARI.search(tab.settle().answer)
    assert "language" not in tab.link
