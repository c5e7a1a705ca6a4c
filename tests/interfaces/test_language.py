import io
import re

import pytest
from fastapi.testclient import TestClient
from pypdf import PdfReader

from cropcore.api import create_app

DEVANAGARI = re.compile("[\u0900-\u097f]")


@pytest.fixture
def client(forecaster):
    return TestClient(create_app(lambda: forecaster))


def test_a_command_speaks_hindi_and_its_csv_does_not(cropcore):
    hindi = cropcore("forecast --crop गेहूँ --district लुधियाना --season रबी --language hi --format csv")
    english = cropcore("forecast --crop wheat --district Ludhiana --format csv")
    assert hindi.out == english.out
    assert "उपज अभिलेख" in hindi.err
    assert not DEVANAGARI.search(english.err)


def test_help_and_refusals_follow_the_language(cropcore):
    assert "जोड़े गए आंकड़ों की सूची" in cropcore("data list --help --language=hi").out
    assert "नाम का कोई राज्य नहीं है" in cropcore("forecast --language hi --crop rice --state Atlantis").err
    refused = cropcore("data list --language fr")
    assert (refused.status, refused.err) == (1, "The language is en or hi, not 'fr'.\n")


def test_a_bulletin_is_written_in_hindi(cropcore, tmp_path):
    assert cropcore("outlook --crop गेहूं --state हरियाणा --language hi --out", tmp_path / "a.pdf").status == 0
    text = PdfReader(io.BytesIO((tmp_path / "a.pdf").read_bytes())).pages[0].extract_text()
    assert "करनाल" in text
    assert not re.search("Haryana|Karnal|[Ww]heat|t/ha", text)


def test_each_request_has_its_own_language(client):
    asked = {"crop": "wheat", "district": "Karnal"}
    hindi = client.post("/forecast", json=asked | {"language": "hi"}).json()
    english = client.post("/forecast", json=asked).json()
    assert hindi == client.get("/forecast", params=asked | {"language": "hi"}).json()
    assert hindi["rows"] == english["rows"]
    assert DEVANAGARI.search(hindi["basis"])
    assert not DEVANAGARI.search(english["basis"])
    assert DEVANAGARI.search(client.post("/forecast?language=hi", json=asked | {"colour": 1}).json()["error"])
    assert client.post("/forecast", json=asked | {"language": "fr"}).json()["field"] == "language"
