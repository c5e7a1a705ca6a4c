"""`cropcore insure`, and its two checks."""

from enum import StrEnum
from typing import Annotated

from typer import Option

from cropcore import InputError, Message
from cropcore.cli import options
from cropcore.cli.documents import Output
from cropcore.cli.options import Asked
from cropcore.cli.output import Format, FormatOption, note, print_table, progress
lazy from cropcore import Forecaster, constants
lazy from cropcore.catalog import crops
lazy from cropcore.catalog.units import YIELD_UNITS
lazy from cropcore.text import insurance as insurance_text
lazy from cropcore.text import state_cover

# What the table for people shows, and to how many decimals.
DECIMALS = {
    **{"yield_t_ha": 3, "threshold_t_ha": 3, "claim_probability": 3},
    **{"sum_insured_inr": 0, "expected_claim_inr": 0, "one_in_ten_claim_inr": 0},
}
STATE_SHOWN = {
    **{"district": 0, "crop": 0, "season": 0, "yield_t_ha": 2, "threshold_t_ha": 2, "sum_insured_inr": 0},
    **{"claim_probability": 2, "expected_claim_inr": 0},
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
    output: Output,
    yields: Annotated[str | None, Option(metavar="KG_HA,...", help="Seven yields; by default the records'.")] = None,
    threshold: Annotated[float | None, Option(metavar="KG_HA", help="The threshold yield as notified.")] = None,
    indemnity: Indemnity = 80,
    sum_insured: Annotated[float | None, Option(metavar="RUPEES", help="A district's; by default 60,000.")] = None,
    insured: Annotated[float | None, Option(metavar="PERCENT", help="Of a state's area; by default 30.")] = None,
    sums: Annotated[
        list[str] | None, Option("--sum", metavar="CROP=RUPEES", help="A state's sum insured a hectare.")
    ] = None,
) -> None:
    """PMFBY claims: one district's chance and expected claim or, without a district, a state's by district and crop."""
    is_state = asked.district is None
    of_district: dict[str, object] = {"yields": yields, "threshold": threshold, "sum-insured": sum_insured}
    of_state: dict[str, object] = {"insured": insured, "sum": sums or None, "out": output.out}
    for name, given in (of_district if is_state else of_state).items():
        if given is not None:
            key = "insurance.only_with_district" if is_state else "insurance.only_without_district"
            raise InputError(key, field="district", option=name)
    if is_state:
        with progress(Message("watch.progress")) as report:
            whole = asked.forecaster.insure_state(
                asked.crop,
                indemnity_pct=indemnity,
                insured_pct=constants.DEFAULT_INSURED_PCT if insured is None else insured,
                sums_inr_ha=options.by_crop(sums, "sums"),
                progress=report,
                **asked.options,
            )
        output.deliver(state_cover.document(whole), STATE_SHOWN)
        return
    yields_kg_ha = None if yields is None else asked.forecaster.data.parse_yields(yields)
    cover = asked.forecaster.insure(
        asked.forecaster.run(asked.query),
        indemnity_pct=indemnity,
        sum_insured_inr=constants.DEFAULT_SUM_INSURED_INR if sum_insured is None else sum_insured,
        yields_kg_ha=yields_kg_ha,
        threshold_kg_ha=threshold,
    )
    asked.predict()  # its notes wait until nothing more can be refused
    note(insurance_text.threshold(cover.threshold, YIELD_UNITS["kg/ha"]))
    for sentence in cover.cautions():
        note(sentence)
    note(Message("insurance.guide"))
    shown = cover.table[["district", *DECIMALS]] if output.format == Format.table else cover.table
    print_table(shown, output.format, DECIMALS)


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


def insure_paid(
    state: Annotated[str | None, Option(metavar="NAME", help="Maharashtra or Chhattisgarh; by default both.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="By default blend.")] = None,
    indemnity: Indemnity = 80,
    mirror: options.Mirror = None,
    bundle: options.BundleFolder = None,
    format: FormatOption = Format.table,
) -> None:
    """Download the claims that insurers really paid, and check a state's expected claims against them."""
    forecaster = Forecaster.load(bundle, "cpu")
    forecaster.data.pull([constants.PAID_CLAIMS], mirror)
    with progress(Message("insurance.comparing")) as report:
        result = forecaster.past.paid_claims(forecaster.model_name(model), indemnity, state, report)
    note(insurance_text.paid_verdict(result))
    print_table(result.seasons, format, dict.fromkeys(result.seasons, 2) | {"sum_insured_inr": 0})
