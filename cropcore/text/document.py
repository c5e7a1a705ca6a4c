"""A result as people read it, whatever it is then drawn on: a page, a PDF or a workbook."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import NamedTuple

import pandas as pd

from cropcore.analysis.origin import Origin
from cropcore.catalog.dates import parse_month
from cropcore.catalog.units import grouped
from cropcore.models.registry import MODELS
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.languages import named

MISSING = "–"
# Fixed, so that one document's map compares with another's.
CHANGE_BREAKS_PCT = (-20, -10, -3, 3, 10, 20)
CHANGE_COLOURS = ("#A6451A", "#DB8A43", "#F3CD9A", "#F4F1E1", "#A9D8CC", "#4BA898", "#0B6B62")


class Figure(NamedTuple):
    label: str
    value: str
    unit: str
    note: str


@dataclass(frozen=True)
class Column:
    """Neighbours with the same `group` share a heading above their own. Without `decimals` it holds text, which runs
    over several lines if it `wraps`. Its name marks it as a change, which has a sign, or as a chance."""

    name: str
    heading: str
    group: str = ""
    decimals: int | None = None
    scale: float = 1
    is_main: bool = False
    wraps: bool = False
    is_signed: bool = False  # though it is no change
    bad_sign: str = "−"  # a figure with it is printed in red

    def __post_init__(self) -> None:
        for label in ("heading", "group"):
            object.__setattr__(self, label, named(getattr(self, label)))

    @property
    def is_change(self) -> bool:
        return self.is_signed or "change" in self.name.split("_")

    @property
    def is_chance(self) -> bool:
        return self.name.endswith("_probability")

    def text(self, value: float | str | None) -> str:
        if self.decimals is None:
            return named(value) if isinstance(value, str) else ""
        if isinstance(value, str):
            return value
        if value is None or pd.isna(value):
            return MISSING
        if self.is_chance and not 0.01 <= value <= 0.99:
            return "<1" if value < 0.01 else ">99"
        return grouped(value * self.scale, self.decimals, self.is_change)


@dataclass(frozen=True, eq=False)
class Table:
    """On paper, rows stand under subheadings from the column named `bands`. Rows with a true `is_sum` are bold."""

    title: str
    about: str
    columns: Sequence[Column]
    rows: pd.DataFrame
    total: pd.Series | None = None
    bands: str = ""

    def without(self, *names: str) -> Table:
        return replace(self, columns=[column for column in self.columns if column.name not in names])

    @property
    def sums(self) -> list[bool]:
        return self.rows.is_sum.tolist() if "is_sum" in self.rows else [False] * len(self.rows)

    def cells(self) -> list[list[str]]:
        """Each row's text, and then the total's."""
        rows = self.rows.to_dict("records") + ([] if self.total is None else [self.total.to_dict()])
        return [[column.text(row.get(column.name)) for column in self.columns] for row in rows]


@dataclass(frozen=True)
class Classes:
    """A map's colours, with one break between each two."""

    title: str
    breaks: Sequence[float]
    colours: Sequence[str]
    label: Callable[[float], str]

    @classmethod
    def of_change_pct(cls, title: str) -> Classes:
        return cls(title, CHANGE_BREAKS_PCT, CHANGE_COLOURS, partial(wording.percent, signed=True))

    def colour(self, value: float) -> str | None:
        return None if math.isnan(value) else self.colours[bisect(self.breaks, value)]


@dataclass(frozen=True, eq=False)
class DistrictMap:
    """`values` is by district code. A state's districts are named or, where names do not fit, numbered in that order,
    so a table should list them likewise."""

    title: str
    values: pd.Series
    classes: Classes


@dataclass(frozen=True)
class Bars:
    """Labelled bars from zero, each with its figure in words. Negative ones are drawn as losses."""

    title: str
    labels: Sequence[str]
    values: Sequence[float]
    texts: Sequence[str]
    about: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Document:
    """The PDF's first page stands alone: the words, `figures`, and the `map` and `lead` or `chart`, as far as they fit.
    `tables` and `notes` follow. The workbook has a summary and then `sheets`, by default the tables."""

    name: str  # for a file, in English: "watch Punjab 2026-27"
    kind: str  # "Crop watch"
    title: str
    headline: str
    detail: str = ""
    rows: pd.DataFrame  # the CSV
    origin: Origin
    cut_off: str
    state: str | None = None
    scenario: str = ""
    as_of: int | None = None
    issued: date | None = None  # in place of the day on which it is printed
    figures: Sequence[Figure] = ()
    map: DistrictMap | None = None
    chart: Bars | None = None
    lead: Table | None = None
    tables: Sequence[Table] = ()
    sheets: Sequence[Table] = ()
    cautions: Sequence[str] = ()
    notes: Sequence[str] = ()

    @property
    def what_if(self) -> str:
        """Empty without a scenario or an as-of month."""
        parts = [say("reports.what_if", scenario=self.scenario)] if self.scenario else []
        return " ".join(parts if self.as_of is None else [*parts, say("reports.as_of", month=self.as_of)])

    @property
    def model_label(self) -> str:
        return MODELS[self.origin.model].label if self.origin.model in MODELS else self.origin.model

    @property
    def provenance(self) -> list[str]:
        """The data cut-off and the model's version."""
        origin = self.origin
        trained = {"year": origin.last_record_year, "month": parse_month(origin.last_weather_month)}
        return [
            say("reports.cut_off", text=self.cut_off),
            say("reports.model", model=self.model_label, version=origin.version, **trained),
        ]

    @property
    def sources(self) -> str:
        added = self.origin.added_tables
        return " ".join([say("reports.sources"), *([say("reports.added_tables", count=added)] if added else [])])
