"""What a reader must be told beside a forecast."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cropcore.arrays import Bools
from cropcore.catalog import districts
from cropcore.evidence import Evidence, climate
from cropcore.evidence.estimates import ADVANCE, FINAL
from cropcore.features import greenness
from cropcore.features.drivers import Drivers
from cropcore.forecast.own_harvests import REPORTED
from cropcore.forecast.pipeline import Predictions
from cropcore.forecast.query import Query
from cropcore.messages import Message
from cropcore.models import device
from cropcore.models.registry import MODELS, WEATHER
from cropcore.uncertainty.horizons import GAPS

# IMD calls a smaller departure normal.
NOTABLE_RAIN_PCT = 20
NOTABLE_EFFECT_PCT = 1


@dataclass(frozen=True, eq=False)
class Notes:
    query: Query
    evidence: Evidence
    drivers: Drivers
    predictions: Predictions
    is_backtest: bool

    def basis(self) -> tuple[Message, ...]:
        """Where the records and estimates end, which weather is observed, and that the rest is assumed normal."""
        return self._records(), *self._estimates(), *self._weather()

    def cause(self) -> Message | None:
        """What the season's weather so far has done to the forecast, where that is much."""
        made, weather = self.predictions, self.drivers.weather
        tonnes, so_far = np.maximum(made.area_ha, 1e-9) * made.yield_t_ha, weather.observed & weather.growing
        if self.query.scenario or (made.basis == FINAL).all() or not tonnes.any():
            return None
        effect_pct = 100 * (tonnes.sum() / (tonnes / made.weather_factor).sum() - 1)
        months = so_far if so_far.any() else weather.observed
        if abs(effect_pct) < NOTABLE_EFFECT_PCT or not months.any():
            return None
        rain_mm, normal_mm = (
            np.maximum(made.area_ha, 1e-9) @ (each.rain_mm * months).sum(axis=1) for each in (weather, weather.normal)
        )
        rain_pct, seen = 100 * (rain_mm / normal_mm - 1), weather.window.months[months]
        rain = (
            "notes.rain_near"
            if abs(rain_pct) < NOTABLE_RAIN_PCT
            else "notes.rain_over"
            if rain_pct > 0
            else "notes.rain_short"
        )
        span: dict[str, Any] = {"first": seen.min(), "last": seen.max(), "count": len(np.unique(seen))}
        return Message(
            "notes.weather_gain" if effect_pct > 0 else "notes.weather_loss",
            rain=Message(rain, size=abs(rain_pct), departure=rain_pct, **span),
            size=abs(effect_pct),
        )

    def cautions(self, beyond_experience: Bools) -> tuple[Message, ...]:
        query, drivers, found = self.query, self.drivers, []
        entry, touched = MODELS[query.model], query.scenario.touches
        by_district = {
            "notes.reported": self.predictions.basis == REPORTED,
            "notes.borrowed": drivers.history.borrowed,
            "notes.distant": self.predictions.gap_years > GAPS[-1],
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
        if "irrigation" in touched & entry.responds_to and query.crop.irrigation_stand_in:
            found.append(Message("notes.irrigation_assumed", crop=query.crop))
        if projected := query.scenario.projection:
            found += [Message("climate.one_season"), *projected.cautions]
        if not entry.is_naive and not greenness.has_earlier_years(drivers).all():
            found.append(Message("notes.ndvi_without_earlier_years"))
        if self.is_backtest and (query.scenario or not drivers.weather.observed.all()):
            found.append(Message("notes.hindsight"))
        if entry.is_neural and device.gpu_failed.is_set():
            found.append(Message("notes.gpu_failed"))
        return tuple(found)

    def _records(self) -> Message:
        if self.is_backtest:
            return Message("notes.past_records", year=self.query.year - 1)
        last_year = self.drivers.history.recent.last_year
        key = "notes.records_end_mostly" if np.ptp(last_year) else "notes.records_end"
        return Message(key, year=int(np.median(last_year)))

    def _estimates(self) -> Iterator[Message]:
        query, made = self.query, self.predictions
        if self.is_backtest or MODELS[query.model].is_naive:
            return
        for status, key in ((FINAL, "notes.is_final"), (ADVANCE, "notes.is_advance")):
            if np.average(made.basis == status, weights=made.area_ha + 1e-9) > 0.5:
                yield Message(key, year=query.year, count=1 if query.state else 2)
                return
        rows: pd.DataFrame = self.evidence.estimates
        states = districts.table().state.iloc[self.drivers.history.district].unique()
        years = rows.year[(rows.crop == query.crop.name) & (rows.year < query.year) & rows.state.isin(states)]
        if years.empty:
            yield Message("notes.no_estimates")
        else:
            yield Message("notes.estimates_end", year=int(years.max()), count=1 if query.state else 2)

    def _weather(self) -> Iterator[Message]:
        weather, window = self.drivers.weather, self.query.window
        known = {"rain": weather.observed, "temperature": weather.known[..., climate.TEMPERATURE]}
        if all(months.all() for months in known.values()):
            yield Message("notes.observed_to_harvest", month=window.harvest)
        elif not any(months.any() for months in known.values()):
            yield Message("notes.none_observed", first=window.months[0], last=window.harvest)
        else:
            for name, months in known.items():
                seen = np.unique(weather.window.months[months]).tolist()
                span = {"count": len(seen), "first": seen[0], "last": seen[-1]} if seen else {}
                yield Message(f"notes.{name}_observed" if seen else f"notes.{name}_not_observed", **span)
        if not all(months.all() for months in known.values()):
            yield Message("notes.assumed_but_changed" if self.query.scenario.touches & WEATHER else "notes.assumed")
        apportioned = self.evidence.climate.apportioned_during(self.drivers.history.district, weather.window.months)
        if (apportioned & weather.known).any():
            yield Message("notes.apportioned")
