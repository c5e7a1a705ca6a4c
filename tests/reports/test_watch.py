import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from pypdf import PdfReader

from cropcore import Forecaster, InputError, RecordsNeededError
from cropcore.analysis.watch import period
from cropcore.api import create_app
from cropcore.catalog import calendars, crops, dates, districts
from cropcore.cli import main
from cropcore.evidence import climate
from cropcore.text import watch as watch_text
from cropcore.training import watch_replay

AUGUST = {"state": "Maharashtra", "as_of": "2026-08", "model": "linear"}
KEY = ["district_code", "crop", "season"]
LATUR = districts.find("Latur").code


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.load(device="cpu")


@pytest.fixture(scope="module")
def august(forecaster):
    return forecaster.watch(**AUGUST)


def with_weather(**departures):
    """A normal 2026 all over India, but for Latur's August."""
    made = Forecaster.load(device="cpu")
    source = made.climate
    values = source.departures.astype("f4")
    values[:, dates.parse_month("2025-06") :] = 0
    for name, value in departures.items():
        values[districts.positions(LATUR), dates.parse_month("2026-08"), climate.DEPARTURES.index(name)] = value
    made.engine.series.offline = replace(made.engine.series.offline, climate=replace(source, departures=values))
    return made


def test_a_loss_is_the_forecasts_shortfall_at_the_support_price(forecaster, august):
    for crop, inr_per_tonne in {"soybean": 57_080, "cotton": 82_670 / 0.34}.items():
        rows = forecaster.forecast(crop, year=2026, **AUGUST).set_index("district_code")
        own = august.table[august.table.crop == crop].set_index("district_code").loc[rows.index]
        short_t = (rows.area_ha * (rows.mean5_t_ha - rows.yield_t_ha)).clip(lower=0)
        assert short_t.any()
        assert own.loss_t.tolist() == pytest.approx(short_t.tolist())
        assert own.loss_inr.tolist() == pytest.approx((short_t * inr_per_tonne).tolist())
    outlook = forecaster.outlook("soybean", year=2026, **AUGUST).table.merge(august.table, on=KEY)
    assert outlook.loss_over_33_probability_x.tolist() == outlook.loss_over_33_probability_y.tolist()


def test_it_ranks_by_rupees_and_adds_only_like_tonnes(august):
    rows, total = august.table, august.total
    assert rows.loss_inr.fillna(0).is_monotonic_decreasing
    assert august.districts.loss_inr.is_monotonic_decreasing
    for part in (rows, august.districts, august.crops, august.states):
        assert part.loss_inr.sum() == pytest.approx(total.loss_inr)
    is_grain = rows.crop.map(lambda name: crops.find(name).group in ("cereals", "pulses"))
    assert total.foodgrain_loss_t == pytest.approx(rows.loss_t[is_grain].sum())
    assert total.foodgrain_loss_t < rows.loss_t.sum()


def test_a_crop_without_a_price_is_named_until_it_is_given_one(forecaster, august):
    assert august.table.query("crop == 'other_pulses'").loss_inr.isna().all()
    assert "other pulses" in " ".join(watch_text.document(august).cautions)
    priced = forecaster.watch(inr_per_quintal={"Other pulses": "5,000"}, **AUGUST)
    lost_t = priced.table.query("crop == 'other_pulses'").loss_t.sum()
    assert priced.total.loss_inr - august.total.loss_inr == pytest.approx(50_000 * lost_t)
    assert "other pulses" not in " ".join(watch_text.document(priced).cautions)


def test_the_earlier_watch_and_the_change_add_up_to_this_one(forecaster):
    earlier = forecaster.watch(**AUGUST | {"as_of": "2026-06"}).table
    rows = forecaster.watch(since="2026-06", **AUGUST).table.merge(earlier, "left", KEY, suffixes=("", "_then"))
    assert rows.loss_t.tolist() == pytest.approx((rows.loss_t_then.fillna(0) + rows.change_t).tolist())
    assert set(rows.cause[rows.loss_t_then.isna()]) == {"newly sown", ""}


@pytest.mark.parametrize(
    ("planted", "cause", "imd_class"),
    [({"rain_pct": -95}, "short rain", "deficient"), ({"temperature_c": 9}, "temperature", "normal")],
)
def test_a_planted_bad_month_is_found_with_its_cause(planted, cause, imd_class):
    watch = with_weather(**planted).watch(**AUGUST)
    worst = watch.districts.nlargest(1, "change_inr").iloc[0]
    assert (worst.district, worst.cause, worst.rain_class) == ("Latur", cause, imd_class)
    assert worst.recent_rain_pct == pytest.approx(planted.get("rain_pct", 0))
    june_to_august_mm = watch.climate.normal_table(LATUR).rain_mm[5:8]
    august_share = june_to_august_mm[7] / june_to_august_mm.sum()
    assert worst.rain_pct == pytest.approx(worst.recent_rain_pct * august_share, abs=0.01)


def test_the_monsoons_rain_is_imds(forecaster, shared):
    ours = forecaster.watch(state="Karnataka", as_of="2026-09", model="linear").districts
    bulletin = pd.read_csv(shared / "data/transcribed/imd-monsoon-2026.csv")
    theirs = bulletin.query("state == 'KARNATAKA'").groupby("dist_lgd").period_dep_pct.first()
    assert (ours.set_index("district_code").rain_pct - theirs).abs().median() < 1


@pytest.mark.parametrize(
    ("month", "stages"),
    [
        ("2026-06", {"rice": "early growth", "cotton": "early growth", "wheat": None}),
        ("2026-09", {"rice": "critical", "wheat": None}),
        ("2026-12", {"rice": "harvested", "maize": None, "wheat": "early growth"}),
        ("2027-02", {"rice": None, "wheat": "critical", "sugarcane": "early growth"}),
    ],
)
def test_it_covers_the_crops_in_the_ground(forecaster, month, stages):
    rows = forecaster.watch(state="Punjab", as_of=month, model="linear").table
    assert not rows.duplicated(KEY).any()
    found = rows[rows.season == rows.crop.map(lambda name: crops.find(name).season)].groupby("crop").stage.first()
    assert {crop: found.get(crop) for crop in stages} == stages


def test_every_calendar_is_watched_in_one_crop_year_at_a_time():
    for crop in crops.table():
        for calendar in {calendars.find(crop, state) for state in districts.states()}:
            for month in period.months(2026, 2026):
                assert sum(period.is_watched(calendar.window(year), month) for year in range(2024, 2029)) <= 1


def test_the_default_is_the_last_month_of_rain_and_a_later_one_says_so(forecaster):
    last = forecaster.climate.last_month
    default = period.Period.of(forecaster.climate, "Punjab")
    assert (default.as_of, default.since) == (last, last - 1)
    assert period.Period.of(forecaster.climate, None, 2015).as_of == dates.parse_month("2015-09")
    later = forecaster.watch(state="Punjab", as_of=dates.month_iso(last + 2), model="linear")
    assert later.period.since == last - 1
    assert "the rain figures end in" in " ".join(watch_text.document(later).cautions)


def test_districts_pass_a_threshold_on_an_even_chance_and_enough_land(august):
    for pct in (33, 50):
        likely = august.table[august.table[f"loss_over_{pct}_probability"] >= 0.5]
        area_ha = likely.groupby("district").area_ha.sum()
        assert set(august.likely_over(pct).district) == set(area_ha.index[area_ha >= 1000])


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"as_of": "August"}, "as_of"),
        ({"as_of": "1999-08"}, "as_of"),
        ({"year": 2023}, "as_of"),
        *(({"since": month}, "since") for month in ("2026-08", "2024-01", "July")),
        ({"state": "Narnia"}, "state"),
        *(({"inr_per_quintal": given}, "price") for given in ({"onion": -1}, {"onion": "nan"}, 1200)),
    ],
)
def test_impossible_questions_are_refused_by_name(forecaster, given, field):
    with pytest.raises(InputError) as refusal:
        forecaster.watch(**AUGUST | given)
    assert refusal.value.field == field


def test_a_past_season_needs_the_records_and_is_called_hindsight(request):
    past = {"state": "Goa", "as_of": "2015-08", "model": "linear"}
    with pytest.raises(RecordsNeededError):
        Forecaster.load(device="cpu").watch(**past)
    request.getfixturevalue("with_records")
    assert "hindsight" in " ".join(watch_text.document(Forecaster.load(device="cpu").watch(**past)).cautions)


@pytest.mark.parametrize("state", ["Maharashtra", "Sikkim", None])
def test_the_bulletin_takes_two_pages_at_most_and_declares_nothing(forecaster, state):
    document = watch_text.document(forecaster.watch(state=state, as_of="2026-08", model="linear"))
    pages = [page.extract_text() for page in PdfReader(io.BytesIO(forecaster.files.content(document, ".pdf"))).pages]
    words = " ".join(" ".join(pages).split())
    assert len(pages) <= 2
    assert words.count("drought") == words.count("no declaration of drought") == 1
    assert "nan" not in words.split()


def test_the_command_the_api_and_the_files_agree(forecaster, august, tmp_path, capsys):
    command = ["watch", "--state", "Maharashtra", "--as-of", "2026-08", "--model", "linear", "--device", "cpu"]
    assert main([*command, "--year", "2026", "--since", "2026-07", "--out", str(tmp_path / "watch.csv")]) == 0
    assert main([*command, "--price", "onion"]) == 1
    assert "potato=1200" in capsys.readouterr().err
    client = TestClient(create_app(lambda: forecaster))
    for rows in (pd.read_csv(tmp_path / "watch.csv"), pd.DataFrame(client.get("/watch", params=AUGUST).json()["rows"])):
        assert rows.columns.tolist() == august.table.columns.tolist()
        assert rows.loss_t.tolist() == pytest.approx(august.table.loss_t.tolist(), abs=0.01)
    workbook = client.post("/watch", json=AUGUST | {"format": "xlsx", "inr_per_quintal": {"onion": 1500}})
    assert "Districts and crops" in pd.ExcelFile(io.BytesIO(workbook.content), engine="calamine").sheet_names
    assert json.loads(client.get("/watch", params={"since": "2030-01"}).text)["field"] == "since"


def test_the_replay_counts_the_worst_tenth_that_each_ranking_finds():
    lost = np.arange(50.0)
    rows = pd.DataFrame(
        {"recorded_loss_inr": lost, "loss_inr": lost, "normal_inr": 100.0, "recorded_normal_inr": 100.0}
    )
    # The two worst districts had a flood, which a ranking by deficit puts last.
    found = watch_replay.hits(rows.assign(rain_pct=np.where(lost < 48, -lost, 80)))
    assert (found["worst"], found["watch"], found["rain"]) == (5, 5, 3)
