"""From a query to a forecast: the model's ratio, the baseline, the bias at this horizon, and the band."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints
from cropcore.catalog.dates import year_label
from cropcore.errors import InputError
from cropcore.features import borrowing, changes
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs
from cropcore.features.scenario import UNCHANGED
from cropcore.forecast import backtests
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.ledger import Ledger
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast
from cropcore.intake.additions import Additions
from cropcore.models.contract import Model
from cropcore.models.registry import MODELS
from cropcore.uncertainty import aci, horizons
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR, SCALED, TOTALS


@dataclass(frozen=True, eq=False)
class _Start:
    """A query's rows before any scenario, bias or band. A slider reuses it."""

    series: pd.DataFrame
    drivers: Drivers
    gap_years: Ints
    yield_t_ha: Floats
    spread_t_ha: Floats


class Engine:
    def __init__(self, bundle: Bundle, device: str, additions: Additions) -> None:
        self.bundle, self.device = bundle, device
        self.ledger = Ledger(bundle, additions)
        self._start = lru_cache(64)(self._make_start)
        self._start_response = lru_cache(64)(lambda query: self._quick_response(query, self._start(query).drivers))

    def model(self, name: str) -> Model:
        return self.bundle.model(name, self.device if MODELS[name].is_neural else "cpu")

    def response(self, model: str, drivers: Drivers) -> Floats:
        """Yields are in proportion to this, row by row."""
        return self.model(model).response(Inputs.of(drivers)).astype(float)

    def run(self, query: Query) -> Forecast:
        plain = replace(query, scenario=UNCHANGED, level=0, band="")
        start, fitted = self._start(plain), self.bundle.calibration(query.model)
        drivers, change = start.drivers, np.ones(len(start.series))
        if query.scenario:
            drivers = changes.apply(query.scenario, drivers, self.ledger.climate, query.as_of)
            if query.scenario.touches & MODELS[query.model].responds_to:
                change = self._quick_response(query, drivers) / self._start_response(plain)

        crop, gaps, leads = query.crop.index, start.gap_years, horizons.lead(drivers.weather)
        change *= horizons.at(fitted.bias[..., crop], leads, gaps)
        ladders, total_ladder = self._ladders(query, leads, gaps)
        return Forecast(
            engine=self,
            query=query,
            series=start.series,
            drivers=drivers,
            gap_years=gaps,
            yield_t_ha=start.yield_t_ha * change,
            spread_t_ha=start.spread_t_ha * change[:, None],
            ladders=ladders,
            total_ladder=total_ladder,
            drawn_level=100 * (1 - self.aci_alpha(query)) if query.band == "aci" else query.level,
        )

    def aci_alpha(self, query: Query) -> float:
        """α before the query's season, stepped by each earlier backtested season and each that the user has added."""
        target = 1 - query.level / 100
        alpha = backtests.backtested_alpha(self.ledger, query.model, query.crop, query.year, query.level)
        for year, added in self.ledger.added_yields(query.crop).groupby("year"):
            if year < query.year and not self.ledger.is_past(year):
                earlier = self.run(Query(query.crop, None, None, year, query.model))
                rows = replace(earlier, drawn_level=100 * (1 - alpha)).table.merge(added, on="district_code")
                if len(rows):
                    misses = ~rows.yield_t_ha_y.between(rows.lower_t_ha, rows.upper_t_ha)
                    alpha = aci.step(alpha, target, float(alpha >= 1 or (alpha > 0 and misses.mean())))
        return alpha

    def _quick_response(self, query: Query, drivers: Drivers) -> Floats:
        return self.model(query.model).quick_response(Inputs.of(drivers)).astype(float)

    def _ladders(self, query: Query, leads: Floats, gaps: Ints) -> tuple[Floats, Floats]:
        """Each row's [row, kind, rung], and the total's [rung]."""
        fitted, crop = self.bundle.calibration(query.model), query.crop.index
        if self.ledger.is_past(query.year) and not leads.any():
            of_year = fitted.past_ladders[:, query.year - FIRST_TEST_YEAR]
            return np.tile(of_year[:, crop], (len(leads), 1, 1)), of_year[SCALED, TOTALS]
        # Most rows share a horizon, so each is looked up once.
        distinct, of_row = np.unique(np.column_stack([leads, gaps]), axis=0, return_inverse=True)
        lead, gap = distinct[:, 0], distinct[:, 1].astype(int)
        table = np.moveaxis(fitted.ladders[..., [crop, TOTALS], :], 0, 3)
        found = (horizons.at(table, lead, gap) * horizons.widening(gap)[:, None, None, None]).astype(np.float32)
        return found[of_row, 0], found[np.bincount(of_row).argmax(), 1, SCALED]

    def _make_start(self, query: Query) -> _Start:
        everyone = self.ledger.series(query.crop, query.year)
        rows = self._rows(query, everyone)
        series, recorded = everyone.iloc[rows].reset_index(drop=True), self.ledger.drivers(query.crop, query.year)[rows]
        drivers = changes.as_of(recorded, query.as_of)
        if self.ledger.is_past(query.year):
            tested_t_ha = backtests.yields(self.ledger, query.model, series.backtest_row.to_numpy())
            change = np.ones(len(series))
            if not drivers.weather.observed.all() and not MODELS[query.model].is_naive:
                change = self.response(query.model, drivers) / self.response(query.model, recorded)
            spread_t_ha = series[["down_t_ha", "up_t_ha"]].to_numpy(float)
            return _Start(
                series, drivers, np.ones(len(series), int), tested_t_ha * change, spread_t_ha * change[:, None]
            )

        inputs, baseline_t_ha = Inputs.of(drivers), drivers.baseline_t_ha
        spread = self.bundle.spread.predict(inputs)
        # The spread is about a 90% half-width, which is 1.645 standard errors.
        spread = np.hypot(spread, 1.645 * borrowing.borrowing_error(everyone) * series.borrowed.to_numpy()[:, None])
        yield_t_ha = baseline_t_ha * self.model(query.model).predict(inputs)
        return _Start(series, drivers, drivers.gap_years, yield_t_ha, spread * baseline_t_ha[:, None])

    def _rows(self, query: Query, series: pd.DataFrame) -> Ints:
        if query.district:
            rows = np.flatnonzero(series.district_code == query.district.code)
        else:
            rows = np.flatnonzero(series.state == query.state) if query.state else np.arange(len(series))
        if len(rows):
            return rows
        raise InputError(self._why_none(query), field="crop")

    def _why_none(self, query: Query) -> str:
        crop = query.crop
        latest = self.ledger.series(crop, self.bundle.manifest.last_record_year + 1)
        if latest.empty:
            return f"This bundle was not trained on {crop.phrase}."
        here = latest.district_code == query.district.code if query.district else latest.state == query.state
        if here.any():
            return f"{query.place} has no record of {crop.phrase} before {year_label(query.year)} to forecast it from."
        return f"{query.place} has no recent record of {crop.phrase} on 100 ha or more, so there is no forecast."
