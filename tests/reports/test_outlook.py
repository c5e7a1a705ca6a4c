import math

import numpy as np
import pandas as pd
import pytest

from cropcore import Forecaster, Scenario
from cropcore.catalog import districts
from cropcore.errors import InputError
from cropcore.sources import stored_records
from cropcore.text import outlook as outlook_text

PUNJAB = {"state": "Punjab", "year": 2026, "model": "linear"}


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.load(device="cpu")


def test_the_total_is_the_sum_of_districts_with_a_band_of_its_own(forecaster):
    outlook = forecaster.outlook("wheat", **PUNJAB)
    rows, total = outlook.table, outlook.total
    assert total.production_t == pytest.approx((rows.area_ha * rows.yield_t_ha).sum())
    assert total.last_production_t == pytest.approx((rows.last_area_ha * rows.last_t_ha).sum())
    assert total.mean5_t_ha == pytest.approx(np.average(rows.mean5_t_ha, weights=rows.area_ha))
    assert total.lower_t == pytest.approx(forecaster.predict("wheat", **PUNJAB).total().lower_t)
    assert total.lower_t < total.production_t < total.upper_t
    assert total.upper_t - total.lower_t != pytest.approx(rows.upper_t.sum() - rows.lower_t.sum(), rel=0.01)


def test_an_edited_area_moves_production_but_not_the_last_record(forecaster):
    plain = forecaster.outlook("wheat", **PUNJAB)
    before = plain.table.set_index("district").loc["Ludhiana"]
    edited = forecaster.outlook("wheat", {"ludhiana": before.area_ha + 1000}, **PUNJAB)
    assert edited.total.production_t - plain.total.production_t == pytest.approx(1000 * before.yield_t_ha)
    assert edited.total.last_production_t == plain.total.last_production_t
    assert edited.table.district[edited.table.area_edited].tolist() == ["Ludhiana"]


def test_a_new_district_counts_only_once_it_is_given_an_area(forecaster):
    india = forecaster.outlook("rice", year=2026, model="linear")
    new = india.table[india.table.borrowed].iloc[0]
    assert (new.area_ha, new.production_t, math.isnan(new.last_t_ha)) == (0, 0, True)
    assert "still counted in its parent" in " ".join(outlook_text.cautions(india))
    edited = forecaster.outlook("rice", {int(new.district_code): 500}, year=2026, model="linear")
    assert edited.total.production_t - india.total.production_t == pytest.approx(500 * new.yield_t_ha)
    assert "take it off its parent" in " ".join(outlook_text.cautions(edited))


def test_states_add_up_to_india_and_agree_with_their_own_outlooks(forecaster):
    india, punjab = forecaster.outlook("wheat", year=2026, model="linear"), forecaster.outlook("wheat", **PUNJAB)
    assert india.states.production_t.sum() == pytest.approx(india.total.production_t)
    row = india.states.set_index("state").loc["Punjab"]
    assert row[punjab.total.index].tolist() == pytest.approx(punjab.total.tolist(), rel=1e-4)


@pytest.mark.parametrize(("crop", "given", "inr_per_tonne"), [("wheat", None, 26_100), ("rice", 2010, 30_000)])
def test_value_prices_the_produce_that_is_sold(forecaster, crop, given, inr_per_tonne):
    total = forecaster.outlook(crop, inr_per_quintal=given, **PUNJAB).total
    assert total.value_inr == pytest.approx(inr_per_tonne * total.production_t)


@pytest.mark.parametrize("loss_pct", [10, 33, 50])
def test_the_watch_list_ranks_the_share_of_outcomes_below_the_five_year_mean(forecaster, loss_pct):
    outlook = forecaster.outlook("soybean", state="Maharashtra", year=2026, model="linear")
    name, limit = f"loss_over_{loss_pct}_probability", outlook.table.mean5_t_ha.to_numpy() * (100 - loss_pct) / 100
    counted = (outlook.forecast.distribution_t_ha < limit[:, None]).mean(axis=1)
    assert outlook.table[name].to_numpy() == pytest.approx(counted, abs=0.003)
    assert outlook.watch_list(loss_pct)[name].tolist() == sorted(outlook.table[name], reverse=True)


def test_it_follows_a_scenario_and_says_so(forecaster):
    plain = forecaster.outlook("wheat", **PUNJAB)
    hot = forecaster.outlook("wheat", scenario=Scenario(temperature_c=3), **PUNJAB)
    assert hot.scenario_change_t == pytest.approx(hot.total.production_t - plain.total.production_t)
    assert hot.scenario_change_t < 0
    assert outlook_text.headline(hot).startswith("With this what-if")
    assert set(hot.table.scenario) == {"+3 °C"}


def test_a_past_season_is_compared_only_once_there_are_records(monkeypatch):
    forecaster, past = Forecaster.load(device="cpu"), PUNJAB | {"year": 2018}
    bare = forecaster.outlook("wheat", **past)
    assert bare.watch_list().empty
    assert "five-year mean" not in outlook_text.headline(bare)

    codes = districts.table().query("state == 'Punjab'").index
    rows = [(code, "wheat", "rabi", year, year, year - 2012.5) for code in codes for year in range(2013, 2020)]
    planted = pd.DataFrame(rows, columns=["district_code", "crop", "season", "year", "area_ha", "yield_t_ha"])
    monkeypatch.setattr(stored_records, "load", lambda: planted)
    table = forecaster.outlook("wheat", **past).table
    assert table[["last_area_ha", "last_t_ha", "mean5_t_ha"]].drop_duplicates().to_numpy().tolist() == [
        [2017, 4.5, 2.5]
    ]
    assert table.area_ha.equals(bare.table.area_ha)


def test_the_track_record_is_the_bundles(forecaster):
    shown = outlook_text.track_record(forecaster.outlook("wheat", **PUNJAB)).set_index("test")
    own, mean5 = (
        forecaster.metrics(model).query("crop == 'wheat' and state == 'Punjab' and year == 2021").iloc[0]
        for model in ("linear", "mean5")
    )
    expected = [own.cases, own.rmse_t_ha, mean5.rmse_t_ha, own.coverage_pct]
    assert shown.loc["Punjab, 2021-22: at harvest"].tolist() == pytest.approx(expected)
    gap = forecaster.forecast("wheat", **PUNJAB).gap_years.median()
    assert shown.index.str.contains(f"{gap:.0f} years after the last record").sum() == 1


@pytest.mark.parametrize(
    ("given", "field"),
    [
        *(({"areas_ha": {"Ludhiana": area}}, "area") for area in (-1, math.nan, 1e9)),
        ({"areas_ha": {"Ludhyana x": 1}}, "district"),
        *(({"inr_per_quintal": price}, "price") for price in (0, math.nan, 1e300)),
    ],
)
def test_impossible_edits_are_refused_by_name(forecaster, given, field):
    with pytest.raises(InputError) as refusal:
        forecaster.outlook("wheat", **given, **PUNJAB)
    assert refusal.value.field == field
