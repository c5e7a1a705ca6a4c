"""An issued estimate as a file: its facts and tables, from which the same document is drawn again."""

import zlib
from dataclasses import replace
from typing import Annotated, Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from cropcore.analysis.estimate import names
from cropcore.analysis.estimate.result import Estimate, Issue, Terms
from cropcore.errors import InputError
from cropcore.intake import limits
from cropcore.text.estimate import document

FORMAT_VERSION = 1
FOLDER, SUFFIX = "estimates", ".json.gz"
MAX_ISSUES, MAX_MEGABYTES = 100, 20
TABLES = ("table", "districts", "overrules", "inputs", "revisions")
GZIP = 16 + zlib.MAX_WBITS


class _Column(BaseModel):
    type: Literal["float64", "int64", "bool", "str"]
    values: list[Annotated[str, Field(max_length=1000)] | int | float | bool | None]


class _Versioned(BaseModel):
    format_version: int


class _Stored(_Versioned):
    model_config = ConfigDict(extra="forbid")

    terms: Terms
    issue: Issue
    previous: Issue | None
    tables: dict[str, dict[str, _Column]]


def file_name(place: str, year: int, number: int | str) -> str:
    return f"{place.replace(' ', '_')}-{year}-{number}{SUFFIX}"


def to_bytes(estimate: Estimate, issue: Issue) -> bytes:
    """India's is kept by state, without its districts."""
    if not estimate.terms.state:
        estimate = replace(estimate, districts=estimate.districts[:0])
    tables = {name: _columns(rows) for name in TABLES if (rows := getattr(estimate, name)) is not None}
    stored = _Stored(
        format_version=FORMAT_VERSION, terms=estimate.terms, issue=issue, previous=estimate.previous, tables=tables
    )
    return zlib.compress(stored.model_dump_json().encode(), wbits=GZIP)


def from_bytes(content: bytes, name: str, is_foreign: bool = False) -> Estimate:
    """One that `is_foreign`, from an imported workspace, is checked in full."""
    try:
        text = zlib.decompressobj(GZIP).decompress(content, MAX_MEGABYTES * limits.MEGABYTE)
        if _Versioned.model_validate_json(text).format_version > FORMAT_VERSION:
            raise InputError("workspaces.too_new", field="file", name=name)
        stored = _Stored.model_validate_json(text)
        tables = {
            table: pd.DataFrame(
                {column: pd.Series(cells.values, dtype=cells.type) for column, cells in columns.items()}
            )
            for table, columns in stored.tables.items()
        }
        estimate = Estimate(stored.terms, **tables, previous=stored.previous, issue=stored.issue)
        if names.place(stored.terms.place) != stored.terms.place:
            raise ValueError(name)
        if is_foreign:
            # Whatever is missing or misnamed shows here, and not later on a page.
            document.of(estimate)
            estimate.after(estimate)
    except (zlib.error, ValueError, TypeError, LookupError, AttributeError, OverflowError, AssertionError) as error:
        if isinstance(error, InputError) and error.message.key == "workspaces.too_new":
            raise
        raise InputError("workspaces.unreadable", field="file", name=name) from error
    return estimate


def _columns(rows: pd.DataFrame) -> dict[str, _Column]:
    types = {"f": "float64", "i": "int64", "b": "bool"}
    return {
        str(name): _Column.model_construct(type=types.get(column.dtype.kind, "str"), values=column.tolist())
        for name, column in rows.infer_objects().items()
    }
