"""Bringing what has been published since the bundle was made. Nothing here runs unless the user asks."""

from dataclasses import dataclass, field
from datetime import date

from cropcore.errors import CropcoreError
from cropcore.evidence.climate import Climate
from cropcore.intake import additions
from cropcore.intake.additions import Addition, Additions
from cropcore.messages import Message
from cropcore.sources import imd_daily, web

# Finds the last update's addition again, so it is the same in every language.
WEATHER_ADDITION = "IMD daily grids"


@dataclass(frozen=True)
class Outcome:
    news: list[Message] = field(default_factory=list)
    failures: list[Message] = field(default_factory=list)


def run(shipped: Climate, progress: web.Progress | None = None, *, today: date | None = None) -> Outcome:
    """Stores what it gets for all later forecasts. A publisher that fails stops no other, and loses nothing."""
    outcome, days = Outcome(), imd_daily.Days(shipped, today or date.today())
    try:
        days.fetch(progress)
    except CropcoreError as error:
        outcome.failures.append(error.message)
    outcome.news.extend(_store_weather(days))
    return outcome


def _store_weather(days: imd_daily.Days) -> list[Message]:
    rows = days.observations()
    if rows.empty:
        return [Message("weather.no_new_month")]
    latest = Addition.of(WEATHER_ADDITION, rows, days.today)
    # It goes first, so that the user's own figures still replace it.
    additions.update(lambda old: Additions((latest, *(item for item in old.items if item.name != WEATHER_ADDITION))))
    last_months = days.shipped.with_observations(rows).last_months
    news = [Message("weather.observed_to", rain=last_months["rain_pct"], temperature=last_months["temperature_c"])]
    if missing := days.missing():
        news.append(Message("weather.days_missing", count=len(missing), first=missing[0]))
    return news
