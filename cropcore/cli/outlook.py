"""`cropcore outlook`."""

from typing import Annotated

from typer import Option

from cropcore import InputError, Message
from cropcore.cli import options
from cropcore.cli.documents import Output
from cropcore.cli.options import Asked
lazy from cropcore.text import outlook as outlook_text
lazy from cropcore.text import outlook_document, wording

SHOWN = {
    **{"state": 0, "district": 0, "area_ha": 0, "yield_t_ha": 2, "lower_t_ha": 2, "upper_t_ha": 2, "last_t_ha": 2},
    **{"mean5_t_ha": 2, "production_t": 0, "last_production_t": 0, "loss_over_10_probability": 2},
}
WATCHED = 5


@options.shared
def outlook(
    asked: Asked,
    output: Output,
    areas: Annotated[
        list[str] | None, Option("--area", metavar="DISTRICT=HA", help="A sown area, in place of the expected one.")
    ] = None,
    price: Annotated[float | None, Option(metavar="RUPEES", help="A quintal; by default the support price.")] = None,
) -> None:
    """One crop's area, yield and production by district, with their sum and a watch list."""
    result = asked.forecaster.outlook(asked.forecaster.run(asked.query), dict(map(_area, areas or [])), price)
    more: list[str | Message] = [outlook_text.price_line(result)] if result.price.inr_per_quintal is None else []
    if len(watched := result.watch_list().head(WATCHED)):
        chances = (f"{row.district} {wording.chance(row.loss_over_10_probability)}" for row in watched.itertuples())
        more.append(Message("commands.likeliest_losses", districts=", ".join(chances)))
    output.deliver(outlook_document.of(result, output.yield_unit), SHOWN, *more)


def _area(text: str) -> tuple[str, str]:
    name, _, hectares = text.partition("=")
    if not hectares:
        raise InputError("commands.malformed_area", field="area", text=text[:80])
    return name, hectares
