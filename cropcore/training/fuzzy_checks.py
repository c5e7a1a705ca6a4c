"""What the bundle keeps for the fuzzy model alone: its α-cuts' measured coverage, and the paper's preset."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from cropcore.catalog import crops
from cropcore.features.inputs import Inputs
from cropcore.training.folds import Folds
from cropcore.training.seasons import is_scored
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

if TYPE_CHECKING:
    from cropcore.models.fuzzy.model import FuzzyGraphModel

ALPHAS = (0.1, 0.5)


def write(folds: Folds, folder: Path) -> None:
    from cropcore.models.fuzzy import paper

    seasons = folds.seasons
    (folder / "cut_coverage.json").write_text(json.dumps(_cut_coverage(folds)))
    known = seasons.cases[(seasons.cases.gap == 1) & is_scored(seasons.cases)]
    drivers = seasons.drivers(known)
    rules = paper.learn(drivers.weather, drivers.crop, known.observed_t_ha.to_numpy())
    (folder / "paper_rules.json").write_text(rules, encoding="utf-8")


def _cut_coverage(folds: Folds) -> dict[str, dict[str, float]]:
    hits, crop = [], []
    for fold in range(FIRST_TEST_YEAR, folds.seasons.folds[-1]):
        cases = folds.seasons.tests(fold)
        cases = cases[(cases.gap == 1) & is_scored(cases)]
        model = cast("FuzzyGraphModel", folds.model("fuzzy", fold))
        cuts = model.cuts(Inputs.of(folds.seasons.drivers(cases)), ALPHAS)
        ratio = (cases.observed_t_ha / cases.baseline_t_ha).to_numpy()[:, None]
        hits.append((cuts[..., 0] <= ratio) & (ratio <= cuts[..., 1]))
        crop.append(cases.crop_index.to_numpy())
    hit, of_crop = np.concatenate(hits), np.concatenate(crop)
    groups = {f"{c.name} {c.season}": of_crop == c.index for c in crops.table() if c.index in of_crop}
    groups["all"] = np.ones(len(hit), bool)
    return {
        str(alpha): {name: round(100 * float(hit[rows, column].mean()), 1) for name, rows in groups.items()}
        for column, alpha in enumerate(ALPHAS)
    }
