"""The command line. Commands import what they compute with lazily, so that `--help` is instant."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from cropcore import CropcoreError, Message, __version__
from cropcore.cli import app, data, estimate, explain, forecast, insure, outlook, planning, pull, train, watch, weather
from cropcore.cli.language import LanguageOption, asked, spoken
from cropcore.cli.output import note
from cropcore.text.languages import in_language

program = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)
program.command()(app.app)
program.command()(forecast.forecast)
program.command()(explain.explain)
program.command()(estimate.estimate)
program.command()(outlook.outlook)
program.command()(watch.watch)
program.command()(insure.insure)
program.command()(planning.switch)
program.command()(planning.climate)
program.command()(planning.score)
program.command()(forecast.backtest)
program.command()(insure.insure_backtest)
program.command()(insure.insure_paid)
program.command()(train.train)
data.app.command()(pull.pull)
data.app.command()(weather.update)
data.app.command()(weather.weather)
program.add_typer(data.app, name="data")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"cropcore {__version__}")
        raise typer.Exit


@program.callback()
def _about(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
    language: LanguageOption = None,
) -> None:
    """Crop yield forecasts for India's districts."""


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0 for success, 2 for a command that cannot be parsed, and 1 for any other error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with in_language(asked(sys.argv[1:] if arguments is None else arguments)):
            return _run(arguments)
    except CropcoreError as error:
        note(error.message)
        return 1


def _run(arguments: Sequence[str] | None) -> int:
    try:
        status = spoken(typer.main.get_command(program)).main(arguments, prog_name="cropcore", standalone_mode=False)
        sys.stdout.flush()
        return status or 0
    except typer.TyperException as error:
        print(error.format_message(), file=sys.stderr)
        return error.exit_code
    except CropcoreError as error:
        note(error.message)
    except MemoryError:
        note(Message("commands.out_of_memory"))
    except BrokenPipeError:
        _drop_output()
    except OSError as error:
        key = "commands.cannot_use" if error.filename else "commands.cannot_go_on"
        note(Message(key, path=error.filename, reason=error.strerror or error))
        _drop_output()
    return 1


def _drop_output() -> None:
    """Python flushes standard output as it exits, and would complain again of a closed pipe or a full disk."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
