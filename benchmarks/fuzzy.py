"""A 50 × 50 inference surface, beside scikit-fuzzy's control system in array mode on the same rules."""

from timeit import repeat
from typing import Any

import numpy as np
from skfuzzy import control

from cropcore.analysis.explain.fuzzy import learned_rules
from cropcore.arrays import Floats
from cropcore.catalog import crops
from cropcore.forecast.bundle import Bundle

POINTS = 50
UNIVERSE_POINTS = 201
TOLERANCE = 1e-4


def simulate(system: control.ControlSystem, named: dict[str, Floats]) -> Floats:
    simulation = control.ControlSystemSimulation(system, cache=False)
    simulation.inputs({antecedent.label: named[antecedent.label].copy() for antecedent in system.antecedents})
    simulation.compute()
    return simulation.output["yield"]


def measure() -> list[dict[str, Any]]:
    base = learned_rules(Bundle.open(), crops.find("soybean"))
    held = np.array([0, 0, -4, -0.5, -8, 900, 10])
    x, y, ours = base.surface(held, across=0, along=1, points=POINTS)
    grid = np.tile(held[:, None, None], (1, POINTS, POINTS))
    grid[:2] = np.meshgrid(x, y)
    system = base.to_control_system(UNIVERSE_POINTS)
    named = {variable.name: values for variable, values in zip(base.inputs, grid, strict=True)}
    np.testing.assert_allclose(ours, simulate(system, named), atol=TOLERANCE)
    return [
        {
            "work": f"A {POINTS} × {POINTS} fuzzy surface",
            "ours_s": min(repeat(lambda: base.surface(held, 0, 1, POINTS), number=1, repeat=3)),
            "peer": "scikit-fuzzy's control system in array mode",
            "peer_s": min(repeat(lambda: simulate(system, named), number=1, repeat=3)),
        }
    ]
