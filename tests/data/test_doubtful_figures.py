import pandas as pd
import pytest

from cropcore import Forecaster
from cropcore.evidence import records
from cropcore.intake.readers import read_yields

LUDHIANA, MOGA, PATIALA, BATHINDA, BARMER, JAISALMER, JODHPUR = 36, 38, 41, 28, 90, 103, 107
PUNJAB = (LUDHIANA, MOGA, PATIALA, BATHINDA)
MINISTRY = pd.DataFrame(
    [
        *(
            (code, "wheat", "rabi", year, 200_000.0, 4.8 + year % 3 / 10)
            for code in PUNJAB
            for year in range(2008, 2021)
            if year != 2014
        ),
        *(
            (code, "pearl_millet", "kharif", year, 5e5, 0.1 + year % 4 / 10)
            for code in (BARMER, JAISALMER, JODHPUR)
            for year in range(2008, 2021)
        ),
        *((506, "sorghum", "rabi", year, 20_000.0, 7.0) for year in range(2008, 2021)),
    ],
    columns=records.COLUMNS,
)


def read(rows, answers=None, ministry=MINISTRY, place="district_code"):
    lines = [f"{place},crop,season,year,area_ha,yield_t_ha", *(f"{p},{c},{s},2023,{a},{y}" for p, c, s, a, y in rows)]
    return read_yields("\n".join(lines).encode(), "file", answers, ministry)


def wheat(area_ha=200_000, yield_t_ha=5):
    return [
        (LUDHIANA, "wheat", "rabi", area_ha, yield_t_ha),
        *((code, "wheat", "rabi", 200_000, 5) for code in PUNJAB[1:]),
    ]


@pytest.mark.parametrize("ministry", [MINISTRY, None], ids=["by history", "by neighbours"])
@pytest.mark.parametrize("slip", [{"yield_t_ha": 0.5}, {"yield_t_ha": 50}, {"area_ha": 2_000_000}])
def test_a_tenfold_slip_is_asked_about_and_may_be_kept(slip, ministry):
    reading = read(wheat(**slip), ministry=ministry)
    (question,) = reading.questions
    assert (len(reading.rows), reading.left_out.line.tolist()) == (3, [2])
    assert str(question.text).startswith("Line 2") and "10 " in str(question.text)
    assert len(read(wheat(**slip), {question.topic: "keep"}, ministry).rows) == 4
    assert len(read(wheat(**slip), {"doubtful": "keep"}, ministry).rows) == 4
    assert read(wheat(**slip), {question.topic: "leave out"}, ministry).questions == ()


def test_a_whole_file_in_the_wrong_unit_does_not_vouch_for_itself():
    assert read([(code, "wheat", "rabi", 200_000, 0.5) for code in PUNJAB]).rows.empty


def test_tonnes_under_a_heading_of_kilograms_are_no_drought():
    assert read([(code, "bajra", "kharif", 5e5, 0.0003) for code in (BARMER, JAISALMER, JODHPUR)]).rows.empty


def test_before_the_records_come_a_sown_area_is_judged_by_the_bundles_last():
    data, report = Forecaster.load().data, "District,Crop,Year,Area (ha)\nLudhiana,wheat,2025,{}"
    assert [len(data.read(report.format(ha).encode(), "file").questions) for ha in (245_000, 2_450_000)] == [0, 1]


def test_the_ministrys_print_excuses_an_odd_figure_but_not_its_own_tenfold_slip():
    for area_ha, questions in ((1_000_000, 0), (2_000_000, 1)):
        ministry = pd.concat(
            [MINISTRY, pd.DataFrame([(LUDHIANA, "wheat", "rabi", 2023, area_ha, 5.0)], columns=records.COLUMNS)]
        )
        assert len(read(wheat(area_ha), ministry=ministry).questions) == questions


def test_a_drought_that_the_neighbours_share_is_believed():
    drought = [
        (code, "bajra", "kharif", 5e5, t_ha) for code, t_ha in ((BARMER, 0.005), (JAISALMER, 0), (JODHPUR, 0.012))
    ]
    reading = read(drought)
    assert (reading.rows.yield_t_ha.tolist(), reading.questions) == ([0.005, 0.012], ())
    assert reading.left_out.reason.tolist() == ["left_out.failed_crop"]
    assert read(drought[:1]).rows.empty


def test_a_record_harvest_in_a_district_of_high_yields_is_believed():
    assert read([(506, "sorghum", "rabi", 20_000, 8.9)]).rows.yield_t_ha.tolist() == [8.9]


def test_a_states_estimate_is_judged_by_its_districts():
    assert len(read([("Punjab", "wheat", "", 800_000, 5)], place="state").rows) == 1
    assert read([("Punjab", "wheat", "", 8_000_000, 5)], place="state").rows.empty


def test_icrisat_fills_only_the_gaps_of_unchanged_districts():
    lines = [
        f"{name},{year},{area},4000" for name, area in (("Moga", 205), ("Patiala", 600)) for year in (2013, 2014, 2015)
    ]
    content = "\n".join(["Dist Name,Year,WHEAT AREA (1000 ha),WHEAT YIELD (Kg per ha)", *lines]).encode()
    reading = read_yields(content, "file", ministry=MINISTRY)
    assert (len(reading.rows), reading.addable[["district_code", "year"]].to_numpy().tolist()) == (6, [[MOGA, 2014]])
    assert len(read_yields(content, "file", {"icrisat": "replace"}, MINISTRY).addable) == 6
