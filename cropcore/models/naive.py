"""The two methods that officials use today. They learn nothing."""

from pathlib import Path

from cropcore.arrays import Floats
from cropcore.features.inputs import Inputs
from cropcore.models.contract import Examples, Model


class _Naive(Model):
    column: int

    def fit(self, examples: Examples) -> None:
        pass

    def predict(self, inputs: Inputs) -> Floats:
        return inputs.naive_ratios[:, self.column]

    def save(self, folder: Path) -> None:
        pass

    def load(self, folder: Path) -> None:
        pass


class FiveYearMean(_Naive):
    column = 0


class Trend(_Naive):
    column = 1
