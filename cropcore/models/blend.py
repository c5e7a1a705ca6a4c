"""The default: several models' level for the district, times the linear model's smooth response to weather.

Trees respond to weather raggedly, so they are shown yields restated for normal weather and asked only for the level.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cropcore.arrays import Floats
from cropcore.features.inputs import Inputs
from cropcore.models.composite import Composite
from cropcore.models.contract import Examples
from cropcore.models.linear import Linear
from cropcore.models.trees import BoostedTrees, RandomForest

MEMBERS = ("linear", "xgboost", "random_forest")
PRIOR_WEIGHTS = np.array([0.6, 0.25, 0.15])
# In units of summed squared error: about twice the members' whole disagreement over ten years.
PRIOR_STRENGTH = 150.0


class Blend(Composite):
    def __init__(self, crops: Sequence[str], device: str = "cpu", seed: int = 0) -> None:
        self.linear, self.trees = Linear(crops), (BoostedTrees(crops, device, seed), RandomForest(crops, device, seed))
        super().__init__(dict(zip(MEMBERS, (self.linear, *self.trees), strict=True)))

    @property
    def weights(self) -> Floats:
        """The shares, summing to one, that would have had the least out-of-time error, drawn towards the prior."""
        products = self.error_products + PRIOR_STRENGTH * np.diag(1 / PRIOR_WEIGHTS)
        shares = np.maximum(np.linalg.solve(products, np.ones(len(MEMBERS))), 0)
        return shares / shares.sum()

    def fit(self, examples: Examples) -> None:
        if len(unseen := self.unseen(examples)):
            errors = self._levels(unseen.inputs) * self.linear.response(unseen.inputs) - unseen.ratio
            self.record(errors, unseen.weight)
        self.linear.fit(examples)
        factor = self.linear.response(examples.inputs)
        restated = replace(
            examples,
            inputs=examples.inputs.history_only(),
            ratio=examples.ratio / factor,
            weight=examples.weight * factor**2,
        )
        for member in self.trees:
            member.fit(restated)
        self.last_year = int(examples.year.max())

    def predict(self, inputs: Inputs) -> Floats:
        return self.weights @ self._levels(inputs) * self.linear.response(inputs)

    def response(self, inputs: Inputs) -> Floats:
        return self.linear.response(inputs)

    def _levels(self, inputs: Inputs) -> Floats:
        """[MEMBERS, row]"""
        history = inputs.history_only()
        return np.array([self.linear.level(inputs), *(member.predict(history) for member in self.trees)])
