from datetime import date

import numpy as np
import pandas as pd
import pytest

from cropcore.errors import InputError
from cropcore.evidence import records
from cropcore.intake.readers import read_yields
from cropcore.sources import ministry, pins

LUDHIANA, FARIDABAD, NADIA, AGAR_MALWA = 36, 60, 320, 667
TEMPLATE = "state,district,crop,season,year,area_ha,yield_t_ha\n"


def read(text, **answers):
    return read_yields(
        text.encode(), "file.csv", {topic.replace("_", " "): choice for topic, choice in answers.items()}
    )


def figures(reading):
    """(district, crop, season, year) → (area, yield), with None for an unknown area."""
    rows = reading.rows.set_index(records.KEY).round(2).replace(np.nan, None)
    return {key: (area_ha, yield_t_ha) for key, area_ha, yield_t_ha in rows.itertuples()}


def reasons(reading):
    return dict(zip(reading.left_out.line, reading.left_out.reason, strict=True))


@pytest.mark.parametrize(
    ("name", "key", "expected", "reason"),
    [
        ("des-years-across.xls", (FARIDABAD, "rice", "kharif", 2022), (16260, 2.66), "yield too low to be credible"),
        ("des-crops-across.xlsx", (AGAR_MALWA, "pigeonpea", "kharif", 2014), (6000, 0.67), "crop not forecast"),
        ("icrisat-wide.csv", (LUDHIANA, "sugarcane", "annual", 2017), (3450, 90), "unknown or ambiguous district"),
        ("upag-layout.csv", (NADIA, "rice", "kharif", 2024), (160000, 3.1), "total row"),
    ],
)
def test_real_downloads(shared, name, key, expected, reason):
    reading = read_yields((shared / "samples" / name).read_bytes(), name)
    assert figures(reading)[key] == expected
    assert reason in set(reading.left_out.reason)


def test_years_across_with_several_states_seasons_and_bales():
    measures = "<th>Area <br>(Hectare)<th>Production (Tonnes)<th>Yield (Ton./Ha.)"
    reading = read(f"""<table><thead>
        <tr><th rowspan=2>State/Crop/District<th rowspan=2>Season<th colspan=3>2022 - 2023<th colspan=3>2023 - 2024
        <tr>{measures * 2}</thead><tbody>
        <tr><th>Haryana<tr><th>1. Cotton(lint)<td><td><td><b>Bales</b><td>Bales/Hectare<td><td>Bales<td>Bales/Hectare
        <tr><td>1. Faridabad<td>Kharif<td>1,000<td>3,000<td>3.00<td><td><td>
        <tr><td>Total (Cotton(lint))<td>&nbsp;<td>1000<td>3000<td>3
        <tr><th>West Bengal<tr><th>1. Rice
        <tr><td rowspan=4>1. Nadia<td>Autumn<td>1000<td>2000<td>2.00
        <tr><td>Winter<td>3000<td>12000<td>4.00
        <tr><td>Summer<td><td><td><td>500<td>2000<td>4.00
        <tr><td>Total<td>4000<td>14000<td>3.50<td>500<td>2000<td>4.00""")
    assert figures(reading) == {
        (FARIDABAD, "cotton", "kharif", 2022): (1000, 0.51),
        (NADIA, "rice", "kharif", 2022): (4000, 3.5),
        (NADIA, "rice", "rabi", 2023): (500, 4),
    }
    assert set(reading.left_out.reason) == {"total row"}


def test_crops_across_as_a_web_page():
    measures = "<th>Area (Hectare)<th>Production (Tonnes)<th>Yield (Tonne/Hectare)"
    reading = read(f"""<html><h1>Report</h1><table>
        <tr><th rowspan=3>S.No.<th rowspan=3>State<th rowspan=3>District<th rowspan=3>Year
            <th colspan=6>Maize<th colspan=3>Wheat
        <tr><th colspan=3>Kharif<th colspan=3>Rabi<th colspan=3>Rabi
        <tr>{measures * 3}
        <tr><td>1<td rowspan=2>1. Punjab<td rowspan=2>7. Ludhiana<td>2022 - 2023
            <td>1,500.00<td>6,000.00<td>4.00<td>200<td>1,000<td>5.00<td><td><td>
        <tr><td>2<td>2023 - 2024<td><td><td><td><td><td><td>2,40,000.00<td>1,200,000.00<td>5.00""")
    assert figures(reading) == {
        (LUDHIANA, "maize", "kharif", 2022): (1500, 4),
        (LUDHIANA, "maize", "rabi", 2022): (200, 5),
        (LUDHIANA, "wheat", "rabi", 2023): (240000, 5),
    }


def test_the_ministrys_long_form():
    reading = read(
        "State_Name,District_Name,Crop_Year,Season,Crop,Area,Production\n"
        "Haryana ,FARIDABAD,2023,Whole Year ,Cotton(lint),1000,3000\n"
        "Haryana ,FARIDABAD,2023,Rabi       ,Wheat,1000,\n"
        "Haryana ,FARIDABAD,2023,Rabi       ,Soyabean,1000,1000\n"
    )
    assert figures(reading) == {(FARIDABAD, "cotton", "kharif", 2023): (1000, 0.51)}
    assert reasons(reading) == {3: "no production", 4: "season not forecast"}
    assert any("bales" in sentence for sentence in reading.assumptions)


def test_icrisat_says_what_it_assumes():
    crops = ("RICE", "SUGARCANE", "KHARIF SORGHUM", "SORGHUM", "WHEAT")
    headings = ",".join(f"{c} AREA (1000 ha),{c} PRODUCTION (1000 tons),{c} YIELD (Kg per ha)" for c in crops)
    row = "999,2015,9,Punjab,Ludhiana,2,8,4000,1,8,8000,1,1,1000,3,6,2000,-1,-1,-1"
    reading = read(f"Dist Code,Year,State Code,State Name,Dist Name,{headings}\n{row}\nTotal,,,,,2,8,4000")
    assert reading.rows.set_index("crop").yield_t_ha.to_dict() == {"rice": 4, "sorghum": 1, "sugarcane": 80}
    assert all(words in " ".join(reading.assumptions) for words in ("1966", "by ten", "as kharif rice"))


def test_upag_without_areas():
    reading = read(
        "State,District,Crop,Season,Yield-2023-24\n"
        "Punjab,Ludhiana,Wheat,Total,5200\n"
        "Punjab,Ludhiana,Cotton,Kharif,600\n"
        "Punjab,Ludhiana,Maize,Total,4000\n"
        "West Bengal,Nadia,Rice,Autumn,2000\n"
        "West Bengal,Nadia,Rice,Winter,3000\n"
    )
    assert list(figures(reading).values()) == [(None, 0.6), (None, 5.2)]
    assert "kharif and rabi" in reasons(reading)[4]
    assert "without their areas" in reasons(reading)[6]


@pytest.mark.parametrize(
    "table",
    [
        "District,Crop,Year,Area (acres),Yield (quintal/acre)\nLudhiana,wheat,2023,4942.1076,20.234282",
        "District,Crop,Year,Area (in '000 ha),Production (lakh tonnes)\nLudhiana,wheat,2023,2,0.1",
        "Area in '000 ha; Production in '000 tonnes\nDistrict,Crop,Year,Area,Production\nLudhiana,wheat,2023,2,10",
        "District,Crop,Year,Area,Production\n,,,(000 ha),(000 t)\nLudhiana,wheat,2023,2,10",
        "District,Crop,Year,Area,Area Units,Production,Production Units\nLudhiana,wheat,2023,2000,Hectare,1e5,Quintal",
        "district_code,crop,year,area_ha,yield_kg_ha\n36,wheat,2023-24*,2000,5000#\n* provisional",
    ],
)
def test_units_are_taken_from_the_file(table):
    assert figures(read(table)) == {(LUDHIANA, "wheat", "rabi", 2023): (2000, 5)}


def test_a_yield_without_a_unit_is_asked_about():
    table = "District,Crop,Year,Yield\nLudhiana,wheat,2023,5"
    reading = read(table)
    assert (reading.rows.empty, [question.topic for question in reading.questions]) == (True, ["yield unit"])
    assert read(table, yield_unit="quintal/ha").rows.yield_t_ha.tolist() == [0.5]
    with pytest.raises(InputError, match="kg/ha"):
        read(table, yield_unit="sacks")


def test_an_ambiguous_comma_is_asked_about():
    table = "district;crop;year;yield_t_ha\nLudhiana;wheat;2023;5,125"
    assert [question.topic for question in read(table).questions] == ["number format"]
    assert read(table, number_format="decimal comma").rows.yield_t_ha.tolist() == [5.125]


def test_districts_are_never_guessed():
    table = (
        TEMPLATE + ",Bilaspur,wheat,,2023,,2\nPunjab,Ludhianna,wheat,,2023,,5\nUttar Pradesh,Allahabad,wheat,,2023,,3"
    ).encode()
    reading = read_yields(table, "file")
    assert reading.rows.district_code.tolist() == [120]
    assert [question.choices for question in reading.questions] == [
        ("Bilaspur in Himachal Pradesh", "Bilaspur in Chhattisgarh"),
        ("Ludhiana in Punjab",),
    ]
    answered = read_yields(table, "file", {question.topic: question.choices[0] for question in reading.questions})
    assert (answered.rows.district_code.tolist(), answered.questions) == ([15, LUDHIANA, 120], ())


def test_every_row_left_out_has_its_line_and_reason():
    rows = {
        "Ludhiana,wheat,rabi,2023,1000,5": None,
        "Ludhiana,wheat,rabi,2023-24,1000,5.0": "repeats an earlier row",
        "Ludhiana,wheat,rabi,2022,1000,5": "given twice with different figures",
        "Ludhiana,wheat,rabi,2022,1000,4": "given twice with different figures",
        f"Ludhiana,wheat,rabi,{date.today().year + 1},1000,5": "not harvested yet",
        "Ludhiana,wheat,rabi,2021,1000,5000": "yield too high to be credible",
        "Ludhiana,wheat,rabi,2020,50,5": "area under 100 ha",
        "Ludhiana,wheat,rabi,2019,16,260,5": "more cells than there are headings",
        "Ludhiana,wheat,rabi,2018,1000,about 5": "not a number",
        "Ludhiana,wheat,rabi,2017,-1000,5": "negative figure",
        "Ludhiana,wheat,rabi,2016-19,1000,5": "not a crop year such as 2024-25",
        "Ludhiana,wheat,spring,2015,1000,5": "unknown season",
        "Ludhiana,wheat,rabi,2014,,": "no figures",
        ",wheat,rabi,2013,1000,5": "no district",
        "State total,wheat,rabi,2023,1000,5": "total row",
    }
    reading = read("Yields\n\n" + TEMPLATE + "\n".join(f"Punjab,{row}" for row in rows))
    assert reasons(reading) == {line: reason for line, reason in enumerate(rows.values(), 4) if reason}
    assert len(reading.rows) == 1


def test_every_sheet_of_a_workbook_is_read(workbook):
    headings = ["District", "Crop", "Year", "Yield (t/ha)"]
    content = workbook(
        Notes=[["From the district office"]],
        Wheat=[[], [None, *headings], [None, "Ludhiana", "Wheat", 2023, 5.125]],
        Rice=[headings, ["Nadia", "Rice", "2023-24", 3], headings, ["Nadia", "Rice", "2024-25", 30]],
    )
    reading = read_yields(content, "file.xlsx")
    assert reading.rows.yield_t_ha.tolist() == [5.125, 3]
    assert reading.left_out[["sheet", "line"]].to_numpy().tolist() == [["Rice", 4]]
    assert "'Notes'" in reading.assumptions[0]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("District,Year,Yield (t/ha)\nLudhiana,2023,5", "which crop"),
        ("District,Crop,Year,Area\nLudhiana,wheat,2023,5", "needs a yield column"),
        ("District,Crop,Year,Yield,Yield\nLudhiana,wheat,2023,5,6", "Two columns"),
        (
            "District,Crop,Yield 2022 (t/ha)\nMoga,wheat,5\nDistrict,Crop,Yield 2023 (t/ha)\nMoga,rice,4",
            "Line 3 starts",
        ),
        ("a,b\n1,2", "no row of headings"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(table, message):
    with pytest.raises(InputError, match=message):
        read(table)


def test_the_ministrys_own_rows_give_the_records_that_it_does(shared):
    paths = pins.paths(shared / "data", "yields", "west_bengal/")
    source = pd.DataFrame([row for path in paths for row in ministry._rows(path)])
    headings = {"label": "Season", "year": "Crop_Year", "area_ha": "Area"}
    rows = read(source.rename(columns=headings).to_csv(index=False)).rows
    pd.testing.assert_frame_equal(rows, ministry.tidy(source)[0])
