"""What a reader must be told beside a forecast."""

import numpy as np

from cropcore.arrays import Bools
from cropcore.features.drivers import Drivers
from cropcore.forecast.query import Query
from cropcore.messages import Message
from cropcore.models.registry import MODELS, WEATHER
from cropcore.uncertainty.horizons import GAPS


def basis(query: Query, drivers: Drivers, is_backtest: bool) -> tuple[Message, ...]:
    """When the records end, which months' weather is observed, and that the rest is assumed normal."""
    last_year = drivers.history.recent.last_year
    if is_backtest:
        records = Message("notes.past_records", year=query.year - 1)
    else:
        key = "notes.records_end_mostly" if np.ptp(last_year) else "notes.records_end"
        records = Message(key, year=int(np.median(last_year)))
    return records, *_weather(query, drivers)


def cautions(query: Query, drivers: Drivers, beyond_experience: Bools, is_backtest: bool) -> tuple[Message, ...]:
    entry, touched, found = MODELS[query.model], query.scenario.touches, []
    by_district = {
        "notes.borrowed": drivers.history.borrowed,
        "notes.distant": (drivers.year - drivers.history.known_through > GAPS[-1]) & (not is_backtest),
        "notes.beyond_experience": beyond_experience,
    }
    for key, applies in by_district.items():
        if count := int(applies.sum()):
            where = query.place if query.district else Message("notes.some_districts", some=count, all=len(drivers))
            found.append(Message(key, count=count, where=where, years=GAPS[-1]))
    if ignored := sorted(touched - entry.responds_to):
        found.append(Message("notes.ignored", model=Message(f"models.{entry.name}"), changes=ignored))
    if touched & entry.responds_to & {"irrigation", "fertiliser"}:
        found.append(Message("notes.associations"))
    if is_backtest and (query.scenario or not drivers.weather.observed.all()):
        found.append(Message("notes.hindsight"))
    return tuple(found)


def _weather(query: Query, drivers: Drivers) -> list[Message]:
    weather, window = drivers.weather, query.window
    if weather.observed.all():
        return [Message("notes.observed_to_harvest", month=window.harvest)]
    assumed = Message("notes.assumed_but_changed" if query.scenario.touches & WEATHER else "notes.assumed")
    observed = np.unique(weather.window.months[weather.observed])
    if not len(observed):
        return [Message("notes.none_observed", first=window.months[0], last=window.harvest), assumed]
    key = "notes.observed" if (weather.observed & weather.growing).any() else "notes.observed_before_sowing"
    return [Message(key, count=len(observed), first=observed[0], last=observed[-1]), assumed]
