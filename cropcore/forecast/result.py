"""A set of district forecasts, as a plain value."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cropcore.arrays import Bools, Floats, Names
from cropcore.catalog import districts
from cropcore.features.drivers import Drivers
from cropcore.features.recent import Recent
from cropcore.forecast.query import Query
from cropcore.messages import Message
from cropcore.uncertainty import luck, totals
from cropcore.uncertainty.distribution import Distribution
from cropcore.uncertainty.totals import Draws, Total


@dataclass(frozen=True, eq=False)
class Forecast:
    """Arrays have one row a district, in the order of `places` and `table`."""

    query: Query
    drivers: Drivers  # with the as-of month and the scenario applied
    area_ha: Floats  # as expected when it was made; every total and mean is on these
    rests_on: Names  # 'forecast', or the state's 'advance' or 'final' estimate, or a 'reported' harvest
    distribution: Distribution
    drawn_level: float  # the query's level, unless ACI has moved it
    recent: Recent  # as it stood before the season; unknown for a past one until the records are downloaded
    beyond_experience: Bools
    is_backtest: bool  # a past season, forecast out of time: a scenario or explanation of it is hindsight
    basis: tuple[Message, ...]
    cause: Message | None  # what the weather so far has done to it
    cautions: tuple[Message, ...]
    without_scenario: Forecast | None = None

    def __len__(self) -> int:
        return len(self.area_ha)

    @property
    def unchanged(self) -> Forecast:
        return self if self.without_scenario is None else self.without_scenario

    @cached_property
    def places(self) -> pd.DataFrame:
        """`district_code`, `state` and `district`."""
        return districts.table().iloc[self.drivers.history.district, :2].reset_index()

    @property
    def borrowed(self) -> Bools:
        return self.drivers.history.borrowed

    @property
    def gap_years(self) -> np.ndarray:
        return np.ones(len(self), int) if self.is_backtest else self.drivers.gap_years

    @property
    def yield_t_ha(self) -> Floats:
        return self.distribution.centre_t_ha

    @property
    def production_t(self) -> float:
        return float(self.area_ha @ self.yield_t_ha)

    @cached_property
    def band_t_ha(self) -> tuple[Floats, Floats]:
        return self.distribution.band_t_ha(self.drawn_level, self.query.band == "constant")

    @property
    def distribution_t_ha(self) -> Floats:
        """[row, 199]: equally likely yields."""
        return self.distribution.yields_t_ha

    def chance_below(self, threshold_t_ha: Floats | float) -> Floats:
        return self.distribution.chance_below(threshold_t_ha)

    @cached_property
    def table(self) -> pd.DataFrame:
        """docs/reference.md describes the columns."""
        query, (lower, upper) = self.query, self.band_t_ha
        return pd.DataFrame(
            {
                "model": query.model,
                **{name: column.array for name, column in self.places.items()},
                "crop": query.crop.name,
                "season": query.crop.season,
                "year": query.year,
                "yield_t_ha": self.yield_t_ha,
                "lower_t_ha": lower,
                "upper_t_ha": upper,
                "area_ha": self.area_ha,
                "mean5_t_ha": self.recent.mean5_t_ha,
                "below_normal_probability": self.chance_below(self.recent.mean5_t_ha),
                "lead_months": (~self.drivers.weather.observed).sum(axis=1),
                "gap_years": self.gap_years,
                "borrowed": self.borrowed,
                "beyond_experience": self.beyond_experience,
            }
        )

    @property
    def table_with_change(self) -> pd.DataFrame:
        """With `unchanged_t_ha`, the forecast without its scenario, and `change_pct` from that."""
        before = self.unchanged.yield_t_ha
        ratio = self.yield_t_ha / np.where(before > 0, before, np.nan)
        return self.table.assign(unchanged_t_ha=before, change_pct=100 * (ratio - 1))

    def draws(self, count: int = luck.DRAWS, seed: int = 0, area_ha: ArrayLike | None = None) -> Draws:
        """Whole seasons. With one `count` and `seed`, any forecasts' draws can be added, column by column. The areas
        in `area_ha` are certain; where one is NaN, the forecast's own stands, with its error."""
        return self._draws(count, seed, np.ones(len(self), bool), self._given_ha(area_ha))

    def total(self, area_ha: ArrayLike | None = None) -> Total:
        """Its band is that of the summed `draws`, on the same areas. One district's on a given area is its row's."""
        given_ha = self._given_ha(area_ha)
        area = np.where(np.isnan(given_ha), self.area_ha, given_ha)
        production_t, is_sown = float(area @ self.yield_t_ha), area > 0
        if is_sown.sum() <= 1 and np.isfinite(given_ha[is_sown]).all():
            return Total(float(area.sum()), production_t, *(float(area @ t_ha) for t_ha in self.band_t_ha))
        drawn = self._draws(luck.DRAWS, 0, is_sown, given_ha)
        sums_t = np.einsum("rc,rc->c", drawn.area_ha, drawn.yield_t_ha)
        return Total(float(area.sum()), production_t, *map(float, totals.band(sums_t, production_t, self.query.level)))

    def _given_ha(self, area_ha: ArrayLike | None) -> Floats:
        return np.full(len(self), np.nan) if area_ha is None else np.asarray(area_ha, float)

    def _draws(self, count: int, seed: int, rows: Bools, given_ha: Floats) -> Draws:
        is_given = np.isfinite(given_ha)
        drawn = self.distribution.draws(count, seed, rows, fixed_area=is_given)
        drawn.area_ha[is_given[rows]] = given_ha[rows & is_given, None]
        return drawn

    @cached_property
    def area_shares(self) -> Floats:
        """Each district's weight in a mean. They are equal where none has an area, as a new district has not."""
        weights = self.area_ha if self.area_ha.any() else np.ones(len(self))
        return weights / weights.sum()

    def mean(self, values: ArrayLike) -> float:
        """One value a district, averaged by area. Those without an area may be NaN."""
        return float(self.area_shares @ np.where(self.area_shares > 0, values, 0))

    @cached_property
    def mean_with_band(self) -> tuple[float, float, float]:
        """The place's yield and its bounds, in t/ha."""
        return self.total(self.area_shares).per_hectare()
