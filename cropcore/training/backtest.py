"""One model's folds, run through the pipeline in order. Each is calibrated on the results that were in by then."""

from collections.abc import Callable
from dataclasses import dataclass

from cropcore.arrays import Floats
from cropcore.forecast import pipeline
from cropcore.training import calibrating
from cropcore.training.results import Result
from cropcore.training.trials import Trials
from cropcore.uncertainty.calibration import Calibration


@dataclass(frozen=True, eq=False)
class Backtest:
    results: list[Result]
    calibrations: dict[int, Calibration]  # by fold


def run(trials: Trials, ratios_of: Callable[[int], Floats], correct_bias: bool) -> Backtest:
    """`ratios_of` gives a fold's saved output."""
    results: list[Result] = []
    calibrations, keys = {}, trials.seasons.keys
    for fold in trials.seasons.folds:
        known = [result for result in results if result.trial.year < fold]
        calibrations[fold], ratios = calibrating.fit(known, keys, fold, correct_bias), ratios_of(fold)
        for trial in trials.of(fold):
            predictions = trial.predictions(ratios)
            results.append(Result(trial, keys, predictions, pipeline.distribution(predictions, calibrations[fold])))
    return Backtest(results, calibrations)
