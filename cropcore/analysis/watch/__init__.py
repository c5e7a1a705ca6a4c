"""The crop watch: where losses are building in the crops now in the ground. docs/watch.md defines each figure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from cropcore.analysis.origin import Origin
from cropcore.analysis.outlook import loss_column
from cropcore.analysis.watch import losses
from cropcore.analysis.watch import period as periods
from cropcore.analysis.watch.period import Period
from cropcore.catalog import crops, districts, prices
from cropcore.catalog.units import rainfall_class
from cropcore.errors import InputError
from cropcore.evidence import climate
from cropcore.evidence.climate import Climate
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query

LIKELY = 0.5
# A district passes a threshold when crops on this much of its land are likely to: a few fields do not name it.
MIN_AREA_HA = 1000
FOODGRAINS = ("cereals", "pulses")
PLACE = ["district_code", "state", "district"]
COLUMNS = [
    *PLACE, "crop", "season", "year", "stage", "area_ha", "mean5_t_ha", "yield_t_ha", "lower_t_ha", "upper_t_ha",
    "loss_pct", "loss_t", "loss_inr", *map(loss_column, losses.THRESHOLDS_PCT), "change_t", "change_inr", "cause",
    "rain_pct", "rain_class", "recent_rain_pct", "beyond_experience",
]  # fmt: skip


def area_column(loss_pct: int) -> str:
    return f"area_over_{loss_pct}_ha"


@dataclass(frozen=True, eq=False)
class Watch:
    """`rows` are `losses.of_crop`'s, with each one's `inr_per_tonne`: NaN for a crop that has no price."""

    state: str | None
    period: Period
    origin: Origin
    own_prices: dict[str, float]
    climate: Climate
    rows: pd.DataFrame

    @classmethod
    def of(
        cls,
        engine: Engine,
        state: str | None,
        period: Period,
        model: str,
        inr_per_quintal: Mapping[str, float | str] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Self:
        """`inr_per_quintal` replaces support prices, by the crop's name."""
        own = prices.checked(inr_per_quintal)
        place = Query(engine.bundle.crops[0], state, None, period.year, model, as_of=period.as_of)
        asked = [replace(place, crop=c, year=year) for c in engine.bundle.crops for year in period.years_of(c, state)]
        grown, parts = [query for query in asked if len(engine.histories(query))], []
        for done, query in enumerate(grown, 1):
            price = prices.find(query.crop, query.year, own.get(query.crop.name))
            parts.append(losses.of_crop(engine, query, period.since).assign(inr_per_tonne=price.inr_per_tonne))
            if progress:
                progress(done, len(grown))
        if not any(map(len, parts)):
            raise InputError("watch.nothing_sown", field="as_of", place=place.place, month=period.as_of)
        origin, source = Origin.of(engine, model), engine.series.offline.climate
        return cls(state, period, origin, own, source, pd.concat(parts, ignore_index=True))

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a district and crop, the largest loss in rupees first. Losses without a price follow, by tonnes."""
        rows = self._valued.join(self._rain[["rain_pct", "rain_class", "recent_rain_pct"]], on="district_code")
        ranked = rows.assign(rank_inr=rows.loss_inr.fillna(0)).sort_values(
            ["rank_inr", "loss_t", loss_column(losses.THRESHOLDS_PCT[0])], ascending=False, ignore_index=True
        )
        return ranked[COLUMNS]

    @cached_property
    def districts(self) -> pd.DataFrame:
        """Each one's crops together, with the `crop` that loses most and the `cause` that moved most."""
        rows = self.table
        worst = rows[rows.loss_t > 0].drop_duplicates("district_code").set_index("district_code")
        worst = worst[["crop", "season", "stage", "loss_t"]].rename(columns={"loss_t": "crop_loss_t"})
        return self._summed(PLACE).join(worst, on="district_code").join(self._rain, on="district_code")

    @cached_property
    def crops(self) -> pd.DataFrame:
        """Each one's districts together, at the `stage` of most of its area."""
        keys, rows = ["crop", "season"], self._valued
        stage = _largest(rows.groupby([*keys, "stage"]).area_ha.sum())
        tonnes = rows.groupby(keys)[["normal_t", "loss_t", "change_t"]].sum()
        found = self._summed(keys).join(tonnes, on=keys).join(stage, on=keys)
        found = found.assign(loss_pct=100 * found.loss_t / found.normal_t)
        return found.sort_values(["loss_inr", "loss_t"], ascending=False, ignore_index=True)

    @cached_property
    def states(self) -> pd.DataFrame:
        rain = self.districts.groupby("state")[["rain_mm", "normal_rain_mm", "area_ha"]].apply(_mean_rain_pct)
        return self._summed(["state"]).join(rain.rename("rain_pct"), on="state")

    @cached_property
    def total(self) -> pd.Series:
        """The place's sums, and its `rain_pct`, weighted by the area sown."""
        total = self._summed(["model"]).iloc[0]
        return pd.concat([total, pd.Series({"rain_pct": _mean_rain_pct(self.districts)})])

    def likely_over(self, loss_pct: int) -> pd.DataFrame:
        """The districts that are likely to pass one of the thresholds, the largest area first, with those `crops`."""
        if loss_pct not in losses.THRESHOLDS_PCT:
            raise InputError("outlook.unknown_loss", field="loss", losses=losses.THRESHOLDS_PCT, loss=loss_pct)
        rows = self.table[self.table[loss_column(loss_pct)] >= LIKELY].sort_values("area_ha", ascending=False)
        named = rows.groupby("district_code").crop.unique().rename("crops")
        found = self.districts[self.districts[area_column(loss_pct)] >= MIN_AREA_HA].join(named, on="district_code")
        return found.sort_values(area_column(loss_pct), ascending=False, ignore_index=True)

    @property
    def temperature_until(self) -> int:
        return min(self.period.as_of, periods.last_observed(self.climate, self.state, climate.TEMPERATURE))

    @property
    def is_apportioned(self) -> bool:
        """Whether some month's rain was shared out from the total of a longer period."""
        span, district = np.arange(self.period.rain_from, self.period.as_of + 1), districts.positions(self._rain.index)
        return bool(
            self.climate.apportioned_during(district, np.tile(span, (len(district), 1)))[..., climate.RAIN].any()
        )

    @cached_property
    def _valued(self) -> pd.DataFrame:
        rows, groups = self.rows, {crop.name: crop.group for crop in crops.table()}
        normal_t, price = rows.area_ha * rows.mean5_t_ha, rows.inr_per_tonne
        return rows.assign(
            model=self.origin.model,
            normal_t=normal_t,
            normal_inr=normal_t * price,
            loss_inr=rows.loss_t * price,
            gain_inr=(rows.area_ha * rows.yield_t_ha - normal_t).clip(lower=0) * price,
            change_inr=rows.change_t * price,
            foodgrain_loss_t=rows.loss_t * rows.crop.map(groups).isin(FOODGRAINS),
            **{area_column(pct): rows.area_ha * (rows[loss_column(pct)] >= LIKELY) for pct in losses.THRESHOLDS_PCT},
        )

    @cached_property
    def _rain(self) -> pd.DataFrame:
        """By district code: since 1 June and, as `recent_rain_pct`, since the earlier date."""
        codes, period = self.rows.district_code.unique(), self.period
        district = districts.positions(codes)
        fell_mm, normal_mm = periods.rain_mm(self.climate, district, period.rain_from, period.as_of)
        rain = pd.DataFrame({"rain_mm": fell_mm, "normal_rain_mm": normal_mm}, codes)
        rain["rain_pct"] = 100 * (rain.rain_mm / rain.normal_rain_mm - 1)
        return rain.assign(
            rain_class=rain.rain_pct.map(rainfall_class, na_action="ignore"),
            recent_rain_pct=periods.rain_pct(self.climate, district, period.since + 1, period.as_of),
        )

    def _summed(self, keys: list[str]) -> pd.DataFrame:
        """Tonnes of unlike crops are never added, so a group's loss is in rupees, and in tonnes of foodgrains."""
        rows, areas = self._valued, [area_column(pct) for pct in losses.THRESHOLDS_PCT]
        figures = ["area_ha", "normal_inr", "loss_inr", "gain_inr", "foodgrain_loss_t", "change_inr", *areas]
        sums = rows.groupby(keys)[figures].sum(min_count=1)
        # The cause that did most in the direction in which the whole group moved.
        along = rows.change_inr.fillna(rows.change_t * 1e-9)
        along *= np.sign(along.groupby([rows[key] for key in keys]).transform("sum"))
        moved = rows.assign(along=along)[(rows.cause != "") & (along > 0)]
        cause = _largest(moved.groupby([*keys, "cause"]).along.sum())
        found = sums.assign(loss_pct=100 * sums.loss_inr / sums.normal_inr).reset_index().join(cause, on=keys)
        return found.fillna({"cause": ""}).sort_values(["loss_inr", "area_ha"], ascending=False, ignore_index=True)


def _largest(sums: pd.Series) -> pd.Series:
    """For each group of the other levels, the value of the last level that has the largest sum."""
    *keys, name = sums.index.names
    return sums.sort_values(ascending=False).reset_index().drop_duplicates(keys).set_index(keys)[name]


def _mean_rain_pct(rows: pd.DataFrame) -> float:
    weight = rows.area_ha + 1e-9
    return float(100 * ((weight * rows.rain_mm).sum() / ((weight * rows.normal_rain_mm).sum() or np.nan) - 1))
