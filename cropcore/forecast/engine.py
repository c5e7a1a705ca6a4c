"""Answering a query from a bundle and a user's evidence, and keeping what a slider leaves unchanged."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints, positions
from cropcore.catalog import districts
from cropcore.errors import InputError
from cropcore.evidence import Evidence
from cropcore.features import changes, experience, greenness
from cropcore.features.drivers import Drivers
from cropcore.features.history import Histories
from cropcore.features.inputs import Inputs
from cropcore.features.scenario import UNCHANGED
from cropcore.forecast import own_harvests, pipeline
from cropcore.forecast.backtests import Backtests
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.live import Live
from cropcore.forecast.notes import Notes
from cropcore.forecast.pipeline import Predictions
from cropcore.forecast.query import Query
from cropcore.forecast.response import Response
from cropcore.forecast.result import Forecast
from cropcore.forecast.series import Series
from cropcore.intake.additions import Additions
from cropcore.models.contract import Model
from cropcore.models.registry import MODELS
from cropcore.uncertainty import aci, horizons
from cropcore.uncertainty.distribution import Ties

CACHED_QUERIES = 64


class Engine:
    def __init__(self, bundle: Bundle, device: str, additions: Additions) -> None:
        self.bundle, self.device, self.additions = bundle, device, additions
        self.series = Series(bundle, additions)
        self.backtests, self.live = Backtests(self.series), Live(self.series)
        self._start = lru_cache(CACHED_QUERIES)(self._predict)
        self._start_response = lru_cache(CACHED_QUERIES)(lambda query: self._response(query, self._start(query)[0]))
        # The download changes what a past season is compared with.
        self._unchanged = lru_cache(CACHED_QUERIES)(lambda query, _has_records: self._forecast(query))

    @property
    def evidence(self) -> Evidence:
        return self.series.evidence

    def model(self, name: str) -> Model:
        return self.bundle.model(name, self.device if MODELS[name].is_neural else "cpu")

    def response(self, forecast: Forecast) -> Response:
        return Response(forecast, self.model(forecast.query.model))

    def run(self, query: Query) -> Forecast:
        has_records = self.bundle.is_past(query.crop, query.year) and self.evidence.records is not None
        unchanged = self._unchanged(replace(query, scenario=UNCHANGED), has_records)
        return self._forecast(query, unchanged) if query.scenario else unchanged

    def histories(self, query: Query) -> Histories:
        """Of the series that the query covers, by state and district."""
        every = self.series.histories(query.crop, query.year)
        is_past = self.bundle.is_past(query.crop, query.year)
        has_forecast = self.backtests.has(every, query.year) if is_past else every.is_current
        found = every[has_forecast & query.covers(every.district)]
        return found[np.argsort(_alphabetical_places()[found.district])]

    def states(self, query: Query) -> pd.DataFrame:
        """The crop's whole year in the query's state, or in each, before any scenario: `StateForecasts.table`."""
        if MODELS[query.model].is_naive:
            raise InputError("errors.no_state_forecast", field="model", name=query.model)
        if self.bundle.is_past(query.crop, query.year):
            return self.backtests.states(query).query("year == @query.year")
        states = self.live.forecast(query, self.model(query.model))[1]
        assert states is not None
        rows = states.table(query.year, self.bundle.state_margins(query.model), query.level)
        return rows[rows.state == query.state] if query.state else rows

    def _predict(self, query: Query) -> tuple[Drivers, Predictions]:
        """Before any scenario or band."""
        if not len(history := self.histories(query)):
            raise self._why_none(query)
        known, model = Drivers.of(history, query.year, self.series.offline), query.model
        drivers = known.with_weather(known.weather.as_of(query.as_of))
        if not self.bundle.is_past(query.crop, query.year):
            added = self.series.added_yields(query.crop)
            is_in = query.as_of is None or query.as_of >= query.window.harvest
            own = own_harvests.applied(self._live(query), added[(added.year == query.year) & is_in])
            return drivers, own[positions(own.history.district, history.district)]
        tested = self.backtests.predictions(model, history, query.year)
        if not drivers.weather.observed.all() and not MODELS[model].is_naive:
            as_of, at_harvest = (self.model(model).response(Inputs.of(each)) for each in (drivers, known))
            tested = tested.times(as_of.astype(float) / at_harvest)
        return drivers, tested

    def _live(self, query: Query) -> Predictions:
        """Of at least the query's state, without the year's own harvests."""
        made, _ = self.live.forecast(query, self.model(query.model))
        return made[made.history.crop == query.crop.key]

    def _forecast(self, query: Query, unchanged: Forecast | None = None) -> Forecast:
        plain = replace(query, scenario=UNCHANGED, level=0, band="")
        drivers, predictions = self._start(plain)
        if query.scenario:
            drivers = changes.apply(query.scenario, drivers, self.series.offline.climate, query.as_of)
            if query.scenario.touches & MODELS[query.model].responds_to:
                predictions = predictions.times(self._response(query, drivers) / self._start_response(plain))

        history, is_past, beyond = (
            drivers.history,
            self.bundle.is_past(query.crop, query.year),
            self._is_beyond(query, drivers),
        )
        if query.district is not None:
            # Estimates speak only of the sum of a whole state.
            predictions = replace(predictions, ties=Ties.none(len(predictions)))
        lead = horizons.lead(drivers.weather)
        calibration = self.bundle.calibration(query.model, query.year if is_past and not lead.any() else None)
        predictions = predictions.at_lead(lead, calibration)
        if unchanged is None:
            recent, is_naive = history.recent, MODELS[query.model].is_naive
            if is_past:
                recent = self.series.recent(query.crop, query.year, history.district, as_published=is_naive)
        notes = Notes(query, self.series.offline, drivers, predictions, is_past)
        return Forecast(
            query=query,
            drivers=drivers,
            area_ha=predictions.area_ha,
            rests_on=predictions.basis,
            distribution=pipeline.distribution(predictions, calibration),
            drawn_level=self._level(query) if unchanged is None else unchanged.drawn_level,
            recent=recent if unchanged is None else unchanged.recent,
            beyond_experience=beyond,
            is_backtest=is_past,
            basis=notes.basis(),
            cause=notes.cause(),
            cautions=notes.cautions(beyond),
            without_scenario=unchanged,
        )

    def _response(self, query: Query, drivers: Drivers) -> Floats:
        return self.model(query.model).quick_response(Inputs.of(drivers)).astype(float) * greenness.factor(drivers)

    def _is_beyond(self, query: Query, drivers: Drivers) -> Bools:
        if not drivers.weather.departures.any():
            return np.zeros(len(drivers), bool)
        return experience.is_beyond(self.bundle.climate, query.crop, drivers.history.district, drivers.weather)

    def _level(self, query: Query) -> float:
        """ACI's is stepped by each earlier backtested season, and each that the user has added."""
        if query.band != "aci":
            return query.level
        alpha = self.backtests.aci_alpha(query.model, query.crop, query.year, query.level)
        for year, added in self.series.added_yields(query.crop).groupby("year"):
            if year < query.year and not self.bundle.is_past(query.crop, year):
                earlier = self._live(Query(query.crop, None, None, year, query.model))
                band = pipeline.distribution(earlier, self.bundle.calibration(query.model)).band_t_ha(100 * (1 - alpha))
                row = positions(earlier.history.district, districts.positions(added.district_code))
                if (row >= 0).any():
                    misses = ~added.yield_t_ha[row >= 0].between(*(bound[row[row >= 0]] for bound in band))
                    alpha = aci.step(alpha, 1 - query.level / 100, float(alpha >= 1 or (alpha > 0 and misses.mean())))
        return 100 * (1 - alpha)

    def _why_none(self, query: Query) -> InputError:
        latest = replace(query, year=self.bundle.manifest.last_record_year + 1)
        key = "errors.no_earlier_record" if len(self.histories(latest)) else "errors.no_recent_record"
        key = key if query.crop.key in self.bundle.manifest.crops else "errors.crop_not_in_bundle"
        return InputError(key, field="crop", place=query.place, crop=query.crop, year=query.year)


@cache
def _alphabetical_places() -> Ints:
    """Each district's rank by state, then name."""
    return np.argsort(np.lexsort(districts.table()[["district", "state"]].to_numpy(str).T))
