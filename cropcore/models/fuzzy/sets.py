"""Variables described by words, each word a trapezoid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cropcore.arrays import Floats


class Term(NamedTuple):
    variable: str
    word: str

    def __str__(self) -> str:
        return f"{self.variable} is {self.word}"


@dataclass(frozen=True)
class Variable:
    """`words` gives each word's lower foot, lower shoulder, upper shoulder and upper foot."""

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

    def membership(self, values: Floats) -> Floats:
        """[word, row]. A value beyond the limits counts as the nearest limit.

        >>> Variable("temperature", "°C", {"warm": (22, 26, 32, 38)}).membership(np.array([23, 30, 35]))
        array([[0.25, 1.  , 0.5 ]])
        """
        values = np.clip(values, *self.limits)
        degrees = np.ones((len(self.words), len(values)))
        for degree, (a, b, c, d) in zip(degrees, self.words.values(), strict=True):
            np.minimum((values - a) / (b - a) if b > a else values >= a, degree, out=degree)
            np.minimum((d - values) / (d - c) if d > c else values <= d, degree, out=degree)
        return np.maximum(degrees, 0, out=degrees)


def terms_of(variables: Sequence[Variable]) -> list[Term]:
    return [Term(variable.name, word) for variable in variables for word in variable.words]


def fuzzify(variables: Sequence[Variable], values: Floats) -> Floats:
    """[term, row], from values that are [variable, row]."""
    return np.concatenate([variable.membership(row) for variable, row in zip(variables, values, strict=True)])
