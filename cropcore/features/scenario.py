"""A what-if: changes to a season's weather and inputs, checked once for every interface."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from numbers import Real
from typing import Any, cast

from cropcore.catalog import districts
from cropcore.catalog.dates import (
    FIRST_YEAR,
    MONTH_NAMES,
    MONTHS,
    parse_month,
    parse_month_name,
    parse_year,
    year_label,
)
from cropcore.errors import InputError
from cropcore.evidence.farms import SOIL

# Each value's name in a sentence, its unit and its range.
LIMITS = {
    "temperature_c": ("The change in temperature", " °C", -10, 10),
    "rain_pct": ("The change in rain", "%", -100, 300),
    "monsoon_rain_pct": ("The change in monsoon rain", "%", -100, 300),
    "irrigation_points": ("The change in irrigated share", " points", -100, 100),
    "fertiliser_pct": ("The change in fertiliser", "%", -100, 300),
    "ndvi": ("NDVI", "", -1, 1),
    **{name: (f"The {name.replace('_', ' ')} index", "", -1, 1) for name in SOIL},
}
OBSERVED_LIMITS = {
    "temperature_c": ("temperature departure", " °C", -15, 15),
    "rain_pct": ("rain departure", "%", -100, 900),
    "mean_temperature_c": ("mean temperature", " °C", -25, 45),
    "rain_mm": ("rain", " mm", 0, 9300),  # the most that any month has brought, at Cherrapunji
    "ndvi": ("NDVI", "", -1, 1),
}
# The rain assumed for the rest of the season, in percent from normal.
REMAINING_RAIN_PCT = {"normal": 0, "dry": -30, "wet": 30}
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
        name = MONTH_NAMES[self.number % 12 if self.number is not None else parse_month_name(self.month, "observed")]
        if self.number is None:
            object.__setattr__(self, "month", name[:3].lower())
        if (code := self.district_code) is not None and not (isinstance(code, int) and code in districts.table().index):
            raise InputError("An observed month's district_code must be a district's LGD code.", field="observed")
        for field, (label, unit, low, high) in OBSERVED_LIMITS.items():
            if (value := getattr(self, field)) is not None:
                object.__setattr__(self, field, _checked(field, value, f"{name}'s {label}", unit, low, high))
        for pair in ((self.temperature_c, self.mean_temperature_c), (self.rain_pct, self.rain_mm)):
            if None not in pair:
                raise InputError(f"{name} has both an amount and a departure; give only one.", field="observed")

    @property
    def number(self) -> int | None:
        return parse_month(self.month, "observed") if str(self.month)[:1].isdigit() else None


@dataclass(frozen=True)
class Scenario:
    """Applied in order: `weather_like`, `observed`, then the rest.

    `temperature_c` and `rain_pct` cover `months`, or all twelve. `monsoon_rain_pct` covers June to September, and
    `remaining` those after the as-of month or the last observed one. `soil` replaces `farms.SOIL` indices, and `ndvi`
    the season's peak.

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

    def __post_init__(self) -> None:
        numbers = [field.name for field in fields(self) if field.name in LIMITS]
        given = [name for name in numbers if name != "ndvi" or self.ndvi is not None]
        clean: dict[str, Any] = {name: _checked(name, getattr(self, name), *LIMITS[name]) for name in given}
        names = self.months.split(",") if isinstance(self.months, str) else self.months or ()
        clean["months"] = tuple(MONTHS[i] for i in sorted({parse_month_name(n) for n in names if str(n).strip()}))
        if self.weather_like is not None:
            clean["weather_like"] = parse_year(self.weather_like, "weather_like")
            if clean["weather_like"] < FIRST_YEAR:
                raise InputError(f"The weather records begin in {FIRST_YEAR}.", field="weather_like")
        if self.remaining not in REMAINING_RAIN_PCT:
            raise InputError(f"The remaining months are normal, dry or wet, not '{self.remaining}'.", field="remaining")
        if len(self.observed) > MAX_OBSERVED_MONTHS:
            raise InputError(f"A scenario holds at most {MAX_OBSERVED_MONTHS:,} observed months.", field="observed")
        clean["observed"] = tuple(self.observed)
        soil = dict(self.soil)
        if unknown := sorted(set(soil) - set(SOIL)):
            raise InputError(f"There is no soil index called '{unknown[0]}'.", field="soil", choices=SOIL)
        clean["soil"] = tuple((name, _checked("soil", soil[name], *LIMITS[name])) for name in SOIL if name in soil)
        for name, value in clean.items():
            object.__setattr__(self, name, value)

    def __bool__(self) -> bool:
        """Whether it changes anything."""
        return replace(self, months=()) != UNCHANGED

    @property
    def touches(self) -> set[str]:
        """In the words of `registry.Entry.responds_to`."""
        weather = self.weather_like is not None or bool(self.observed)
        changes = {
            "temperature": weather or self.temperature_c,
            "rain": weather or self.rain_pct or self.monsoon_rain_pct or self.remaining != "normal",
            "irrigation": self.irrigation_points,
            "fertiliser": self.fertiliser_pct,
            "soil": self.soil,
            "vegetation": self.ndvi is not None or any(month.ndvi is not None for month in self.observed),
        }
        return {name for name, changed in changes.items() if changed}

    def describe(self) -> str:
        names = [MONTH_NAMES[MONTHS.index(month)] for month in self.months]
        when = f" in {' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}" if names else ""
        reported = len({month.month for month in self.observed})
        parts = [
            self.weather_like is not None and f"the weather of {year_label(self.weather_like)}",
            reported and f"{reported} reported month{'s' * (reported > 1)}",
            self.temperature_c and f"{self.temperature_c:+g} °C{when}",
            self.rain_pct and f"rain {self.rain_pct:+g}%{when}",
            self.monsoon_rain_pct and f"monsoon rain {self.monsoon_rain_pct:+g}%",
            self.remaining != "normal" and f"remaining months {self.remaining}",
            self.irrigation_points and f"irrigation {self.irrigation_points:+g} points",
            self.fertiliser_pct and f"fertiliser {self.fertiliser_pct:+g}%",
            self.soil and "other soil",
            self.ndvi is not None and f"peak NDVI {self.ndvi:g}",
        ]
        return ", ".join(str(part) for part in parts if part) or "no change"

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
                raise InputError(f"The link's value for {name} cannot be read.", field=name) from error
        return cls(**values)


def _parsed(name: str, text: str) -> Any:
    if name == "observed":
        return [ObservedMonth(**month) for month in json.loads(text)]
    if name == "soil":
        return {str(key): value for key, value in dict(json.loads(text)).items()}
    return float(text) if name in LIMITS else text


def _checked(field: str, value: object, label: str, unit: str, low: float, high: float) -> float:
    if isinstance(value, Real) and not isinstance(value, bool) and low <= cast(float, value) <= high:
        return float(value) + 0.0
    raise InputError(f"{label} must be from {low} to {high}{unit}, not {str(value)[:20]}.", field=field)


UNCHANGED = Scenario()
PARAMS = tuple(field.name for field in fields(Scenario))
