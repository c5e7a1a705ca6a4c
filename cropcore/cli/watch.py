"""`cropcore watch`."""

from functools import partial
from typing import Annotated

from typer import Option

from cropcore import Message
from cropcore.cli import options
from cropcore.cli.documents import Output
from cropcore.cli.output import progress
lazy from cropcore import Forecaster
lazy from cropcore.text import watch as watch_text

SHOWN = {
    **{"state": 0, "district": 0, "crop": 0, "season": 0, "stage": 0, "area_ha": 0, "loss_pct": 0, "loss_t": 0},
    **{"loss_inr": 0, "loss_over_33_probability": 2, "change_t": 0, "cause": 0},
}


@partial(options.shared, without=["unit"])
def watch(
    output: Output,
    state: options.State = None,
    year: Annotated[str | None, Option(metavar="2026-27", help="Another year is shown as of September.")] = None,
    as_of: Annotated[str | None, Option(metavar="2026-08", help="By default the last month of known rain.")] = None,
    since: Annotated[str | None, Option(metavar="2026-07", help="By default the month before.")] = None,
    prices: Annotated[
        list[str] | None, Option("--price", metavar="CROP=RUPEES", help="A quintal; by default the support price.")
    ] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="By default blend.")] = None,
    bundle: options.BundleFolder = None,
    device: options.Device = "auto",
) -> None:
    """The losses building in all crops in the ground, the largest first, and what has changed."""
    forecaster, own = Forecaster.load(bundle, device.lower()), options.by_crop(prices, "price")
    with progress(Message("watch.progress")) as report:
        result = forecaster.watch(
            state=state, year=year, as_of=as_of, since=since, model=model, inr_per_quintal=own, progress=report
        )
    output.deliver(watch_text.document(result), SHOWN)
