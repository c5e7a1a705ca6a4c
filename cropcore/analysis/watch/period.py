"""The two months that a crop watch compares, and the crops that it covers."""

from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import calendars, dates, districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.window import STAGES, Window
from cropcore.errors import InputError
from cropcore.evidence import climate
from cropcore.evidence.climate import Climate
from cropcore.forecast.query import checked_year, offered_years

HARVESTED = "harvested"
JUNE, SEPTEMBER = 6, 9
MAX_MONTHS_APART = 12


@dataclass(frozen=True)
class Period:
    """Month numbers, each standing for its last day. `latest` is the last with observed rain."""

    as_of: int
    since: int
    latest: int

    @classmethod
    def of(
        cls,
        source: Climate,
        state: str | None,
        year: int | str | None = None,
        as_of: str | None = None,
        since: str | None = None,
    ) -> Self:
        """By default the last month with observed rain, or the end of another year's monsoon; and the month before."""
        latest = last_observed(source, state, climate.RAIN)
        year = None if year is None else checked_year(year)
        if as_of is not None:
            month = dates.parse_month(as_of)
            if month not in (offered := months(offered_years()[0], offered_years()[-1])):
                raise InputError("watch.month_not_offered", field="as_of", first=offered[0], last=offered[-1])
            if year is not None and month not in (own := months(year, year)):
                raise InputError("watch.month_outside_year", field="as_of", year=year, first=own[0], last=own[-1])
        else:
            month = latest if year is None or latest in months(year, year) else dates.month_number(year, SEPTEMBER)
        last_news = max(min(month, latest), _monsoon_start(month))
        earlier = last_news - 1 if since is None else dates.parse_month(since, "since")
        if not 0 < month - earlier <= MAX_MONTHS_APART:
            raise InputError("watch.since_out_of_range", field="since", first=month - MAX_MONTHS_APART, last=month - 1)
        return cls(month, earlier, latest)

    @property
    def rain_until(self) -> int:
        return min(self.as_of, self.latest)

    @property
    def is_behind(self) -> bool:
        """Whether it is the newest watch that the weather allows, and yet a whole later month has passed."""
        return self.as_of == self.latest < dates.month_number(date.today().year, date.today().month) - 1

    @property
    def rain_from(self) -> int:
        return _monsoon_start(self.as_of)

    @property
    def year(self) -> int:
        """The crop year that this monsoon waters."""
        return dates.calendar_year(self.rain_from)

    def years_of(self, crop: Crop, state: str | None) -> list[int]:
        """The crop years in which it is watched somewhere in the state, or in India."""
        followed = {calendars.find(crop, each) for each in ([state] if state else districts.states())}
        day = date(dates.calendar_year(self.as_of), dates.calendar_month(self.as_of) + 1, 1)
        sown = [(calendar, calendar.latest_sown_year(day)) for calendar in followed]
        found = {year for calendar, year in sown if is_watched(calendar.window(year), self.as_of)}
        return sorted(found.intersection(offered_years()))


def months(first_year: int, last_year: int) -> range:
    """From the June in which a crop year's kharif is sown, to the June in which its last summer crop is cut."""
    return range(dates.month_number(first_year, JUNE), dates.month_number(last_year + 1, JUNE) + 1)


def is_watched(window: Window, month: int) -> Bools:
    """From sowing until a month after harvest, while the crop is still being counted; or until it is sown again."""
    sown = window.sowing
    return (sown <= month) & (month <= window.harvest + 1) & (month - sown < len(dates.MONTHS))


def stages(window: Window, month: int) -> list[str]:
    """Of rows that are watched in that month."""
    in_month = (window.stages * (window.months == month)).sum(axis=-1)
    return [(*STAGES, HARVESTED)[stage] for stage in np.where(window.harvest < month, -1, in_month)]


def last_observed(source: Climate, state: str | None, variable: int) -> int:
    """The latest month number in which most of the place's districts have one of `climate.DEPARTURES`."""
    is_here = (districts.table().state == state).to_numpy() | (state is None)
    return int(np.flatnonzero(np.isfinite(source.departures[is_here, :, variable]).mean(axis=0) > 0.5)[-1])


def rain_mm(source: Climate, district: Ints, first: int, last: int) -> tuple[Floats, Floats]:
    """What fell in each district in those of these months that are observed, and its normal; NaN if none is."""
    span = np.tile(np.arange(first, last + 1), (len(district), 1))
    share = 1 + source.during(district, span)[..., climate.RAIN].astype(float) / 100
    normal_mm = source.normals[district[:, None], dates.calendar_month(span), climate.RAIN_MM] * np.isfinite(share)
    is_known = np.where(np.isfinite(share).any(axis=1), 1, np.nan)
    return is_known * np.nansum(share * normal_mm, axis=1), is_known * normal_mm.sum(axis=1)


def rain_pct(source: Climate, district: Ints, first: int, last: int) -> Floats:
    fell_mm, normal_mm = rain_mm(source, district, first, last)
    return 100 * (fell_mm / np.where(normal_mm > 0, normal_mm, np.nan) - 1)


def _monsoon_start(month: int) -> int:
    return month - dates.calendar_month(month - dates.month_number(dates.FIRST_YEAR, JUNE))
