from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cropcore import Forecaster, InputError
from cropcore.evidence.records import Checks
from cropcore.models.cat import ClimateAdaptiveTransformer
from cropcore.training import run, writing
from cropcore.training.folds import Folds

NAMES = ["blend", "cat", "mean5", "trend"]


@pytest.fixture(autouse=True)
def _brief_training(monkeypatch):
    recipe = replace(ClimateAdaptiveTransformer.recipe, max_epochs=1, update_rows=64)
    monkeypatch.setattr(ClimateAdaptiveTransformer, "recipe", recipe)


def backtests(seasons, folder):
    folds = Folds(seasons, folder)
    folds.run(NAMES)
    writing.write(folds, NAMES, writing.Provenance(Checks(), {}, (), ""), folder / "out")
    forecaster = Forecaster.load(folder / "out", "cpu")
    return pd.concat([forecaster.backtest(model=name) for name in NAMES[:2]], ignore_index=True)


def test_a_years_yields_move_no_forecast_or_band_of_that_year_or_earlier(made_up, seasons_of, tmp_path):
    records = made_up(52, 2017)
    noise = np.random.default_rng(1).uniform(0.5, 1.5, (len(records), 2))
    changed = records.copy()
    changed.loc[records.year == 2016, ["yield_t_ha", "area_ha"]] *= noise[records.year == 2016]
    before, after = (backtests(seasons_of(each), tmp_path / name) for name, each in (("a", records), ("b", changed)))
    pd.testing.assert_frame_equal(before[before.year <= 2016], after[after.year <= 2016], check_exact=True)
    assert (before.yield_t_ha != after.yield_t_ha)[before.year == 2017].all()


def test_a_stopped_run_resumes_to_the_same_result(made_up, seasons_of, tmp_path):
    seasons, steps = seasons_of(made_up(10, 2013)), []
    whole, broken = Folds(seasons, tmp_path / "whole"), Folds(seasons, tmp_path / "broken")
    whole.run(["mlp"])

    def stop_at_third(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        broken.run(["mlp"], stop_at_third)
    broken.run(["mlp"], lambda done, total: steps.append(done))
    assert steps == [2, 3, 4]
    np.testing.assert_array_equal(broken.ratios("mlp"), whole.ratios("mlp"))


def test_training_never_replaces_a_folder_of_other_files(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    (tmp_path / "manifest.json").write_text('{"name": "another program"}')
    with pytest.raises(InputError, match="something other than a bundle"):
        run.check_destination(tmp_path)
