"""Every season to learn from or forecast, each described only by what was on record before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence.climate import NORMAL_YEARS, Climate
from cropcore.evidence.farms import Farms
from cropcore.evidence.records import crop_table
from cropcore.features import history
from cropcore.features.drivers import Drivers
from cropcore.features.effects import Effects
from cropcore.features.inputs import MAX_GAP_YEARS, Inputs
from cropcore.features.panel import Panel
from cropcore.models.contract import Examples

FIRST_ORIGIN = FIRST_YEAR + 2
FIRST_FOLD = NORMAL_YEARS[-1] + 1
LONG_GAP_SHARE = 1 / 6
LONG_GAP_WEIGHT = 0.3
MAX_RATIO = 2.5
MAX_WEIGHT = 6
FULL_WEIGHT_HA = 1000
SETTLED_RECORDS = 5


@dataclass(frozen=True, eq=False)
class Seasons:
    """An *origin* is the last year on record. Fold Y learns from years before Y, and forecasts from origin Y - 1."""

    records: pd.DataFrame
    climate: Climate
    farms: Farms
    crops: Sequence[Crop]

    @property
    def last_year(self) -> int:
        return int(self.records.year.max())

    @property
    def folds(self) -> range:
        """The last fold has no year left to test on: it makes the final model."""
        return range(FIRST_FOLD, self.last_year + 2)

    @cached_property
    def panels(self) -> list[Panel]:
        return [Panel.of(crop, self.records, self.climate) for crop in self.crops]

    @cached_property
    def effects(self) -> dict[int, Effects]:
        """By origin. Earlier origins, which only ever make training rows, share the first fold's."""
        return {fold - 1: Effects.fit(self._panels_through(fold - 1), self.farms) for fold in self.folds}

    @cached_property
    def histories(self) -> pd.DataFrame:
        """`history.summarise` at each `origin`."""
        return pd.concat(
            [
                history.summarise(panel, self.effects[max(origin, FIRST_FOLD - 1)], self.farms).assign(origin=origin)
                for origin in range(FIRST_ORIGIN, self.last_year + 1)
                for panel in self._panels_through(origin)
            ],
            ignore_index=True,
        )

    @cached_property
    def current(self) -> pd.DataFrame:
        latest = self.histories[self.histories.origin == self.last_year].drop(columns="origin")
        return history.current(latest, self.records)

    @cached_property
    def cases(self) -> pd.DataFrame:
        """Histories with a `year` one to four after their origin (`gap`), and what was then observed, if anything."""
        outcomes = self.records.merge(crop_table()).assign(
            district_index=lambda r: districts.positions(r.district_code)
        )
        outcomes = outcomes.rename(columns={"yield_t_ha": "observed_t_ha", "area_ha": "observed_ha"})
        series = ["crop_index", "district_index"]
        cases = self.histories.merge(pd.DataFrame({"gap": range(1, MAX_GAP_YEARS + 1)}), how="cross")
        cases = cases.assign(year=cases.origin + cases.gap).query("year <= @self.last_year")
        cases = cases.merge(outcomes[[*series, "year", "observed_t_ha", "observed_ha"]], how="left")
        # A season with no record is still forecast, so that a current series can show every past year.
        is_current = pd.MultiIndex.from_frame(cases[series]).isin(pd.MultiIndex.from_frame(self.current[series]))
        return cases[cases.observed_t_ha.notna() | (is_current & (cases.gap == 1))].reset_index(drop=True)

    def tests(self, fold: int | None = None) -> pd.DataFrame:
        """The cases that a fold forecasts or, by default, those of every fold in turn."""
        if fold is None:
            return pd.concat([self.tests(fold) for fold in self.folds], ignore_index=True)
        return self.cases[self.cases.origin == fold - 1]

    def drivers(self, cases: pd.DataFrame) -> Drivers:
        return Drivers.of(cases, cases.year.to_numpy(), self.climate, self.farms)

    def examples(self, fold: int) -> Examples:
        """All that a fold may learn from."""
        known = (self._training_cases.year < fold).to_numpy()
        cases = self._training_cases[known]
        ratio = np.minimum(cases.observed_t_ha / cases.baseline_t_ha, MAX_RATIO).to_numpy(np.float32)
        return Examples(self._training_inputs[known], ratio, _weights(cases), cases.year.to_numpy())

    @cached_property
    def _training_cases(self) -> pd.DataFrame:
        cases = self.cases[self.cases.observed_t_ha.notna()]
        # Chosen by a hash of the row's own key, so that no other year's records change the choice.
        lot = pd.util.hash_pandas_object(cases[["crop_index", "district_index", "year", "gap"]], index=False) / 2**64
        return cases[(cases.gap == 1) | (lot < LONG_GAP_SHARE)]

    @cached_property
    def _training_inputs(self) -> Inputs:
        return Inputs.of(self.drivers(self._training_cases))

    def _panels_through(self, year: int) -> list[Panel]:
        return [known for panel in self.panels if len((known := panel.through(year)).district)]


def is_scored(cases: pd.DataFrame) -> pd.Series:
    """The benchmark's rule. Smaller and newer series are forecast too, but not scored."""
    return (cases.observed_ha >= FULL_WEIGHT_HA) & (cases.record_count >= SETTLED_RECORDS)


def _weights(cases: pd.DataFrame) -> Floats:
    """Squared error in t/ha, with each crop in its own scale, and less trust in small or new series."""
    by_crop = cases.crop_index
    weight = (cases.baseline_t_ha / cases.baseline_t_ha.groupby(by_crop).transform("mean")) ** 2
    weight *= np.minimum(cases.observed_ha.fillna(cases.area_ha) / FULL_WEIGHT_HA, 1)
    weight *= np.where(cases.record_count < SETTLED_RECORDS, 0.4, 1)
    weight *= np.where(cases.gap > 1, LONG_GAP_WEIGHT, 1)
    weight /= weight.groupby(by_crop).transform("mean") * np.sqrt(weight.groupby(by_crop).transform("size"))
    return np.minimum(weight / weight.mean(), MAX_WEIGHT).to_numpy(np.float32)
