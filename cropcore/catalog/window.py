"""A season's twelve months up to harvest. All arithmetic between its positions and the calendar is here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from cropcore.arrays import Bools, Ints, Rows
from cropcore.catalog.dates import MONTHS

LENGTH = 12
STAGES = ("before sowing", "early growth", "critical", "ripening")
BEFORE_SOWING, EARLY, CRITICAL, RIPENING = range(len(STAGES))
MONSOON = ("jun", "jul", "aug", "sep")


@dataclass(frozen=True, eq=False)
class Window(Rows):
    """Month numbers and indices into `STAGES`: [position] for one season, or [row, position] for many."""

    months: Ints
    stages: Ints

    def later(self, years: Ints | int) -> Self:
        return type(self)(self.months + LENGTH * np.asarray(years)[..., None], self.stages)

    @cached_property
    def calendar_months(self) -> Ints:
        """0 for January."""
        return self.months % LENGTH

    @cached_property
    def growing(self) -> Bools:
        return self.stages > BEFORE_SOWING

    @property
    def sowing(self) -> Ints:
        return self.harvest + 1 - self.growing.sum(axis=-1)

    @property
    def harvest(self) -> Ints:
        return self.months[..., -1]

    @property
    def second_half(self) -> Bools:
        """The later half of the growing months, rounded down."""
        return self.months > (self.harvest - self.growing.sum(axis=-1) // 2)[..., None]

    def during(self, names: Iterable[str]) -> Bools:
        """Where the months of these short names stand."""
        return np.isin(MONTHS, list(names))[self.calendar_months]

    def by_calendar_month[T: NDArray[Any]](self, by_position: T) -> T:
        """[row, position, ...] reordered from January to December."""
        return _along(by_position, np.argsort(self.calendar_months))

    def by_position[T: NDArray[Any]](self, by_calendar_month: T) -> T:
        """The inverse of `by_calendar_month`."""
        return _along(by_calendar_month, self.calendar_months)


def _along(values: Any, order: Ints) -> Any:
    return values[order] if order.ndim == 1 else values[np.arange(len(order))[:, None], order]
