from dataclasses import replace

import numpy as np
import pytest
from skfuzzy.control import ControlSystemSimulation

from cropcore.analysis.explain.fuzzy import learned_rules
from cropcore.catalog import crops
from cropcore.forecast.bundle import Bundle
from cropcore.models.fuzzy import relative
from cropcore.models.fuzzy.graph import Edge
from cropcore.models.fuzzy.rules import Rule, RuleBase
from cropcore.models.fuzzy.sets import Term

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:skfuzzy")
DROUGHT, DRY_AIR, DRY_SOIL = Term("rain", "very low"), Term("humidity", "low"), Term("soil", "dry")


def simulated(base, seasons):
    system, found = base.to_control_system(), []
    for values in seasons.T:
        named = {variable.name: value for variable, value in zip(base.inputs, values, strict=True)}
        simulation = ControlSystemSimulation(system, cache=False)
        simulation.inputs({each.label: named[each.label] for each in system.antecedents})
        simulation.compute()
        found.append(simulation.output.get("yield", np.nan))
    return np.array(found)


def seasons_for(base, count=25):
    """Some lie beyond the variables' limits."""
    low, high = np.array([variable.limits for variable in base.inputs]).T[..., None]
    return low + (high - low) * np.random.default_rng(0).uniform(-0.1, 1.1, (len(low), count))


@pytest.mark.parametrize(("crop", "in_paper_units"), [("soybean", False), ("wheat", False), ("soybean", True)])
def test_shipped_rules_give_the_same_answers_in_scikit_fuzzy(crop, in_paper_units):
    base = learned_rules(Bundle.open(), crops.find(crop), in_paper_units)
    seasons = seasons_for(base)
    assert np.nanstd(base.infer(seasons)) > 0.01
    np.testing.assert_allclose(simulated(base, seasons), base.infer(seasons), rtol=1e-3)


def test_chains_and_cycles_of_edges_are_exported():
    edges = (Edge(DROUGHT, DRY_AIR, 0.8), Edge(DRY_AIR, DRY_SOIL, 0.7), Edge(DRY_SOIL, DROUGHT, 0.5))
    rules = (Rule((), "normal", 1), Rule((DRY_SOIL,), "very low", 0.6))
    base = RuleBase(relative.INPUTS, relative.output(0.2), edges, rules)
    seasons = seasons_for(base)
    assert np.abs(base.infer(seasons) - replace(base, edges=edges[1:]).infer(seasons)).max() > 0.05
    np.testing.assert_allclose(simulated(base, seasons), base.infer(seasons), rtol=1e-3)
