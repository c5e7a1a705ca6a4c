"""`cropcore data`: read, add and undo your own."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cropcore.cli import files
from cropcore.cli.files import LISTED_PER_REASON, Answers
from cropcore.cli.output import Format, FormatOption, note, print_table
from cropcore.errors import RecordsNeededError
from cropcore.text.catalogue import say
lazy from cropcore.intake import additions

if TYPE_CHECKING:
    import pandas as pd

    from cropcore.evidence.climate import Climate
    from cropcore.intake.readers import Reading

app = typer.Typer(help="Get the public records and recent weather, or add your own.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(help="A table of yields or monthly weather, as CSV or Excel.")]
ListAll = Annotated[
    bool, typer.Option("--all", help=f"List every row left out, not {LISTED_PER_REASON} for each reason.")
]


@app.command()
def read(file: File, answers: Answers = None, list_all: ListAll = False, format: FormatOption = Format.table) -> None:
    """Show what a file holds and what would be left out. Nothing is stored."""
    from cropcore.reports import export

    print_table(export.readable(_read(file, answers, list_all).rows), format)


@app.command()
def add(file: File, answers: Answers = None, list_all: ListAll = False, format: FormatOption = Format.table) -> None:
    """Use a file in all later forecasts, and show the values that it replaces."""
    from cropcore.intake import readers

    if file.suffix.lower() != ".zip":
        store(file.name, _read(file, answers, list_all).rows, format)
        return
    saved = additions.Additions.from_bytes(readers.file_content(file), file.name)
    for item in saved.items:
        store(item.name, item.rows, format)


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
    note(f"Removed {old.items[(number or 0) - 1].name}.")


@app.command()
def restore() -> None:
    """Go back to the last good copy of your additions, if their file is damaged."""
    restored, kept = additions.restore()
    note(say("additions.restored", count=len(restored.items), kept=kept) if kept else say("additions.intact"))


def shipped_climate() -> Climate:
    from cropcore.forecast.bundle import Bundle

    return Bundle.open().climate


def _read(file: Path, answers: list[str] | None, list_all: bool) -> Reading:
    from cropcore.intake import readers

    reading = readers.read(readers.file_content(file), file.name, shipped_climate, files.chosen(answers))
    files.describe(reading, file.name, list_all)
    return reading


def store(name: str, rows: pd.DataFrame, format: Format | None = None) -> None:
    """With a `format`, also prints the values that were replaced."""
    from cropcore.reports import export
    from cropcore.sources import stored_records

    ministry = stored_records.load()
    if "yield_t_ha" in rows and ministry is None:
        raise RecordsNeededError("Adding yields")
    old, new = additions.update(lambda stored: stored.add(name, rows))
    if new == old:
        note(f"The rows of {name} were added before, so nothing has changed.")
        return
    replaced = old.replaced_by(rows, ministry)
    note(f"Added {name}. Rows: {len(rows):,}; older values replaced: {len(replaced):,}.")
    if format and (len(replaced) or format != Format.table):
        print_table(export.readable(replaced), format)
