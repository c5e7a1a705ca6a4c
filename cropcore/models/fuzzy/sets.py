"""Variables described by words, each word a trapezoid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
lazy import skfuzzy

from cropcore.arrays import Floats
from cropcore.messages import Message


class Term(NamedTuple):
    variable: str
    word: str

    def __str__(self) -> str:
        return str(Message("rules.term", variable=self.variable, word=self.word))


@dataclass(frozen=True)
class Variable:
    """`words` gives each word's lower foot, lower shoulder, upper shoulder and upper foot. A side may be upright
    only at the variable's limits."""

    name: str
    unit: str
    words: Mapping[str, tuple[float, float, float, float]]

    @cached_property
    def corners(self) -> Floats:
        """[corner, word]"""
        return np.array(list(self.words.values()), float).T

    @property
    def limits(self) -> tuple[float, float]:
        return float(self.corners.min()), float(self.corners.max())

    @cached_property
    def _outlines(self) -> tuple[Floats, list[Floats]]:
        """scikit-fuzzy's trapezoids at the corners. Between those they are straight, so interpolating is exact, and
        quicker than `trapmf` on every batch."""
        universe = np.unique(self.corners)
        return universe, [skfuzzy.trapmf(universe, corners) for corners in self.words.values()]

    def membership(self, values: Floats) -> Floats:
        """[word, row]. A value beyond the limits counts as the nearest limit.

        >>> Variable("temperature", "°C", {"warm": (22, 26, 32, 38)}).membership(np.array([23, 30, 35]))
        array([[0.25, 1.  , 0.5 ]])
        """
        universe, outlines = self._outlines
        return np.array([skfuzzy.interp_membership(universe, each, values, zero_outside_x=False) for each in outlines])


def terms_of(variables: Sequence[Variable]) -> list[Term]:
    return [Term(variable.name, word) for variable in variables for word in variable.words]


def fuzzify(variables: Sequence[Variable], values: Floats) -> Floats:
    """[term, row], from values that are [variable, row]."""
    return np.concatenate([variable.membership(row) for variable, row in zip(variables, values, strict=True)])
