"""How faithful CAT's attention was over the backtest: whether the months that it ranks highest are those that count."""

import json
from pathlib import Path
from typing import cast

import numpy as np

from cropcore.arrays import Floats
from cropcore.catalog.window import CRITICAL
from cropcore.features import months
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs
from cropcore.models.distilled import Distilled
from cropcore.training.folds import Folds
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

TOP_MONTHS = 3
CASES_A_YEAR = 300


def write(folds: Folds, folder: Path) -> None:
    parts, random = [], np.random.default_rng(folds.seed)
    for fold in range(FIRST_TEST_YEAR, folds.seasons.folds[-1]):
        cases = folds.seasons.tests(fold)
        sample = random.permutation(np.flatnonzero((cases.gap == 1) & cases.is_scored))[:CASES_A_YEAR]
        parts.append(shares_pct(cast(Distilled, folds.model("cat", fold)), folds.seasons.drivers(cases[sample])))
    by_case = np.hstack(parts)
    means = dict(
        zip(("attention_pct", "calendar_pct", "best_pct"), by_case.mean(axis=1).round(1).tolist(), strict=True)
    )
    (folder / "attention.json").write_text(json.dumps(means | {"cases": by_case.shape[1]}))


def shares_pct(model: Distilled, drivers: Drivers) -> Floats:
    """[(by attention, by the calendar, the best three), row]: the top months' share of all months' effects."""
    sizes, stages = np.abs(months.effects(model.predict, drivers)), drivers.weather.window.stages
    # The critical months come first, then the rest of the season; ties are broken at random.
    calendar = (stages > 0) * 1.0 + (stages == CRITICAL) + np.random.default_rng(0).random(stages.shape) / 2
    rankings = np.array([model.student.traced(Inputs.of(drivers))["pooling"], calendar, sizes])
    top = np.take_along_axis(sizes[None], np.argsort(-rankings)[..., :TOP_MONTHS], axis=-1)
    return 100 * top.sum(axis=-1) / sizes.sum(axis=-1)
