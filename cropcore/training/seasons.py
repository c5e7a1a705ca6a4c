"""Every season to learn from or forecast, each described only by the evidence that there was before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints, Rows
from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence import Evidence, records
from cropcore.evidence.climate import NORMAL_YEARS
from cropcore.evidence.estimates import FINAL, OFFICIAL_LEVEL_YEAR
from cropcore.features.drivers import Drivers
from cropcore.features.effects import Effects
from cropcore.features.history import Histories
from cropcore.features.inputs import Inputs
from cropcore.features.panel import Panel
from cropcore.models.contract import Examples
from cropcore.uncertainty import horizons

FIRST_TRAINING_YEAR = FIRST_YEAR + 3
FIRST_FOLD = NORMAL_YEARS[-1] + 1
LONG_GAP_SHARE = 1 / 6
LONG_GAP_WEIGHT = 0.3
MAX_RATIO = 2.5
MAX_WEIGHT = 6
FULL_WEIGHT_HA = 1000
SETTLED_RECORDS = 5


@dataclass(frozen=True, eq=False)
class Cases(Rows):
    """Series to forecast `gap` years after the records end, and what was then published, or NaN.
    `target_t_ha` is that yield once cleaned, and NaN where it is nothing to learn from."""

    history: Histories
    year: Ints
    gap: Ints
    observed_t_ha: Floats
    observed_ha: Floats
    target_t_ha: Floats

    @property
    def is_scored(self) -> Bools:
        """The benchmark's rule. Smaller and newer series are forecast too, but not scored."""
        is_settled = (self.observed_ha >= FULL_WEIGHT_HA) & (self.history.record_count >= SETTLED_RECORDS)
        return is_settled & np.isfinite(self.observed_t_ha)


class Seasons:
    """Fold Y learns from the years before Y, and forecasts Y and the three years after it."""

    def __init__(self, evidence: Evidence, crops: Sequence[Crop]) -> None:
        self.evidence, self.crops, self.keys = evidence, crops, [crop.key for crop in crops]
        self.records = evidence.require_records("errors.for_training")
        self.last_year = int(self.records.year.max())
        # The last fold has no year left to test on: it makes the final model.
        self.folds = range(FIRST_FOLD, self.last_year + 2)
        self.tests, self._summaries = cache(self._tests), cache(self._summarise)
        self._restated = cache(self._restate)

    def effects(self, fold: int) -> Effects:
        return self._summaries(fold)[0]

    def histories(self, fold: int, year: int | None = None) -> Histories:
        """On the level of the `year` to forecast, which by default is the fold's own."""
        return self._restated(fold) if (year or fold) >= OFFICIAL_LEVEL_YEAR else self._summaries(fold)[1]

    def drivers(self, cases: Cases) -> Drivers:
        return Drivers.of(cases.history, cases.year, self.evidence)

    def drivers_by_lead(self, cases: Cases) -> list[Drivers]:
        drivers = self.drivers(cases)
        return [drivers.with_weather(weather) for weather in horizons.at_each_lead(drivers.weather)]

    def examples(self, fold: int) -> Examples:
        """All that a fold may learn from."""
        known = self._training[0].year < fold
        cases, drivers, inputs = (rows[known] for rows in self._training)
        ratio = np.minimum(cases.target_t_ha / cases.history.baseline_t_ha, MAX_RATIO).astype(np.float32)
        return Examples(drivers, inputs, ratio, _weights(cases), cases.year)

    def training_cases(self, fold: int) -> Cases:
        """Those of `examples`."""
        return self._training[0][self._training[0].year < fold]

    def _summarise(self, fold: int) -> tuple[Effects, Histories]:
        known = self.evidence.until(fold)
        panels = [Panel.of(crop, known) for crop in self.crops]
        # Earlier years only ever make training rows, and share the first fold's effects.
        effects = Effects.fit(panels) if fold >= FIRST_FOLD else self.effects(FIRST_FOLD)
        return effects, Histories.join([Histories.of(panel, effects) for panel in panels if len(panel)])

    def _restate(self, fold: int) -> Histories:
        known = self.evidence.until(fold).on_level_of(OFFICIAL_LEVEL_YEAR)
        panels = [Panel.of(crop, known) for crop in self.crops]
        return Histories.join([Histories.of(panel, self.effects(fold)) for panel in panels if len(panel)])

    def _tests(self, fold: int) -> Cases:
        """Each series that was current, or that turned out to have a record, at each gap in turn. The states' backtest
        goes on for as long as they have final estimates."""
        published, estimates, found = self._summaries(fold)[1], self.evidence.estimates, []
        for gap in horizons.GAPS:
            year, history = fold - 1 + gap, published
            has_final = gap == horizons.USUAL_GAP and (estimates.status[estimates.year == year] == FINAL).any()
            if is_tested := year <= self.last_year or has_final:
                history = self.histories(fold, year)
            # The naive methods, which skill is measured against, take the yields as they were published.
            history = replace(history, recent=replace(published.recent, last_area_ha=history.recent.last_area_ha))
            years, gaps = np.full(len(history), year), np.full(len(history), gap)
            keys = pd.MultiIndex.from_arrays([history.crop, history.district, years])
            cases = Cases(history, years, gaps, *self._outcomes.reindex(keys).to_numpy().T)
            found.append(cases[is_tested & (history.is_current | np.isfinite(cases.observed_ha))])
        return Cases.join(found)

    @cached_property
    def _outcomes(self) -> pd.DataFrame:
        targets = self.evidence.cleaned.query("is_measured").set_index(records.KEY).yield_t_ha.rename("target_t_ha")
        rows = self.records.join(targets, on=records.KEY).merge(records.crop_table())
        # A published yield is scored as it stands, unless no harvest could give it.
        rows["yield_t_ha"] = rows.yield_t_ha.where(rows.yield_t_ha.between(rows.floor_t_ha, rows.ceiling_t_ha))
        keys = [rows.crop_key, districts.positions(rows.district_code), rows.year]
        return rows.set_index(keys)[["yield_t_ha", "area_ha", "target_t_ha"]]

    @cached_property
    def _training(self) -> tuple[Any, ...]:
        parts = []
        for fold in range(FIRST_TRAINING_YEAR, self.last_year + 1):
            cases = self.tests(fold) if fold in self.folds else self._tests(fold)
            # Chosen by a hash of the row's own key, so that no other year's records change the choice.
            key = pd.DataFrame({"crop": cases.history.crop, "place": cases.history.district, "year": cases.year})
            lot = pd.util.hash_pandas_object(key.assign(gap=cases.gap), index=False).to_numpy() / 2**64
            parts.append(cases[np.isfinite(cases.target_t_ha) & ((cases.gap == 1) | (lot < LONG_GAP_SHARE))])
        drivers = [self.drivers(cases) for cases in parts if len(cases)]
        return Cases.join(parts), Drivers.join(drivers), Inputs.join([Inputs.of(each[:]) for each in drivers])


def _weights(cases: Cases) -> Floats:
    """Squared error in t/ha, with each crop in its own scale, and less trust in small or new series."""
    history, crop = cases.history, np.unique(cases.history.crop, return_inverse=True)[1]
    size = np.bincount(crop)
    weight = (history.baseline_t_ha / (np.bincount(crop, history.baseline_t_ha) / size)[crop]) ** 2
    weight *= np.minimum(cases.observed_ha / FULL_WEIGHT_HA, 1)
    weight *= np.where(history.record_count < SETTLED_RECORDS, 0.4, 1) * np.where(cases.gap > 1, LONG_GAP_WEIGHT, 1)
    weight /= (np.bincount(crop, weight) / np.sqrt(size))[crop] + 1e-12
    return np.minimum(weight / weight.mean(), MAX_WEIGHT).astype(np.float32)
