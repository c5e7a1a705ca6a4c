"""What a reader must be told beside a forecast, in plain sentences."""

import numpy as np

from cropcore.catalog.dates import month_label, year_label
from cropcore.catalog.names import either
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS, WEATHER
from cropcore.uncertainty.horizons import GAPS


def basis(forecast: Forecast) -> str:
    """When the records end, which months' weather is observed, and that the rest is assumed normal."""
    if forecast.is_backtest:
        records = f"This past forecast uses only the records up to {year_label(forecast.query.year - 1)}."
    else:
        first, last = forecast.series.last_year.min(), forecast.series.last_year.max()
        usual = int(forecast.series.last_year.median())
        records = f"Yield records end in {year_label(usual)}{' in most districts' if first < last else ''}."
    weather = forecast.drivers.weather
    window = forecast.query.calendar.window(forecast.query.year)
    observed = np.unique(weather.months[weather.observed])
    if weather.observed.all():
        return f"{records} Weather is observed up to the harvest in {month_label(window[-1])}."
    is_changed = forecast.query.scenario.touches & WEATHER
    assumed = "is assumed normal, apart from the what-if." if is_changed else "is assumed normal."
    if not len(observed):
        span = f"{month_label(window[0])} to {month_label(window[-1])}"
        return f"{records} None of this season's weather ({span}) is observed here; it {assumed}"
    span = " to ".join(dict.fromkeys(month_label(month) for month in observed[[0, -1]]))
    where = "" if (weather.observed == np.isin(weather.months, observed)).all() else " in some districts"
    gaps = f"in {len(observed)} months from" if observed[-1] - observed[0] >= len(observed) else "for"
    if not (weather.observed & weather.growing).any():
        return f"{records} Weather is observed only before sowing, {gaps} {span}{where}; the season {assumed}"
    return f"{records} Weather is observed {gaps} {span}{where}; the rest {assumed}"


def cautions(forecast: Forecast) -> list[str]:
    query, entry, found = forecast.query, MODELS[forecast.query.model], []

    def subject(count: int) -> str:
        return query.place if query.district else f"{count} of {len(forecast.series)} districts"

    if borrowed := int(forecast.series.borrowed.sum()):
        whose = "Too new to have their own records" if borrowed > 1 else "Too new to have its own records"
        found.append(f"{whose}: {subject(borrowed)}. The forecast comes from neighbours, with a wider range.")
    if distant := int((forecast.gap_years > GAPS[-1]).sum()):
        found.append(
            f"For {subject(distant)} the last record is over {GAPS[-1]} years old, so the range is extrapolated."
        )
    if beyond := int(forecast.beyond_experience.sum()):
        found.append(f"This weather is beyond any season since 2000 in {subject(beyond)}, so it is an extrapolation.")
    if ignored := sorted(query.scenario.touches - entry.responds_to):
        found.append(f"The {entry.label} model does not use {either(ignored)}, so that change has no effect.")
    if query.scenario.touches & entry.responds_to & {"irrigation", "fertiliser"}:
        found.append("Irrigation and fertiliser effects are associations within districts, not the results of trials.")
    if forecast.is_backtest and (query.scenario or not forecast.drivers.weather.observed.all()):
        found.append("Changes to a past season are hindsight: they come from a model that has seen its result.")
    return found
