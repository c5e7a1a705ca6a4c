import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.selection import PARAMS, Selection
from cropcore import Forecaster
from cropcore.catalog import crops, districts
from cropcore.forecast.bundle import Bundle

FORECASTER = Forecaster(Bundle.open(), "cpu")
CHOICES = FORECASTER.choices
LIKELY = {
    "state": districts.states(),
    "district": districts.table().district.tolist(),
    "crop": crops.names(),
    "season": ["kharif", "rabi"],
    "year": [str(year) for year in range(2010, 2032)],
    "unit": ["kg/ha", "Quintal/Acre"],
    "level": ["49", "50", "99", "100"],
    "band": ["aci", "constant"],
}
LINKS = st.fixed_dictionaries(
    {}, optional={name: st.sampled_from(LIKELY.get(name, ["mean5"])) | st.text(max_size=8) for name in PARAMS}
)


@given(LINKS)
def test_any_link_gives_a_selection_that_exists_and_survives_its_own_link(link):
    selection, _ = Selection.from_params(link, CHOICES)
    assert len(FORECASTER.forecast(**selection.options | {"model": "linear"}))
    assert Selection.from_params(selection.to_params(), CHOICES) == (selection, [])


@pytest.mark.parametrize(
    ("link", "place"),
    [
        ({"district": "Allahabad"}, "Prayagraj"),
        ({"district": "cuttack", "crop": "rice"}, "Kataka"),
        ({"state": "Himachal Pradesh", "district": "Bilaspur"}, "Bilaspur"),
        ({"state": "orissa", "crop": "rice"}, "Odisha"),
        ({"state": "India"}, "India"),
    ],
)
def test_names_that_resolve(link, place):
    selection, problems = Selection.from_params(link, CHOICES)
    assert (selection.place, problems) == (place, [])


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ({"district": "Ludhianna x"}, "did you mean Ludhiana"),
        ({"district": "Bilaspur"}, "Which 'Bilaspur' do you mean"),
        ({"state": "Bihar", "district": "Ludhiana"}, "is in Punjab, not in Bihar"),
        ({"crop": "tea"}, "no crop called 'tea'"),
        ({"season": "kharif"}, "The season of wheat is rabi"),
        ({"year": "1990"}, "in 1990-91, so this shows 2015-16"),
        ({"model": "oracle"}, "no model called 'oracle'"),
        ({"unit": "bushels"}, "not 'bushels'"),
        ({"level": "100"}, "from 50 to 99"),
    ],
)
def test_a_wrong_value_is_said(link, said):
    assert said in str(Selection.from_params(link, CHOICES)[1][0])
