"""What the bundle keeps for the fuzzy model alone: its α-cuts' measured coverage, and the paper's preset."""

import json
from pathlib import Path
from typing import cast

import pandas as pd

from cropcore.features.inputs import Inputs
from cropcore.models.fuzzy import paper
from cropcore.models.fuzzy.model import FuzzyGraphModel
from cropcore.training.folds import Folds
from cropcore.training.seasons import Cases
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

ALPHAS = (0.1, 0.5)


def write(folds: Folds, folder: Path) -> None:
    seasons = folds.seasons
    (folder / "cut_coverage.json").write_text(json.dumps(_cut_coverage(folds)))
    known = Cases.join([_scored(folds, fold) for fold in seasons.folds])
    rules = paper.learn(seasons.drivers(known).weather, known.history.crop, known.observed_t_ha)
    (folder / "paper_rules.json").write_text(rules, encoding="utf-8")


def _scored(folds: Folds, fold: int) -> Cases:
    cases = folds.seasons.tests(fold)
    return cases[(cases.gap == 1) & cases.is_scored]


def _cut_coverage(folds: Folds) -> dict[str, dict[str, float]]:
    parts = []
    for fold in range(FIRST_TEST_YEAR, folds.seasons.folds[-1]):
        cases, model = _scored(folds, fold), cast(FuzzyGraphModel, folds.model("fuzzy", fold))
        cuts = model.cuts(Inputs.of(folds.seasons.drivers(cases)), ALPHAS)
        ratio = (cases.observed_t_ha / cases.history.baseline_t_ha)[:, None]
        parts.append(
            pd.DataFrame(100 * ((cuts[..., 0] <= ratio) & (ratio <= cuts[..., 1])), cases.history.crop, ALPHAS)
        )
    hits = pd.concat(parts)
    return pd.concat([hits, hits.set_axis(["all"] * len(hits))]).groupby(level=0).mean().round(1).to_dict()
