"""A 50 × 50 inference surface, beside scikit-fuzzy's control system in array mode on the same rules."""

from dataclasses import replace
from functools import reduce
from operator import and_
from timeit import repeat
from typing import Any

import numpy as np
import skfuzzy
from skfuzzy import control

from cropcore.analysis.explain.fuzzy import learned_rules
from cropcore.arrays import Floats
from cropcore.catalog import crops
from cropcore.forecast.bundle import Bundle
from cropcore.models.fuzzy.rules import RuleBase
from cropcore.models.fuzzy.sets import Variable

POINTS = 50
UNIVERSE_POINTS = 201
TOLERANCE = 1e-4


class Peer:
    """The same trapezoids and rules in scikit-fuzzy, which has no graph."""

    def __init__(self, base: RuleBase, universe_points: int = UNIVERSE_POINTS) -> None:
        self.inputs = {v.name: _variable(control.Antecedent, v, universe_points) for v in base.inputs}
        # Its array mode fails on an outcome that no rule uses.
        used = {rule.outcome: base.output.words[rule.outcome] for rule in base.rules}
        outcome = _variable(control.Consequent, replace(base.output, words=used), universe_points)
        always = _variable(control.Antecedent, Variable("always", "", {"true": (0, 0, 1, 1)}), 2)["true"]
        rules = [
            control.Rule(
                reduce(and_, [self.inputs[name][word] for name, word in rule.conditions] or [always]),
                outcome[rule.outcome] % rule.confidence,
            )
            for rule in base.rules
        ]
        self.system = control.ControlSystem(rules)

    def infer(self, values: Floats) -> Floats:
        simulation = control.ControlSystemSimulation(self.system, cache=False)
        named = dict(zip(self.inputs, values, strict=True)) | {"always": np.zeros_like(values[0])}
        for antecedent in self.system.antecedents:
            simulation.input[antecedent.label] = named[antecedent.label].copy()
        simulation.compute()
        return simulation.output["yield"]


def _variable(kind: Any, variable: Variable, points: int) -> Any:
    universe = np.union1d(np.linspace(*variable.limits, points), variable.corners)
    made = kind(universe, variable.name)
    for word, corners in variable.words.items():
        made[word] = skfuzzy.trapmf(universe, corners)
    return made


def measure() -> list[dict[str, Any]]:

    base = replace(learned_rules(Bundle.open(), crops.find("soybean")), edges=())
    held = np.array([0, 0, -4, -0.5, -8, 900, 10])
    x, y, ours = base.surface(held, across=0, along=1, points=POINTS)
    grid = np.tile(held[:, None, None], (1, POINTS, POINTS))
    grid[:2] = np.meshgrid(x, y)
    peer = Peer(base)
    np.testing.assert_allclose(ours, peer.infer(grid), atol=TOLERANCE)
    return [
        {
            "work": f"A {POINTS} × {POINTS} fuzzy surface",
            "ours_s": min(repeat(lambda: base.surface(held, 0, 1, POINTS), number=1, repeat=3)),
            "peer": "scikit-fuzzy's control system in array mode",
            "peer_s": min(repeat(lambda: peer.infer(grid), number=1, repeat=3)),
        }
    ]


if __name__ == "__main__":
    print(*measure())
