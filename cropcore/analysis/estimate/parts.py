"""The smallest figures of an estimate: a district's crop in one season, or a state's where no district has a record."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import crops
from cropcore.evidence.estimates import ADVANCE
from cropcore.features.scenario import UNCHANGED
from cropcore.forecast import states
from cropcore.forecast.anchor import MAX_YEARS_BEHIND
from cropcore.forecast.engine import Engine
from cropcore.forecast.own_harvests import REPORTED
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS

NO_DISTRICT = 0
STATE_COLUMNS = ["state", "crop", "season", "area_ha", "yield_t_ha", "basis"]
type Progress = Callable[[int, int], None]


@dataclass(frozen=True, eq=False)
class Parts:
    """`rows` has each of the `forecasts` in turn, and then the rows of `states_alone`, a table of `Engine.states`."""

    rows: pd.DataFrame
    forecasts: Sequence[Forecast]
    states_alone: pd.DataFrame

    @classmethod
    def of(cls, engine: Engine, queries: Sequence[Query], progress: Progress) -> Parts:
        forecasts = []
        for done, query in enumerate(queries, 1):
            if len(engine.histories(query)):
                forecasts.append(engine.run(query))
            progress(done, len(queries))
        tables = list(map(_districts, forecasts))
        found = _states_alone(engine, queries, tables)
        of_states = found[STATE_COLUMNS]
        of_states = of_states.assign(district_code=NO_DISTRICT, district="", mean5_t_ha=np.nan, weather=0.0)
        rows = pd.concat([*tables, of_states], ignore_index=True).astype({"area_ha": float, "yield_t_ha": float})
        rows = rows.assign(expected_ha=rows.area_ha, area_is_given=False, overruled=False)
        return cls(rows.assign(model_area_ha=rows.area_ha, model_yield_t_ha=rows.yield_t_ha), forecasts, found)

    def with_sown(self, sown_ha: pd.Series) -> Parts:
        """By district code, crop and season. As on any outlook, the yields stay as they were."""
        given_ha = sown_ha.reindex(pd.MultiIndex.from_frame(self.rows[list(sown_ha.index.names)])).to_numpy(float)
        area_ha = np.where(np.isnan(given_ha), self.rows.area_ha, given_ha)
        rows = self.rows.assign(area_ha=area_ha, model_area_ha=area_ha, area_is_given=np.isfinite(given_ha))
        return replace(self, rows=rows)

    def draws_t(self, level: float) -> Iterator[tuple[slice, Floats]]:
        """A crop at a time, to spare the memory. An overruled figure keeps our relative error."""
        area_ha, yield_t_ha, ours_t_ha = self.rows[["area_ha", "yield_t_ha", "model_yield_t_ha"]].to_numpy().T
        given_ha, start = np.where(self.rows.area_is_given, area_ha, np.nan), 0
        moved = np.divide(yield_t_ha, ours_t_ha, out=np.zeros_like(ours_t_ha), where=ours_t_ha > 0)
        # Nothing can be scaled from a harvest of nil.
        certain_t = np.where(ours_t_ha > 0, 0, area_ha * yield_t_ha)
        for forecast in self.forecasts:
            own = slice(start, start := start + len(forecast))
            yield own, forecast.draws(area_ha=given_ha[own]).production_t * moved[own, None] + certain_t[own, None]
        if len(alone := self.states_alone):
            factor = area_ha[start:] * yield_t_ha[start:] / alone.production_t.to_numpy(float)
            yield slice(start, None), states.draws_t(alone, level) * factor[:, None]


def ceilings_t_ha(rows: pd.DataFrame) -> Floats:
    return rows.crop.map({name: crops.find(name).ceiling_t_ha for name in crops.names()}).to_numpy(float)


def _states_alone(engine: Engine, queries: Sequence[Query], tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Crops with a recent official estimate and no district's area. They go to the crop's main season."""
    first, official, found = queries[0], engine.series.offline.estimates, [pd.DataFrame(columns=STATE_COLUMNS)]
    recent = official[official.year.between(first.year - MAX_YEARS_BEHIND, first.year)]
    recent = recent[recent.state == first.state] if first.state else recent
    lacking = set(zip(recent.state, recent.crop, strict=True))
    for rows in tables:
        lacking -= {(state, rows.crop.iloc[0]) for state in rows.state[rows.area_ha > 0].unique()}
    for query in queries:
        places = [state for state, crop in lacking if crop == query.crop.name]
        # A past year's districts are not on the level of the states' estimates, so the two are not added.
        is_past = engine.bundle.is_past(query.crop, query.year)
        if places and query.crop.is_default and not is_past and not MODELS[query.model].is_naive:
            rows = engine.states(replace(query, state=None, scenario=UNCHANGED))
            found.append(rows[rows.state.isin(places)].assign(season=query.crop.season))
    return pd.concat(found[1:] or found)


def _districts(forecast: Forecast) -> pd.DataFrame:
    """`weather` is a checksum, by which a later estimate tells that the weather known has changed."""
    crop, weather = forecast.query.crop, forecast.unchanged.drivers.weather
    return pd.DataFrame(
        {
            **{name: column.array for name, column in forecast.places.items()},
            "crop": crop.name,
            "season": crop.season,
            "area_ha": forecast.area_ha,
            "yield_t_ha": forecast.yield_t_ha,
            "basis": np.where(forecast.rests_on == REPORTED, ADVANCE, forecast.rests_on),
            "mean5_t_ha": forecast.recent.mean5_t_ha,
            "weather": (np.abs(weather.departures) + weather.known).sum(axis=(1, 2), dtype=float),
        }
    )
