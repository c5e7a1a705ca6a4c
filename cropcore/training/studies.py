"""Checks that answer one question each: python -m cropcore.training.studies ablation|seeds|ndvi MIRROR

The first two are shorter backtests, of the four headline crops at harvest with last year's records: one fit on the
years before 2015, scored on the next four.
"""

import sys
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.catalog import crops
from cropcore.features.inputs import Inputs
from cropcore.intake.additions import Additions
from cropcore.models.contract import Model
from cropcore.models.distilled import Distilled
from cropcore.models.networks.cat import PAPER, ClimateAdaptiveTransformer
from cropcore.models.neural import NeuralModel
from cropcore.models.registry import DEFAULT, MODELS
from cropcore.training import ndvi_study, run
from cropcore.training.attention_checks import shares_pct
from cropcore.training.seasons import Cases, Seasons
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

FAST_MODELS = ("blend", "xgboost", "random_forest", "svm", "fuzzy", "linear")
HEADLINE_CROPS = ("rice", "wheat", "maize", "soybean")
SCORED_YEARS = range(FIRST_TEST_YEAR, FIRST_TEST_YEAR + 4)
ABLATION_ROWS = 100_000
SEEDS = 5
ATTENTION_STEP = 10


def scored(seasons: Seasons) -> Cases:
    cases = Cases.join([seasons.tests(year) for year in SCORED_YEARS])
    return cases[(cases.gap == 1) & cases.is_scored]


def skill_pct(seasons: Seasons, model: Model) -> float:
    cases = scored(seasons)
    inputs = Inputs.of(seasons.drivers(cases))
    yields = np.column_stack([model.predict(inputs), inputs.naive_ratios]) * cases.history.baseline_t_ha[:, None]
    errors = pd.DataFrame(yields - cases.observed_t_ha[:, None], cases.history.crop)
    rmse = np.sqrt((errors**2).groupby(level=0).mean().to_numpy())
    return float(100 * np.mean(1 - rmse[:, 0] / rmse[:, 1:].min(axis=1)))


def ablation(seasons: Seasons) -> Iterator[dict[str, object]]:
    """CAT without each of its paper's three claims, and without our loss on its attention, after each step."""
    examples, teacher = seasons.examples(FIRST_TEST_YEAR), MODELS[DEFAULT].create(seasons.keys)
    teacher.fit(examples)
    yield {"model": DEFAULT, "skill_pct": skill_pct(seasons, teacher)}
    recipe = replace(ClimateAdaptiveTransformer.recipe, drawn_rows=ABLATION_ROWS)
    variants = {f"without {part.name}": (replace(PAPER, **{part.name: False}), recipe) for part in fields(PAPER)}
    variants["without the attention loss"] = PAPER, replace(recipe, attention_weight=0)
    for name, (parts, own_recipe) in {"cat": (PAPER, recipe), **variants}.items():
        model = Distilled(NeuralModel(partial(ClimateAdaptiveTransformer, parts=parts), seasons.keys, "auto"))
        model.teacher, model.student.network.recipe = teacher, own_recipe
        model.pretrain(examples)
        row = {"model": name, "distilled_pct": skill_pct(seasons, model)}
        model.student.fit(examples)
        attention_pct = shares_pct(model, seasons.drivers(scored(seasons)[::ATTENTION_STEP]))[0].mean()
        yield row | {"skill_pct": skill_pct(seasons, model), "attention_pct": attention_pct}


def seeds(seasons: Seasons) -> Iterator[dict[str, object]]:
    for name in FAST_MODELS:
        models = [MODELS[name].create(seasons.keys, seed=seed) for seed in range(SEEDS)]
        for model in models:
            model.fit(seasons.examples(FIRST_TEST_YEAR))
        skills = [skill_pct(seasons, model) for model in models]
        yield {"model": name, "skill_pct": np.mean(skills), "standard_deviation": np.std(skills, ddof=1)}


def main(study: str, mirror: str) -> None:
    seasons, _ = run.read(Path(mirror), (), Additions())
    if study == "ndvi":
        print(ndvi_study.correlations(Path(mirror), seasons.evidence.climate, seasons.evidence.farms))
        print(ndvi_study.corrections(Path(mirror), seasons).round(2).to_string())
        return
    seasons = Seasons(seasons.evidence, [crops.find(name) for name in HEADLINE_CROPS])
    print(pd.DataFrame({"ablation": ablation, "seeds": seeds}[study](seasons)).round(2).to_string(index=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
