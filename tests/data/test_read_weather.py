from datetime import date

import numpy as np
import pytest

from cropcore.errors import InputError
from cropcore.intake import readers
from cropcore.reports import export

JULY_2025 = 306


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
        "District,Date,Actual rainfall (mm),Normal rainfall (mm),% Dep.,Temp anomaly\nLudhiana,31/07/2025,7,10,−30%,+2",
        "District;Month;Rain departure (mm);Mean temperature (°F)\nLudhiana;07/2025;-60;80,6",
    ],
)
def test_amounts_and_departures_agree(read, table):
    np.testing.assert_allclose(read(table).rows.to_numpy(), [[36, JULY_2025, 2, -30, np.nan]])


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
        "2025-13,10,,": "not a month such as 2026-07",
        "1999-12,10,,": "before 2000",
        f"{date.today():%Y-%m},10,,": "month not over yet",
        "2025-06-01,10,,": "given twice with different figures",
        "2025-06-02,12,,": "given twice with different figures",
    }
    reading = read("district,month,rain_mm,mean_temperature_c,ndvi\n" + "\n".join(f"Ludhiana,{row}" for row in rows))
    assert reading.left_out.reason.tolist() == list(rows.values())[1:]
    assert reading.rows.rain_pct.tolist() == [900]


def test_a_what_if_needs_no_districts_or_years(read):
    table = "month,rain_mm\nFeb,100"
    rows = read(table, district_codes=[36, 60], window=range(1204, 1216)).rows
    assert rows[["district_code", "month", "rain_pct"]].to_numpy().tolist() == [[36, 1213, -50], [60, 1213, -50]]
    with pytest.raises(InputError, match="which district"):
        read(table)


def test_printed_weather_reads_back(read, plain_climate):
    rows = read("district,month,rain_mm,mean_temperature_c,ndvi\nLudhiana,2025-01,140,12,0.5").rows
    again = readers.read(export.to_csv(export.readable(rows)).encode(), "file", lambda: plain_climate)
    assert again.kind == "weather"
    assert again.rows.equals(rows)
