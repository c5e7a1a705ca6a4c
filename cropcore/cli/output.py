"""Results on standard output; notes and progress on standard error."""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

import typer
lazy import pandas as pd
lazy from pandas.api.types import is_float_dtype, is_numeric_dtype
lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.markup import escape
lazy from rich.progress import MofNCompleteColumn, Progress

from cropcore import Message
from cropcore.text.languages import named
lazy from cropcore import Forecaster

TABLE_DECIMALS = 4
CONTROL_CHARACTERS = r"[\x00-\x1f\x7f-\x9f]"


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the table.")]


def print_table(frame: pd.DataFrame, format: Format = Format.table, decimals: Mapping[str, int] | None = None) -> None:
    """`decimals`, by column, shortens the table for people; CSV and JSON keep every figure."""
    if format == Format.csv:
        sys.stdout.write(Forecaster.files.to_csv(frame))
    elif format == Format.json:
        print(Forecaster.files.to_json(frame))
    else:
        _print_aligned(frame, decimals or {})


def note(text: str | Message) -> None:
    """One line on standard error."""
    print(re.sub(CONTROL_CHARACTERS, " ", str(text)), file=sys.stderr)


@contextmanager
def progress(label: str | Message) -> Iterator[Callable[[int, int], None]]:
    """Yields a (done, total) callback. It draws a bar on a terminal, and writes a line for each quarter in a log."""
    if not sys.stderr.isatty():
        yield _log_quarters(label)
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(str(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _log_quarters(label: str | Message) -> Callable[[int, int], None]:
    logged = set()

    def log(done: int, total: int) -> None:
        if (quarter := 4 * done // max(total, 1)) not in logged:
            logged.add(quarter)
            note(Message("commands.progress", label=label, done=done, total=total))

    return log


def _print_aligned(frame: pd.DataFrame, decimals: Mapping[str, int]) -> None:
    """No cell is ever cut or wrapped, however narrow the terminal."""
    columns = []
    for name, column in frame.items():
        number = f"{{:z.{decimals.get(name, TABLE_DECIMALS)}f}}".format
        cells = column.map(number, na_action="ignore") if is_float_dtype(column) else column
        cells = cells.astype("str").fillna("").str.replace(CONTROL_CHARACTERS, " ", regex=True)
        heading, *texts = map(named, (str(name), *cells.tolist()))
        width = max(map(_width, (heading, *texts)))
        align = str.rjust if is_numeric_dtype(column) else str.ljust
        columns.append([align(cell, width + len(cell) - _width(cell)) for cell in (heading, "-" * width, *texts)])
    print("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


def _width(text: str) -> int:
    """A vowel sign takes no column of its own."""
    return len(text) if text.isascii() else cell_len(text)
