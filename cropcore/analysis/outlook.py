"""One crop's outlook in a state or India: area, yield, production and value, by district and summed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cropcore.analysis.origin import Origin
from cropcore.arrays import Bools, Floats
from cropcore.catalog import districts, prices
from cropcore.catalog.districts import District
from cropcore.catalog.prices import Price
from cropcore.catalog.units import as_number
from cropcore.errors import InputError
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast

LOSSES_PCT = (10, 33, 50)
# A little more than Kachchh, the largest district.
MAX_AREA_HA = 5_000_000
# A typed area is doubtful if it is both this many times the expected one, or as much less, and this far from it.
DOUBTFUL_RATIO, DOUBTFUL_HA = 3, 10_000
type Areas = Mapping[Any, float | str]


def loss_column(loss_pct: int) -> str:
    return f"loss_over_{loss_pct}_probability"


@dataclass(frozen=True, eq=False)
class Outlook:
    """`edited_ha` holds the user's sown areas by district code; the other districts keep the forecast's own."""

    forecast: Forecast
    edited_ha: Mapping[int, float]
    price: Price
    bundle: Bundle
    origin: Origin

    @classmethod
    def of(
        cls, engine: Engine, forecast: Forecast, areas_ha: Areas | None = None, inr_per_quintal: float | None = None
    ) -> Outlook:
        """`areas_ha` is by district name or code. The price is the support price unless one is given."""
        query = forecast.query
        if not isinstance(areas_ha := {} if areas_ha is None else areas_ha, Mapping | pd.Series):
            raise InputError("outlook.areas_by_district", field="area")
        edited_ha = dict(_checked_area(forecast, name, area_ha) for name, area_ha in areas_ha.items())
        price = prices.find(query.crop, query.year, inr_per_quintal)
        return cls(forecast, edited_ha, price, engine.bundle, Origin.of(engine, query.model))

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a district. docs/estimate.md describes the columns."""
        forecast, history = self.forecast, self.forecast.recent
        rows = forecast.table.drop(columns=["below_normal_probability", "beyond_experience"])
        edited_ha, mean5_t_ha = rows.district_code.map(self.edited_ha).astype(float), rows.mean5_t_ha.to_numpy()
        has_last = np.isfinite(history.last_t_ha)
        area_ha, last_area_ha = edited_ha.fillna(rows.area_ha), np.where(has_last, history.last_area_ha, np.nan)
        return rows.assign(
            area_ha=area_ha,
            area_edited=edited_ha.notna(),
            production_t=area_ha * rows.yield_t_ha,
            lower_t=area_ha * rows.lower_t_ha,
            upper_t=area_ha * rows.upper_t_ha,
            value_inr=area_ha * rows.yield_t_ha * self.price.inr_per_tonne,
            last_year=pd.Series(history.last_year).where(has_last).astype("Int64"),
            last_area_ha=last_area_ha,
            last_t_ha=history.last_t_ha,
            last_production_t=last_area_ha * history.last_t_ha,
            mean5_production_t=area_ha * rows.mean5_t_ha,
            change_from_last_pct=_change_pct(rows.yield_t_ha, history.last_t_ha),
            change_from_mean5_pct=_change_pct(rows.yield_t_ha, rows.mean5_t_ha),
            **{loss_column(pct): forecast.chance_below(mean5_t_ha * (1 - pct / 100)) for pct in LOSSES_PCT},
            scenario=forecast.query.scenario.describe(),
        )

    @cached_property
    def total(self) -> pd.Series:
        """The sum of districts under the names of `table`, with the calibrated band of a total."""
        return pd.Series(self._summed(np.ones(len(self.table), bool)))

    @cached_property
    def states(self) -> pd.DataFrame:
        """Each state's sum of districts, largest harvest first."""
        state = self.table.state.to_numpy()
        rows = pd.DataFrame([{"state": name, **self._summed(state == name)} for name in np.unique(state)])
        return rows.sort_values("production_t", ascending=False, ignore_index=True)

    @cached_property
    def scenario_change_t(self) -> float:
        """What the scenario adds to the total."""
        return float(self.table.area_ha.to_numpy() @ (self.forecast.yield_t_ha - self.forecast.unchanged.yield_t_ha))

    @property
    def doubtful_areas(self) -> pd.DataFrame:
        """`district`, `area_ha` and `expected_ha`, where a digit may have slipped. Nothing sown is no slip."""
        rows = self.table[["district", "area_ha"]].assign(expected_ha=self.forecast.area_ha)
        low, high = np.sort(rows[["area_ha", "expected_ha"]].to_numpy().T, axis=0)
        return rows[(high > DOUBTFUL_RATIO * low) & (high - low > DOUBTFUL_HA) & (rows.area_ha > 0)]

    @property
    def has_history(self) -> bool:
        """A past season has no last record or five-year mean until the records are downloaded."""
        return bool(self.table.mean5_t_ha.notna().any())

    def watch_list(self, loss_pct: int = LOSSES_PCT[0]) -> pd.DataFrame:
        """Districts by their chance of yielding over `loss_pct` less than their five-year mean, likeliest first."""
        if loss_pct not in LOSSES_PCT:
            raise InputError("outlook.unknown_loss", field="loss", losses=LOSSES_PCT, loss=loss_pct)
        order = [*dict.fromkeys(map(loss_column, (loss_pct, *LOSSES_PCT))), "area_ha"]
        sown = self.table[~(self.table.area_edited & (self.table.area_ha == 0))]
        return sown.dropna(subset="mean5_t_ha").sort_values(order, ascending=False, ignore_index=True)

    @cached_property
    def _figures(self) -> dict[str, Floats]:
        names = ("area_ha", "mean5_production_t", "last_area_ha", "last_production_t")
        return {name: self.table[name].to_numpy(float) for name in names}

    def _summed(self, is_counted: Bools) -> dict[str, float]:
        def summed(name: str) -> float:
            values = self._figures[name][is_counted]
            return float(np.nansum(values)) if np.isfinite(values).any() else np.nan

        area_ha = self._figures["area_ha"] * is_counted
        # Production's range also allows for error in the areas that were not typed.
        total = self.forecast.total(np.where(is_counted & ~self.table.area_edited, np.nan, area_ha))
        yield_t_ha, lower_t_ha, upper_t_ha = self.forecast.total(area_ha).per_hectare()
        sums = {name: summed(name) for name in self._figures}
        last_t_ha = sums["last_production_t"] / (sums["last_area_ha"] or np.nan)
        mean5_t_ha = sums["mean5_production_t"] / (total.area_ha or np.nan)
        return sums | {
            "yield_t_ha": yield_t_ha,
            "lower_t_ha": lower_t_ha,
            "upper_t_ha": upper_t_ha,
            "production_t": total.production_t,
            "lower_t": total.lower_t,
            "upper_t": total.upper_t,
            "value_inr": total.production_t * self.price.inr_per_tonne,
            "last_t_ha": last_t_ha,
            "mean5_t_ha": mean5_t_ha,
            "change_from_last_pct": _change_pct(yield_t_ha, last_t_ha),
            "change_from_mean5_pct": _change_pct(yield_t_ha, mean5_t_ha),
        }


def _change_pct(value: Any, reference: Any) -> Any:
    return 100 * (value / reference - 1)


def _checked_area(forecast: Forecast, name: str | int, typed: float | str) -> tuple[int, float]:
    query, district = forecast.query, districts.find(name, forecast.query.state)
    if district.code not in forecast.places.district_code.to_numpy():
        raise InputError("outlook.district_absent", field="area", district=district.name, crop=query.crop)
    return district.code, checked_area_ha(district, typed, "area")


def checked_area_ha(district: District, typed: float | str, field: str) -> float:
    if np.isnan(area_ha := as_number(typed)):
        raise InputError("outlook.area_not_a_number", field=field, district=district.name, text=str(typed)[:40])
    if not 0 <= area_ha <= MAX_AREA_HA:
        raise InputError("outlook.area_out_of_range", field=field, district=district.name, limit=MAX_AREA_HA)
    return area_ha
