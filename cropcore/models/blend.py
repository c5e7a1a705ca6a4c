"""The default: several models' level for the district, times the linear model's smooth response to weather.

Trees respond to weather raggedly, so they are shown yields restated for normal weather and asked only for the level.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from cropcore.arrays import Floats
from cropcore.features.inputs import Inputs
from cropcore.models.contract import Examples, Model
from cropcore.models.linear import Linear
from cropcore.models.trees import BoostedTrees, RandomForest

MEMBERS = ("linear", "xgboost", "random_forest")
PRIOR_WEIGHTS = np.array([0.6, 0.25, 0.15])
# In units of summed squared error: about twice the members' whole disagreement over ten years.
PRIOR_STRENGTH = 150.0


class Blend(Model):
    def __init__(self, device: str = "cpu", seed: int = 0) -> None:
        super().__init__(device, seed)
        self.linear = Linear()
        self.trees = {"xgboost": BoostedTrees(device, seed), "random_forest": RandomForest(device, seed)}
        self.last_year = 0
        # The products of the members' errors, summed over years that they had not seen.
        self.error_products = np.zeros((len(MEMBERS), len(MEMBERS)))

    @property
    def weights(self) -> Floats:
        """The shares, summing to one, that would have had the least out-of-time error, drawn towards the prior."""
        products = self.error_products + PRIOR_STRENGTH * np.diag(1 / PRIOR_WEIGHTS)
        shares = np.maximum(np.linalg.solve(products, np.ones(len(MEMBERS))), 0)
        return shares / shares.sum()

    def fit(self, examples: Examples) -> None:
        if self.last_year and len(unseen := examples[examples.year > self.last_year]):
            errors = self._levels(unseen.inputs) * self.linear.response(unseen.inputs) - unseen.ratio
            self.error_products += (errors * unseen.weight) @ errors.T
        self.linear.fit(examples)
        factor = self.linear.response(examples.inputs)
        restated = replace(
            examples,
            inputs=examples.inputs.history_only(),
            ratio=examples.ratio / factor,
            weight=examples.weight * factor**2,
        )
        for member in self.trees.values():
            member.fit(restated)
        self.last_year = int(examples.year.max())

    def predict(self, inputs: Inputs) -> Floats:
        return self.weights @ self._levels(inputs) * self.linear.response(inputs)

    def response(self, inputs: Inputs) -> Floats:
        return self.linear.response(inputs)

    def save(self, folder: Path) -> None:
        self.linear.save(folder)
        for name, member in self.trees.items():
            (folder / name).mkdir()
            member.save(folder / name)
        state = {"last_year": self.last_year, "error_products": self.error_products.tolist()}
        (folder / "state.json").write_text(json.dumps(state))

    def load(self, folder: Path) -> None:
        self.linear.load(folder)
        for name, member in self.trees.items():
            member.load(folder / name)
        state = json.loads((folder / "state.json").read_text())
        self.last_year, self.error_products = state["last_year"], np.array(state["error_products"])

    def _levels(self, inputs: Inputs) -> Floats:
        """[MEMBERS, row]"""
        history = inputs.history_only()
        return np.array([self.linear.level(inputs), *(member.predict(history) for member in self.trees.values())])
