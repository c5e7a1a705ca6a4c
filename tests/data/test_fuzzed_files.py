"""Whatever a file holds, it gives a result or one clear sentence. For a long run, raise `max_examples`."""

import io
import zipfile
from datetime import date

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from cropcore.catalog import districts
from cropcore.errors import InputError
from cropcore.intake import kinds, readers
from cropcore.intake.additions import Additions
from cropcore.intake.readers import cells, headings, periods
from cropcore.intake.readers.yields import produce, units
from cropcore.text.catalogue import say

TABLES = [
    "State,District,LGD code,Crop,Season,Year,Area (ha),Production (t)\nPunjab,Moga,38,Wheat,Rabi,2023-24,900,4500\n"
    "Punjab,Mansa,37,Paddy,Kharif,2023,800,4000",
    "Wheat 2023-24\nDistrict,Taluka,Area sown (acres)\nMoga,A,900\nMoga,B,800",
    "State,Crop,Season,Area-2023-24,Yield-2023-24\nGoa,Rice,Total,0.3,2800\nAll India,Rice,Kharif,400,2700",
    "State/Crop/District,Season,2023 - 2024,\n,,Area,Production\nPunjab,,,\n1. Cotton(lint),,,Bales\n"
    "Mansa,Kharif,900,2000",
    "Dist Name,Year,RICE AREA (1000 ha),RICE YIELD (Kg per ha)\nMoga,2014,170,4000\nMansa,2015,-1,-1",
    "District,Year,Crop,Indicator,Value,Unit\nMoga,2023,Wheat,Area,900,ha\nMoga,2023,Wheat,Yield,5,t/ha",
    "District,Month,Rain (mm),Tmax,Tmin,NDVI\nLatur,2025-06,150,33,21,0.5\nLatur,Jul 2025,Nil,30,20,",
    "District,Date,Daily Actual,Daily Normal,Cumulative Actual,% Dep.\nLatur,14/07/2025,3,6,200,-20\n"
    "Beed,15/07/2025,0,4,90,5",
    "Rainfall (mm)\nDistrict,Year,JAN,FEB,Monsoon\nLatur,2025,1,2,700\nBeed,2024-25,0,Trace,600",
    "District,Year,Week,Weekly rain (cm),Temperature\nLatur,2025,26,3,27\nLatur,2025,27,5,26",
    "Yield of wheat (kg/ha)\nYear,Moga,Mansa,Punjab\n2022-23,5000,4800,4900\n2023-24,5100,-,5000",
    "Wheat\nDistrict,Particulars,2022-23,2023-24 (P)\nMoga,Area (000 ha),170,175\n,Yield (kg/ha),5000,5100",
    "Rain (mm)\nDistrict,Type,14-07-2025,15-07-2025,Total\nLatur,Actual,0,5,5\n,Normal,6,6,12",
    "Rainfall of Latur district for July 2025\nBlock,Day 1,Day 2,Day 3\nAusa,1,0,9\nUdgir,4,Nil,2",
    "name,crop,year,rain_pct,months\nDry,wheat,2026-27,-30,feb-mar",
]
PIECES = sorted({cell for table in TABLES for line in table.splitlines() for cell in line.split(",")})
ODD = [
    "",
    "0",
    "-1",
    "1e99",
    '"1,5"',
    "9999",
    "0000",
    "31/02/2025",
    "Total",
    '"',
    "start",
    "end",
    "day",
    "२०२३",
    "²",
    "<td>",
]
CELLS = st.sampled_from(PIECES + ODD) | st.text(max_size=4)
TEXTS = st.builds(
    str.join, st.sampled_from(["", " ", "-", "/", " to "]), st.lists(CELLS | st.integers(0, 40).map(str), max_size=5)
)
PLACES = st.integers(0, 10**6)
EDITS = st.lists(st.tuples(PLACES, PLACES, CELLS | st.none()), max_size=4)
BYTE_EDITS = st.lists(st.tuples(PLACES, st.integers(0, 6), st.binary(max_size=3) | CELLS.map(str.encode)), max_size=3)
MINISTRY = pd.DataFrame(
    [(38, "wheat", "rabi", year, 900.0, 5.0) for year in range(2015, 2021)], columns=kinds.YIELDS.columns
)


def answered(read, *arguments):
    """The result, or None after a refusal."""
    try:
        return read(*arguments)
    except InputError as error:
        assert str(error).rstrip()[-1] in ".?"
    return None


def check_file(content, climate, choice=0):
    """Also after answering its questions, every sentence can be worded and every row can be stored."""
    answered(readers.read_scenarios, content, "file")
    answers = {}
    while reading := answered(
        readers.read, content, "file", lambda: climate, answers, MINISTRY if choice % 2 else None
    ):
        asked = (*reading.questions, *reading.defaults)
        assert all(map(str, [*reading.assumptions, *(each.text for each in asked), *map(say, reading.left_out.reason)]))
        assert reading.rows.empty or kinds.are_sound(reading.rows)
        new = {each.topic: each.choices[choice % len(each.choices)] for each in reading.questions if each.choices}
        if not new.keys() - answers.keys():
            return
        answers = answers | new


def spliced(content, edits):
    for place, length, piece in edits:
        start = place % (len(content) + 1)
        content = content[:start] + piece + content[start + length :]
    return content


def with_member_spliced(content, number, edits):
    original, changed = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(changed, "w") as archive:
        for position, name in enumerate(names := original.namelist()):
            archive.writestr(name, spliced(original.read(name), edits * (position == number % len(names))))
    return changed.getvalue()


@settings(max_examples=300)
@given(TEXTS, TEXTS)
def test_any_cell(text, year):
    span = periods.span(text, year)
    assert span is None or date.min <= span[0] <= span[1]
    assert headings.role_of(text) in (None, *headings.ROLES)
    assert (cells.crop_year(text) or 0) <= 9999
    assert all((units.size(measure, units.stated(measure, text)) or 1) > 0 for measure in units.MEASURES)
    assert produce.label(text) in (None, "", *produce.LABELS.values())
    assert produce.crop(text) or not produce.name_of(text)
    district = answered(districts.find, text)
    assert district is None or district.code in districts.table().index


@settings(max_examples=30)
@given(st.sampled_from(TABLES), EDITS, PLACES)
def test_any_table(plain_climate, table, edits, choice):
    rows = [line.split(",") for line in table.splitlines()]
    for row, column, cell in edits:
        line = rows[row % len(rows)]
        start = column % (len(line) + 1)
        line[start : start + 1] = [] if cell is None else [cell]
    check_file("\n".join(map(",".join, rows)).encode(errors="replace"), plain_climate, choice)


@settings(max_examples=15)
@given(st.sampled_from(["xlsx", "html", "csv", "zip"]), st.sampled_from(TABLES), BYTE_EDITS, PLACES)
def test_any_bytes(plain_climate, workbook, format, table, edits, member):
    rows = [line.split(",") for line in table.splitlines()]
    content = {
        "xlsx": lambda: workbook(Sheet=rows),
        "html": lambda: ("<table>" + "".join("<tr><td rowspan=1>" + "<td>".join(row) for row in rows)).encode(),
        "csv": table.encode,
        "zip": lambda: (
            Additions()
            .add("a", MINISTRY)
            .add("b", pd.DataFrame([{"district_code": 38, "month": 9, "ndvi": 0.5}]))
            .to_bytes()
        ),
    }[format]()
    is_inside = format in ("xlsx", "zip") and member % 4
    content = with_member_spliced(content, member // 4, edits) if is_inside else spliced(content, edits)
    if format != "zip":
        check_file(content, plain_climate)
    elif opened := answered(Additions.from_bytes, content):
        assert Additions.from_bytes(opened.to_bytes()) == opened
