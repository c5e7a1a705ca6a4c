"""`cropcore forecast` and `cropcore backtest`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option
lazy import pandas as pd

from cropcore import InputError, Message
from cropcore.cli import options
from cropcore.cli.options import Asked
from cropcore.cli.output import Format, FormatOption, note, print_table
lazy from cropcore import MODELS, Forecast, constants
lazy from cropcore.catalog.dates import year_label
lazy from cropcore.text import climate_document

# What the table for people shows, and to how many decimals.
DECIMALS = {"yield_t_ha": 2, "lower_t_ha": 2, "upper_t_ha": 2, "mean5_t_ha": 2, "change_pct": 1, "area_ha": 0}
NAMES = ["scenario", "model", "state", "district", "crop", "season", "year"]


@options.shared
def forecast(
    asked: Asked,
    scenarios: Annotated[Path | None, Option(metavar="FILE", help="Forecast each row of a table of scenarios.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Forecast yields with their bands, one row a district."""
    if scenarios:
        _batch(asked, scenarios, format)
        return
    result = asked.predict()
    if result.cause:
        note(result.cause)
    if format == Format.table:
        note(_summary(result))
    if result.query.scenario.climate and "temperature" in MODELS[result.query.model].responds_to:
        note(climate_document.of(asked.forecaster.climate_change(result)).headline)
    _print(result.table_with_change if result.query.scenario else result.table, format)


def backtest(
    models: Annotated[list[str] | None, Option("--model", metavar="NAME", help="Repeatable; by default all.")] = None,
    crop: Annotated[str | None, Option(metavar="NAME", help="By default every crop and season.")] = None,
    gap: Annotated[int | None, Option(metavar="YEARS", help="The age of the records, 1 (default) to 4.")] = None,
    with_estimate: Annotated[bool, Option("--with-estimate", help="Know the state's estimate for the year.")] = False,
    states: Annotated[bool, Option("--states", help="Each state's yield and production for the whole year.")] = False,
    state: options.State = None,
    district: options.District = None,
    season: options.Season = None,
    level: options.Level = 90,
    band: options.Band = "scaled",
    bundle: options.BundleFolder = None,
    device: options.Device = "auto",
    format: FormatOption = Format.csv,
) -> None:
    """Print the bundle's out-of-time forecasts for past years."""
    if season and not crop:
        raise InputError("commands.season_needs_crop", field="season")
    given = {"--gap": gap not in (None, 3), "--with-estimate": with_estimate, "--band": band != "scaled"}
    given |= {"--district": bool(district), "--season": bool(season)}
    if states and (clashing := [name for name, is_given in given.items() if is_given]):
        raise InputError("commands.not_with_states", field="states", options=clashing)
    asked = Asked(crop, state, district, season, level=level, band=band, bundle=bundle, device=device)
    forecaster = asked.forecaster
    names = list(dict.fromkeys(map(forecaster.model_name, models or forecaster.models)))
    if not models and (states or forecaster.records is None):
        names = [name for name in names if name not in constants.NAIVE_MODELS]
        if not states:
            note(Message("commands.skipping_naive", models=constants.NAIVE_MODELS))
    of_districts = partial(forecaster.backtest, gap=1 if gap is None else gap, with_estimate=with_estimate)
    table_of = forecaster.backtest_states if states else of_districts
    tables = [table_of(crop, **(asked.options | {"model": name})) for name in names]
    if not any(map(len, tables)):
        raise InputError("commands.no_backtest", field="crop")
    print_table(pd.concat(tables, ignore_index=True), format)


def _batch(asked: Asked, file: Path, format: Format) -> None:
    """The other rows are printed beside a bad one, and the exit status still tells a script of it."""
    data = asked.forecaster.data
    cases = data.read_scenarios(data.file_content(file), file.name)
    batch = asked.forecaster.run_batch(cases, asked.crop, **asked.options)
    table = batch.table
    for name, cautions in table[table.cautions != ""][["scenario", "cautions"]].drop_duplicates().to_numpy():
        note(f"{name}: {cautions}")
    _print(table, format)
    for error in batch.errors:
        note(error.message)
    if batch.errors:
        raise Exit(1)


def _summary(forecast: Forecast) -> Message:
    query, (mean, lower, upper) = forecast.query, forecast.mean_with_band
    count = len(forecast)
    place = Message("commands.place_by_area", place=query.place, count=count) if count > 1 else query.place
    facts = {"crop": query.crop, "place": place, "level": query.level, "mean": mean, "lower": lower, "upper": upper}
    if query.scenario:
        return Message("commands.what_if", scenario=query.scenario.describe(), **facts)
    return Message("commands.forecast", **facts)


def _print(table: pd.DataFrame, format: Format) -> None:
    if format == Format.table:
        table = table[[name for name in (*NAMES, *DECIMALS) if name in table]]
        table = table.assign(year=table.year.astype(object).map(year_label, na_action="ignore"))
    print_table(table, format, DECIMALS)
