"""Many forecasts in one table. A bad case spoils only itself."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, cast

import pandas as pd

from cropcore.errors import InputError, RecordsNeededError
from cropcore.features.scenario import PARAMS, Scenario, built, listed
from cropcore.forecast import query
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Options, Query
from cropcore.forecast.result import Forecast
from cropcore.intake.limits import MAX_CASES
from cropcore.messages import Message

MAX_ROWS = 100_000

# A case has a `crop`, any of `Options` and of `Scenario`'s fields, and perhaps a `name`. Whoever read it may add the
# `line` of its file, and the `InputError` met there as its `error`.
type Cases = pd.DataFrame | Sequence[Mapping[str, Any]]
type Refusal = InputError | RecordsNeededError


class CaseError(InputError):
    """Why the case at `position`, counted from 0, has no answer."""

    def __init__(self, error: Refusal, position: int, label: str) -> None:
        field, choices = (error.field, error.choices) if isinstance(error, InputError) else ("year", ())
        super().__init__("errors.in_case", field=field, choices=choices, case=label, error=error.message)
        self.position = position


@dataclass(frozen=True, eq=False)
class Batch:
    """`table` has `scenario`, which names the case, the columns of `Forecast.table_with_change`, then `changes`,
    `cautions` and `error`. Each of `errors` has one row there, without figures."""

    table: pd.DataFrame
    errors: list[CaseError]


def run(engine: Engine, given: Cases, defaults: Mapping[str, Any]) -> Batch:
    """Raises the first case's error if none can be answered."""
    cases = [_filled(case) for case in _listed(given)]
    labels = [
        str(Message("notes.line", n=case["line"]) if "line" in case else Message("notes.case", n=n))
        for n, case in enumerate(cases, 1)
    ]
    queries, tables, refusals = {}, {}, dict[int, Refusal]()
    for position, case in enumerate(cases):
        with _noting(refusals, position):
            queries[position] = _query(engine, case, defaults)
    _check_rows(engine, queries, refusals)
    for position, asked in queries.items():
        with _noting(refusals, position):
            tables[position] = _rows(engine.run(asked))

    errors = [CaseError(refusals[position], position, labels[position]) for position in sorted(refusals)]
    if not tables:
        raise refusals[0] if isinstance(refusals[0], RecordsNeededError) else errors[0]
    table = _with_errors(pd.concat(tables).droplevel(1), errors)
    names = pd.Series([str(case.get("name") or label) for case, label in zip(cases, labels, strict=True)])
    names = names.mask(names.duplicated(keep=False), names + " (" + pd.Series(labels).str.lower() + ")")
    table.insert(0, "scenario", names[table.index].array)
    return Batch(table.reset_index(drop=True), errors)


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """One row for each answered case of a batch's table, with yields averaged by area."""
    table = table[table.error == ""]
    weight = table.area_ha.where(table.groupby("scenario").area_ha.transform("any"), 1)
    yields = ["yield_t_ha", "unchanged_t_ha"]
    cases = table.assign(weight=weight, **table[yields].mul(weight, axis=0)).groupby("scenario", sort=False)
    rows = cases[["crop", "season", "year", "model", "cautions"]].first()
    place = cases.district.first().where(cases.size() == 1, cases.state.first())
    rows = rows.assign(place=place.where(cases.state.nunique() == 1, "India"), districts=cases.size())
    rows[yields] = cases[yields].sum().div(cases.weight.sum(), axis=0)
    return rows.assign(change_pct=100 * (rows.yield_t_ha / rows.unchanged_t_ha - 1)).reset_index()


def _listed(given: Cases) -> list[Any]:
    cases = given if isinstance(given, pd.DataFrame) else listed(given, "cases")
    if not 1 <= len(cases) <= MAX_CASES:
        raise InputError("errors.batch_size", field="cases", limit=MAX_CASES, size=len(cases))
    return cases.to_dict("records") if isinstance(cases, pd.DataFrame) else cases


def _filled(case: object) -> dict[str, Any]:
    """Without its blanks, which pandas writes as NaN."""
    if not isinstance(case, Mapping):
        return {"error": InputError("errors.case_not_a_mapping", field="cases")}
    return {str(name): value for name, value in case.items() if pd.isna(value) is not True}


def _query(engine: Engine, case: Mapping[str, Any], defaults: Mapping[str, Any]) -> Query:
    if isinstance(error := case.get("error"), InputError):
        raise error
    given = {**_filled(defaults), **case}
    if "crop" not in given:
        raise InputError("errors.no_crop", field="crop")
    changes = {name: value for name, value in given.items() if name in PARAMS}
    options = {name: value for name, value in given.items() if name not in ("crop", "name", "line", *PARAMS)}
    options["scenario"] = replace(built(Scenario, given.get("scenario", {}), "scenario"), **changes)
    return query.resolve(engine.bundle, given["crop"], cast(Options, options))


def _check_rows(engine: Engine, queries: Mapping[int, Query], refusals: dict[int, Refusal]) -> None:
    rows = 0
    for position, asked in queries.items():
        with _noting(refusals, position):
            rows += len(engine.histories(asked))
    if rows > MAX_ROWS:
        raise InputError("errors.batch_rows", field="cases", limit=MAX_ROWS, rows=rows)


def _rows(forecast: Forecast) -> pd.DataFrame:
    cautions = " ".join(map(str, forecast.cautions))
    return forecast.table_with_change.assign(changes=forecast.query.scenario.describe(), cautions=cautions, error="")


def _with_errors(answered: pd.DataFrame, errors: list[CaseError]) -> pd.DataFrame:
    """Both are by the case's position. Codes and years stay whole numbers beside the blanks."""
    if not errors:
        return answered
    reasons = pd.DataFrame({"cautions": "", "error": list(map(str, errors))}, [error.position for error in errors])
    nullable = answered.astype(dict.fromkeys(answered.select_dtypes("integer"), "Int64"))
    return pd.concat([nullable, reasons]).sort_index(kind="stable")


@contextmanager
def _noting(refusals: dict[int, Refusal], position: int) -> Iterator[None]:
    try:
        yield
    except (InputError, RecordsNeededError) as error:
        refusals[position] = error
