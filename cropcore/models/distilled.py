"""A network that first imitates another model on drawn seasons, and is then fine-tuned on the records.

Twenty years hold too few distinct seasons to teach a network weather from nothing.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cropcore.arrays import Floats
from cropcore.features import months
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs
from cropcore.models.contract import Examples, Model
from cropcore.models.drawn_seasons import Drawer
from cropcore.models.neural import Lesson, NeuralModel
lazy from cropcore.models.blend import Blend

ROWS_AT_ONCE = 8192
UPDATE_RATE_SHARE = 0.2
# Each growing month counts for this much of the yield, so that a normal year's attention follows the calendar.
LEAST_MONTHLY_EFFECT = 0.0005


class Distilled(Model):
    """`teacher` must have been fitted on the same examples. Without one, `fit` fits a blend."""

    def __init__(self, student: NeuralModel) -> None:
        super().__init__(student.crops.tolist(), student.device, student.seed)
        self.student, self.curve = student, student.curve
        self.teacher: Model | None = None

    def fit(self, examples: Examples) -> None:
        self.pretrain(examples)
        self.student.fit(examples)

    def pretrain(self, examples: Examples) -> None:
        """At length the first time. After that, the student only has to follow the teacher's changes."""
        if (teacher := self.teacher) is None:
            teacher = Blend(self.crops.tolist(), seed=self.seed)
            teacher.fit(examples)
        recipe, is_first = self.student.network.recipe, not self.student.last_year
        rows = min(recipe.drawn_rows if is_first else recipe.drawn_update_rows, recipe.draws_per_record * len(examples))
        drawer = Drawer(examples, np.random.default_rng([self.seed, int(examples.year.max())]))
        rate = recipe.pretraining_rate * (1 if is_first else UPDATE_RATE_SHARE)
        losses = self.student.train(self._lessons(teacher, drawer, rows), rows, rate, "mse")
        if is_first:
            for step, part in enumerate(np.array_split(losses, min(10, len(losses))), 1):
                self.curve.append({"stage": "pretraining", "step": step, "training_loss": float(part.mean())})

    def predict(self, inputs: Inputs) -> Floats:
        return self.student.predict(inputs)

    def quick_response(self, inputs: Inputs) -> Floats:
        return self.student.quick_response(inputs)

    def save(self, folder: Path) -> None:
        self.student.save(folder)

    def load(self, folder: Path) -> None:
        self.student.load(folder)

    def _lessons(self, teacher: Model, drawer: Drawer, rows: int) -> Iterator[Lesson]:
        for start in range(0, rows, ROWS_AT_ONCE):
            drivers = drawer.draw(min(ROWS_AT_ONCE, rows - start))
            inputs, wants_attention = Inputs.of(drivers), self.student.network.recipe.attention_weight
            ratio = teacher.predict(inputs)
            # In relative terms, but a collapse far outside the records counts for less.
            weight = np.minimum(ratio, 1) / np.maximum(ratio, 0.5) ** 2
            yield Lesson(inputs, ratio, weight, _monthly_shares(teacher, drivers) if wants_attention else None)


def _monthly_shares(teacher: Model, drivers: Drivers) -> Floats:
    """[row, position]: each month's share of all months' effects on the teacher's forecast."""
    sizes = np.abs(months.effects(teacher.response, drivers))
    sizes += LEAST_MONTHLY_EFFECT * np.take([0.1, 1, 2, 1], drivers.weather.window.stages)
    return sizes / sizes.sum(axis=1, keepdims=True)
