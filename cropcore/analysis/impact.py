"""What a scenario changes: yield, tonnes and rupees, in all and district by district."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from cropcore.catalog import prices
from cropcore.catalog.prices import Price
from cropcore.forecast.engine import Engine
from cropcore.forecast.response import Response
from cropcore.forecast.result import Forecast

IRRIGATED_SHARES = {"irrigated": 1, "rainfed": 0}


@dataclass(frozen=True, eq=False)
class Impact:
    """A forecast under its scenario, beside the same forecast without it."""

    changed: Forecast
    price: Price
    response: Response  # of the baseline

    @classmethod
    def of(cls, engine: Engine, forecast: Forecast, inr_per_quintal: float | None = None) -> Impact:
        price = prices.find(forecast.query.crop, forecast.query.year, inr_per_quintal)
        return cls(forecast, price, engine.response(forecast.unchanged))

    @property
    def baseline(self) -> Forecast:
        return self.changed.unchanged

    @property
    def change_t_ha(self) -> float:
        return self.changed.mean(self.changed.yield_t_ha - self.baseline.yield_t_ha)

    @property
    def change_pct(self) -> float:
        return 100 * self.change_t_ha / self.baseline.mean(self.baseline.yield_t_ha)

    @property
    def change_t(self) -> float:
        return self.change_t_ha * float(self.changed.area_ha.sum())

    @property
    def change_inr(self) -> float:
        return self.change_t * self.price.inr_per_tonne

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a district, the largest loss in tonnes first."""
        before, after, area_ha = self.baseline.yield_t_ha, self.changed.yield_t_ha, self.changed.area_ha
        change_t = (after - before) * area_ha
        rows = self.changed.places.assign(
            area_ha=area_ha,
            irrigated_share=self.baseline.drivers.history.irrigated_share,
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
            replace(plain, weather=weather, added_irrigated_share=share - plain.history.irrigated_share)
            for weather in (plain.weather, self.changed.drivers.weather)
            for share in IRRIGATED_SHARES.values()
        ]
        before, after = self.response.means_t_ha(variants).reshape(2, -1)
        return dict(zip(IRRIGATED_SHARES, (100 * (after / before - 1)).tolist(), strict=True))
