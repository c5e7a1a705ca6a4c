"""The options that every forecasting command shares.

@options.shared
def outlook(asked: Asked, format: FormatOption = Format.table) -> None:
    print_table(asked.predict().table, format)
"""

import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass, is_dataclass, replace
from functools import cached_property, partial, wraps
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from cropcore import InputError, Message
from cropcore.cli import files
from cropcore.cli.output import note
lazy from cropcore import Forecast, Forecaster, ObservedMonth, Options, Query, Scenario
lazy from cropcore.catalog import crops
lazy from cropcore.catalog.dates import month_iso, parse_year

State = Annotated[str | None, Option(metavar="NAME", help="A state; without one, all India.")]
District = Annotated[str | None, Option(metavar="NAME", help="A name, old name or LGD code; without one, the state.")]
Season = Annotated[str | None, Option(metavar="kharif|rabi|annual", help="By default the crop's main season.")]
Level = Annotated[float, Option(metavar="PERCENT", help="How often the band should hold the yield, 50 to 99.")]
Band = Annotated[str, Option(metavar="scaled|constant|aci", help="How the band is calibrated.")]
BundleFolder = Annotated[Path | None, Option("--bundle", metavar="DIR", help="By default the shipped bundle.")]
Mirror = Annotated[str | None, Option("--from", metavar="MIRROR", help="A folder or address that mirrors the sources.")]
Device = Annotated[str, Option(metavar="auto|cpu|cuda", help="Where neural models run.")]
ONE_CROP = ("crop", "district", "season", "weather_file")


@dataclass(frozen=True)
class Asked:
    """Each field is an option. Nothing is loaded or checked until a property needs it."""

    crop: Annotated[str | None, Option(metavar="NAME", help="The crop, such as wheat, rice or soybean.")] = None
    state: State = None
    district: District = None
    season: Season = None
    year: Annotated[str | None, Option(metavar="2026-27", help="By default the latest season sown.")] = None
    model: Annotated[str | None, Option(metavar="NAME", help="By default blend.")] = None
    level: Level = 90
    band: Band = "scaled"
    as_of: Annotated[str | None, Option(metavar="2026-08", help="Use no weather after this month.")] = None
    temperature: Annotated[float, Option(metavar="°C", help="What if: a change in temperature.")] = 0
    rain: Annotated[float, Option(metavar="PERCENT", help="What if: a change in rain.")] = 0
    months: Annotated[str | None, Option(metavar="feb,mar", help="Limit those two changes to these months.")] = None
    monsoon_rain: Annotated[float, Option(metavar="PERCENT", help="What if: a change in June-September rain.")] = 0
    weather_like: Annotated[str | None, Option(metavar="YEAR", help="What if: a past season's weather.")] = None
    climate: Annotated[str | None, Option(metavar="ssp245:2050", help="What if: a projected climate.")] = None
    remaining: Annotated[str, Option(metavar="normal|dry|wet", help="What if: the rest of the season.")] = "normal"
    irrigation: Annotated[float, Option(metavar="POINTS", help="What if: a change in the irrigated share.")] = 0
    fertiliser: Annotated[float, Option(metavar="PERCENT", help="What if: a change in fertiliser.")] = 0
    weather_file: Annotated[Path | None, Option(metavar="FILE", help="What if: a table of weather.")] = None
    answers: files.Answers = None
    bundle: BundleFolder = None
    device: Device = "auto"

    @cached_property
    def forecaster(self) -> Forecaster:
        return Forecaster.load(self.bundle, self.device.lower())

    @property
    def crop_name(self) -> str:
        if self.crop is None:
            raise InputError("commands.needs_crop", field="crop", crops=crops.names())
        return self.crop

    @cached_property
    def options(self) -> Options:
        """For `Forecaster`'s methods, after `crop_name`."""
        options: Options = {
            "state": self.state,
            "district": self.district,
            "season": self.season,
            "year": self.year,
            "model": self.model,
            "level": self.level,
            "band": self.band.lower(),
            "as_of": self.as_of,
        }
        scenario = self._scenario()
        if self.weather_file:
            unchanged = self.forecaster.predict(self.crop_name, **options)
            scenario = replace(scenario, observed=self._observed(self.weather_file, unchanged))
        options["scenario"] = scenario
        return options

    @property
    def all_crops_options(self) -> dict[str, Any]:
        return {name: value for name, value in self.options.items() if name not in ONE_CROP}

    @cached_property
    def query(self) -> Query:
        return self.forecaster.query(self.crop_name, **self.options)

    def predict(self) -> Forecast:
        """Also says on standard error what the forecast rests on."""
        forecast = self.forecaster.run(self.query)
        for sentence in (*forecast.basis, *forecast.cautions):
            note(sentence)
        return forecast

    def _scenario(self) -> Scenario:
        if self.months and not (self.temperature or self.rain):
            note(Message("commands.months_alone"))
        return Scenario(
            temperature_c=self.temperature,
            rain_pct=self.rain,
            months=(self.months or "").split(","),
            monsoon_rain_pct=self.monsoon_rain,
            weather_like=None if self.weather_like is None else parse_year(self.weather_like, "weather_like"),
            climate=self.climate,
            remaining=self.remaining.lower(),
            irrigation_points=self.irrigation,
            fertiliser_pct=self.fertiliser,
        )

    def _observed(self, file: Path, unchanged: Forecast) -> list[ObservedMonth]:
        query, codes = unchanged.query, unchanged.places.district_code.tolist()
        window, months = (
            query.window.months.tolist(),
            set(map(int, unchanged.drivers.weather.window.months.flat)),
        )
        data, other_months = self.forecaster.data, sorted(months.difference(window))
        reading = data.read_weather(
            data.file_content(file), file.name, files.chosen(self.answers), codes, [*window, *other_months]
        )
        files.describe(reading, file.name)
        rows = data.whole_months(reading.rows)
        rows = rows[rows.district_code.isin(codes) & rows.month.isin(months)]
        if rows.empty:
            key = "commands.needs_answer" if reading.questions else "commands.no_weather"
            raise InputError(
                key, field="weather_file", file=file.name, place=query.place, first=window[0], last=window[-1]
            )
        rows = rows.assign(month=rows.month.map(month_iso)).astype(object).where(rows.notna(), None)
        return [ObservedMonth(**row) for row in rows.to_dict("records")]


def by_crop(pairs: list[str] | None, field: str) -> dict[str, str]:
    """From an option that may be repeated, as CROP=RUPEES."""
    for text in pairs or ():
        if not text.partition("=")[2]:
            raise InputError("commands.malformed_by_crop", field=field, text=text[:80])
    return dict(text.split("=", 1) for text in pairs or ())


def shared(command: Callable[..., None], without: Collection[str] = ()) -> Callable[..., None]:
    """Each parameter that is a dataclass, such as `Asked`, stands for its fields, less those it goes `without`."""
    own = dict(inspect.signature(command).parameters)
    kinds: dict[str, Any] = {name: own.pop(name).annotation for name in list(own) if is_dataclass(own[name].annotation)}
    groups = {
        name: [field for field in inspect.signature(kind).parameters.values() if field.name not in without]
        for name, kind in kinds.items()
    }

    @wraps(command)
    def with_options(**given: Any) -> None:
        made = {name: kinds[name](**{field.name: given.pop(field.name) for field in groups[name]}) for name in groups}
        command(**made, **given)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in chain(*groups.values(), own.values())]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_options


all_crops = partial(shared, without=ONE_CROP)
