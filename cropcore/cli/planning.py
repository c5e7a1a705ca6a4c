"""`cropcore switch`, `cropcore climate` and `cropcore score`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from cropcore import InputError
from cropcore.cli import files, options
from cropcore.cli.documents import Output
from cropcore.cli.options import Asked
lazy from cropcore.text import climate_document, score_document, switch_document

CHANGES = {"production_change_t": 0, "income_change_inr": 0, "water_change_m3": 0}
SWITCH_SHOWN = {"crop": 0, "area_change_ha": 0, **CHANGES}
DISTRICTS_SHOWN = {"state": 0, "district": 0, "moved_ha": 0, "pays_probability": 2, **CHANGES, "to_yield_is_assumed": 0}
CLIMATE_SHOWN = {
    **{"state": 0, "district": 0, "today_t_ha": 2, "later_t_ha": 2, "change_pct": 1, "change_t": 0},
    **{"bad_year_probability": 2, "beyond_share": 2},
}
SCORES_SHOWN = {
    "forecast": 0,
    "cases": 0,
    "miss_pct": 1,
    "bias_pct": 1,
    "mae_t_ha": 3,
    "rmse_t_ha": 3,
    "closest_pct": 0,
}
CASES_SHOWN = {
    **{"state": 0, "district": 0, "crop": 0, "season": 0, "year": 0},
    **{"observed_t_ha": 2, "yours_t_ha": 2, "ours_t_ha": 2, "mean5_t_ha": 2},
}


@partial(options.shared, without=("crop", "year", "band"))
def switch(
    asked: Asked,
    output: Output,
    from_crop: Annotated[str, Option("--from", metavar="CROP", help="The crop that gives up area.")],
    to_crop: Annotated[str, Option("--to", metavar="CROP", help="The crop of the same season that takes it.")],
    share: Annotated[float, Option(metavar="PERCENT", help="The share of the area that moves.")] = 20,
    year: Annotated[str | None, Option(metavar="2027-28", help="By default the next season to be sown.")] = None,
    terms: Annotated[
        list[str] | None,
        Option("--set", metavar="CROP.TERM=VALUE", help="Your own price, cost or water need: maize.cost_inr_ha=60000."),
    ] = None,
    by_district: Annotated[bool, Option("--by-district", help="A row a district, not a row a crop.")] = False,
) -> None:
    """Move a share of one crop's area to another: the change in production, income and irrigation water."""
    given = replace(asked, crop=from_crop, year=year)
    result = given.forecaster.switch(from_crop, to_crop, share, _terms(terms or []), **given.options)
    document = switch_document.of(result, output.yield_unit)
    if by_district:
        output.deliver(replace(document, rows=result.districts), DISTRICTS_SHOWN)
    else:
        output.deliver(document, SWITCH_SHOWN)


@partial(options.shared, without=("level", "band", "as_of", "weather_like", "remaining", "weather_file", "answers"))
def climate(asked: Asked, output: Output) -> None:
    """What --climate does to the mean yield and to the chance of a bad year, over each past season's weather."""
    result = asked.forecaster.climate_change(asked.crop_name, **asked.options)
    output.deliver(climate_document.of(result, output.yield_unit), CLIMATE_SHOWN)


@options.shared
def score(
    output: Output,
    file: Annotated[Path, Argument(metavar="FILE", help="Past forecasts of yield, by district or by state.")],
    gap: Annotated[int, Option(metavar="YEARS", help="The age of the district records behind ours, 1 to 4.")] = 1,
    by_case: Annotated[bool, Option("--by-case", help="A row a case, not a row a forecaster.")] = False,
    model: Annotated[str | None, Option(metavar="NAME", help="Ours; by default blend.")] = None,
    answers: files.Answers = None,
    bundle: options.BundleFolder = None,
) -> None:
    """Score your own past forecasts beside ours and the five-year mean, on the same cases."""
    forecaster = Asked(bundle=bundle).forecaster
    reading = forecaster.data.read_forecasts(forecaster.data.file_content(file), file.name, files.chosen(answers))
    files.describe(reading, file.name)
    card = forecaster.score(reading, gap, model)
    document = score_document.of(card, output.yield_unit)
    output.deliver(
        replace(document, rows=card.cases) if by_case else document, CASES_SHOWN if by_case else SCORES_SHOWN
    )
    if card.cases.empty:
        raise Exit(1)


def _terms(texts: list[str]) -> dict[str, dict[str, str]]:
    terms: dict[str, dict[str, str]] = {}
    for text in texts:
        subject, _, value = text.partition("=")
        crop, _, name = subject.rpartition(".")
        if not (crop and value):
            raise InputError("switch.malformed_term", field="set", text=text[:80])
        terms.setdefault(crop, {})[name.strip()] = value
    return terms
