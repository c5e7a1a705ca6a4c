"""A question, with its names resolved and its values checked."""

from dataclasses import dataclass
from datetime import date
from typing import TypedDict

from cropcore.catalog import calendars, crops, dates, districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.districts import District
from cropcore.catalog.names import either
from cropcore.errors import InputError
from cropcore.features.scenario import UNCHANGED, Scenario
from cropcore.forecast.bundle import Bundle
from cropcore.models import registry
from cropcore.uncertainty.calibration import BANDS, FIRST_TEST_YEAR
from cropcore.uncertainty.conformal import LEVELS

DEFAULT_LEVEL = 90


class Options(TypedDict, total=False):
    """What a caller may say besides the crop. `as_of` is a month such as '2026-08'; `level` is in percent."""

    state: str | None
    district: str | int | None
    season: str | None
    year: int | str | None
    model: str | None
    level: float
    band: str
    as_of: str | None
    scenario: Scenario | None


@dataclass(frozen=True)
class Query:
    """Without a district it covers the state, and without a state all India. `as_of` is a month number."""

    crop: Crop
    state: str | None
    district: District | None
    year: int
    model: str
    level: float = DEFAULT_LEVEL
    band: str = BANDS[0]
    as_of: int | None = None
    scenario: Scenario = UNCHANGED

    @property
    def place(self) -> str:
        return self.district.name if self.district else self.state or "India"

    @property
    def calendar(self) -> calendars.Calendar:
        return calendars.find(self.crop, self.state)


def offered_years() -> range:
    return range(FIRST_TEST_YEAR, dates.crop_year_of(date.today()) + 2)


def latest_sown_year(crop: Crop, state: str | None = None) -> int:
    return calendars.find(crop, state).latest_sown_year(date.today())


def default_model(bundle: Bundle) -> str:
    return registry.DEFAULT if registry.DEFAULT in bundle.manifest.models else bundle.manifest.models[0]


def resolve(bundle: Bundle, crop_name: str, options: Options) -> Query:
    if unknown := sorted(set(options) - set(Options.__annotations__)):
        raise InputError(f"There is no option called '{unknown[0]}'.", field=unknown[0])
    crop = crops.find(crop_name, options.get("season"))
    state = districts.find_state(name) if (name := options.get("state")) else None
    district = districts.find(given, state) if (given := options.get("district")) or given == 0 else None
    state = district.state if district else state

    years = offered_years()
    year = latest_sown_year(crop, state) if (asked := options.get("year")) is None else dates.parse_year(asked)
    if year not in years:
        first, last = dates.year_label(years[0]), dates.year_label(years[-1])
        raise InputError(f"Forecasts cover {first} to {last}, not {dates.year_label(year)}.", field="year")
    level, band = options.get("level", DEFAULT_LEVEL), options.get("band", BANDS[0])
    if not LEVELS[0] <= level <= LEVELS[1]:
        raise InputError(f"The level must be from {LEVELS[0]} to {LEVELS[1]} percent, not {level}.", field="level")
    if band not in BANDS:
        raise InputError(f"The band is {either(BANDS)}, not '{band}'.", field="band", choices=BANDS)
    model = bundle.check_model(options.get("model") or default_model(bundle))
    as_of = dates.parse_month(month) if (month := options.get("as_of")) else None
    scenario = options.get("scenario")
    return Query(crop, state, district, year, model, level, band, as_of, UNCHANGED if scenario is None else scenario)
