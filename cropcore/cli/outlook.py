"""`cropcore outlook`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from cropcore import InputError, Message
from cropcore.cli import options
from cropcore.cli.options import Asked
from cropcore.cli.output import Format, FormatOption, note, print_table
lazy from cropcore import Forecaster, Letterhead
lazy from cropcore.catalog.units import YIELD_UNITS
lazy from cropcore.text import outlook as outlook_text
lazy from cropcore.text import wording

# What the table for people shows, and to how many decimals.
DECIMALS = {
    **{"area_ha": 0, "yield_t_ha": 2, "lower_t_ha": 2, "upper_t_ha": 2, "last_t_ha": 2, "mean5_t_ha": 2},
    **{"production_t": 0, "last_production_t": 0, "loss_over_10_probability": 2},
}
WATCHED = 5


@options.shared
def outlook(
    asked: Asked,
    areas: Annotated[
        list[str] | None, Option("--area", metavar="DISTRICT=HA", help="A sown area, in place of the expected one.")
    ] = None,
    price: Annotated[float | None, Option(metavar="RUPEES", help="A quintal; by default the support price.")] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write a .pdf, .xlsx or .csv file, not the table.")] = None,
    title: Annotated[str, Option(metavar="TEXT", help="The title of the bulletin or workbook.")] = "",
    remark: Annotated[str, Option("--note", metavar="TEXT", help="A paragraph under its headline.")] = "",
    unit: Annotated[str, Option(metavar="t/ha|kg/ha|...", help="Its unit of yield.")] = "t/ha",
    format: FormatOption = Format.table,
) -> None:
    """A state's or India's area, yield and production by district, with their sum and a watch list."""
    suffix, letterhead = out and Forecaster.files.suffix_of(out), _letterhead(title, remark, unit)
    result = asked.forecaster.outlook(asked.predict(), dict(map(_area, areas or [])), price)
    for sentence in (*outlook_text.cautions(result), outlook_text.headline(result), outlook_text.detail(result)):
        note(sentence)
    for figure in outlook_text.figures(result, letterhead.unit):
        note(f"{figure.label}: {figure.value} {figure.unit} ({figure.note}).")
    if result.price.inr_per_quintal is None:
        note(outlook_text.price_line(result))
    if len(watched := result.watch_list().head(WATCHED)):
        chances = (f"{row.district} {wording.chance(row.loss_over_10_probability)}" for row in watched.itertuples())
        note(Message("commands.likeliest_losses", districts=", ".join(chances)))

    if out is None:
        table = result.table
        print_table(table[["state", "district", *DECIMALS]] if format == Format.table else table, format, DECIMALS)
        return
    if suffix == ".pdf" and (warning := Forecaster.files.missing_letters(letterhead)):
        note(warning)
    Forecaster.files.save_outlook(result, out, letterhead)
    note(Message("commands.wrote", path=out))


def _letterhead(title: str, remark: str, unit: str) -> Letterhead:
    if unit.lower() not in YIELD_UNITS:
        raise InputError("commands.unknown_unit", field="unit", units=list(YIELD_UNITS), unit=unit)
    return Letterhead(title, remark, YIELD_UNITS[unit.lower()])


def _area(text: str) -> tuple[str, str]:
    name, _, hectares = text.partition("=")
    if not hectares:
        raise InputError("commands.malformed_area", field="area", text=text[:80])
    return name, hectares
