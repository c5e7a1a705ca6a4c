import pytest

from cropcore.catalog import districts
from cropcore.errors import InputError


@pytest.mark.parametrize("code", [36, 36.0, "36", " 36.0 ", "036", "36.00"])
def test_a_code_is_read_as_a_number(code):
    assert districts.find(code).name == "Ludhiana"


@pytest.mark.parametrize("code", ["3.6", "-36", "3,6", "3 6", "36%", 3.6, -36, "9" * 5000, 99999])
def test_any_other_number_is_refused(code):
    with pytest.raises(InputError, match="No district has the code"):
        districts.find(code)


@pytest.mark.parametrize(
    ("written", "name"),
    [("लुधियाना", "Ludhiana"), ("बाड़मेर", "Barmer"), ("इंदौर", "Indore"), ("चूरू", "Churu"), ("अलवर", "Alwar")],
)
def test_a_name_in_devanagari_is_found_by_its_sound(written, name):
    assert districts.find(written).name == name


def test_a_name_in_devanagari_that_several_share_is_asked_about():
    with pytest.raises(InputError, match="Which"):
        districts.find("बिलासपुर")
