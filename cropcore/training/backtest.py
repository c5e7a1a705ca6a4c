"""One model's folds, run through the pipeline in order. Each is calibrated on the results that were in by then."""

from collections.abc import Callable
from dataclasses import dataclass

from cropcore.arrays import Floats
from cropcore.forecast import pipeline
from cropcore.training import calibrating
from cropcore.training.results import Result
from cropcore.training.seasons import FIRST_FOLD
from cropcore.training.states import StateBacktest
from cropcore.training.trials import Trials
from cropcore.uncertainty.calibration import Calibration
from cropcore.uncertainty.horizons import USUAL_GAP


@dataclass(frozen=True, eq=False)
class Backtest:
    results: list[Result]
    with_estimate: list[Result]  # at harvest, once the state's estimate for the year is out
    calibrations: dict[int, Calibration]  # by fold
    states: StateBacktest


def run(trials: Trials, ratios_of: Callable[[int], Floats], is_naive: bool = False) -> Backtest:
    """`ratios_of` gives a fold's saved output. The naive methods are left as officials use them."""
    results: list[Result] = []
    with_estimate: list[Result] = []
    calibrations, states, seasons = {}, {}, trials.seasons
    for fold in seasons.folds:
        plain, knowing = ([each for each in found if each.trial.year < fold] for found in (results, with_estimate))
        calibration = calibrations[fold] = calibrating.fit(plain, knowing, seasons.keys, fold, not is_naive)
        ratios = ratios_of(fold)
        for trial in trials.of[fold]:
            made = raw = trial.predictions(ratios)
            if not is_naive:
                # At the longest lead, all the weather is normal.
                made, of_states = pipeline.anchored(raw, ratios[-1, trial.rows], calibration, trial.anchor, trial.areas)
                if trial.gap == min(USUAL_GAP, trial.year + 1 - FIRST_FOLD) and not trial.with_estimate:
                    states[trial.year, trial.lead] = of_states
            if trial.year <= seasons.last_year:
                result = Result(trial, seasons.keys, raw, pipeline.distribution(made, calibration))
                (with_estimate if trial.with_estimate else results).append(result)
    return Backtest(results, with_estimate, calibrations, StateBacktest(states, seasons.evidence.estimates))
