"""What every model does."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cropcore.arrays import Floats, Ints, Rows, positions
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs

# No season on record comes near these, and they keep a far extrapolation finite and positive.
RATIO_LIMITS = (0.05, 3.0)


@dataclass(frozen=True, eq=False)
class Examples(Rows):
    """Seasons with a known outcome. `ratio` is yield over baseline, and `weight` averages about one."""

    drivers: Drivers
    inputs: Inputs
    ratio: Floats
    weight: Floats
    year: Ints


class Model(ABC):
    def __init__(self, crops: Sequence[str], device: str = "cpu", seed: int = 0) -> None:
        """`crops` are the keys of those that it learns, in the order of whatever it keeps for each."""
        self.crops, self.device, self.seed = np.array(crops), device, seed
        # Rows of `stage`, `step`, `training_loss` and `held_out_loss`, for models that learn in steps.
        self.curve: list[dict[str, float | str]] = []

    def crop_positions(self, inputs: Inputs) -> Ints:
        return positions(self.crops, inputs.crop)

    def crop_flags(self, inputs: Inputs) -> Floats:
        return np.eye(len(self.crops), dtype=np.float32)[self.crop_positions(inputs)]

    @abstractmethod
    def fit(self, examples: Examples) -> None:
        """Learn from all the years so far. It is called again as each year is added, and may build on the last fit."""

    @abstractmethod
    def predict(self, inputs: Inputs) -> Floats:
        """[row]: yield as a share of the baseline."""

    def response(self, inputs: Inputs) -> Floats:
        """`predict`, less any factor that no scenario can change. Only ratios of it mean anything."""
        return self.predict(inputs)

    def quick_response(self, inputs: Inputs) -> Floats:
        """`response` to within 0.5%, for a what-if. Explanations difference many responses, and need the exact one."""
        return self.response(inputs)

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write all that `predict` and the next `fit` need into an existing folder. Nothing is pickled."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""
