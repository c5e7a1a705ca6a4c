"""`cropcore data update` and `cropcore data weather`."""

from typing import Annotated

import typer

from cropcore.cli.data import shipped_climate, store
from cropcore.cli.output import Format, FormatOption, note, print_table, progress
from cropcore.messages import Message
lazy from cropcore.catalog import districts
lazy from cropcore.reports import export
lazy from cropcore.sources import power
lazy from cropcore.sources import update as publishers


def update() -> None:
    """Get IMD's weather up to yesterday and the newest district yields, and use them in later forecasts."""
    note(Message("weather.licence"))
    with progress(Message("weather.updating")) as report:
        outcome = publishers.run(shipped_climate(), report)
    for message in (*outcome.news, *outcome.failures):
        note(message)
    if outcome.failures:
        raise typer.Exit(1)


def weather(
    state: Annotated[str | None, typer.Option(help="Every district of this state.")] = None,
    district: Annotated[str | None, typer.Option(help="One district.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Get the months since the shipped weather ends from NASA POWER, and use them in later forecasts."""
    state = state and districts.find_state(state)
    name, codes = power.place(state, districts.find(district, state) if district else None)
    with progress(power.NAME) as report:
        rows = power.observations(codes, shipped_climate(), report)
    if rows.empty:
        note(Message("weather.no_whole_month", source=power.NAME))
    else:
        store(name, rows)
    print_table(export.readable(rows), format)
