from datetime import date

import numpy as np
import pandas as pd
import pytest

from cropcore.errors import InputError
from cropcore.evidence import records
from cropcore.intake.readers import read_yields
from cropcore.reports import export
from cropcore.sources import ministry, pins
from cropcore.text.catalogue import say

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


def said(reading):
    return " ".join(map(str, [*reading.assumptions, *(question.text for question in reading.questions)]))


def reasons(reading):
    return dict(zip(reading.left_out.line, map(say, reading.left_out.reason), strict=True))


@pytest.mark.parametrize(
    ("name", "key", "expected", "reason"),
    [
        (
            "des-years-across.xls",
            (FARIDABAD, "rice", "kharif", 2022),
            (16260, 2.66),
            "not credible, unless you answer keep",
        ),
        ("des-crops-across.xlsx", (AGAR_MALWA, "pigeonpea", "kharif", 2014), (6000, 0.67), "crop not forecast"),
        ("icrisat-wide.csv", (LUDHIANA, "sugarcane", "annual", 2017), (3450, 90), "unknown or ambiguous district"),
        ("upag-layout.csv", (NADIA, "rice", "kharif", 2024), (160000, 3.1), "total row"),
    ],
)
def test_real_downloads(shared, name, key, expected, reason):
    reading = read_yields((shared / "samples" / name).read_bytes(), name)
    assert figures(reading)[key] == expected
    assert reason in set(map(say, reading.left_out.reason))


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
    assert set(reasons(reading).values()) == {"total row"}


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
        "Haryana ,FARIDABAD,2023,Rabi       ,Coconut,1000,1000\n"
    )
    assert figures(reading) == {(FARIDABAD, "cotton", "kharif", 2023): (1000, 0.51)}
    assert reading.left_out.reason.tolist() == ["left_out.no_production", "left_out.crop_not_forecast"]
    assert "bales" in said(reading)


def test_icrisat_says_what_it_assumes():
    crops = ("RICE", "SUGARCANE", "KHARIF SORGHUM", "SORGHUM", "WHEAT")
    headings = ",".join(f"{c} AREA (1000 ha),{c} PRODUCTION (1000 tons),{c} YIELD (Kg per ha)" for c in crops)
    row = "999,2015,9,Punjab,Ludhiana,2,8,4000,1,8,8000,1,1,1000,3,6,2000,-1,-1,-1"
    reading = read(f"Dist Code,Year,State Code,State Name,Dist Name,{headings}\n{row}\nTotal,,,,,2,8,4000")
    assert reading.rows.set_index("crop").yield_t_ha.to_dict() == {"rice": 4, "sorghum": 1, "sugarcane": 80}
    assert all(words in said(reading) for words in ("1966", "by ten", "as kharif rice"))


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
        "Ludhiana,wheat,rabi,2021,1000,5000": "area or yield too large to be credible",
        "Ludhiana,wheat,rabi,2020,50,5": "area under 100 ha",
        "Ludhiana,wheat,rabi,2019,16,260,5": "more cells than there are headings",
        "Ludhiana,wheat,rabi,2018,1000,about 5": "a cell that is not a number",
        "Ludhiana,wheat,rabi,2017,1000,-5": "a negative figure",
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
    assert "The sheet Notes" in said(reading)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("District,Crop,Year,Production\nLudhiana,wheat,2023,5", "production alone"),
        ("District,Crop,Year,Price\nLudhiana,wheat,2023,5", "no column of yield or area; its headings are District"),
        ("Taluka,Crop,Year,Yield (t/ha)\nAusa,wheat,2023,5", "which district"),
        ("Wheat 2023\nDistrict,Yield (t/ha)\nMoga,5\nRice 2023\nDistrict,Yield (t/ha)\nMansa,4", "Line 4 starts"),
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
    source = source[source.crop.isin(["Rice", "Wheat", "Maize", "Cotton(lint)", "Gram"])]
    headings = {"label": "Season", "year": "Crop_Year", "area_ha": "Area"}
    rows = read(
        source.rename(columns=headings).drop(columns="unit", errors="ignore").to_csv(index=False), doubtful="keep"
    ).rows
    pd.testing.assert_frame_equal(rows, ministry.tidy(source)[0])


@pytest.mark.parametrize(
    "table",
    [
        "Financial Year,Name of the District,Commodity,Area Sown (Hect.),Productivity (Qtl/Ha)\n"
        "FY 2023-24,Ludhiana,Gehun,2000,50",
        "year,district_as_per_source,crop_name,area,production,units\n"
        "2023-24,Ludhiana,Wheat,4942.1076,1e5,area in Acres; production in Quintals",
        "District,Crop,Year,AreaAfter bund correction (in '00 ha),Irrigated area (ha),Yield (Kg./Hectare)\n"
        "Ludhiana,wheat,2023,20,7,5000",
        "Area and production of wheat in rabi 2023-24\nDistrict,Area (ha),Production (MT)\nLudhiana,2000,10000",
        "District,Year,Area under wheat (ha),Yield of wheat (kg/ha)\nLudhiana,2023,2000,5000",
        "Wheat\nDistrict,Area (ha),,Yield (kg/ha),\n,2023-24,2024-25,2023-24,2024-25\nLudhiana,2000,-,5000,-",
        ",Wheat,,Barley,\nDistrict,Area (ha) 2023-24,Yield (t/ha) 2023-24,Area (ha) 2023-24,Yield (t/ha) 2023-24\n"
        "Ludhiana,2000,5,,",
        "जिला,फसल,वर्ष,क्षेत्रफल (हेक्टेयर),उत्पादन (टन)\nलुधियाना,गेहूँ,2023-24,2000,10000",
        "Place,Crop,Year,Area (ha),Yield (t/ha)\nPUNJAB,,,,\nLudhiana,Wheat (Gehun),2023,2000,5",
        "District,Tehsil,Crop,Year,Area (ha),Yield (t/ha)\nLudhiana,Khanna,wheat,2023,500,2\n"
        "Ludhiana,Jagraon,wheat,2023,1500,6",
        "District,Crop,Year,Area (ha),Production (t),Yield (t/ha)\nLudhiana,wheat,2023,2000,1O000,5",
        "LGD code,Crop,Year,Area (ha),Yield (t/ha)\n36.0,wheat,2023,2000,5\n3.6,wheat,2022,2000,5\n"
        "-36,wheat,2021,2000,5",
        "District,Year,Crop,Indicator,Value,Unit\nLudhiana,2023,Wheat,Area,2000,Hectare\n"
        "Ludhiana,2023,Wheat,Production,10,000 tonnes",
        "Wheat\nDistrict,Particulars,2023-24 (P)\nLudhiana,Area (000 ha),2\n,Yield (kg/ha),5000",
        "Wheat 2023-24 (area in ha, production in tonnes)\nDistrict,A,P,Y\n1,2,3,4\nLudhiana,2000,10000,5000",
        ",,,Figures,\nDistrict,Crop,Year,Area (ha),Yield (t/ha)\nLudhiana,wheat,2023,2000,5",
        "Place,,When,Figures,\nDistrict,Crop,Year,Area (ha),Yield (t/ha)\nLudhiana,wheat,2023,2000,5",
        "Wheat in Ludhiana district\nYear,Area (ha),Yield (t/ha)\n2023-24,2000,5",
        "गेहूं वर्ष 2023-24\nक्र.,जिला,क्षेत्रफल (हेक्टेयर में),उत्पादन (मी.टन)\n१,लुधियाना,२०००,१००००",
    ],
)
def test_other_ways_to_write_the_same_record(table):
    assert figures(read(table)) == {(LUDHIANA, "wheat", "rabi", 2023): (2000, 5)}


def test_crops_or_years_across_take_their_measure_from_the_title():
    expected = {(LUDHIANA, "wheat", "rabi", 2023): (None, 5)}
    assert figures(read("Yield of wheat (kg/ha)\nDistrict,2023-24,Rank\nLudhiana,5000,1")) == expected
    assert figures(read("Yield in kg/ha during 2023-24\nDistrict,Wheat,Total\nLudhiana,5000,9")) == expected
    for corner in ("District/Year", ""):
        assert figures(read(f"Yield of wheat (kg/ha)\n{corner},2023,2024\nLudhiana,5000,-")) == expected
    assert figures(read("Yield of wheat (kg/ha)\nYear,Ludhiana,Moga,Punjab\n2023-24,5000,-,4800")) == expected


def test_a_title_gives_the_state_and_the_season_where_rows_do_not():
    reading = read("Yield in Bihar, rabi 2023-24 (t/ha)\nDistrict,Rb. Jowar,Maize\nAurangabad,1,4\nGaya Division,1,4")
    assert set(figures(reading)) == {(189, crop, "rabi", 2023) for crop in ("maize", "sorghum")}
    assert reading.questions == ()


def test_a_crop_and_year_that_nothing_names_are_asked_for():
    table = "District,Yield (t/ha),Remarks\nLudhiana,5,good"
    assert [question.topic for question in read(table).questions] == ["crop", "year"]
    reading = read(table, crop="wheat", year="2023-24")
    assert figures(reading) == {(LUDHIANA, "wheat", "rabi", 2023): (None, 5)}
    assert "not used: 'Remarks'" in said(reading)


@pytest.mark.parametrize(
    ("separator", "good", "bad"),
    [(",", '"12,000","60,000"', '"12,000","600,00"'), (";", "12000,0;60000,0", "12000;600.00.0")],
)
def test_one_misplaced_mark_spoils_only_its_row(separator, good, bad):
    lines = [
        "District,Crop,Year,Area (ha),Production (t)",
        "Moga,wheat,2023,{0}",
        "Mansa,wheat,2023,{1}",
        "Patiala,wheat,2023,{0}",
    ]
    reading = read("\n".join(lines).replace(",", separator).format(good, bad))
    assert list(figures(reading).values()) == [(12000, 5)] * 2
    assert reasons(reading) == {3: "a cell that is not a number"}


def test_paddy_and_seed_cotton_are_converted_and_said_to_be():
    table = "District,Crop,Year,Yield (kg/ha)\nMoga,Paddy,2023,6000\nMansa,Kapas,2023,2000\nPatiala,Rice,2023,4000"
    reading = read(table)
    assert sorted(reading.rows.yield_t_ha.round(3)) == [0.68, 4, 4.02]
    assert all(words in said(reading) for words in ("67%", "34%"))
    assert 6 in read(table, rice_weight="milled rice").rows.yield_t_ha.tolist()


def test_a_code_that_disagrees_is_never_trusted_silently():
    table = "State,District,LGD code,Crop,Year,Yield (t/ha)\n{},wheat,2023,3"
    assert figures(read(table.format(",Aurangabad,189"))) == {(189, "wheat", "rabi", 2023): (None, 3)}
    outvoted = read(table.format("Maharashtra,Aurangabad,189"))
    assert (outvoted.rows.district_code.tolist(), "code disagrees" in said(outvoted)) == ([469], True)
    for row in (",Moga,36", "Haryana,,36", "Haryana,Moga,38"):
        reading = read(table.format(row))
        assert (len(reading.rows), len(reading.questions)) == (0, 1)


def test_areas_alone_are_a_sowing_report():
    year = date.today().year
    reading = read(f"District,Crop,Year,Normal area (ha),Area sown (lakh ha)\nLatur,Soybean,{year},400000,4.5")
    assert (reading.kind, reading.rows.to_numpy().tolist()) == ("areas", [[481, "soybean", "kharif", year, 450_000]])


def test_states_and_india_are_estimates():
    reading = read(
        "State/UT,Crop,Season,Year,Estimate,Area (000 ha),Production (000 tonnes)\n"
        "Orissa,Rice,Autumn,2021-22,Final,1000,1000\n"
        "Orissa,Rice,Winter,2021-22,Final,3000,7000\n"
        "Orissa,Rice,Total,2021-22,Final,4400,9900\n"
        "Punjab,Wheat,Rabi,2022-23,Third Advance,3500,\n"
        "All India,Wheat,Rabi,2021-22,,30000,105000\n"
        "Total,Wheat,Rabi,2021-22,,1,1\n"
    )
    assert reading.kind == "estimates"
    assert reading.rows.astype(object).fillna("").to_numpy().tolist() == [
        ["India", "wheat", "", 2021, 30e6, 3.5, "final"],
        ["Odisha", "rice", "kharif", 2021, 4e6, 2, "final"],
        ["Odisha", "rice", "", 2021, 4.4e6, 2.25, "final"],
        ["Punjab", "wheat", "", 2022, 3.5e6, "", "advance"],
    ]
    assert read(export.to_csv(export.readable(reading.rows))).rows.equals(reading.rows)
