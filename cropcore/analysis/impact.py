"""What a scenario changes: yield, tonnes and rupees, in all and district by district."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import prices
from cropcore.catalog.prices import Price
from cropcore.features.drivers import Drivers
from cropcore.features.scenario import UNCHANGED
from cropcore.features.weather import Weather
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast

IRRIGATED_SHARES = {"irrigated": 1, "rainfed": 0}
# A slider leaves the baseline as it is, so each visitor's is kept with all that was worked out from it.
CACHED_BASELINES = 32
_price = lru_cache(CACHED_BASELINES)(prices.find)


@dataclass(frozen=True, eq=False)
class Impact:
    """A forecast under its scenario, beside the same forecast without it. Both have the latest recorded areas."""

    baseline: Forecast
    changed: Forecast
    price: Price

    @classmethod
    def of(cls, forecast: Forecast, inr_per_quintal: float | None = None) -> Impact:
        query = forecast.query
        baseline = _baseline(forecast.engine, replace(query, scenario=UNCHANGED)) if query.scenario else forecast
        return cls(baseline, forecast, _price(query.crop, query.year, inr_per_quintal))

    @property
    def change_t_ha(self) -> float:
        return self.changed.mean(self.changed.yield_t_ha - self.baseline.yield_t_ha)

    @property
    def change_pct(self) -> float:
        return 100 * self.change_t_ha / self.baseline.mean(self.baseline.yield_t_ha)

    @property
    def change_t(self) -> float:
        return self.change_t_ha * float(self.changed.series.area_ha.sum())

    @property
    def change_inr(self) -> float:
        return self.change_t * self.price.inr_per_tonne

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a district, the largest loss in tonnes first."""
        before, after, series = self.baseline.yield_t_ha, self.changed.yield_t_ha, self.changed.series
        change_t = (after - before) * series.area_ha
        rows = series[["district_code", "state", "district", "area_ha"]].assign(
            irrigated_share=self.baseline.drivers.irrigated_share,
            baseline_t_ha=before,
            scenario_t_ha=after,
            change_pct=100 * (after / before - 1),
            change_t=change_t,
            change_inr=change_t * self.price.inr_per_tonne,
            beyond_experience=self.changed.beyond_experience,
        )
        return rows.sort_values("change_t", kind="stable", ignore_index=True)

    def by_irrigation(self) -> dict[str, float]:
        """The effect of the scenario's weather alone, in percent, on a fully irrigated crop and on a rainfed one."""
        after_t_ha = _irrigated_yields(self.baseline, self.changed.drivers.weather)
        changes_pct = 100 * (after_t_ha / _irrigated_baselines(self.baseline) - 1)
        return dict(zip(IRRIGATED_SHARES, changes_pct.tolist(), strict=True))


def mean_with_band(forecast: Forecast) -> tuple[float, float, float]:
    """The place's yield and its bounds, in t/ha. A district without a recorded area still has them."""
    return forecast.total(None if forecast.series.area_ha.any() else np.ones(len(forecast.series))).per_hectare()


@lru_cache(CACHED_BASELINES)
def _baseline(engine: Engine, query: Query) -> Forecast:
    return engine.run(query)


@lru_cache(CACHED_BASELINES)
def _irrigated_baselines(baseline: Forecast) -> Floats:
    return _irrigated_yields(baseline, baseline.drivers.weather)


def _irrigated_yields(baseline: Forecast, weather: Weather) -> Floats:
    """The mean yield in this weather at each of `IRRIGATED_SHARES`."""
    plain = baseline.drivers
    variants = [
        replace(plain, weather=weather, added_irrigated_share=share - plain.irrigated_share)
        for share in IRRIGATED_SHARES.values()
    ]
    yields = baseline.yields_for(Drivers.join(variants), np.tile(np.arange(len(plain)), len(variants)))
    return np.array([baseline.mean(each) for each in yields.reshape(len(variants), -1)])
