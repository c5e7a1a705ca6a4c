"""`cropcore data weather`."""

from typing import Annotated

import typer

from cropcore.cli.data import shipped_climate, store
from cropcore.cli.output import Format, FormatOption, note, print_table, progress


def weather(
    state: Annotated[str | None, typer.Option(help="Every district of this state.")] = None,
    district: Annotated[str | None, typer.Option(help="One district.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Get the months since the shipped weather ends from NASA POWER, and use them in later forecasts."""
    from cropcore.catalog import districts
    from cropcore.reports import export
    from cropcore.sources import power

    state = state and districts.find_state(state)
    name, codes = power.place(state, districts.find(district, state) if district else None)
    with progress(power.NAME) as report:
        rows = power.observations(codes, shipped_climate().last_month, report)
    if rows.empty:
        note(f"{power.NAME} has no whole month after the shipped weather yet.")
    else:
        store(name, rows)
    print_table(export.readable(rows), format)
