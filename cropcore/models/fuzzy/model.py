"""A linear level from history, times what each crop's fuzzy rules make of the weather."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from cropcore.arrays import Floats, Ints
from cropcore.features.inputs import Inputs
from cropcore.models import level
from cropcore.models.contract import Examples, Model
from cropcore.models.fuzzy import files, learning, output, relative
from cropcore.models.fuzzy.rules import RuleBase

ROWS_AT_ONCE = 8192


class FuzzyGraphModel(Model):
    level_weights: Floats
    rule_bases: dict[str, RuleBase]  # by crop key
    has_graph = True

    def fit(self, examples: Examples) -> None:
        inputs, ratio, weight = examples.inputs, examples.ratio, examples.weight
        values, factor = relative.measure(inputs), np.ones(len(inputs))
        expected = level.predict(self.crops, level.fit(self.crops, inputs, ratio, weight), inputs)
        self.rule_bases = {}
        for crop in np.unique(inputs.crop).tolist():
            rows = inputs.crop == crop
            share, trust = ratio[rows] / expected[rows], weight[rows] * expected[rows] ** 2
            base = learning.learn(values[:, rows], share, trust, self.has_graph)
            self.rule_bases[crop], factor[rows] = base, base.infer(values[:, rows])
        self.level_weights = level.fit(self.crops, inputs, ratio / factor, weight * factor**2)

    def level(self, inputs: Inputs) -> Floats:
        return level.predict(self.crops, self.level_weights, inputs)

    def predict(self, inputs: Inputs) -> Floats:
        ratio = np.full(len(inputs), np.nan)
        for rows, base, activation, expected in self._batches(inputs):
            ratio[rows] = expected * output.centroid(base.output, activation)
        # Where no rule fires, the answer is the baseline.
        return np.nan_to_num(ratio, nan=1)

    def cuts(self, inputs: Inputs, alphas: Sequence[float]) -> Floats:
        """[row, alpha, (low, high)], as shares of the baseline. NaN for a crop that has no rules."""
        spans = np.full((len(inputs), len(alphas), 2), np.nan)
        for rows, base, activation, expected in self._batches(inputs):
            spans[rows] = expected[:, None, None] * output.cuts(base.output, activation, alphas)
        return spans

    def _batches(self, inputs: Inputs) -> Iterator[tuple[Ints, RuleBase, Floats, Floats]]:
        """Rows of one crop, few enough to stay in the processor's cache, with their rules, activations and level."""
        for crop, base in self.rule_bases.items():
            own = np.flatnonzero(inputs.crop == crop)
            for start in range(0, len(own), ROWS_AT_ONCE):
                rows = own[start : start + ROWS_AT_ONCE]
                batch = inputs[rows]
                yield rows, base, base.activation(relative.measure(batch)), self.level(batch)

    def save(self, folder: Path) -> None:
        (folder / "rules.json").write_text(files.dump_all(self.rule_bases), encoding="utf-8")
        (folder / "level.json").write_text(json.dumps(self.level_weights.tolist()), encoding="utf-8")

    def load(self, folder: Path) -> None:
        self.rule_bases = files.load_all((folder / "rules.json").read_text(encoding="utf-8"))
        self.level_weights = np.array(json.loads((folder / "level.json").read_bytes()), np.float32)
