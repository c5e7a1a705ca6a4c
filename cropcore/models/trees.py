"""Boosted trees and a random forest, both through XGBoost, whose own format needs no pickle."""

from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from cropcore import openmp
from cropcore.arrays import Floats
from cropcore.features.inputs import Inputs
from cropcore.models.contract import RATIO_LIMITS, Examples, Model

with openmp.required():
    import xgboost

BINS = 32


class _Trees(Model):
    settings: ClassVar[dict[str, Any]]
    rounds: ClassVar[int]
    booster: xgboost.Booster

    def fit(self, examples: Examples) -> None:
        table = xgboost.QuantileDMatrix(
            self._columns(examples.inputs), examples.ratio, weight=examples.weight, max_bin=BINS
        )
        signs = (*examples.inputs.signs().tolist(), 0)
        settings = self.settings | {"seed": self.seed, "max_bin": BINS, "monotone_constraints": signs}
        self.booster = xgboost.train(settings, table, self.rounds)

    def predict(self, inputs: Inputs) -> Floats:
        return np.clip(self.booster.inplace_predict(self._columns(inputs)), *RATIO_LIMITS)

    def save(self, folder: Path) -> None:
        self.booster.save_model(folder / "trees.ubj")

    def load(self, folder: Path) -> None:
        self.booster = xgboost.Booster(model_file=folder / "trees.ubj")

    def _columns(self, inputs: Inputs) -> Floats:
        return np.column_stack([inputs.flat(), self.crop_positions(inputs).astype(np.float32)])


class BoostedTrees(_Trees):
    rounds = 200
    settings: ClassVar = {
        "max_depth": 5,
        "eta": 0.04,
        "subsample": 0.5,
        "colsample_bynode": 0.2,
        "min_child_weight": 100,
        "reg_lambda": 200,
    }


class RandomForest(_Trees):
    rounds = 1
    settings: ClassVar = {
        "num_parallel_tree": 50,
        "max_depth": 10,
        "eta": 1,
        "subsample": 0.5,
        "colsample_bynode": 0.2,
        "min_child_weight": 30,
        "reg_lambda": 0,
    }
