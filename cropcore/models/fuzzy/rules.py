"""Rules, and Mamdani inference over many rows at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
lazy from skfuzzy.control import ControlSystem

from cropcore.arrays import Floats
from cropcore.messages import Message
from cropcore.models.fuzzy import graph, output
from cropcore.models.fuzzy.graph import Edge
from cropcore.models.fuzzy.sets import Term, Variable, fuzzify, terms_of
lazy from cropcore.models.fuzzy import export


@dataclass(frozen=True)
class Rule:
    """A rule without conditions holds in any weather."""

    conditions: tuple[Term, ...]
    outcome: str
    confidence: float

    def __str__(self) -> str:
        if not self.conditions:
            return str(Message("rules.unconditional_rule", outcome=self.outcome))
        joined = reduce(lambda a, b: str(Message("rules.both", first=a, second=b)), map(str, self.conditions))
        return str(Message("rules.rule", conditions=joined, outcome=self.outcome))

    def match(self, terms: Sequence[Term], membership: Floats) -> Floats:
        """[row]: the degree of the weakest condition."""
        return membership[[terms.index(term) for term in self.conditions]].min(axis=0, initial=1)


@dataclass(frozen=True)
class RuleBase:
    """Arrays keep the rows on their last axis: `values` is [input, row]."""

    inputs: tuple[Variable, ...]
    output: Variable
    edges: tuple[Edge, ...]
    rules: tuple[Rule, ...]

    @cached_property
    def terms(self) -> list[Term]:
        return terms_of(self.inputs)

    def membership(self, values: Floats) -> Floats:
        """[term, row], after propagation."""
        return graph.propagate(self.terms, self.edges, fuzzify(self.inputs, values))

    def activation(self, values: Floats) -> Floats:
        return self.fire(self.membership(values))

    def fire(self, membership: Floats) -> Floats:
        """[output word, row]: the strongest rule for each word, a rule's strength being match × confidence."""
        words = list(self.output.words)
        activation = np.zeros((len(words), membership.shape[1]))
        for rule in self.rules:
            strongest = activation[words.index(rule.outcome)]
            np.maximum(strongest, rule.confidence * rule.match(self.terms, membership), out=strongest)
        return activation

    def infer(self, values: Floats) -> Floats:
        """[row]: the centroid, or NaN where no rule fires."""
        return output.centroid(self.output, self.activation(values))

    def surface(self, values: Floats, across: int, along: int, points: int = 50) -> tuple[Floats, Floats, Floats]:
        """Two inputs' grids and the centroid, [along, across], with the other inputs held at `values`, [input]."""
        x, y = (np.linspace(*self.inputs[axis].limits, points) for axis in (across, along))
        grid = np.repeat(np.asarray(values, float)[:, None], points * points, axis=1)
        grid[across], grid[along] = np.tile(x, points), np.repeat(y, points)
        return x, y, self.infer(grid).reshape(points, points)

    def to_control_system(self, points: int = 501) -> ControlSystem:
        """For scikit-fuzzy, with each variable sampled at `points` and at its corners. docs/fuzzy.md says what the
        graph and the confidences become."""
        return export.control_system(self, points)
