from pathlib import Path

import pytest

from cropcore.errors import InputError
from cropcore.intake import readers

TEMPLATES = Path(__file__).parents[2] / "assets" / "templates"


def filled(rows):
    return [row.dropna().to_dict() for _, row in rows.iterrows()]


def test_headings_and_cells_as_people_type_them():
    headings = "Scenario;CROP;Year;Temperature (°C);Rain %;Months;Notes"
    table = f"Plans\n\n{headings}\n=A1;wheat;2026-27;+1,5;−30%;Dec to Feb;x\n\n;rice"
    assert filled(readers.read_scenarios(table.encode(), "file")) == [
        {
            "line": 4,
            "name": "=A1",
            "crop": "wheat",
            "year": 2026,
            "temperature_c": 1.5,
            "rain_pct": -30,
            "months": ("dec", "jan", "feb"),
        },
        {"line": 6, "crop": "rice"},
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("crop,state,temprature\nwheat,Punjab,2", "did you mean temperature_c"),
        ("crop,rain_pct" + "\nwheat,1" * 1001, "1 to 1,000 scenarios"),
        ("crop,rain_pct", "no scenario"),
    ],
    ids=range(3),
)
def test_a_fault_is_named(table, message):
    with pytest.raises(InputError, match=message):
        readers.read_scenarios(table.encode(), "file")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("wheat,lots,,", "'lots' is not a number"),
        ("wheat,,spring,", "'spring'"),
        ("wheat,,feb,,mar", "'mar' stands under no heading"),
        ("wheat,,,dry", "'dry'"),
    ],
)
def test_a_bad_cell_spoils_only_its_row(row, message):
    rows = readers.read_scenarios(f"crop,rain_pct,months,weather_like\n{row}\nrice,-2.5,,".encode(), "file")
    assert message in str(rows.error[0])
    assert filled(rows)[1] == {"line": 3, "crop": "rice", "rain_pct": -2.5}


def test_a_cell_formatted_as_a_percentage_is_not_taken_for_a_tiny_change(workbook):
    rows = readers.read_scenarios(workbook(Plans=[["crop", "rain_pct"], ["wheat", -0.3]]), "file")
    assert "percentage" in str(rows.error[0])


def test_the_templates_are_understood(plain_climate):
    assert len(readers.read_scenarios((TEMPLATES / "scenarios.csv").read_bytes(), "file")) == 4
    for kind, blank, figures in (
        ("yields", b",,\n", b",1000,4\n"),
        ("areas", b",\n", b",1000\n"),
        ("estimates", b",,\n", b",1000,4\n"),
        ("weather", b",,,,,\n", b",100,24,,,0.5\n"),
    ):
        content = (TEMPLATES / f"{kind}.csv").read_text().encode().replace(blank, figures)
        reading = readers.read(content, "file", lambda: plain_climate)
        assert (reading.kind, len(reading.rows), reading.questions) == (kind, 3, ())
