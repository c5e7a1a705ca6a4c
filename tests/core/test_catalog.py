from datetime import date

import pytest

from cropcore import InputError
from cropcore.catalog import calendars, crops, dates, districts, prices, units


@pytest.mark.parametrize(
    ("given", "state", "name"),
    [
        ("Allahabad", None, "Prayagraj"),
        ("Cuttack", None, "Kataka"),
        ("  LUDHIANA ", "punjab", "Ludhiana"),
        (36, None, "Ludhiana"),
        ("Bilaspur", "Himachal Pradesh", "Bilaspur"),
        ("Warangal", "Andhra Pradesh", "Warangal"),
        ("Vijayapura", "Chhattisgarh", "Bijapur"),
        ("Vijayapura", None, "Vijayapura"),
    ],
)
def test_finds_a_district_by_any_of_its_names(given, state, name):
    assert districts.find(given, state).name == name


@pytest.mark.parametrize(
    ("given", "state", "words"),
    [
        ("Ludhiyanna", None, "did you mean Ludhiana"),
        ("Bilaspur", None, "Bilaspur in Himachal Pradesh or Bilaspur in Chhattisgarh"),
        ("Kanpur", None, "Kanpur Dehat in Uttar Pradesh or Kanpur Nagar"),
        ("Ludhiana", "Bihar", "is in Punjab, not in Bihar"),
        ("Ludhiana", "Panjab", "did you mean Punjab"),
    ],
)
def test_never_guesses_a_district(given, state, words):
    with pytest.raises(InputError, match=words):
        districts.find(given, state)


def test_every_district_is_found_by_its_own_name_and_state():
    for code, state, name in districts.table()[["state", "district"]].itertuples():
        assert districts.find(name, state).code == code


def test_crops_answer_to_the_ministrys_names_and_refuse_a_wrong_season():
    assert (crops.find("Bajra").name, crops.find("rice").season) == ("pearl_millet", "kharif")
    with pytest.raises(InputError, match="season of wheat is rabi"):
        crops.find("wheat", "kharif")


def test_wheats_window_spans_two_calendar_years():
    window = calendars.find(crops.find("wheat"), "Punjab").window(2019)
    assert [dates.month_iso(month) for month in window.months[[0, -1]]] == ["2019-05", "2020-04"]


@pytest.mark.parametrize(
    ("crop", "today", "year"),
    [
        ("wheat", date(2026, 10, 31), 2025),
        ("wheat", date(2026, 11, 1), 2026),
        ("rice", date(2026, 6, 15), 2026),
        ("sugarcane", date(2027, 1, 2), 2026),
        ("sugarcane", date(2027, 2, 2), 2027),
    ],
)
def test_the_default_year_is_the_latest_sown(crop, today, year):
    assert calendars.find(crops.find(crop), "Punjab").latest_sown_year(today) == year


def test_milled_rice_is_priced_as_its_paddy():
    assert prices.find(crops.find("rice"), 2025).inr_per_tonne == pytest.approx(23_690 / 0.67)


def test_a_crop_without_a_support_price_has_only_the_users():
    onion = crops.find("onion")
    assert prices.find(onion, 2026).inr_per_quintal is None
    assert prices.find(onion, 2026, 1500).inr_per_tonne == 15_000


@pytest.mark.parametrize("name", crops.names())
def test_each_of_the_ministrys_season_labels_counts_once(name):
    labels = [label for crop in crops.seasons(name) for label in crop.ministry_seasons]
    assert sorted(labels) == ["Autumn", "Kharif", "Rabi", "Summer", "Whole Year", "Winter"]


def test_every_calendar_runs_in_order_from_sowing_to_harvest():
    for crop in crops.table():
        for state in districts.states():
            calendar = calendars.find(crop, state)
            months = calendar.sown, calendar.critical_from, calendar.critical_to, calendar.harvested
            steps = [(month - calendar.sown) % 12 for month in months]
            assert steps == sorted(steps), (crop.key, state)


def test_a_tonne_a_hectare_in_other_units():
    assert [unit.number(1) for unit in units.YIELD_UNITS.values()] == ["1.00", "1,000", "10.0", "4.0"]
