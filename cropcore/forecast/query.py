"""A question, with its names resolved and its values checked."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any, TypedDict

import numpy as np

from cropcore.arrays import Bools, Ints
from cropcore.catalog import calendars, crops, dates, districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.districts import District
from cropcore.catalog.variables import Variable
from cropcore.catalog.window import Window
from cropcore.errors import InputError
from cropcore.features.scenario import UNCHANGED, Scenario, built
from cropcore.forecast.bundle import Bundle
from cropcore.messages import Message
from cropcore.uncertainty.calibration import BANDS, FIRST_TEST_YEAR
from cropcore.uncertainty.conformal import LEVELS

DEFAULT_LEVEL = 90
LEVEL = Variable("level", "%", *LEVELS)


class Options(TypedDict, total=False):
    """What a caller may say besides the crop. `as_of` is a month such as '2026-08'; `level` is in percent."""

    state: str | None
    district: str | float | None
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

    @property
    def window(self) -> Window:
        return self.calendar.window(self.year)

    @property
    def months(self) -> set[int]:
        """The month numbers whose weather counts. Across India, calendars differ by state."""
        followed = {calendars.find(self.crop, state) for state in ([self.state] if self.state else districts.states())}
        return {month for calendar in followed for month in calendar.window(self.year).months.tolist()}

    def covers(self, district: Ints) -> Bools:
        """Which of these positions are in its place."""
        if self.district:
            return district == districts.positions(self.district.code)
        if self.state:
            return districts.state_numbers()[district] == districts.states().index(self.state)
        return np.ones(len(district), bool)


def offered_years() -> range:
    return range(FIRST_TEST_YEAR, dates.crop_year_of(date.today()) + 2)


def checked_year(given: int | str) -> int:
    if (year := dates.parse_year(given)) not in (years := offered_years()):
        raise InputError("errors.year_not_offered", field="year", first=years[0], last=years[-1], year=year)
    return year


def latest_sown_year(crop: Crop, state: str | None = None) -> int:
    return calendars.find(crop, state).latest_sown_year(date.today())


def resolve(bundle: Bundle, crop_name: str, options: Options) -> Query:
    if unknown := sorted(set(options) - set(Options.__annotations__)):
        raise InputError("errors.unknown_option", field=unknown[0], name=unknown[0])
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    text = {name: str(value) for name, value in given.items() if name != "scenario"}
    crop = crops.find(str(crop_name), text.get("season"))
    state = districts.find_state(name) if (name := text.get("state")) else None
    district = districts.find(name, state) if (name := text.get("district")) else None
    state = district.state if district else state
    if state and not text.get("season") and len(crops.seasons(crop.name)) > 1:
        is_here = Query(crop, state, district, 0, "").covers(np.arange(len(districts.table())))
        crop = bundle.main_season(crop, np.flatnonzero(is_here))

    year = checked_year(given["year"]) if "year" in given else latest_sown_year(crop, state)
    if (band := text.get("band", BANDS[0]).lower()) not in BANDS:
        raise InputError("errors.unknown_band", field="band", choices=BANDS, name=band)
    as_of = dates.parse_month(month) if (month := text.get("as_of")) else None
    level = LEVEL.checked(given.get("level", DEFAULT_LEVEL), Message("errors.the_level"))
    scenario = built(Scenario, given.get("scenario", UNCHANGED), "scenario")
    query = Query(crop, state, district, year, bundle.check_model(text.get("model")), level, band, as_of, scenario)
    if scenario.observed:
        _check_reports(query)
    return query


def resolve_crops(bundle: Bundle, crop_name: str | None, options: Options) -> list[Query]:
    """One question of several crops in one crop year, by default this one: of all, or of one name or season.
    Each hears only those of the scenario's reports that fall in its own months."""
    year, season = options.get("year") or dates.crop_year_of(date.today()), options.get("season")
    named = bundle.crops if crop_name is None else crops.seasons(crops.find(str(crop_name)).name)
    if not (wanted := [crop for crop in named if season is None or crop.season == str(season).lower()]):
        seasons = list(dict.fromkeys(crop.season for crop in named))
        raise InputError("errors.season_not_offered", field="season", choices=seasons, season=str(season)[:40])
    first = resolve(bundle, wanted[0].name, options | {"year": year, "season": wanted[0].season, "scenario": None})
    scenario = built(Scenario, options.get("scenario") or UNCHANGED, "scenario")
    queries = [replace(first, crop=crop) for crop in wanted]
    return [
        replace(each, scenario=scenario.reported_in(each.months) if scenario.observed else scenario) for each in queries
    ]


def _check_reports(query: Query) -> None:
    """A month outside the season would change nothing, and nobody would know."""
    months = query.months
    if outside := {report.number for report in query.scenario.observed} - {None, *months}:
        season: dict[str, Any] = {"crop": query.crop, "place": query.place, "first": min(months), "last": max(months)}
        raise InputError("scenario.outside_season", field="observed", month=outside.pop(), **season)
