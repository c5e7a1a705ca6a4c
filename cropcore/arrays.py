"""The array types used throughout, and dataclasses whose fields are arrays with one entry a row."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]
type Names = NDArray[np.str_]


@dataclass(frozen=True, eq=False)
class Rows:
    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def __getitem__(self, index: Any) -> Self:
        """The rows that a slice, a mask or an array of positions selects."""
        return type(self)(**{field.name: getattr(self, field.name)[index] for field in fields(self)})

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        columns = {field.name: [getattr(part, field.name) for part in parts] for field in fields(cls)}
        return cls(**{n: c[0].join(c) if isinstance(c[0], Rows) else np.concatenate(c) for n, c in columns.items()})


def positions(known: NDArray[Any] | Sequence[Any], wanted: Any) -> Ints:
    """Where each of `wanted` stands in `known`, or -1.

    >>> positions(["wheat", "rice"], ["rice", "tea", "wheat"]).tolist()
    [1, -1, 0]
    """
    known = np.asarray(known)
    if not len(known):
        return np.full(np.shape(wanted), -1)
    order = np.argsort(known)
    found = order[np.searchsorted(known, wanted, sorter=order) % len(known)]
    return np.where(known[found] == wanted, found, -1)
