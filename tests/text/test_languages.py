import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from threading import Barrier

import pytest

from cropcore import InputError, Message, in_language
from cropcore.catalog import crops, dates, districts, translations
from cropcore.intake.readers.scenarios import read_scenarios
from cropcore.models.fuzzy import relative, words
from cropcore.text import catalogue, languages
from cropcore.text.catalogue import say
from cropcore.text.languages import named


def test_hindi_has_its_plurals_dates_and_grouping():
    with in_language("hi"):
        assert say("outlook.sum_of", count=1) == "यह 1 जिले का योग है।"
        assert say("outlook.sum_of", count=123456) == "यह 1,23,456 जिलों का योग है।"
        assert say("reports.dated", kind="बुलेटिन", day=date(2026, 8, 5)) == "बुलेटिन, दिनांक 5 अगस्त 2026"
        title = say("outlook.title", crop=crops.find("rice"), place="West Bengal", year=2026)
    assert title == "पश्चिम बंगाल में खरीफ चावल, 2026-27"


def test_a_users_text_and_a_charts_template_are_left_alone():
    with in_language("hi"):
        assert named("Punjab rice.csv") == "Punjab rice.csv"
        assert named("<b>%{y:,.2f}</b> t/ha<extra></extra>") == "<b>%{y:,.2f}</b> टन/हे.<extra></extra>"
        assert str(Message("names.no_district", name="Punjab")).startswith("'Punjab'")


def test_threads_keep_their_own_language():
    both_inside = Barrier(2)

    def speak(language):
        with in_language(language):
            both_inside.wait(10)
            return say("shell.crop"), named("Patna")

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(speak, ["hi", "en"])) == [("फसल", "पटना"), ("Crop", "Patna")]


def test_remembered_words_are_kept_apart_by_language():
    label = languages.remembered(4)(say)
    with in_language("hi"):
        assert label("shell.crop") == "फसल"
    assert label("shell.crop") == "Crop"


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="en or hi"), in_language("../hi"):
        pass


def test_a_new_language_is_a_folder(tmp_path, monkeypatch):
    shutil.copytree(languages.LOCALE / "en", tmp_path / "en")
    (tmp_path / "mr").mkdir()
    (tmp_path / "mr" / "shell.po").write_text('msgid "crop"\nmsgstr "पीक"\n', "utf-8")
    (tmp_path / "mr" / "terms.csv").write_text("english,translation,also\nwheat,गहू,\n", "utf-8")
    (tmp_path / "mr" / "Own-Regular.ttf").touch()
    for module in (languages, catalogue, translations):
        monkeypatch.setattr(module, "LOCALE", tmp_path)
    monkeypatch.setattr(languages, "available", languages.available.__wrapped__)
    with in_language("mr"):
        assert [say("shell.crop"), named("Wheat"), say("shell.year"), say("menu.map")] == ["पीक", "गहू", "Year", "Map"]
    assert languages.font("mr", "Regular").name == "Own-Regular.ttf"


@pytest.mark.parametrize(
    ("written", "crop"),
    [("गेहूं", "wheat"), ("गेहूँ", "wheat"), ("धान", "rice"), ("Paddy", "rice"), ("kapas", "cotton"), ("प्याज़", "onion")],
)
def test_crops_are_found_by_hindi_and_trade_names(written, crop):
    assert crops.find(written).name == crop


def test_every_name_that_is_shown_can_be_typed():
    with in_language("hi"):
        assert all(crops.find(named(crop.label), named(crop.season)) == crop for crop in crops.table())
        assert [districts.find_state(named(state)) for state in districts.states()] == districts.states()
        assert [dates.parse_month_name(named(month)) for month in dates.MONTH_NAMES] == list(range(12))
        for code, state, name in districts.table()[["state", "district"]].itertuples():
            assert not named(name).isascii()
            assert districts.find(named(name), named(state)).code == code


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("ज़िला पश्चिम चम्पारन", "Pashchim Champaran"),
        ("भटिण्डा", "Bathinda"),
        ("उत्तर २४ परगना", "North 24 Parganas"),
        ("ईस्ट गोदावरी", "East Godavari"),
        ("कैमूर (भभुआ)", "Kaimur"),
        ("इलाहबाद", "Prayagraj"),
        ("गोण्डा", "Gonda"),
        ("गोड्डा", "Godda"),
    ],
)
def test_other_spellings_of_a_district_are_found(written, name):
    assert districts.find(written).name == name


@pytest.mark.parametrize("written", ["रायगढ़", "औरंगाबाद", "काठमांडू", "चंपारण पटना"])
def test_a_shared_or_unknown_name_is_not_guessed(written):
    with pytest.raises(InputError):
        districts.find(written)


def test_devanagari_digits_are_read():
    assert (dates.parse_year("२०२६-२७"), dates.parse_month("२००१-०२")) == (2026, 13)
    assert districts.find("३६").name == "Ludhiana"


def test_a_table_of_scenarios_is_read_in_hindi():
    table = "क्र.सं.,परिदृश्य,फसल,जिला,तापमान में बदलाव (°C),वर्षा (%),महीने\n"
    table += "१,गर्मी,गेहूँ,करनाल,२.५,-१०,फ़रवरी से मार्च\n२,,धान,पटना,,,\n"
    first, second = read_scenarios(table.encode(), "a.csv").itertuples()
    assert (first.name, first.temperature_c, first.rain_pct, first.months) == ("गर्मी", 2.5, -10, ("feb", "mar"))
    assert second.district == "पटना"


def test_weather_is_told_in_hindi_words():
    told = words.read("बारिश बहुत कम है और बहुत गर्मी है।", relative.INPUTS)
    assert told == [("rain", "very low"), ("temperature", "hot")]
