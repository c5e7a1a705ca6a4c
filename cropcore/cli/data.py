"""`cropcore data`: read, add and undo your own."""

from pathlib import Path
from typing import Annotated

import typer
lazy import pandas as pd

from cropcore.cli import files
from cropcore.cli.files import LISTED_PER_REASON, Answers
from cropcore.cli.output import Format, FormatOption, note, print_table
from cropcore.errors import RecordsNeededError
from cropcore.messages import Message
lazy from cropcore.evidence.climate import Climate
lazy from cropcore.forecast.bundle import Bundle
lazy from cropcore.intake import additions, readers
lazy from cropcore.reports import export
lazy from cropcore.sources import stored_records

app = typer.Typer(help="Get the public records and recent weather, or add your own.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(help="A table of yields, sown areas, estimates or weather, as CSV or Excel.")]
ListAll = Annotated[
    bool, typer.Option("--all", help=f"List every row left out, not {LISTED_PER_REASON} for each reason.")
]


@app.command()
def read(file: File, answers: Answers = None, list_all: ListAll = False, format: FormatOption = Format.table) -> None:
    """Show what a file holds and what would be left out. Nothing is stored."""
    print_table(export.readable(_read(file, answers, list_all).rows), format)


@app.command()
def add(file: File, answers: Answers = None, list_all: ListAll = False, format: FormatOption = Format.table) -> None:
    """Use a file in all later forecasts, and show the values that it replaces."""
    if file.suffix.lower() == ".zip":
        _store(file.name, additions.Additions.from_bytes(readers.file_content(file), file.name), format)
        return
    reading = _read(file, answers, list_all)
    if len(reading.rows) and reading.addable.empty:
        _require_records()
        note(Message("additions.no_gaps", name=file.name))
    else:
        store(file.name, reading.addable, format)


@app.command("list")
def list_additions(format: FormatOption = Format.table) -> None:
    """List what has been added, oldest first."""
    print_table(additions.load().summary(), format)


@app.command()
def undo(
    number: Annotated[int | None, typer.Argument(help="As `list` shows it; by default the latest.")] = None,
) -> None:
    """Remove an addition, which brings back the values that it replaced."""
    old, _ = additions.update(lambda stored: stored.undo(number))
    note(Message("additions.removed", name=old.items[(number or 0) - 1].name))


@app.command()
def restore() -> None:
    """Go back to the last good copy of your additions, if their file is damaged."""
    restored, kept = additions.restore()
    note(Message("additions.restored", count=len(restored.items), kept=kept) if kept else Message("additions.intact"))


def shipped_climate() -> Climate:
    return Bundle.open().climate


def store(name: str, rows: pd.DataFrame, format: Format | None = None) -> None:
    """With a `format`, also prints the values that were replaced."""
    _store(name, additions.Additions().add(name, rows), format)


def _read(file: Path, answers: list[str] | None, list_all: bool) -> readers.Reading:
    content = readers.file_content(file)
    chosen, ministry = files.chosen(answers), stored_records.load()
    reading = readers.read(content, file.name, shipped_climate, chosen, ministry, lambda: Bundle.open().last_areas())
    files.describe(reading, file.name, list_all)
    return reading


def _require_records() -> pd.DataFrame:
    if (ministry := stored_records.load()) is None:
        raise RecordsNeededError("additions.adding_yields")
    return ministry


def _store(name: str, added: additions.Additions, format: Format | None) -> None:
    ministry = _require_records() if any(item.kind == "yields" for item in added.items) else None
    old, new = additions.update(lambda stored: stored.extend(added))
    if new == old:
        note(Message("additions.added_before", name=name))
    for position, item in enumerate(new.items[len(old.items) :], len(old.items)):
        replaced = additions.Additions(new.items[:position]).replaced_by(item.rows, ministry)
        note(Message("additions.added", name=item.name, rows=len(item.rows), replaced=len(replaced)))
        if format and (len(replaced) or format != Format.table):
            print_table(export.readable(replaced), format)
