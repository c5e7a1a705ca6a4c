"""`cropcore data`: get the public records and recent weather, and read, add and undo your own."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cropcore.cli import files
from cropcore.cli.files import LISTED_PER_REASON, Answers
from cropcore.cli.options import Mirror
from cropcore.cli.output import Format, FormatOption, note, print_table, progress
from cropcore.errors import RecordsNeededError

if TYPE_CHECKING:
    import pandas as pd

    from cropcore.data.climate import Climate
    from cropcore.data.readers import Reading

app = typer.Typer(help="Get the public records and recent weather, or add your own.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(help="A table of yields or monthly weather, as CSV or Excel.")]
ListAll = Annotated[
    bool, typer.Option("--all", help=f"List every row left out, not {LISTED_PER_REASON} for each reason.")
]


@app.command()
def pull(
    mirror: Mirror = None,
    everything: Annotated[bool, typer.Option("--all", help="Also get the weather and farm data for training.")] = False,
) -> None:
    """Download the ministry's yield records. Run it again to go on after an interruption."""
    from cropcore.data import download, sources

    with progress("Downloading") as report:
        folder = download.pull(list(sources.listing()) if everything else ["yields"], mirror, report)
    note(f"The yield records are ready, from the files in {folder}.")


@app.command()
def read(file: File, answers: Answers = None, list_all: ListAll = False, format: FormatOption = Format.table) -> None:
    """Show what a file holds and what would be left out. Nothing is stored."""
    from cropcore.data import export

    print_table(export.readable(_read(file, answers, list_all).rows), format)


@app.command()
def add(file: File, answers: Answers = None, list_all: ListAll = False, format: FormatOption = Format.table) -> None:
    """Use a file in all later forecasts, and show the values that it replaces."""
    from cropcore.data import additions, readers

    if file.suffix.lower() != ".zip":
        _store(file.name, _read(file, answers, list_all).rows, format)
        return
    saved = additions.Additions.from_bytes(readers.file_content(file), file.name)
    for item in saved.items:
        _store(item.name, item.rows, format)


@app.command("list")
def list_additions(format: FormatOption = Format.table) -> None:
    """List what has been added, oldest first."""
    from cropcore.data import additions

    print_table(additions.load().summary(), format)


@app.command()
def undo(
    number: Annotated[int | None, typer.Argument(help="As `list` shows it; by default the latest.")] = None,
) -> None:
    """Remove an addition, which brings back the values that it replaced."""
    from cropcore.data import additions

    old, _ = additions.update(lambda stored: stored.undo(number))
    note(f"Removed {old.items[(number or 0) - 1].name}.")


@app.command()
def weather(
    state: Annotated[str | None, typer.Option(help="Every district of this state.")] = None,
    district: Annotated[str | None, typer.Option(help="One district.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Get the months since the shipped weather ends from NASA POWER, and use them in later forecasts."""
    from cropcore.catalog import districts
    from cropcore.data import export, power

    state = state and districts.find_state(state)
    name, codes = power.place(state, districts.find(district, state) if district else None)
    with progress(power.NAME) as report:
        rows = power.observations(codes, _shipped_climate().last_month, report)
    if rows.empty:
        note(f"{power.NAME} has no whole month after the shipped weather yet.")
    else:
        _store(name, rows)
    print_table(export.readable(rows), format)


def _shipped_climate() -> "Climate":
    from cropcore.bundle import Bundle

    return Bundle.open().climate


def _read(file: Path, answers: list[str] | None, list_all: bool) -> "Reading":
    from cropcore.data import readers

    reading = readers.read(readers.file_content(file), file.name, _shipped_climate, files.chosen(answers))
    files.describe(reading, file.name, list_all)
    return reading


def _store(name: str, rows: "pd.DataFrame", format: Format | None = None) -> None:
    """With a `format`, also prints the values that were replaced."""
    from cropcore.data import additions, download, export

    ministry = download.stored_records()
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
