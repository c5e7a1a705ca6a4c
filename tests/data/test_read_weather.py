from datetime import date

import numpy as np
import pandas as pd
import pytest

from cropcore.catalog.dates import month_iso
from cropcore.errors import InputError
from cropcore.intake import readers, whole_months
from cropcore.reports import export
from cropcore.text.catalogue import say

JULY_2025 = 306


def rain(reading):
    """Each month or period → its departure."""
    return {
        f"{row.start:%d %b}-{row.end:%d %b}" if pd.isna(row.month) else month_iso(row.month): round(row.rain_pct)
        for row in reading.rows.itertuples()
    }


def said(reading):
    return " ".join(map(str, [*reading.assumptions, *(question.text for question in reading.questions)]))


def dated(first, count, cell, step=1):
    return "\n".join(f"Latur,{day:%Y-%m-%d},{cell}" for day in pd.date_range(first, periods=count, freq=f"{step}D"))


@pytest.fixture
def read(plain_climate):
    return lambda text, answers=None, **options: readers.read_weather(
        text.encode(), "file", plain_climate, answers, **options
    )


@pytest.mark.parametrize(
    "table",
    [
        "district,month,rain_mm,mean_temperature_c\nLudhiana,2025-07,140,27",
        "district,month,rain_pct,temperature_c\nLudhiana,Jul-25,-30,2",
        "District,Year,Month,Rainfall (cm),Temperature\nLudhiana,2025,7,14,27",
        "District,Crop year,Month,Rain (% of normal),Tmax,Tmin\nLudhiana,2025-26,July,70,33,21",
        "District,Month,Actual rainfall (mm),Normal (mm),% Dep.,Temp anomaly\nLudhiana,31/07/2025,7,10,−30%,+2",
        "District;Month;Rain departure (mm);Mean temperature (°F)\nLudhiana;07/2025;-60;80,6",
    ],
)
def test_amounts_and_departures_agree(read, table):
    np.testing.assert_allclose(
        read(table).rows.drop(columns=["start", "end"]).to_numpy(float), [[36, JULY_2025, 2, -30, np.nan]]
    )


def test_a_crop_years_spring_is_in_the_next_calendar_year(read):
    assert read("district,year,month,ndvi\nLudhiana,2024-25,March,0.7").rows.month.tolist() == [JULY_2025 - 4]


@pytest.mark.parametrize(
    ("table", "topic", "answer", "column", "expected"),
    [
        ("rain\nLudhiana,2025-07,50", "rain unit", "mm", "rain_pct", -75),
        ("temperature_c\nLudhiana,2025-01,8", "temperature", "mean", "temperature_c", -2),
        ("ndvi\nLudhiana,07/01/2025,0.5", "date order", "month first", "month", JULY_2025),
    ],
)
def test_what_could_mean_two_things_is_asked_about(read, table, topic, answer, column, expected):
    reading = read(f"district,month,{table}")
    assert (reading.rows.empty, [question.topic for question in reading.questions]) == (True, [topic])
    assert read(f"district,month,{table}", {topic: answer}).rows[column].tolist() == [expected]


def test_a_workbooks_percentages_are_asked_about(workbook, plain_climate):
    content = workbook(Rain=[["district", "month", "rain_pct"], ["Ludhiana", "2025-07", -0.3]])
    assert readers.read_weather(content, "file", plain_climate).rows.empty
    assert readers.read_weather(content, "file", plain_climate, {"rain scale": "fraction"}).rows.rain_pct[0] == -30


def test_impossible_and_unfinished_months_are_left_out(read):
    rows = {
        "2025-01,9000,,": None,
        "2025-02,-5,,": "rain not credible",
        "2025-03,,60,": "temperature not credible",
        "2025-04,,,7000": "NDVI not credible",
        "2025-05,-999,,": "no figures",
        "2025-13,10,,": "not a month, date or period, such as 2026-07",
        "1999-12,10,,": "before 2000",
        f"{date.today().year + 1}-01,10,,": "period not over yet",
        "2025-06,10,,": "given twice with different figures",
        "Jun 2025,12,,": "given twice with different figures",
    }
    reading = read("district,month,rain_mm,mean_temperature_c,ndvi\n" + "\n".join(f"Ludhiana,{row}" for row in rows))
    assert list(map(say, reading.left_out.reason)) == list(rows.values())[1:]
    assert reading.rows.rain_pct.tolist() == [900]


def test_a_what_if_needs_no_districts_or_years(read):
    table = "month,rain_mm\nFeb,100"
    rows = read(table, district_codes=[36, 60], window=range(604, 616)).rows
    assert rows[["district_code", "month", "rain_pct"]].to_numpy().tolist() == [[36, 613, -50], [60, 613, -50]]
    with pytest.raises(InputError, match="which district"):
        read(table)


def test_printed_weather_reads_back(read, plain_climate):
    rows = read(
        "district,month,rain_mm,mean_temperature_c,ndvi\nLudhiana,2025-01,140,12,0.5\nMoga,1-9 May 2025,5,,"
    ).rows
    again = readers.read(export.to_csv(export.readable(rows)).encode(), "file", lambda: plain_climate)
    assert again.kind == "weather"
    pd.testing.assert_frame_equal(again.rows, rows)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("District,Date,Rain (mm)\n" + dated("2025-06-01", 30, 5), {"2025-06": -25}),
        ("District,Date,Rain (mm)\n" + dated("2025-06-01", 33, 5), {"2025-06": -25, "01 Jul-03 Jul": -22}),
        (
            "District,Date,Weekly rain (mm)\n" + dated("2025-05-29", 5, 35, 7),
            {"2025-06": -25, "29 May-31 May": -24, "01 Jul-02 Jul": -24},
        ),
        ("District,Week ending,Rain (mm),Normal (mm)\n" + dated("2025-07-02", 2, "30,60", 7), {"26 Jun-09 Jul": -50}),
        ("District,Year,SMW,Actual,Normal\nLatur,2025,26,30,60", {"25 Jun-01 Jul": -50}),
        ("District,Year,Month,Day,RF (mm),Normal RF\nLatur,2025,7,14,3,6", {"14 Jul-14 Jul": -50}),
        ("District,Date,Daily Actual,Daily Normal,% Dep.\nLatur,2025-07-31,3,6,-50%", {"31 Jul-31 Jul": -50}),
        ("District,14-07-2025,15-07-2025\nLatur,0,Trace", {}),
        ("Rainfall (mm)\nDistrict,14-07-2025,15-07-2025\nLatur,0,Trace", {"14 Jul-15 Jul": -100}),
        ("District,Date,Rain (mm)\nLatur,01/06/2025,100\nLatur,01/07/2025,300", {"2025-06": -50, "2025-07": 50}),
        ("District,Period,Rain (mm)\nLatur,1 June to 30 September 2025,720", {"01 Jun-30 Sep": -10}),
        ("District,From,To,% Departure\nLatur,01.06.2025,17.08.2025,-10", {"01 Jun-17 Aug": -10}),
        ("District,Year,Season,Rain (mm)\nLatur,2025-26,South West Monsoon,720", {"01 Jun-30 Sep": -10}),
        ("District,Year,Rain (mm)\nLatur,2025,1200", {"01 Jan-31 Dec": -50}),
        (
            "Rain in 2025\nDistrict,SW Monsoon,,North East Monsoon,\n,Normal,Actual,Normal,Actual\nLatur,50,40,50,55",
            {"01 Jun-30 Sep": -20, "01 Oct-31 Dec": 10},
        ),
        (
            "Rainfall (mm)\nDistrict,Year,Jun,Jul,Jun-Sep,Annual,Total\nLatur,2025,100,300,400,400,400",
            {"2025-06": -50, "2025-07": 50},
        ),
        ("Rainfall in mm\nDistrict,Year,June,May\nLatur,2024-25,100,300", {"2024-06": -50, "2025-05": 50}),
        (
            "District,Month,Normal rain (1971-2020),Rain 2024 (mm),Rain 2025 (mm)\nLatur,July,100,80,150",
            {"2024-07": -20, "2025-07": 50},
        ),
        ("District,Year,Month,Date,Rain (mm),Normal\nLatur,2025,July,3,3,6", {"03 Jul-03 Jul": -50}),
        ("District,Year,Month,Week,Rain (mm)\nLatur,2025,July,2,30", {}),
        ("District,Year,Annual rain (mm)\nLatur,2024-25,900", {}),
        ("Rainfall in mm/day, 2025\nDistrict,Jun,Sep\nLatur,5,5", {"2025-06": -25, "2025-09": -25}),
        ("District,Month,Precipitation (mm/day)\nLatur,2025-06,5", {"2025-06": -25}),
        ("District,Month,Rain,Unit\nLatur,2025-06,10,cm\nLatur,2025-07,100,mm", {"2025-06": -50, "2025-07": -50}),
        ("District,Month,rain_mm_anomaly_pct\nLatur,2025-06,-30", {"2025-06": -30}),
        ("District,Month,Avg rainfall (mm),Rainy days\nLatur,2025-06,180,9", {"2025-06": -10}),
        (
            "District,Month,Rain (mm)\nLatur,2025-06,NIL\nLatur,2025-07,Tr\nLatur,2025-08,NA\nLatur,2025-09,400",
            {"2025-06": -100, "2025-07": -100, "2025-09": 100},
        ),
        ("District,Month,Cumulative rain (mm),Cumulative normal (mm)\nLatur,2025-07,150,300", {"01 Jun-31 Jul": -50}),
        ("जिला,माह,वर्षा (मिमी)\nबीड,2025-06,100", {"2025-06": -50}),
        ("जिला,वर्ष,माह,वर्षा (मि.मी.)\nबीड,२०२५,जून,१००", {"2025-06": -50}),
        ("Rain (mm)\nMonth,Latur,Beed,Total\nJun 2025,100,100,200", {"2025-06": -50}),
        (
            "Rain (mm), June 2025\nDistrict," + ",".join(map(str, range(1, 31))) + ",Normal\nLatur" + ",5" * 31,
            {"2025-06": -25},
        ),
        ("Rain (mm)\nDistrict,Year," + ",".join(map(str, range(1, 13))) + "\nLatur,2025,,,100", {"2025-03": -50}),
        ("Rain (mm)\nDistrict,14-07-2025,21-07-2025\nLatur,0,0", {"14 Jul-27 Jul": -100}),
        (
            "Departures (%)\nDistrict,Week ending 14-07-2025,Week ending 21-07-2025\nLatur,-20,-20",
            {"08 Jul-21 Jul": -20},
        ),
        ("Weekly rain as on 14-07-2025\nDistrict,Actual (mm),Normal (mm)\nLatur,20,40", {"08 Jul-14 Jul": -50}),
        ("Rain up to 14-07-2025\nDistrict,Actual (mm),Normal (mm)\nLatur,150,300", {"01 Jun-14 Jul": -50}),
        (
            "Rain (mm) 2025\nDistrict,Type,June,July\nLatur,Normal,100,100\n,Actual,80,150",
            {"2025-06": -20, "2025-07": 50},
        ),
        (
            "District,Month,Parameter,Value,Unit\nLatur,2025-06,Rainfall,10,cm\nLatur,2025-06,Wind,3,m/s",
            {"2025-06": -50},
        ),
        ("District : LATUR\nYEAR,JUN,,JUL,\n,R/F,%DEP,R/F,%DEP\n2025,80,-41,150,-20", {"2025-06": -41, "2025-07": -20}),
        ("Latur district\nYEAR,DOY,Rain (mm)\n2025,152,0", {"01 Jun-01 Jun": -100}),
        ("District,Month,Rain (mm),Normal (mm)\n(1),(2),(3),(4)\nLatur,2025-06,50,100", {"2025-06": -50}),
    ],
)
def test_every_value_keeps_its_period_and_unit(read, table, expected):
    assert rain(read(table)) == expected


def test_an_unseen_day_is_not_dry(read):
    reading = read("District,Date,Rain (mm)\n" + dated("2025-06-01", 30, 5).replace("06-11,5", "06-11,"))
    assert rain(reading) == {"01 Jun-10 Jun": -25, "12 Jun-30 Jun": -25}
    assert "29 of its 30 days" in said(reading)


def test_days_written_day_first_are_not_months(read):
    table = "District,Date,Rain (mm)\n" + "\n".join(f"Latur,{day:02}/01/2025,0" for day in range(6, 11))
    assert [question.topic for question in read(table).questions] == ["date order"]
    assert rain(read(table, {"date order": "day first"})) == {"06 Jan-10 Jan": -100}


BULLETIN = """DISTRICT RAINFALL DISTRIBUTION
,,DAY: 07.08.2025,,,,PERIOD: 01.06.2025 TO 07.08.2025,,,
S.No.,MET.SUBDIVISION/UT/STATE/DISTRICT,ACTUAL (mm),NORMAL (mm),% DEP.,CAT.,ACTUAL (mm),NORMAL (mm),% DEP.,CAT.
,MAHARASHTRA,9,9,0%,N,900,900,0%,N
,MARATHWADA,9,9,0%,N,900,900,0%,N
1,AURANGABAD,1.0,4.0,-75%,LD,240.0,300.0,-20%,D
2,BEED,ND,,ND,,ND,,ND,"""
SERVICE = """State,District,Date,Daily Actual,Daily Normal,Cumulative Date,Cumulative Actual,Cumulative Normal
MAHARASHTRA,AURANGABAD,2025-08-07,1,4,2025-06-01,240,300"""
ARCHIVE = """state,district,daily_actual,daily_normal,daily_departure,season_actual,season_normal,season_departure
MAHARASHTRA,,9,9,0,900,900,0
MARATHWADA,AURANGABAD,1,4,-75,240,300,-20"""


@pytest.mark.parametrize("table", [BULLETIN, SERVICE, ARCHIVE])
def test_imds_bulletins(plain_climate, table):
    reading = readers.read(table.encode(), "07-08-2025.csv", lambda: plain_climate)
    assert (set(reading.rows.district_code), reading.questions) == ({469}, ())
    assert rain(reading) == {"01 Jun-07 Aug": -20, "07 Aug-07 Aug": -75}


def test_a_running_total_needs_its_start(read):
    table = "District,Date,Rain in last 24 hrs (mm),Total rain (mm)\nLatur,2025-07-31,0,300"
    assert (rain(read(table)), "no start date" in said(read(table))) == ({"31 Jul-31 Jul": -100}, True)
    assert rain(read(table, {"start": "1 June"}))["01 Jun-31 Jul"] == -25


def test_a_running_total_that_is_not_called_one_is_asked_about(read):
    table = "District,Date,Rain (mm)\n" + "\n".join(f"Latur,2025-06-{day:02},{5 * day}" for day in range(1, 31))
    assert (len(read(table).rows), [question.topic for question in read(table).questions]) == (0, ["running total"])
    assert rain(read(table, {"running total": "yes", "start": "1 June"}))["2025-06"] == -25


def test_a_seasons_rain_under_one_date_is_not_taken_for_a_day(read):
    table = "Rainfall as on 20.07.2025\nDistrict,Actual (mm),Normal (mm)\nLatur,150,300"
    assert (len(read(table).rows), "too much rain for a day" in said(read(table))) == (0, True)
    assert rain(read(table, {"running total": "yes"})) == {"01 Jun-20 Jul": -50}


def test_a_years_normal_beside_a_months_rain_is_asked_about(read):
    table = "District,Month,Avg rain (1996-2025),Rain (mm)\nLatur,2025-07,2400,100"
    assert (len(read(table).rows), [question.topic for question in read(table).questions]) == (0, ["normal"])
    assert rain(read(table, {"normal": "longer period"})) == {"2025-07": -50}


def test_a_row_with_only_its_normal_is_named_as_left_out(read):
    reading = read("District,Month,Actual (mm),Normal (mm)\nLatur,2025-06,ND,135\nLatur,2025-07,150,200")
    assert (rain(reading), reading.left_out.line.tolist()) == ({"2025-07": -25}, [2])


def test_a_turned_table_keeps_its_lines_and_names_what_it_lost(read):
    reading = read("Rain (mm)\nDistrict,Height,14-07-2025,15-07-2025,16-07-2025\nLatur,600,0,0,0\nBeed,500,0,x,0")
    assert (reading.left_out.line.tolist(), "not used: 'Height'" in said(reading)) == ([4], True)


@pytest.mark.parametrize(
    ("heading", "words"), [("Avg Rainfall (mm)", "or the mean of a day"), ("Rainfall (mm)", "3% of normal")]
)
def test_daily_means_are_not_taken_for_a_drought(read, heading, words):
    table = f"District,Month,{heading}\nLatur,2025-06,6\nLatur,2025-09,6"
    assert (len(read(table).rows), words in said(read(table))) == (0, True)
    assert rain(read(table, {"rain unit": "mm/day"})) == {"2025-06": -10, "2025-09": -10}
    assert rain(read(table, {"rain unit": "mm"})) == {"2025-06": -97, "2025-09": -97}


def test_talukas_are_averaged_and_counted(read):
    reading = read("District,Mandal,Month,Rain (mm)\nLatur,A,2025-07,100\nLatur,B,2025-07,200\nLatur,Total,2025-07,300")
    assert (rain(reading), "Latur (2 talukas)" in said(reading)) == ({"2025-07": -25}, True)


def test_ndvi_is_the_mean_of_a_months_values(read):
    reading = read("District,Date,Mean NDVI (MODIS)\nLatur,2025-01-01,0.4\nLatur,2025-01-17,0.6\nLatur,2025-02-02,0.7")
    assert reading.rows.ndvi.tolist() == [0.5, 0.7]


def test_a_bad_cell_spoils_only_itself_and_unused_columns_are_named(read):
    reading = read("District,Month,Rain (mm),T2M,Tmax,Humidity (%),Wind\nLatur,2025-07,1O0,27,33,80,2")
    assert (reading.rows.temperature_c.tolist(), reading.left_out.line.tolist()) == ([2], [2])
    assert "not used: 'Tmax', 'Humidity (%)' and 'Wind'" in said(reading)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("District,JAN,FEB,MAR\nLatur,5,4,9", "no year, so it may hold normals"),
        ("District,Month,Rain (mm)\nLatur,July,5", "no year"),
        ("District,Month,Normal rain (mm)\nLatur,2025-07,5", "only normals"),
        ("State,Month,Rain (mm)\nGoa,2025-07,5\nBihar,2025-07,5", "by state"),
        ("District,Time,Rain (mm)" + "".join(f"\nLatur,2025-07-14T0{hour}:00,0" for hour in range(3)), "hours"),
        ("SUBDIVISION,YEAR,JAN,FEB\nVidarbha,2016,1,2\nPunjab,2016,3,4", "by state or region"),
        ("District,2023,2024\nLatur,900,800", "says what its figures are"),
        ("District,Month,Humidity\nLatur,2025-07,5", "no column of rain"),
    ],
)
def test_a_refusal_names_the_real_cause(read, table, message):
    with pytest.raises(InputError, match=message):
        read(table)


def test_a_what_if_takes_a_longer_period_as_its_months(read, plain_climate):
    rows = read("District,Period,Rain (mm)\nLatur,Jun-Jul 2026,300\nLatur,2025-01,200").rows
    months = whole_months.of(rows, plain_climate)
    assert dict(zip(months.month.map(month_iso), months.rain_pct.round(), strict=True)) == {
        "2025-01": 0,
        "2026-06": -25,
        "2026-07": -25,
    }
