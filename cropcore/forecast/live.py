"""Forecasts of the years after the records. A crop is anchored in whole states, in all its seasons at once."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from cropcore.catalog import crops
from cropcore.evidence.estimates import FINAL
from cropcore.features import greenness
from cropcore.features.drivers import Drivers
from cropcore.features.history import Histories
from cropcore.features.inputs import Inputs
from cropcore.forecast import own_estimates, pipeline, ties
from cropcore.forecast.anchor import Anchor
from cropcore.forecast.pipeline import Predictions
from cropcore.forecast.query import Query
from cropcore.forecast.series import Series
from cropcore.forecast.states import StateForecasts
from cropcore.models.contract import Model
from cropcore.models.registry import MODELS
from cropcore.uncertainty import spread

CACHED = 64


class Live:
    def __init__(self, series: Series) -> None:
        self.series, self.bundle = series, series.bundle
        self._anchor, self._made = lru_cache(CACHED)(self._make_anchor), lru_cache(CACHED)(self._make)

    def forecast(self, query: Query, model: Model) -> tuple[Predictions, StateForecasts | None]:
        """Of at least the query's state. The naive methods are not anchored, and forecast no state."""
        name, added = query.crop.name, self.series.additions.estimates
        state = None if own_estimates.has_national(added, name, query.year) else query.state
        return self._made(Query(crops.find(name), state, None, query.year, query.model, as_of=query.as_of), model)

    def _make_anchor(self, place: Query) -> Anchor:
        seasons = [self.series.histories(crop, place.year) for crop in crops.seasons(place.crop.name)]
        history = Histories.join(seasons)
        history = history[history.is_current & place.covers(history.district)]
        return Anchor.of(history, place.year, self.series.offline, self.bundle.effects)

    def _make(self, query: Query, model: Model) -> tuple[Predictions, StateForecasts | None]:
        anchor, evidence = self._anchor(replace(query, model="", as_of=None)), self.series.offline
        known = Drivers.of(anchor.history, query.year, evidence)
        drivers, added = known.with_weather(known.weather.as_of(query.as_of)), self.series.additions.estimates
        # Looking back to the middle of a season hides the estimates of it too.
        if (drivers.weather.observed < known.weather.observed).any():
            is_earlier, added = evidence.estimates.year < query.year, added[:0]
            anchor = anchor if is_earlier.all() else anchor.with_estimates(evidence.estimates[is_earlier])
        inputs, areas = Inputs.of(drivers), anchor.areas(drivers.weather)
        ratio = model.predict(inputs)
        is_naive, history = MODELS[query.model].is_naive, anchor.history
        columns = spread.design(inputs, (anchor.basis[anchor.group] == FINAL) & (not is_naive))
        spreads = self.bundle.spread.predict(columns, history.crop, history.district)
        raw = Predictions.of(drivers, spreads, anchor, areas).with_ratio(ratio)
        if is_naive:
            return raw, None
        raw = raw.with_ratio(ratio * greenness.factor(drivers))
        if np.any(drivers.weather.known):
            ratio = model.predict(Inputs.of(drivers.with_weather(drivers.weather.normal)))
        made, states = pipeline.anchored(raw, ratio, self.bundle.calibration(query.model), anchor, areas)
        made = replace(made, ties=ties.of(anchor, made.area_ha * made.yield_t_ha))
        return own_estimates.pulled(made, states, added, query.year)
