"""A weighted graph over terms, along which evidence spreads: low rain makes dry soil likelier."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from cropcore.arrays import Floats
from cropcore.models.fuzzy.sets import Term, Variable, terms_of

TOLERANCE = 0.001
MIN_CORRELATION = 0.1
# An edge may only run from a cause to its effect, which moves with it (1) or against it (-1).
EFFECTS = {
    "rain": {"radiation": -1, "humidity": 1, "soil": 1},
    "temperature": {"humidity": -1, "soil": -1},
    "radiation": {"humidity": -1},
    "humidity": {"soil": 1},
}


class Edge(NamedTuple):
    source: Term
    target: Term
    weight: float


def steps(terms: Sequence[Term], edges: Sequence[Edge], membership: Floats) -> Iterator[Floats]:
    """The memberships, [term, row], as given and then after each round of max-product propagation.

    A row stops by itself once nothing in it would move by `TOLERANCE`, so it does not depend on its batch.
    """
    links = [(terms.index(edge.source), terms.index(edge.target), edge.weight) for edge in edges]
    while True:
        yield membership
        raised = membership.copy()
        for source, target, weight in links:
            np.maximum(raised[target], weight * membership[source], out=raised[target])
        moving = (raised - membership).max(axis=0) >= TOLERANCE
        if not moving.any():
            return
        membership = np.where(moving, raised, membership)


def propagate(terms: Sequence[Term], edges: Sequence[Edge], membership: Floats) -> Floats:
    *_, settled = steps(terms, edges, membership)
    return settled


def path_to(target: Term, terms: Sequence[Term], edges: Sequence[Edge], rounds: Sequence[Floats]) -> list[Edge]:
    """The edges that gave a term its degree, from the evidence on. `rounds` are one row's `steps`."""
    path: list[Edge] = []
    for before, after in reversed(list(pairwise(dict(zip(terms, each, strict=True)) for each in rounds))):
        if after[target] > before[target]:
            offers = {edge: edge.weight * before[edge.source] for edge in edges if edge.target == target}
            path.insert(0, max(offers, key=offers.__getitem__))
            target = path[0].source
    return path


def learn(variables: Sequence[Variable], membership: Floats) -> tuple[Edge, ...]:
    """A weight is the factor that best turns the source's degree into the target's, by least squares."""
    terms, edges = terms_of(variables), []
    sides = [side for variable in variables for side in _sides(variable)]
    with np.errstate(invalid="ignore", divide="ignore"):
        centred = membership - membership.mean(axis=1, keepdims=True)
        centred /= np.linalg.norm(centred, axis=1, keepdims=True)
    correlations, products = centred @ centred.T, membership @ membership.T
    for (u, source), (v, target) in product(enumerate(terms), repeat=2):
        sign = EFFECTS.get(source.variable, {}).get(target.variable, 0)
        if sign * sides[u] * sides[v] > 0 and correlations[u, v] >= MIN_CORRELATION:
            # One row's worth of doubt keeps a term that was hardly seen from making a strong edge.
            edges.append(Edge(source, target, round(min(float(products[u, v] / (products[u, u] + 1)), 1), 2)))
    return tuple(edge for edge in edges if edge.weight)


def _sides(variable: Variable) -> list[float]:
    """For each word: negative below the middle of the variable's words, and positive above."""
    words = list(variable.words)
    middle = words.index("normal") if "normal" in words else (len(words) - 1) / 2
    return [position - middle for position in range(len(words))]
