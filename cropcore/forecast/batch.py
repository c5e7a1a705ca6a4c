"""Many forecasts in one table. A batch runs whole or not at all."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, cast

import pandas as pd

from cropcore.errors import InputError
from cropcore.features.scenario import PARAMS, UNCHANGED
from cropcore.forecast import query
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Options, Query
from cropcore.messages import Message

MAX_CASES = 1_000
MAX_ROWS = 100_000

# A case has a `crop`, any of `Options` and of `Scenario`'s fields, and perhaps a `name` and the `line` of its file.
type Cases = pd.DataFrame | Sequence[Mapping[str, Any]]


class CaseError(InputError):
    """An error in the case at `position`, counted from 0."""

    def __init__(self, error: InputError, position: int, label: str) -> None:
        super().__init__("errors.in_case", field=error.field, choices=error.choices, case=label, error=error.message)
        self.position = position


def run(engine: Engine, cases: Cases, defaults: Mapping[str, Any]) -> pd.DataFrame:
    """`scenario`, which names the case, then the columns of `Forecast.table_with_change`, and `cautions`."""
    if not 1 <= len(cases) <= MAX_CASES:
        raise InputError("errors.batch_size", field="cases", limit=MAX_CASES, size=len(cases))
    if isinstance(cases, pd.DataFrame):
        cases = cases.astype(object).where(cases.notna(), None).to_dict("records")
    labels = [
        str(Message("notes.line", n=case["line"]) if case.get("line") else Message("notes.case", n=n))
        for n, case in enumerate(cases, 1)
    ]
    queries = []
    for position, case in enumerate(cases):
        with _blaming(position, labels[position]):
            queries.append(_query(engine, case, defaults))
    if (rows := sum(len(engine.histories(asked)) for asked in queries)) > MAX_ROWS:
        raise InputError("errors.batch_rows", field="cases", limit=MAX_ROWS, rows=rows)

    tables, cautions = [], []
    for position, asked in enumerate(queries):
        with _blaming(position, labels[position]):
            forecast = engine.run(asked)
        tables.append(forecast.table_with_change)
        cautions.append(" ".join(map(str, forecast.cautions)))
    table, sizes = pd.concat(tables, ignore_index=True), list(map(len, tables))
    names = pd.Series([str(case.get("name") or label) for case, label in zip(cases, labels, strict=True)])
    names = names.mask(names.duplicated(keep=False), names + " (" + pd.Series(labels).str.lower() + ")")
    table.insert(0, "scenario", names.repeat(sizes).array)
    return table.assign(cautions=pd.Series(cautions).repeat(sizes).array)


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """One row for each case of `run`'s table, with yields averaged by area."""
    weight = table.area_ha.where(table.groupby("scenario").area_ha.transform("any"), 1)
    yields = ["yield_t_ha", "unchanged_t_ha"]
    cases = table.assign(weight=weight, **table[yields].mul(weight, axis=0)).groupby("scenario", sort=False)
    rows = cases[["crop", "season", "year", "model", "cautions"]].first()
    place = cases.district.first().where(cases.size() == 1, cases.state.first())
    rows = rows.assign(place=place.where(cases.state.nunique() == 1, "India"), districts=cases.size())
    rows[yields] = cases[yields].sum().div(cases.weight.sum(), axis=0)
    return rows.assign(change_pct=100 * (rows.yield_t_ha / rows.unchanged_t_ha - 1)).reset_index()


def _query(engine: Engine, case: Mapping[str, Any], defaults: Mapping[str, Any]) -> Query:
    given = {**defaults, **{name: value for name, value in case.items() if value is not None}}
    if not given.get("crop"):
        raise InputError("errors.no_crop", field="crop")
    changes = {name: value for name, value in given.items() if name in PARAMS}
    options = {name: value for name, value in given.items() if name not in ("crop", "name", "line", *PARAMS)}
    options["scenario"] = replace(UNCHANGED if given.get("scenario") is None else given["scenario"], **changes)
    return query.resolve(engine.bundle, given["crop"], cast(Options, options))


@contextmanager
def _blaming(position: int, label: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise CaseError(error, position, label) from error
