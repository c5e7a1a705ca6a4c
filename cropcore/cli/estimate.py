"""`cropcore estimate`."""

import re
from pathlib import Path
from typing import Annotated

from typer import Option
lazy import pandas as pd

from cropcore import InputError, Message
from cropcore.cli import files, options
from cropcore.cli.documents import Output
from cropcore.cli.options import Asked
from cropcore.cli.output import progress
lazy from cropcore import Forecaster, constants
lazy from cropcore.catalog.dates import year_label
lazy from cropcore.text.estimate import document, words

SHOWN = {
    **{"state": 0, "crop": 0, "season": 0, "area_ha": 0, "yield_t_ha": 2, "production_t": 0, "lower_t": 0},
    **{"upper_t": 0, "basis": 0, "last_production_t": 0, "mean5_production_t": 0, "below_last_probability": 2},
}
OVERRULE_HELP = "A figure in place of ours, as crop=rice,season=kharif,district=Patna,yield_t_ha=2.1,reason=TEXT."


@options.all_crops
def estimate(
    asked: Asked,
    output: Output,
    areas: Annotated[Path | None, Option(metavar="FILE", help="A sowing report: districts' areas sown.")] = None,
    overrules: Annotated[list[str] | None, Option("--overrule", metavar="FIELDS", help=OVERRULE_HELP)] = None,
    targets: Annotated[
        list[str] | None, Option("--target", metavar="CROP=TONNES", help="For the chance of falling short of it.")
    ] = None,
    issue: Annotated[bool, Option("--issue", help="Keep it, dated and numbered, in the default workspace.")] = False,
    issued: Annotated[int | None, Option(metavar="NUMBER", help="Open one that was issued, as it was.")] = None,
) -> None:
    """The advance estimate: every crop and season of a state, or of India by state."""
    store, forecaster = Forecaster.workspaces(), asked.forecaster
    workspace = store.default()
    place, year = forecaster.estimated(**asked.all_crops_options)
    if issued is not None:
        if areas or overrules or targets or issue or asked.options["scenario"] or asked.as_of:
            raise InputError("estimate.issued_is_fixed", field="issued")
        result = workspace.issued(place, year, issued)
    else:
        report = _sowing_report(asked, areas, year) if areas else None
        typed = [dict(_pairs(text)) for text in overrules or []]
        targets_t = {crop: tonnes for crop, _, tonnes in (text.partition("=") for text in targets or [])}
        with progress(Message("estimate.working")) as advance:
            result = forecaster.estimate(
                areas=report, overrules=typed, targets_t=targets_t, progress=advance, **asked.all_crops_options
            )
        result = workspace.issue(result) if issue else result.after(workspace.last_issued(place, year))
    more = [
        Message("estimate.target_line", figure=words.figure_label(row.crop, row.season), row=row)
        for row in result.whole.dropna(subset="target_t").itertuples()
    ]
    more += [Message("estimate.issued_as", number=result.issue.number, day=result.issue.day)] if result.issue else []
    output.deliver(document.of(result, output.yield_unit), SHOWN, *more)


def _sowing_report(asked: Asked, file: Path, year: int) -> pd.DataFrame:
    data, answers = asked.forecaster.data, {"year": year_label(year)} | files.chosen(asked.answers)
    reading = data.read(data.file_content(file), file.name, answers)
    files.describe(reading, file.name)
    if reading.rows.empty:
        raise InputError("estimate.no_areas", field="areas", file=file.name)
    return reading.rows


def _pairs(text: str) -> list[tuple[str, str]]:
    """A comma ends a value only before the next field's name, so numbers and reasons may hold commas."""
    parts = re.split(rf",\s*(?=(?:{'|'.join(constants.OVERRULE_FIELDS)})=)", text)
    return [(name.strip(), value.strip()) for name, _, value in (part.partition("=") for part in parts)]
