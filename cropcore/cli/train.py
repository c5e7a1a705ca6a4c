"""`cropcore train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cropcore.cli import options
from cropcore.cli.output import note, progress


def train(
    out: Annotated[Path, Option(metavar="DIR", help="An empty folder, or a bundle to replace.")],
    models: Annotated[list[str] | None, Option("--model", metavar="NAME", help="Repeatable; by default all.")] = None,
    crops: Annotated[list[str] | None, Option("--crop", metavar="NAME", help="Repeatable; by default all.")] = None,
    mirror: options.Mirror = None,
    seed: Annotated[int, Option(min=0, max=2**31 - 1, metavar="N", help="Fixes every random choice.")] = 0,
    device: options.Device = "auto",
) -> None:
    """Build a bundle from the source files and your additions. Run it again to go on after an interruption."""
    from cropcore.catalog.crops import find as find_crop
    from cropcore.intake import additions
    from cropcore.models import device as devices
    from cropcore.models import registry
    from cropcore.sources import download
    from cropcore.training import run

    model_names = [registry.find(name).name for name in models or ()]
    crop_names = [find_crop(name).name for name in crops or ()]
    devices.check(device)
    run.check_destination(out)
    out.resolve().parent.mkdir(parents=True, exist_ok=True)
    added = additions.load()

    with progress("Downloading") as report:
        sources = download.pull(run.DATASETS, mirror, report)
    if added.items:
        note(f"Training with your additions: {', '.join(item.name for item in added.items)}.")
    with progress("Training") as report:
        run.train(sources, out, model_names, crop_names, added, device, seed, report)
    note(f"The bundle is ready: use it with --bundle {out}")
