"""A set of district forecasts: their table, their predictive distributions and their total."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cropcore.arrays import Bools, Floats, Ints
from cropcore.features import experience
from cropcore.features.drivers import Drivers
from cropcore.forecast.query import Query
from cropcore.uncertainty import calibration, conformal, totals

if TYPE_CHECKING:
    from cropcore.forecast.engine import Engine


@dataclass(frozen=True)
class Total:
    """A sum of districts. The band covers yield alone: the areas are taken as given."""

    area_ha: float
    production_t: float
    lower_t: float
    upper_t: float

    def per_hectare(self) -> tuple[float, float, float]:
        """The mean yield and its bounds, in t/ha; NaN without any area."""
        area_ha = self.area_ha or np.nan
        return self.production_t / area_ha, self.lower_t / area_ha, self.upper_t / area_ha


@dataclass(frozen=True, eq=False)
class Forecast:
    """Arrays have one row a district, in the order of `series` and `table`."""

    engine: Engine
    query: Query
    series: pd.DataFrame
    drivers: Drivers  # with the as-of month and the scenario applied
    gap_years: Ints
    yield_t_ha: Floats
    spread_t_ha: Floats  # [row, (down, up)]
    ladders: Floats  # [row, calibration.KINDS, rung]
    total_ladder: Floats
    drawn_level: float  # the query's level, unless ACI has moved it

    @property
    def is_backtest(self) -> bool:
        """A past season: the forecast was made out of time, and a scenario or explanation of it is hindsight."""
        return self.engine.ledger.is_past(self.query.year)

    @cached_property
    def band_t_ha(self) -> tuple[Floats, Floats]:
        kind = calibration.kind_of(self.query.band)
        # A constant band's ladder is in t/ha already.
        spread = np.ones_like(self.spread_t_ha) if kind == calibration.CONSTANT else self.spread_t_ha
        ceiling = self.query.crop.ceiling_t_ha
        return conformal.band(self.yield_t_ha, spread, self.ladders[:, kind], self.drawn_level, ceiling)

    @cached_property
    def distribution_t_ha(self) -> Floats:
        """[row, conformal.PROBABILITIES]: equally likely yields."""
        ladders = self.ladders[:, calibration.SIGNED]
        return conformal.quantiles(self.yield_t_ha, self.spread_t_ha, ladders, self.query.crop.ceiling_t_ha)

    def chance_below(self, threshold_t_ha: Floats | float) -> Floats:
        return conformal.chance_below(self.distribution_t_ha, threshold_t_ha)

    @cached_property
    def history(self) -> pd.DataFrame:
        """`last_year`, `last_t_ha` and `mean5_t_ha` as they stood before the season; NaN for a past season until the
        records are downloaded."""
        ledger, columns = self.engine.ledger, ["last_year", "last_t_ha", "mean5_t_ha"]
        if not self.is_backtest:
            return self.series[columns]
        if ledger.records is None:
            return pd.DataFrame(np.nan, self.series.index, columns)
        known = ledger.known_before(self.query.crop, self.query.year)
        return known.reindex(self.drivers.district)[columns].set_axis(self.series.index)

    @cached_property
    def beyond_experience(self) -> Bools:
        weather = self.drivers.weather
        if not weather.departures.any():
            return np.zeros(len(weather), bool)
        return experience.is_beyond(self.engine.bundle.climate, self.query.crop, self.drivers.district, weather)

    @cached_property
    def table(self) -> pd.DataFrame:
        """docs/reference.md describes the columns."""
        query, series, (lower, upper) = self.query, self.series, self.band_t_ha
        mean5_t_ha = self.history.mean5_t_ha.to_numpy()
        return pd.DataFrame(
            {
                "model": query.model,
                **{name: series[name].array for name in ("district_code", "state", "district")},
                "crop": query.crop.name,
                "season": query.crop.season,
                "year": query.year,
                "yield_t_ha": self.yield_t_ha,
                "lower_t_ha": lower,
                "upper_t_ha": upper,
                "area_ha": series.area_ha.to_numpy(),
                "mean5_t_ha": mean5_t_ha,
                "below_normal_probability": self.chance_below(mean5_t_ha),
                "lead_months": (~self.drivers.weather.observed).sum(axis=1),
                "gap_years": self.gap_years,
                "borrowed": series.borrowed.to_numpy(),
                "beyond_experience": self.beyond_experience,
            }
        )

    def total(self, area_ha: ArrayLike | None = None) -> Total:
        """At each district's last recorded area, or at the areas given."""
        area = np.asarray(self.series.area_ha if area_ha is None else area_ha, dtype=float)
        production_t = area @ self.yield_t_ha
        if np.count_nonzero(area) <= 1:
            lower_t, upper_t = (area @ bound for bound in self.band_t_ha)
        else:
            spread_t = totals.spread(area[:, None] * self.spread_t_ha, self.series.state)
            ceiling_t = area.sum() * self.query.crop.ceiling_t_ha
            bounds = conformal.band(
                np.array([production_t]), spread_t[None], self.total_ladder, self.query.level, ceiling_t
            )
            lower_t, upper_t = (bound[0] for bound in bounds)
        return Total(float(area.sum()), float(production_t), float(lower_t), float(upper_t))

    def mean(self, values: ArrayLike) -> float:
        """One value a district, averaged by area as the total is."""
        area = self.series.area_ha.to_numpy()
        return float(np.average(np.asarray(values, dtype=float), weights=area if area.any() else None))

    def yields_for(self, drivers: Drivers, rows: Ints) -> Floats:
        """The yields that these `rows` (which may repeat) would have with other drivers, at the same lead and bias."""
        return self._yield_per_response[rows] * self.engine.response(self.query.model, drivers)

    @cached_property
    def _yield_per_response(self) -> Floats:
        return self.yield_t_ha / np.maximum(self.engine.response(self.query.model, self.drivers), 1e-12)
