"""Bringing what has been published since the bundle was made. Nothing here runs unless the user asks."""

from dataclasses import dataclass, field
from datetime import date

from cropcore.errors import CropcoreError
from cropcore.evidence import cleaning, records
from cropcore.evidence.climate import Climate
from cropcore.intake import additions
from cropcore.intake.additions import Addition, Additions
from cropcore.messages import Message
from cropcore.sources import imd_daily, portal, stored_records, web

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
    try:
        outcome.news.extend(_store_yields(days.today))
    except CropcoreError as error:
        outcome.failures.append(error.message)
    return outcome


def _store_weather(days: imd_daily.Days) -> list[Message]:
    rows = days.observations()
    if rows.empty:
        return [Message("weather.no_new_month")]
    _replace(Addition.of(WEATHER_ADDITION, rows, days.today))
    last_months = days.shipped.with_observations(rows).last_months
    news = [Message("weather.observed_to", rain=last_months["rain_pct"], temperature=last_months["temperature_c"])]
    if missing := days.missing():
        news.append(Message("weather.days_missing", count=len(missing), first=missing[0]))
    return news


def _store_yields(today: date) -> list[Message]:
    held, estimates = stored_records.load(), stored_records.estimates()
    if held is None or estimates is None:
        return [Message("records.pull_first")]
    newer = portal.newer_records(held)
    # Additions are taken at their word, so these are cleaned before they become one.
    cleaned, changes = cleaning.clean(records.overlaid(held, newer), estimates)
    doubted = changes[changes.reason.isin(["false_season", "unit_slip", "not_credible"])].merge(newer[records.KEY])
    rows = cleaned[records.COLUMNS].merge(newer[records.KEY])
    if rows.empty:
        return [Message("records.none_newer", source=portal.NAME)]
    _replace(Addition.of(portal.NAME, rows, today))
    news = [Message("records.newer", source=portal.NAME, count=len(newer), year=int(newer.year.max()))]
    return [*news, Message("records.newer_cleaned", count=len(doubted))] if len(doubted) else news


def _replace(latest: Addition) -> None:
    """In place of the last update's. It goes first, so that the user's own figures still replace it."""
    additions.update(lambda old: Additions((latest, *(item for item in old.items if item.name != latest.name))))
