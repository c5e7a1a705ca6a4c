"""`cropcore data pull`."""

from typing import Annotated

import typer

from cropcore.cli.options import Mirror
from cropcore.cli.output import note, progress
from cropcore.messages import Message
lazy from cropcore.sources import download, pins, stored_records


def pull(
    mirror: Mirror = None,
    everything: Annotated[bool, typer.Option("--all", help="Also get the weather and farm data for training.")] = False,
) -> None:
    """Download the ministry's yield records. Run it again to go on after an interruption."""
    with progress(Message("download.progress")) as report:
        folder = download.pull(list(pins.listing()) if everything else stored_records.DATASETS, mirror, report)
    note(Message("download.ready", folder=folder))
