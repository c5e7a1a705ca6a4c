import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from scipy import stats

from cropcore import Forecaster, InputError, RecordsNeededError
from cropcore.api import create_app

STATES = "State,Crop,Season,Year,Area (ha),Forecast yield (kg/ha)\n"


@pytest.fixture(scope="module")
def recorded(pulled_home, forecaster):
    """A forecaster of its own, which has read the records."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROPCORE_HOME", str(pulled_home))
        own = Forecaster(forecaster.bundle, "cpu")
        assert own.records is not None
    return own


@pytest.fixture(scope="module")
def past(recorded):
    rows = recorded.backtest("wheat", state="Haryana").dropna(subset="observed_t_ha")
    return rows[rows.year.between(2018, 2021)].reset_index(drop=True)


def theirs(past, yield_t_ha):
    return past[["state", "district", "crop", "year"]].assign(forecast_t_ha=yield_t_ha)


def read(forecaster, text):
    return forecaster.data.read_forecasts(text.encode(), "forecasts.csv")


@pytest.mark.parametrize(
    "table",
    [
        "District,Crop,Year,Forecast (q/ha)\nMoga,Wheat,2019-20,48",
        "District,Crop,Year,Actual yield (kg/ha),Predicted Yield (kg/ha)\nMoga,Wheat,2019-20,5100,4800",
        "District,Crop,Year,Advance estimate of yield (kg/ha),Yield (kg/ha)\nMoga,Wheat,2019-20,4800,5100",
        "district,crop,year,yield_t_ha,lower_t_ha,upper_t_ha,observed_t_ha\nMoga,wheat,2019,4.8,4,6,5.1",
        "Wheat\nDistrict,Forecast yield 2019-20 (kg/ha),Final yield 2019-20 (kg/ha)\nMoga,4800,5100",
        "District,Crop,Year,Area (ha),Forecast production (tonnes),Actual production (tonnes)\n"
        "Moga,Wheat,2019-20,100000,480000,510000",
        "जिला,फसल,वर्ष,अनुमानित उपज (kg/ha)\nMoga,गेहूं,2019-20,4800",
    ],
)
def test_the_forecast_is_read_and_never_the_harvest_beside_it(forecaster, table):
    assert read(forecaster, table).rows[["crop", "year", "yield_t_ha"]].to_numpy().tolist() == [
        ["wheat", 2019, pytest.approx(4.8)]
    ]


@pytest.mark.parametrize("table", ["District,Crop,Year,Area (ha)\nMoga,Wheat,2019,9000", "a,b\n1,2"])
def test_a_table_without_forecasts_is_refused(forecaster, table):
    with pytest.raises(InputError, match="no table of forecast yields"):
        read(forecaster, table)


def test_a_planted_error_is_found_beside_our_backtest(recorded, past):
    card = recorded.score(theirs(past, past.observed_t_ha + 1.5))
    scores = card.table.set_index("forecast")
    assert scores.cases.tolist() == [len(past)] * 3
    assert scores.mae_t_ha.yours == pytest.approx(1.5)
    assert scores.rmse_t_ha.ours == pytest.approx(np.sqrt(((past.yield_t_ha - past.observed_t_ha) ** 2).mean()))
    assert card.against("ours").verdict == "worse"
    hisar = recorded.records.query(
        "crop == 'wheat' and 2016 <= year <= 2020 and district_code == @past.district_code[0]"
    )
    case = card.cases.query("year == 2021 and district_code == @past.district_code[0]")
    assert case.mean5_t_ha.item() == pytest.approx(hisar.yield_t_ha.mean())


def test_the_margin_counts_years_and_not_districts(recorded, past):
    past = past[past.groupby("district_code").year.transform("size") == 4]
    card = recorded.score(theirs(past, past.observed_t_ha + 0.3))
    misses = card.by("year")
    interval = stats.ttest_rel(misses.yours_miss_pct, misses.ours_miss_pct).confidence_interval()
    found = card.against("ours")
    assert [found.difference - found.margin, found.difference + found.margin] == pytest.approx(list(interval))


def test_one_year_is_too_few_and_copied_harvests_are_noticed(recorded, past):
    one = past[past.year == 2019]
    card = recorded.score(theirs(one, one.observed_t_ha))
    assert card.against("ours").verdict == "too_few"
    assert "final figures" in str(card.cautions[0])


def test_each_case_that_is_left_out_has_its_reason(recorded):
    lines = ["Moga,Wheat,2019,5", "Moga,Wheat,2010,5", "Moga,Wheat,2025,5", "Atlantis,Wheat,2019,5", "Moga,Tea,2019,5"]
    card = recorded.score(read(recorded, "\n".join(["District,Crop,Year,Forecast (t/ha)", *lines])))
    assert len(card.cases) == 1
    reasons = ["left_out.unknown_district", "left_out.crop_not_forecast", "score.too_early", "score.no_harvest"]
    assert card.left_out.reason.tolist() == reasons


def test_districts_need_the_records(forecaster):
    with pytest.raises(RecordsNeededError):
        Forecaster(forecaster.bundle).score(read(forecaster, "District,Crop,Year,Forecast (t/ha)\nMoga,Wheat,2019,5"))


def test_states_are_scored_offline_for_their_whole_year(forecaster):
    lines = [
        "Punjab,Paddy,Kharif,2022-23,,6000",
        "Telangana,Rice,Kharif,2022-23,,3300",
        "All India,Wheat,,2022-23,,3500",
    ]
    lines += ["Telangana,Rice,Kharif,2021-22,2000000,3000", "Telangana,Rice,Rabi,2021-22,1000000,3600"]
    card = forecaster.score(read(forecaster, STATES + "\n".join(lines)))
    cases = card.cases.set_index("state")
    assert cases.yours_t_ha.to_dict() == pytest.approx({"Punjab": 6 * 0.67, "Telangana": 3.2})
    assert sorted(card.left_out.reason) == ["score.all_india", "score.part_of_year"]
    ours = forecaster.backtest_states("rice", state="Punjab").set_index("year").yield_t_ha
    official = forecaster.past.track_record(forecaster.query("rice", state="Punjab")).official_t_ha
    expected = [official[2022], ours[2022], official.loc[2017:2021].mean()]
    assert cases.loc["Punjab", ["observed_t_ha", "ours_t_ha", "mean5_t_ha"]].tolist() == pytest.approx(expected)


def test_every_interface_gives_the_same_figures(forecaster, cropcore, tmp_path):
    text = STATES + "\n".join(f"Punjab,Wheat,,{year},,4900" for year in range(2021, 2025))
    (file := tmp_path / "theirs.csv").write_text(text)
    expected = pytest.approx(forecaster.score(file).table.miss_pct.tolist(), abs=1e-5)
    run = cropcore("score --format csv", file)
    assert run.rows().miss_pct.tolist() == expected
    assert "4 cases in 4 years are too few" in run.err
    client = TestClient(create_app(lambda: forecaster))
    assert pd.DataFrame(client.post("/score", json={"table": text}).json()["rows"]).miss_pct.tolist() == expected
    for table in (text, STATES + "Punjab,Wheat,,2003,,4000"):
        for kind, start in (("pdf", b"%PDF"), ("xlsx", b"PK")):
            assert client.post("/score", json={"table": table, "format": kind}).content.startswith(start)
