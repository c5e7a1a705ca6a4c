"""`cropcore insure` and `cropcore insure-backtest`."""

from enum import StrEnum
from typing import Annotated

from typer import Option

from cropcore import InputError, Message
from cropcore.cli import options
from cropcore.cli.options import Asked
from cropcore.cli.output import Format, FormatOption, note, print_table
lazy from cropcore.catalog import crops
lazy from cropcore.catalog.units import YIELD_UNITS
lazy from cropcore.text import insurance as insurance_text

# What the table for people shows, and to how many decimals.
DECIMALS = {
    **{"yield_t_ha": 3, "threshold_t_ha": 3, "claim_probability": 3},
    **{"sum_insured_inr": 0, "expected_claim_inr": 0, "one_in_ten_claim_inr": 0},
}
Indemnity = Annotated[float, Option(metavar="70|80|90", help="The indemnity level, in percent.")]


class Grouping(StrEnum):
    chance = "chance"
    year = "year"
    crop = "crop"
    state = "state"


@options.shared
def insure(
    asked: Asked,
    yields: Annotated[str | None, Option(metavar="KG_HA,...", help="Seven yields; by default the records'.")] = None,
    threshold: Annotated[float | None, Option(metavar="KG_HA", help="The threshold yield as notified.")] = None,
    indemnity: Indemnity = 80,
    sum_insured: Annotated[float, Option(metavar="RUPEES", help="Claims are on this sum.")] = 60_000,
    format: FormatOption = Format.table,
) -> None:
    """One district's chance and expected size of a PMFBY claim."""
    if asked.district is None:
        raise InputError("commands.needs_district", field="district")
    yields_kg_ha = None if yields is None else asked.forecaster.data.parse_yields(yields)
    cover = asked.forecaster.insure(
        asked.forecaster.run(asked.query),
        indemnity_pct=indemnity,
        sum_insured_inr=sum_insured,
        yields_kg_ha=yields_kg_ha,
        threshold_kg_ha=threshold,
    )
    asked.predict()  # its notes wait until nothing more can be refused
    note(insurance_text.threshold(cover.threshold, YIELD_UNITS["kg/ha"]))
    for sentence in cover.cautions():
        note(sentence)
    note(Message("insurance.guide"))
    print_table(cover.table[["district", *DECIMALS]] if format == Format.table else cover.table, format, DECIMALS)


def insure_backtest(
    crop: Annotated[str | None, Option(metavar="NAME", help="By default every crop and season.")] = None,
    state: options.State = None,
    season: options.Season = None,
    model: Annotated[str | None, Option(metavar="NAME", help="By default blend.")] = None,
    indemnity: Indemnity = 80,
    by: Annotated[Grouping, Option(case_sensitive=False, help="What each row groups.")] = Grouping.chance,
    bundle: options.BundleFolder = None,
    format: FormatOption = Format.table,
) -> None:
    """Check past claim probabilities and expected claims against the records."""
    if season and not crop:
        raise InputError("commands.season_needs_crop", field="season")
    asked = Asked(crop or crops.names()[0], state, None, season, model=model, bundle=bundle, device="cpu")
    query, tested = asked.query, [asked.query.crop] if crop else asked.forecaster.crops
    result = asked.forecaster.past.claims(query.model, tested, indemnity, query.state)
    note(insurance_text.verdict(result))
    print_table(result.by(by.value), format)
