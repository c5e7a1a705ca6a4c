import json
import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cropcore import Forecaster, Scenario
from cropcore.analysis import insurance
from cropcore.analysis.reliability import Reliability
from cropcore.catalog import crops, districts
from cropcore.cli import main
from cropcore.errors import InputError, RecordsNeededError
from cropcore.evidence import records
from cropcore.sources import stored_records
from cropcore.uncertainty.conformal import PROBABILITIES

GUIDELINES_KG_HA = [4500, 3750, 2000, 4250, 1800, 4300, 1750]
LUDHIANA = {"district": "Ludhiana", "year": 2026, "model": "linear"}
COMMAND = ["insure", "--crop", "wheat", "--district", "Ludhiana", "--model", "linear", "--device", "cpu"]


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.load(device="cpu")


@pytest.fixture
def planted(monkeypatch):
    """A forecaster whose records of wheat are these (district code, year, t/ha)."""

    def plant(rows):
        table = pd.DataFrame(rows, columns=["district_code", "year", "yield_t_ha"])
        table = table.assign(crop="wheat", season="rabi", area_ha=1000.0)[records.COLUMNS]
        monkeypatch.setattr(stored_records, "load", lambda: table)
        return Forecaster.load(device="cpu")

    return plant


def in_ludhiana(yields_by_year):
    return [(districts.find("Ludhiana").code, year, value) for year, value in yields_by_year.items()]


@pytest.mark.parametrize(("indemnity_pct", "threshold_kg_ha"), [(70, 2632), (80, 3008), (90, 3384)])
def test_the_guidelines_example(forecaster, indemnity_pct, threshold_kg_ha):
    threshold = forecaster.insure(
        "wheat", indemnity_pct=indemnity_pct, yields_kg_ha=GUIDELINES_KG_HA, **LUDHIANA
    ).threshold
    assert (1000 * threshold.average_t_ha, 1000 * threshold.t_ha) == pytest.approx((3760, threshold_kg_ha))
    assert threshold.dropped == ["Year 5", "Year 7"]


def test_claims_agree_with_the_closed_form_for_a_normal_distribution(forecaster):
    mean, deviation, threshold, insured = 4.0, 0.5, 3.8, 60_000
    outcomes = stats.norm.ppf(PROBABILITIES, mean, deviation)
    normal = SimpleNamespace(distribution_t_ha=outcomes[None])
    cover = forecaster.insure("wheat", sum_insured_inr=insured, threshold_kg_ha=1000 * threshold, **LUDHIANA)
    share_below = (cover.forecast.distribution_t_ha < threshold).mean()
    assert cover.claim_probability == pytest.approx(share_below, abs=0.003)

    cover, z = replace(cover, forecast=normal), (threshold - mean) / deviation
    shortfall = deviation * (z * stats.norm.cdf(z) + stats.norm.pdf(z))
    assert cover.claim_inr(mean) == 0
    assert cover.expected_claim_inr == pytest.approx(insured * shortfall / threshold, rel=0.03)
    assert cover.one_in_ten_claim_inr == pytest.approx(insured * (1 - stats.norm.ppf(0.1, mean, deviation) / threshold))


def test_heat_raises_the_claim(forecaster):
    plain, hot = (
        forecaster.insure("wheat", threshold_kg_ha=4500, scenario=scenario, **LUDHIANA)
        for scenario in (None, Scenario(temperature_c=4))
    )
    assert hot.claim_probability > plain.claim_probability
    assert hot.expected_claim_inr > plain.expected_claim_inr


def test_the_records_give_only_years_before_the_season(planted):
    yields = dict(zip(range(2011, 2018), np.array(GUIDELINES_KG_HA) / 1000, strict=True))
    cover = planted(in_ludhiana({2010: 7, **yields, 2018: 1.504, 2019: 7})).insure("wheat", **LUDHIANA | {"year": 2018})
    assert cover.threshold.t_ha == pytest.approx(3.008)
    assert cover.threshold.dropped == ["2015-16", "2017-18"]
    assert cover.claim_inr(cover.recorded_t_ha) == pytest.approx(30_000)
    assert cover.cautions() == []


@pytest.mark.parametrize(
    ("years", "words"),
    [
        (range(2016, 2023), "(2016-17 to 2022-23) are not the latest seven (2019-20 to 2025-26)"),
        ([2018, 2019, 2020, 2021, 2023, 2024, 2025], "not the latest seven"),
        (range(2020, 2026), "only 6 of the 7 years"),
        ([2025], "only 1 of the 7 years"),
    ],
)
def test_it_says_when_the_years_are_not_the_latest_seven(planted, years, words):
    cover = planted(in_ludhiana(dict.fromkeys(years, 5.0))).insure("wheat", **LUDHIANA)
    assert cover.threshold.t_ha == pytest.approx(4)
    assert len(cover.threshold.dropped) == max(len(years) - 5, 0)
    assert [words in caution for caution in cover.cautions()] == [True]


def test_a_threshold_from_records_needs_some(planted):
    with pytest.raises(RecordsNeededError):
        Forecaster.load(device="cpu").insure("wheat", **LUDHIANA)
    with pytest.raises(InputError, match="no records of its own"):
        planted(in_ludhiana({2026: 5.0})).insure("wheat", **LUDHIANA)


def test_yields_in_another_unit_are_questioned(forecaster):
    assert "check that they are in kg/ha" in forecaster.insure("wheat", yields_kg_ha=[48] * 7, **LUDHIANA).cautions()[0]
    with pytest.raises(InputError, match="not in tonnes"):
        forecaster.insure("wheat", yields_kg_ha=[4.8] * 7, **LUDHIANA)


@given(
    st.lists(st.integers(0, 120_000), min_size=7, max_size=7),
    st.sampled_from(
        [("{}", ","), *((form, mark) for form in ("{}", "{:,}") for mark in (", ", " ", ";", "\t", "\r\n"))]
    ),
)
def test_yields_are_read_however_they_are_pasted(yields, layout):
    form, separator = layout
    assert insurance.parse_yields(separator.join(map(form.format, yields))) == yields


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"yields_kg_ha": GUIDELINES_KG_HA[:6]}, "yields"),
        ({"yields_kg_ha": [*GUIDELINES_KG_HA[:6], -1]}, "yields"),
        ({"yields_kg_ha": GUIDELINES_KG_HA, "threshold_kg_ha": 3000}, "threshold"),
        *(({"threshold_kg_ha": value}, "threshold") for value in (0, math.nan, math.inf)),
        *(({"sum_insured_inr": value}, "sum_insured") for value in (0, math.nan)),
        ({"indemnity_pct": 0.8}, "indemnity"),
        ({"district": None, "state": "Punjab"}, "district"),
    ],
)
def test_impossible_terms_are_refused_by_name(forecaster, given, field):
    with pytest.raises(InputError) as refusal:
        forecaster.insure("wheat", **LUDHIANA | given)
    assert refusal.value.field == field


def test_the_command_works_without_the_records_only_when_given_yields(capsys):
    assert main([*COMMAND, "--yields", "4500,3750,2000,4250,1800,4300,1750", "--format", "json"]) == 0
    printed = capsys.readouterr()
    [row] = json.loads(printed.out)
    assert row["threshold_t_ha"] == 3.008
    assert 0 <= row["expected_claim_inr"] <= 60_000 * row["claim_probability"]
    assert "Year 5 (1,800) and Year 7 (1,750)" in printed.err
    for arguments, words in [([], "cropcore data pull"), (["--yields", "4500,many"], "'many' is not a yield")]:
        assert main([*COMMAND, *arguments]) == 1
        [sentence] = capsys.readouterr().err.splitlines()
        assert words in sentence


@pytest.fixture(scope="module")
def drawn(forecaster):
    """Harvests drawn from the forecasts' own distributions, after seven years at the first one's level."""
    random, rows = np.random.default_rng(0), []
    for year in range(2015, 2023):
        forecast = forecaster.predict("wheat", year=year, model="linear")
        for code, outcomes in zip(forecast.places.district_code, forecast.distribution_t_ha, strict=True):
            rows += [(code, early, outcomes[140]) for early in range(2008, 2015) if year == 2015]
            rows.append((code, year, max(random.choice(outcomes), 0.1)))
    return rows


def backtest(forecaster):
    return Reliability.of(forecaster.engine, "linear", [crops.find("wheat")], 90)


def test_the_backtest_passes_true_chances_and_exposes_a_planted_failure(planted, drawn):
    bins = backtest(planted(drawn)).by("chance").set_index("chance")
    errors = np.sqrt(bins.claim_probability * (1 - bins.claim_probability) / bins.cases)
    assert ((bins.claim_rate - bins.claim_probability).abs() < 4 * errors + 0.005).all()
    assert bins.actual_claim_pct["all"] == pytest.approx(bins.expected_claim_pct["all"], rel=0.2)
    assert bins.cases["all"] == bins.cases.drop("all").sum() > 3000

    failed = [(code, year, value / 2 if year == 2022 else value) for code, year, value in drawn]
    years = backtest(planted(failed)).by("year").set_index("year")
    assert years.claim_rate["2022-23"] > years.claim_probability["2022-23"] + 0.5


def test_the_backtest_scores_the_figures_that_a_user_is_shown(planted, drawn, capsys):
    from sklearn.metrics import brier_score_loss

    forecaster = planted(drawn)
    cases = backtest(forecaster).cases
    for case in cases.sample(3, random_state=0).itertuples():
        cover = forecaster.insure(
            "wheat", indemnity_pct=90, district=case.district_code, year=case.year, model="linear"
        )
        shown = [cover.threshold.t_ha, cover.claim_probability, cover.expected_claim_inr / 60_000]
        assert [case.threshold_t_ha, case.claim_probability, case.expected_share] == pytest.approx(shown, abs=1e-6)

    assert main(["insure-backtest", "--model", "linear", "--indemnity", "90", "--format", "json"]) == 0
    overall, is_claim = json.loads(capsys.readouterr().out)[-1], cases.actual_share > 0
    assert overall["brier"] == pytest.approx(brier_score_loss(is_claim, cases.claim_probability), abs=1e-6)
    base_rate = np.full(len(cases), is_claim.mean())
    assert overall["base_rate_brier"] == pytest.approx(brier_score_loss(is_claim, base_rate), abs=1e-6)
