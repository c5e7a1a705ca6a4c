"""Shorter backtests that answer one question each: python -m cropcore.training.studies ablation|seeds MIRROR

Both forecast at harvest with last year's records, and print skill over the twelve crops' benchmark cases.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.data.additions import Additions
from cropcore.features.inputs import Inputs
from cropcore.models.contract import Model
from cropcore.models.registry import MODELS
from cropcore.training import metrics, run
from cropcore.training.seasons import Seasons, is_scored
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

FAST_MODELS = ("blend", "xgboost", "random_forest", "svm", "mlp", "fuzzy", "linear")
ABLATION_SEEDS = 3
SEEDS = 5
Trial = tuple[str, int, Callable[[], Model]]


def skill_pct(seasons: Seasons, model: Model) -> float:
    """The first fit is that of the first test year; each later year updates it."""
    errors = []
    for fold in range(FIRST_TEST_YEAR, seasons.last_year + 1):
        model.fit(seasons.examples(fold))
        cases = seasons.tests(fold)
        cases = cases[(cases.gap == 1) & is_scored(cases) & cases.crop_index.isin(metrics.MAIN_CROPS)]
        inputs = Inputs.of(seasons.drivers(cases))
        yields = np.column_stack([model.predict(inputs), inputs.naive_ratios]) * cases[["baseline_t_ha"]].to_numpy()
        errors.append(pd.DataFrame(yields - cases[["observed_t_ha"]].to_numpy(), cases.crop_index))
    rmse = np.sqrt((pd.concat(errors) ** 2).groupby(level=0).mean().to_numpy())
    return float(100 * np.mean(1 - rmse[:, 0] / rmse[:, 1:].min(axis=1)))


def ablations(device: str) -> Iterator[Trial]:
    from cropcore.models.cat import ClimateAdaptiveTransformer as Cat

    variants = {
        "cat": Cat.parts,
        "without the phenology encoding": replace(Cat.parts, phenology_encoding=False),
        "without the attention bias": replace(Cat.parts, attention_bias=False),
        "with concatenation for fusion": replace(Cat.parts, cross_fusion=False),
    }
    for name, parts in variants.items():
        variant = type("Variant", (Cat,), {"parts": parts})
        yield from ((name, seed, partial(variant, device, seed)) for seed in range(ABLATION_SEEDS))


def seeds(device: str) -> Iterator[Trial]:
    return ((name, seed, partial(MODELS[name].create, device, seed)) for name in FAST_MODELS for seed in range(SEEDS))


def main(study: str, mirror: str) -> None:
    seasons, _ = run.read(Path(mirror), (), Additions())
    trials = {"ablation": ablations, "seeds": seeds}[study]("auto")
    results = pd.DataFrame([(name, skill_pct(seasons, make())) for name, _, make in trials], columns=["model", "skill"])
    print(results.groupby("model", sort=False).skill.agg(["mean", "std", "min", "max"]).round(2))


if __name__ == "__main__":
    main(*sys.argv[1:])
