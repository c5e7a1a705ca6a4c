"""A rule base as a scikit-fuzzy control system, which has no graph and no rule without conditions."""

from functools import reduce
from operator import and_, or_
from typing import Any

import numpy as np
from skfuzzy import control, trapmf

from cropcore.models.fuzzy import graph
from cropcore.models.fuzzy.sets import Term, Variable
lazy from cropcore.models.fuzzy.rules import RuleBase


def control_system(base: RuleBase, points: int) -> control.ControlSystem:
    inputs = {variable.name: _variable(control.Antecedent, variable, points) for variable in base.inputs}
    outcome = _variable(control.Consequent, base.output, points)
    # scikit-fuzzy's array mode fails on an outcome that no rule uses.
    for word in base.output.words.keys() - {rule.outcome for rule in base.rules}:
        del outcome.terms[word]
    # [target, source]: the product of the weights along the strongest path, and 1 from a term to itself.
    reach = graph.propagate(base.terms, base.edges, np.eye(len(base.terms)))

    def weakened(term: Term, weight: float) -> Any:
        variable = inputs[term.variable]
        label = term.word if weight == 1 else f"{term.word} × {weight}"
        if label not in variable.terms:
            variable[label] = weight * variable[term.word].mf
        return variable[label]

    def propagated(term: Term) -> Any:
        weights = zip(base.terms, reach[base.terms.index(term)].tolist(), strict=True)
        return reduce(or_, [weakened(source, weight) for source, weight in weights if weight])

    first = inputs[base.inputs[0].name]
    first["any"] = np.ones(len(first.universe))
    conditions = [[*map(propagated, rule.conditions)] or [first["any"]] for rule in base.rules]
    return control.ControlSystem(
        [
            control.Rule(reduce(and_, terms), outcome[rule.outcome] % rule.confidence)
            for rule, terms in zip(base.rules, conditions, strict=True)
        ]
    )


def _variable(kind: Any, variable: Variable, points: int) -> Any:
    made = kind(np.union1d(np.linspace(*variable.limits, points), variable.corners), variable.name)
    for word, corners in variable.words.items():
        made[word] = trapmf(made.universe, corners)
    return made
