"""`cropcore train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cropcore.cli import options
from cropcore.cli.output import note, progress
from cropcore.errors import InputError
from cropcore.messages import Message
lazy from cropcore.catalog.crops import find as find_crop
lazy from cropcore.forecast.manifest import Choices
lazy from cropcore.intake import additions
lazy from cropcore.models import device as devices
lazy from cropcore.models import registry
lazy from cropcore.sources import download
lazy from cropcore.training import run


def train(
    out: Annotated[Path, Option(metavar="DIR", help="An empty folder, or a bundle to replace.")],
    models: Annotated[list[str] | None, Option("--model", metavar="NAME", help="Repeatable; by default all.")] = None,
    crops: Annotated[list[str] | None, Option("--crop", metavar="NAME", help="Repeatable; by default all.")] = None,
    seed: Annotated[int | None, Option(min=0, max=2**31 - 1, metavar="N", help="Fixes every random choice.")] = None,
    like: Annotated[Path | None, Option(metavar="DIR", help="Take the models, crops and seed of this bundle.")] = None,
    mirror: options.Mirror = None,
    device: options.Device = "auto",
) -> None:
    """Build a bundle from the source files and your additions. Run it again to go on after an interruption."""
    if like and (models or crops or seed is not None):
        raise InputError("errors.like_with_choices", field="like")
    if like and out.resolve().is_relative_to(like.resolve()):
        raise InputError("errors.like_in_place", field="out")
    chosen = Choices.read(like) if like else Choices(models or [], crops or [], seed or 0)
    model_names = [registry.find(name).name for name in chosen.models]
    crop_names = [find_crop(name).name for name in chosen.crops]
    devices.check(device)
    run.check_destination(out)
    out.resolve().parent.mkdir(parents=True, exist_ok=True)
    added = additions.load()

    with progress(Message("train.downloading")) as report:
        sources = download.pull(run.DATASETS, mirror, report)
    if added.items:
        note(Message("train.with_additions", names=[item.name for item in added.items]))
    with progress(Message("train.training")) as report:
        run.train(sources, out, model_names, crop_names, added, device, chosen.seed, report)
    note(Message("train.ready", folder=out))
