"""A weighted graph over terms, along which evidence spreads: low rain makes dry soil likelier."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cropcore.arrays import Floats
from cropcore.models.fuzzy.sets import Term

TOLERANCE = 0.001
MIN_WEIGHT = 0.2
# An edge may only run from a cause to its effect.
EFFECTS = {
    "rain": ("radiation", "humidity", "soil"),
    "temperature": ("humidity", "soil"),
    "radiation": ("humidity",),
    "humidity": ("soil",),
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


def learn(terms: Sequence[Term], membership: Floats) -> tuple[Edge, ...]:
    """An edge's weight is a certainty factor: how far the source lifts the target from its usual degree towards 1."""
    edges = []
    for source, cause in zip(terms, membership, strict=True):
        for target, effect in zip(terms, membership, strict=True):
            if target.variable in EFFECTS.get(source.variable, ()) and "normal" not in (source.word, target.word):
                # One row's worth of doubt keeps a term that was hardly seen from making an edge.
                given = cause @ effect / (cause.sum() + 1)
                weight = round(float((given - effect.mean()) / (1 - effect.mean() + 1e-9)), 2)
                if weight >= MIN_WEIGHT:
                    edges.append(Edge(source, target, weight))
    return tuple(edges)
