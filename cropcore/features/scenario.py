"""A what-if: changes to a season's weather and inputs, checked once for every interface."""

import json
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

from cropcore.arrays import Bools
from cropcore.catalog import districts, projections, variables
from cropcore.catalog.dates import FIRST_YEAR, MONTHS, parse_month, parse_month_name, parse_year
from cropcore.catalog.units import as_number
from cropcore.catalog.variables import Variable
from cropcore.catalog.window import Window
from cropcore.errors import InputError
from cropcore.evidence.farms import SOIL
from cropcore.messages import Message

# What a scenario can set or change, by field.
CHANGES = frozendict(
    (variable.name, variable)
    for variable in (
        Variable("temperature_c", "°C", -10, 10),
        Variable("rain_pct", "%", -100, 300),
        Variable("monsoon_rain_pct", "%", -100, 300),
        Variable("irrigation_points", "points", -100, 100),
        Variable("fertiliser_pct", "%", -100, 300),
        variables.NDVI,
        *variables.SOIL,
    )
)
# The rain assumed for the rest of the season, in percent from normal.
REMAINING_RAIN_PCT = frozendict(normal=0, dry=-30, wet=30)
MAX_OBSERVED_MONTHS = 20_000


@dataclass(frozen=True)
class ObservedMonth:
    """Weather that a user reports, as departures or as amounts. `month` is a name ('aug') or a date ('2026-08').
    Without a `district_code` it holds for every district."""

    month: str
    temperature_c: float | None = None
    rain_pct: float | None = None
    mean_temperature_c: float | None = None
    rain_mm: float | None = None
    ndvi: float | None = None
    district_code: int | None = None

    def __post_init__(self) -> None:
        month = parse_month_name(self.month, "observed") if self.number is None else self.number % len(MONTHS)
        if self.number is None:
            object.__setattr__(self, "month", MONTHS[month])
        if self.district_code is not None:
            if (code := as_number(self.district_code)) not in districts.table().index:
                raise InputError("scenario.not_a_district_code", field="observed")
            object.__setattr__(self, "district_code", int(code))
        for variable in variables.REPORTED:
            if (value := getattr(self, variable.name)) is not None:
                subject = Message("scenario.months_variable", month=month, variable=variable.label)
                object.__setattr__(self, variable.name, variable.checked(value, subject))
        for pair in ((self.temperature_c, self.mean_temperature_c), (self.rain_pct, self.rain_mm)):
            if None not in pair:
                raise InputError("scenario.amount_and_departure", field="observed", month=month)

    def within(self, window: Window) -> Bools:
        """Where it stands in the window, if anywhere."""
        return window.during([self.month]) if self.number is None else window.months == self.number

    @property
    def number(self) -> int | None:
        return parse_month(self.month, "observed") if str(self.month)[:1].isdigit() else None


@dataclass(frozen=True)
class Scenario:
    """Applied in order: `weather_like`, `observed`, then the rest.

    `temperature_c` and `rain_pct` cover `months`, or all twelve. `monsoon_rain_pct` covers June to September, and
    `remaining` those after the as-of month or the last observed one. `soil` replaces `farms.SOIL` indices, and `ndvi`
    the season's peak. `climate`, such as 'ssp245:2050', adds a pathway's projected change to every month.

    >>> Scenario(temperature_c=2, months=["March", "feb"]).describe()
    '+2 °C in February and March'
    """

    temperature_c: float = 0.0
    rain_pct: float = 0.0
    months: Sequence[str] = ()
    monsoon_rain_pct: float = 0.0
    weather_like: int | None = None
    remaining: str = "normal"
    irrigation_points: float = 0.0
    fertiliser_pct: float = 0.0
    observed: Sequence[ObservedMonth] = ()
    soil: Mapping[str, float] | Sequence[tuple[str, float]] = ()
    ndvi: float | None = None
    climate: str | None = None

    def __post_init__(self) -> None:
        given = [name for name in PARAMS if name in CHANGES and (name != "ndvi" or self.ndvi is not None)]
        clean: dict[str, Any] = {
            name: CHANGES[name].checked(getattr(self, name), Message(f"scenario.change_{name}")) for name in given
        }
        names = self.months.split(",") if isinstance(self.months, str) else listed(self.months, "months")
        clean["months"] = tuple(MONTHS[i] for i in sorted({parse_month_name(n) for n in names if str(n).strip()}))
        if self.weather_like is not None:
            clean["weather_like"] = parse_year(self.weather_like, "weather_like")
            if clean["weather_like"] < FIRST_YEAR:
                raise InputError("scenario.weather_begins", field="weather_like", year=FIRST_YEAR)
        clean["climate"] = None if self.climate in (None, "") else projections.find(str(self.climate)).name
        if not isinstance(self.remaining, str) or self.remaining not in REMAINING_RAIN_PCT:
            choices = list(REMAINING_RAIN_PCT)
            raise InputError("scenario.unknown_remaining", field="remaining", choices=choices, name=self.remaining)
        if len(observed := listed(self.observed, "observed")) > MAX_OBSERVED_MONTHS:
            raise InputError("scenario.too_many_months", field="observed", limit=MAX_OBSERVED_MONTHS)
        clean["observed"] = tuple(built(ObservedMonth, month, "observed") for month in observed)
        try:
            soil = {} if self.soil is None else dict(self.soil)
        except (TypeError, ValueError) as error:
            raise InputError("scenario.soil_by_name", field="soil", choices=SOIL) from error
        if unknown := [name for name in soil if name not in SOIL]:
            raise InputError("scenario.unknown_soil", field="soil", choices=SOIL, name=unknown[0])
        clean["soil"] = tuple((name, CHANGES[name].checked(soil[name], field="soil")) for name in SOIL if name in soil)
        for name, value in clean.items():
            object.__setattr__(self, name, value)

    def __bool__(self) -> bool:
        """Whether it changes anything."""
        return replace(self, months=()) != UNCHANGED

    @property
    def projection(self) -> projections.Projection | None:
        return projections.find(self.climate) if self.climate else None

    @property
    def touches(self) -> set[str]:
        """In the words of `registry.Entry.responds_to`."""
        weather = self.weather_like is not None or bool(self.observed or self.climate)
        changes = {
            "temperature": weather or self.temperature_c,
            "rain": weather or self.rain_pct or self.monsoon_rain_pct or self.remaining != "normal",
            "irrigation": self.irrigation_points,
            "fertiliser": self.fertiliser_pct,
            "soil": self.soil,
            "vegetation": self.ndvi is not None or any(month.ndvi is not None for month in self.observed),
        }
        return {name for name, changed in changes.items() if changed}

    def reported_in(self, months: Container[int]) -> Scenario:
        """Without the reports that are dated outside these month numbers."""
        kept = [report for report in self.observed if report.number is None or report.number in months]
        return self if len(kept) == len(self.observed) else replace(self, observed=kept)

    def describe(self) -> str:
        when = [Message("scenario.month", month=MONTHS.index(month)) for month in self.months]
        changed = [name for name in DESCRIBED if getattr(self, name) != getattr(UNCHANGED, name)]
        parts = [
            Message(
                f"scenario.{name}{'_in_months' if when and name in ('temperature_c', 'rain_pct') else ''}",
                value=Message(f"scenario.{self.remaining}") if name == "remaining" else getattr(self, name),
                months=when,
                projection=self.projection,
                count=len({month.month for month in self.observed}),
            )
            for name in changed
        ]
        return ", ".join(map(str, parts or [Message("scenario.no_change")]))

    def to_params(self) -> dict[str, str]:
        """What differs from no change, as a link's parameters. Saved links rely on these names."""
        params = {}
        for name in PARAMS:
            if (value := getattr(self, name)) == getattr(UNCHANGED, name):
                continue
            if name == "observed":
                value = [{key: v for key, v in asdict(month).items() if v is not None} for month in value]
            if name in ("observed", "soil"):
                value = json.dumps(dict(value) if name == "soil" else value, separators=(",", ":"))
            params[name] = ",".join(value) if name == "months" else str(value).removesuffix(".0")
        return params

    @classmethod
    def from_params(cls, params: Mapping[str, str]) -> Scenario:
        """The inverse of `to_params`. Other parameters are ignored."""
        values: dict[str, Any] = {}
        for name in filter(params.__contains__, PARAMS):
            try:
                values[name] = _parsed(name, params[name])
            except InputError:
                raise
            except (ValueError, TypeError, RecursionError) as error:
                raise InputError("scenario.unreadable_link", field=name, name=name) from error
        return cls(**values)


def built[Kind: (Scenario, ObservedMonth)](kind: type[Kind], given: object, field: str) -> Kind:
    """`given` itself, or one made from a mapping of its fields."""
    if isinstance(given, kind):
        return given
    try:
        return kind(**given)  # type: ignore[arg-type]
    except TypeError as error:
        choices = [each.name for each in fields(kind)]
        raise InputError("scenario.wrong_kind", field=field, choices=choices, name=field, kind=kind.__name__) from error


def listed(given: object, field: str) -> list[Any]:
    """The items of a list or its like; None has none."""
    if given is None:
        return []
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise InputError("errors.not_a_list", field=field, name=field)
    return list(given)


def _parsed(name: str, text: str) -> Any:
    if name == "observed":
        return [ObservedMonth(**month) for month in json.loads(text)]
    if name == "soil":
        return {str(key): value for key, value in dict(json.loads(text)).items()}
    return float(text) if name in CHANGES else text


PARAMS = tuple(field.name for field in fields(Scenario))
# In the order in which they apply.
DESCRIBED = (
    "weather_like", "observed", "climate", "temperature_c", "rain_pct", "monsoon_rain_pct", "remaining",
    "irrigation_points", "fertiliser_pct", "soil", "ndvi",
)  # fmt: skip
UNCHANGED = Scenario()
