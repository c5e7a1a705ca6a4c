"""One model, times another's correction to it, trusted as far as it has helped on years that it had not yet seen."""

from dataclasses import replace

import numpy as np

from cropcore.arrays import Floats
from cropcore.features.inputs import Inputs
from cropcore.models.composite import Composite
from cropcore.models.contract import RATIO_LIMITS, Examples, Model

TRUST_LIMITS = (0.25, 1)


class Residual[Correction: Model](Composite):
    def __init__(self, base: Model, correction: Correction) -> None:
        super().__init__({"base": base, "correction": correction})
        self.base, self.correction, self.curve = base, correction, correction.curve

    @property
    def trust(self) -> float:
        """The least-squares scale of the correction."""
        agreement, size = self.error_products[1]
        return float(np.clip(agreement / size, *TRUST_LIMITS)) if size else 1.0

    def fit(self, examples: Examples) -> None:
        if len(unseen := self.unseen(examples)):
            left = self._residuals(unseen)
            self.record(np.array([left.ratio, self.correction.predict(left.inputs)]) - 1, left.weight)
        self.base.fit(examples)
        self.correction.fit(self._residuals(examples))
        self.last_year = int(examples.year.max())

    def combined[T](self, base: T, correction: T) -> T:
        """Of arrays or of tensors."""
        return (base * (1 + self.trust * (correction - 1))).clip(*RATIO_LIMITS)  # type: ignore[operator]

    def predict(self, inputs: Inputs) -> Floats:
        return self.combined(self.base.predict(inputs), self.correction.predict(inputs))

    def quick_response(self, inputs: Inputs) -> Floats:
        return self.combined(self.base.predict(inputs), self.correction.quick_response(inputs))

    def _residuals(self, examples: Examples) -> Examples:
        expected = self.base.predict(examples.inputs)
        return replace(examples, ratio=examples.ratio / expected, weight=examples.weight * expected**2)
