import shlex
import zipfile
from pathlib import Path

import numpy as np
import pytest

from cropcore import Forecaster, InputError, cli
from cropcore.forecast.manifest import Choices
from cropcore.training import run
from cropcore.training.folds import Folds


def test_a_released_bundle_is_rebuilt_by_the_command_that_it_prints(shared, tmp_path, capsys, monkeypatch):
    old = tmp_path / "my bundle"
    zipfile.ZipFile(Path(__file__).parents[1] / "promises/stored/bundle.zip").extractall(old)
    old = next(old.rglob("manifest.json")).parent
    before = {path: path.read_bytes() for path in old.rglob("*") if path.is_file()}
    assert cli.main(["forecast", "--crop", "wheat", "--bundle", str(old)]) == 1
    command = shlex.split(capsys.readouterr().err.partition("with: cropcore ")[2])

    monkeypatch.setenv("CROPCORE_MIRROR", str(shared / "data"))
    assert cli.main(command) == 0
    chosen = Choices.read(Path(command[-1]))
    assert chosen == Choices.read(old) == (["linear", "mean5", "trend"], chosen.crops, 7)
    assert before == {path: path.read_bytes() for path in old.rglob("*") if path.is_file()}
    rebuilt = Forecaster.load(command[-1])
    assert set(rebuilt.available().crop) == set(chosen.crops)
    assert rebuilt.bundle.manifest.metrics["linear"]["skill_pct"] > 3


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
    assert steps == list(range(2, 2 * len(seasons.folds) + 1)), "each fold has a teacher and a student"
    np.testing.assert_array_equal(broken.ratios("mlp", 2013), whole.ratios("mlp", 2013))


def test_training_never_replaces_a_folder_of_other_files(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    (tmp_path / "manifest.json").write_text('{"name": "another program"}')
    with pytest.raises(InputError, match="something other than a bundle"):
        run.check_destination(tmp_path)
