import networkx as nx
import numpy as np
import pytest
import skfuzzy

from benchmarks.fuzzy import simulate
from cropcore.models.fuzzy import graph, output, paper, relative
from cropcore.models.fuzzy.graph import Edge
from cropcore.models.fuzzy.rules import Rule, RuleBase
from cropcore.models.fuzzy.sets import Term, fuzzify, terms_of

VOCABULARIES = pytest.mark.parametrize(
    ("inputs", "outcomes"),
    [(paper.INPUTS, paper.OUTPUT), (relative.INPUTS, relative.output(0.3))],
    ids=["paper", "own"],
)


def random_values(rng, inputs, rows):
    """A tenth of each range lies beyond either limit."""
    limits = np.array([variable.limits for variable in inputs])
    return limits[:, :1] + np.ptp(limits, axis=1, keepdims=True) * rng.uniform(-0.1, 1.1, (len(inputs), rows))


def random_base(rng, inputs, outcomes):
    rules = [Rule((), str(rng.choice(list(outcomes.words))), 0.05)]
    for _ in range(15):
        chosen = [inputs[index] for index in rng.choice(len(inputs), rng.integers(1, 4), replace=False)]
        conditions = tuple(Term(variable.name, str(rng.choice(list(variable.words)))) for variable in chosen)
        rules.append(Rule(conditions, str(rng.choice(list(outcomes.words))), rng.uniform(0.1, 1)))
    return RuleBase(inputs, outcomes, (), tuple(rules))


@VOCABULARIES
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.filterwarnings("ignore::DeprecationWarning:skfuzzy")
def test_inference_agrees_with_scikit_fuzzy(inputs, outcomes, seed):
    rng = np.random.default_rng(seed)
    base, values = random_base(rng, inputs, outcomes), random_values(rng, inputs, 60)
    named = {variable.name: row for variable, row in zip(inputs, values, strict=True)}
    expected = simulate(base.to_control_system(points=1001), named)
    assert np.ptp(expected) > 0.2
    np.testing.assert_allclose(base.infer(values), expected, atol=1e-4)


@VOCABULARIES
def test_cuts_agree_with_scikit_fuzzy(inputs, outcomes):
    activation = np.random.default_rng(0).uniform(0, 1, (5, 30)) ** 2
    universe = np.linspace(*outcomes.limits, 6001)
    for row, spans in zip(activation.T, output.cuts(outcomes, activation, [0.1, 0.5]), strict=True):
        clipped = [np.fmin(a, skfuzzy.trapmf(universe, c)) for a, c in zip(row, outcomes.words.values(), strict=True)]
        np.testing.assert_allclose(output.outline(outcomes, row, universe), np.max(clipped, axis=0), atol=1e-9)
        for alpha, span in zip([0.1, 0.5], spans, strict=True):
            inside = universe[skfuzzy.lambda_cut(np.max(clipped, axis=0), alpha) > 0]
            np.testing.assert_allclose(span, inside[[0, -1]] if len(inside) else np.nan, atol=2e-3)


def test_the_papers_printed_rule_fires_at_its_confidence():
    conditions = (Term("temperature", "warm"), Term("rain", "moderate"), Term("humidity", "high"))
    base = RuleBase(paper.INPUTS, paper.OUTPUT, (), (Rule(conditions, "high", 0.87),))
    values = np.array([[30, 600, 80, 15, 50], [35, 600, 80, 15, 50], [5, 600, 80, 15, 50]]).T
    assert len(base.terms) == 18
    np.testing.assert_allclose(base.activation(values)[3], [0.87, 0.87 / 2, 0])
    assert np.isnan(base.infer(values)).tolist() == [False, False, True]


def test_propagation_finds_the_strongest_path_even_round_a_cycle():
    rng, terms = np.random.default_rng(1), terms_of(paper.INPUTS)
    edges = [Edge(u, v, rng.uniform(0.3, 0.95)) for u in terms for v in terms if u != v and rng.random() < 0.1]
    network = nx.DiGraph((edge.source, edge.target, {"weight": -np.log(edge.weight)}) for edge in edges)
    network.add_nodes_from(terms)
    assert not nx.is_directed_acyclic_graph(network)
    strength = np.exp(-nx.floyd_warshall_numpy(network, terms))
    evidence = fuzzify(paper.INPUTS, random_values(rng, paper.INPUTS, 40))
    settled = graph.propagate(terms, edges, evidence)
    np.testing.assert_allclose(settled, (strength[..., None] * evidence[:, None]).max(axis=0), atol=graph.TOLERANCE)
    np.testing.assert_array_equal(settled[:, :1], graph.propagate(terms, edges, evidence[:, :1]))


def test_low_rain_raises_dry_soil_and_nothing_unrelated():
    rng, terms = np.random.default_rng(2), terms_of(relative.INPUTS)
    values = rng.normal(0, [[1], [30], [6], [1], [5], [0], [0]], (7, 4000))
    values[4] += 0.6 * values[1]
    edges = graph.learn(relative.INPUTS, fuzzify(relative.INPUTS, values))
    assert {(edge.source.variable, edge.target.variable) for edge in edges} == {("rain", "soil")}

    evidence = fuzzify(relative.INPUTS, np.array([[0, -40, 0, 0, 0, 900, 0]]).T)
    settled = dict(zip(terms, graph.propagate(terms, edges, evidence)[:, 0], strict=True))
    assert evidence[terms.index(Term("soil", "dry"))] == 0
    assert settled[Term("soil", "dry")] > 0.5
    assert (settled[Term("rain", "low")], settled[Term("soil", "wet")]) == (1, 0)


def test_no_edge_runs_against_the_physics_whatever_the_data_say():
    values = np.random.default_rng(2).normal(0, [[1], [30], [6], [1], [5], [0], [0]], (7, 4000))
    values[4] -= 0.6 * values[1]
    assert graph.learn(relative.INPUTS, fuzzify(relative.INPUTS, values)) == ()


def test_the_path_to_a_term_is_the_strongest_and_not_the_shortest():
    terms = terms_of(relative.INPUTS)
    rain, air, soil = Term("rain", "low"), Term("humidity", "low"), Term("soil", "dry")
    edges = [graph.Edge(rain, soil, 0.3), graph.Edge(rain, air, 0.8), graph.Edge(air, soil, 0.5)]
    evidence = fuzzify(relative.INPUTS, np.array([[0, -40, 0, 0, 0, 900, 0]]).T)
    rounds = [step[:, 0] for step in graph.steps(terms, edges, evidence)]
    assert graph.path_to(soil, terms, edges, rounds) == edges[1:]
    assert graph.path_to(rain, terms, edges, rounds) == []


def test_a_surface_holds_the_inference_at_each_grid_point():
    rng = np.random.default_rng(3)
    base, held = random_base(rng, paper.INPUTS, paper.OUTPUT), np.array([25, 600, 60, 15, 40])
    x, y, z = base.surface(held, across=4, along=1)
    for row, column in rng.integers(0, 50, (10, 2)):
        assert z[row, column] == pytest.approx(base.infer(np.array([[25, y[row], 60, 15, x[column]]]).T)[0])
