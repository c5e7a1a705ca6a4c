import io
import json

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from pypdf import PdfReader

from cropcore import Forecaster, InputError, RecordsNeededError, Scenario
from cropcore.api import create_app
from cropcore.cli import main
from cropcore.sources import claims, download, stored_records

MAHARASHTRA = {"state": "Maharashtra", "year": 2026, "model": "linear"}


@pytest.fixture(scope="module")
def forecaster(pulled_home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROPCORE_HOME", str(pulled_home))
        loaded = Forecaster.load(device="cpu")
        assert loaded.records is not None
    return loaded


@pytest.fixture(scope="module")
def kharif(forecaster):
    return forecaster.insure_state(season="kharif", **MAHARASHTRA)


def test_each_row_is_that_districts_own_cover(forecaster, kharif):
    for row in kharif.table.sample(4, random_state=0).itertuples():
        asked = {"district": row.district_code, "season": row.season, "sum_insured_inr": row.sum_insured_inr}
        cover = forecaster.insure(row.crop, **MAHARASHTRA, **asked)
        own = [cover.threshold.t_ha, cover.claim_probability, cover.expected_claim_inr]
        assert [row.threshold_t_ha, row.claim_probability, row.expected_claim_inr] == pytest.approx(own)
    assert set(kharif.table.season) == {"kharif"}


def test_bad_years_lie_between_no_shared_luck_and_wholly_shared_luck(kharif):
    total, draws = kharif.total, kharif.draws_inr.to_numpy()
    assert draws.sum(axis=0).mean() == pytest.approx(total.expected_claim_inr, rel=0.05)
    apart = np.random.default_rng(0).permuted(draws, axis=1).sum(axis=0)
    assert np.quantile(apart, 0.9) < total.one_in_10_claim_inr < kharif.districts.one_in_10_claim_inr.sum()
    assert total.expected_claim_inr < total.one_in_10_claim_inr < total.one_in_20_claim_inr < total.sum_insured_inr


def test_the_assumed_sum_is_the_average_yield_at_the_support_price_until_one_is_given(forecaster):
    assumed = forecaster.insure_state("soybean", season="kharif", **MAHARASHTRA).table
    assert assumed.sum_insured_inr_ha.tolist() == pytest.approx((assumed.threshold_t_ha / 0.8 * 57_080).tolist())
    own = forecaster.insure_state(
        "soybean", season="kharif", insured_pct=60, sums_inr_ha={"soya": 50_000}, **MAHARASHTRA
    )
    assert own.total.sum_insured_inr == pytest.approx(2 * assumed.insured_ha.sum() * 50_000)
    assert (assumed.sum_is_assumed.all(), own.table.sum_is_assumed.any()) == (True, False)


def test_a_dry_monsoon_raises_the_claims(forecaster):
    plain, dry = (
        forecaster.insure_state("soybean", as_of="2026-05", scenario=scenario, **MAHARASHTRA).total
        for scenario in (None, Scenario(monsoon_rain_pct=-40))
    )
    assert dry.expected_claim_inr > 1.3 * plain.expected_claim_inr


def test_thresholds_are_on_the_forecasts_level_after_the_break(forecaster):
    """Madhya Pradesh's districts reported more rice than the state's estimates did, until 2023-24."""
    asked = {"state": "Madhya Pradesh", "season": "kharif", "model": "linear"}
    rows = forecaster.insure_state("rice", year=2023, **asked).table
    official = forecaster.engine.evidence.estimates.query("state == 'Madhya Pradesh' and crop == 'rice'")
    best_five_t_ha = official.query("2016 <= year <= 2022").yield_t_ha.nlargest(5).mean()
    assert np.average(rows.threshold_t_ha, weights=rows.insured_ha) / 0.8 == pytest.approx(best_five_t_ha, rel=0.08)
    cover = forecaster.insure("rice", district="Balaghat", year=2023, **asked)
    assert "restated on the level of the state's official estimates" in " ".join(cover.cautions())
    assert "restated" not in " ".join(forecaster.insure("rice", district="Balaghat", year=2022, **asked).cautions())


@pytest.mark.parametrize(
    ("given", "field"),
    [
        *(({"insured_pct": pct}, "insured") for pct in (0, 101, "most")),
        *(({"sums_inr_ha": sums}, "sums") for sums in ({"rice": 0}, 50_000)),
        ({"indemnity_pct": 75}, "indemnity"),
        ({"season": "zaid"}, "season"),
        ({"crop": "tobacco"}, "sums"),
        ({"crop": "jute"}, "crop"),
    ],
)
def test_impossible_terms_are_refused_by_name(forecaster, given, field):
    with pytest.raises(InputError) as refusal:
        forecaster.insure_state(**MAHARASHTRA | given)
    assert refusal.value.field == field


def test_it_needs_the_records():
    with pytest.raises(RecordsNeededError):
        Forecaster.load(device="cpu").insure_state(**MAHARASHTRA)


def test_the_command_the_api_and_the_files_agree(forecaster, kharif, with_records, capsys):
    command = ["insure", "--state", "Maharashtra", "--season", "kharif", "--year", "2026", "--model", "linear"]
    assert main([*command, "--format", "json"]) == 0
    printed = pd.DataFrame(json.loads(capsys.readouterr().out))
    assert main([*command, "--threshold", "900"]) == 1
    assert "--threshold is for one district" in capsys.readouterr().err
    client, asked = TestClient(create_app(lambda: forecaster)), MAHARASHTRA | {"season": "kharif"}
    reply = client.get("/insurance", params=asked).json()
    for claim_inr in (printed.expected_claim_inr.sum(), reply["total"]["expected_claim_inr"]):
        assert claim_inr == pytest.approx(kharif.total.expected_claim_inr)
    bulletin = PdfReader(io.BytesIO(client.post("/insurance", json=asked | {"format": "pdf"}).content))
    assert "Sum insured (assumed)" in bulletin.pages[0].extract_text()


def test_the_claims_paid_are_read_whole(shared):
    download.pull([claims.DATASET], shared / "data")
    assert stored_records.load() is None
    raw = pd.read_csv(shared / "data/github/makkulkarni/PMFBY_analyzer/data/districts_master.csv", thousands=",")
    lakhs = raw.query("Scheme == 4 and Year < 2025")["Claim Paid (In Lac.)_Yield Based"].sum()
    assert claims.load().paid_on_yield_inr.sum() == pytest.approx(1e5 * lakhs, rel=0.001)


def test_claims_paid_as_forecast_score_perfectly(forecaster, monkeypatch):
    ours = forecaster.insure_state(state="Chhattisgarh", season="rabi", year=2020, model="linear").districts
    insured_inr = 1e8 * np.arange(1, len(ours) + 1)
    paid_inr = insured_inr * ours.expected_claim_pct / 100
    amounts = {"sum_insured_inr": insured_inr, "paid_on_yield_inr": paid_inr, "paid_inr": 2 * paid_inr}
    monkeypatch.setattr(claims, "load", lambda: ours[["district_code"]].assign(year=2020, season="rabi", **amounts))
    found = forecaster.past.paid_claims("linear", 80).overall
    assert [found["paid_on_yield_pct"], found["paid_pct"] / 2] == pytest.approx([found["expected_pct"]] * 2)
    assert (found["rank_correlation"], found["over_one_in_10"]) == (pytest.approx(1), 0)
