"""The backtest, on made-up wheat records in one state's calendar."""

from dataclasses import replace
from functools import partial
from io import StringIO

import numpy as np
import pandas as pd
import pytest

from cropcore import Forecaster
from cropcore.catalog import calendars, crops
from cropcore.cli import main
from cropcore.evidence.records import Checks
from cropcore.training import backtest, writing
from cropcore.training.folds import Folds
from cropcore.training.seasons import Seasons
from cropcore.training.trials import Trials
from cropcore.uncertainty.horizons import GAPS, LEADS

WHEAT = crops.find("wheat")
YEAR = 2016


def results(evidence, folder, model="linear"):
    """Every forecast of `YEAR`, by gap and lead: its yields, areas, bands and whole distribution."""
    folds = Folds(Seasons(evidence, [WHEAT]), folder)
    folds.run([model])
    tested = backtest.run(Trials(folds), partial(folds.ratios, model))
    return {
        (each.trial.gap, each.trial.lead): np.column_stack(
            [
                each.distribution.centre_t_ha,
                each.predictions.area_ha,
                *each.distribution.band_t_ha(90),
                *each.distribution.band_t_ha(80, constant=True),
                each.distribution.yields_t_ha,
                each.distribution.draws(20, 0, every, ~every).production_t,
            ]
        )
        for each in tested.results
        if each.trial.year == YEAR
        for every in [np.ones(len(each.predictions), bool)]
    }


@pytest.fixture(scope="module")
def evidence(made_up, bundle):
    records = made_up(70, YEAR + 1)
    estimates = records.groupby("year", as_index=False).agg(
        area_ha=("area_ha", "sum"), yield_t_ha=("yield_t_ha", "mean")
    )
    estimates = estimates.assign(state="Uttar Pradesh", crop="wheat", status="final", yield_is_repeated=False)
    return replace(bundle.evidence, records=records, estimates=estimates)


@pytest.fixture(scope="module")
def honest(evidence, tmp_path_factory):
    return results(evidence, tmp_path_factory.mktemp("folds"))


def scrambled(evidence, gap, lead):
    """With every record, estimate and weather value that a forecast of `YEAR` may not use changed."""
    random, window = np.random.default_rng(1), calendars.find(WHEAT, "Uttar Pradesh").window(YEAR)

    def changed(rows, last_year):
        factors = np.where((rows.year > last_year).to_numpy()[:, None], random.uniform(0.6, 1.4, (len(rows), 2)), 1)
        return rows.assign(**(rows[["yield_t_ha", "area_ha"]] * factors))

    last_month = [window.harvest, window.months[~window.second_half][-1], window.sowing - 1, window.months[0] - 1][lead]
    departures = evidence.climate.departures.copy()
    departures[:, last_month + 1 :] += random.uniform(1, 3, departures[:, last_month + 1 :].shape)
    return replace(
        evidence,
        records=changed(evidence.records, YEAR - gap),
        estimates=changed(evidence.estimates, YEAR - 1),
        climate=replace(evidence.climate, departures=departures),
    )


@pytest.mark.parametrize("lead", range(len(LEADS)))
@pytest.mark.parametrize("gap", GAPS)
def test_nothing_past_the_cut_moves_a_forecast_band_or_chance(evidence, honest, tmp_path, gap, lead):
    found = results(scrambled(evidence, gap, lead), tmp_path)
    np.testing.assert_array_equal(found[gap, lead], honest[gap, lead])
    assert np.isfinite(honest[gap, lead]).all()
    # The same changes do reach a forecast that may use them.
    for nearer in {(gap - 1, lead), (gap, lead - 1)} & set(found):
        assert (found[nearer][:, 0] != honest[nearer][:, 0]).mean() > 0.9


@pytest.mark.parametrize("model", ["blend", "mlp"])
def test_models_that_build_on_earlier_folds_leak_nothing_either(evidence, tmp_path, model):
    before, after = (results(each, tmp_path / str(id(each)), model) for each in (evidence, scrambled(evidence, 3, 0)))
    np.testing.assert_array_equal(before[3, 0], after[3, 0])


def test_a_live_forecast_is_what_the_next_years_backtest_says_it_was(evidence, tmp_path):
    """One pipeline: a bundle trained to 2015 forecasts as a later bundle's backtest does: 2016 with the state's
    estimate for it, and 2017 without."""

    def trained(last_year):
        records = evidence.records[evidence.records.year <= last_year]
        known = replace(evidence, records=records, estimates=evidence.estimates.query("year <= @last_year + 1"))
        folds = Folds(Seasons(known, [WHEAT]), tmp_path / str(last_year))
        folds.run(names := ["linear", "mean5", "trend"])
        writing.write(folds, names, writing.Provenance(Checks(), {}, (), ""), folds.folder / "out")
        return Forecaster.load(folds.folder / "out", "cpu")

    early, late = trained(YEAR - 1), trained(YEAR + 1)
    for gap in (1, 2):
        live = early.forecast("wheat", year=YEAR - 1 + gap).query("not borrowed").set_index("district_code")
        tested = late.backtest("wheat", gap, with_estimate=gap == 1).query(f"year == {YEAR - 1 + gap}")
        tested = tested.set_index("district_code")
        columns = ["yield_t_ha", "lower_t_ha", "upper_t_ha", *["area_ha"] * (gap > 1)]
        pd.testing.assert_frame_equal(live[columns], tested.loc[live.index, columns], rtol=2e-3)


def test_the_states_backtest_knows_nothing_of_its_year_and_the_command_prints_it(evidence, tmp_path, capsys):
    def printed(known, *options):
        out = tmp_path / str(id(known)) / "out"
        if not out.exists():
            folds = Folds(Seasons(known, [WHEAT]), out.parent)
            folds.run(names := ["linear", "mean5", "trend"])
            writing.write(folds, names, writing.Provenance(Checks(), {}, (), ""), out)
        assert main(["backtest", "--bundle", str(out), *options]) == 0
        return pd.read_csv(StringIO(capsys.readouterr().out)).query("year == @YEAR").reset_index(drop=True)

    changed = scrambled(evidence, 3, 0)
    states = printed(evidence, "--states")
    pd.testing.assert_frame_equal(states, printed(changed, "--states"))
    final = evidence.estimates.query("year == @YEAR").iloc[0]
    assert states[["model", "state", "crop"]].to_numpy().tolist() == [["linear", "Uttar Pradesh", "wheat"]]
    assert states.production_t.item() == pytest.approx(final.area_ha * final.yield_t_ha, rel=0.1)
    knowing = [printed(each, "--gap", "3", "--with-estimate").yield_t_ha for each in (evidence, changed)]
    assert (knowing[0] != knowing[1]).mean() > 0.9
