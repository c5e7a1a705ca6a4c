"""What a scenario changes: yield, tonnes and rupees, in all and district by district."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.catalog import prices
from cropcore.catalog.prices import Price
from cropcore.features.drivers import Drivers
from cropcore.features.scenario import UNCHANGED
from cropcore.forecasting.result import Forecast

IRRIGATED_SHARES = {"irrigated": 1, "rainfed": 0}


@dataclass(frozen=True, eq=False)
class Impact:
    """A forecast under its scenario, beside the same forecast without it. Both have the latest recorded areas."""

    baseline: Forecast
    changed: Forecast
    price: Price

    @classmethod
    def of(cls, forecast: Forecast, inr_per_quintal: float | None = None) -> "Impact":
        query = forecast.query
        baseline = forecast.engine.run(replace(query, scenario=UNCHANGED)) if query.scenario else forecast
        return cls(baseline, forecast, prices.find(query.crop, query.year, inr_per_quintal))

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
        plain = self.baseline.drivers
        variants = [
            replace(plain, weather=forecast.drivers.weather, added_irrigated_share=share - plain.irrigated_share)
            for share in IRRIGATED_SHARES.values()
            for forecast in (self.baseline, self.changed)
        ]
        rows = np.tile(np.arange(len(plain)), len(variants))
        yields = self.baseline.yields_for(Drivers.join(variants), rows).reshape(len(IRRIGATED_SHARES), 2, -1)
        mean = self.baseline.mean
        return {
            name: 100 * (mean(after) / mean(before) - 1)
            for name, (before, after) in zip(IRRIGATED_SHARES, yields, strict=True)
        }


def mean_with_band(forecast: Forecast) -> tuple[float, float, float]:
    """The place's yield and its bounds, in t/ha. A district without a recorded area still has them."""
    if len(forecast.series) > 1 and forecast.series.area_ha.any():
        return forecast.total().per_hectare()
    lower, upper = forecast.band_t_ha
    return float(forecast.yield_t_ha.mean()), float(lower.mean()), float(upper.mean())
