"""A trial's forecasts beside what was observed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cropcore.arrays import Bools, Floats, Ints, positions
from cropcore.forecast.pipeline import Predictions
from cropcore.training import correlations
from cropcore.training.trials import Trial
from cropcore.uncertainty import conformal
from cropcore.uncertainty.distribution import Distribution


@dataclass(frozen=True, eq=False)
class Result:
    trial: Trial
    keys: Sequence[str]
    predictions: Predictions  # as the model made them
    distribution: Distribution

    @cached_property
    def crop(self) -> Ints:
        """Positions in `keys`."""
        return positions(self.keys, self.predictions.history.crop)

    @cached_property
    def error_t_ha(self) -> Floats:
        return self.trial.cases.observed_t_ha - self.distribution.centre_t_ha

    @cached_property
    def is_observed(self) -> Bools:
        return np.isfinite(self.error_t_ha)

    @cached_property
    def errors_by_crop_t_ha(self) -> list[Floats]:
        crop, error_t_ha = self.crop[self.is_observed], self.error_t_ha[self.is_observed].astype(np.float32)
        return np.split(error_t_ha[np.argsort(crop)], np.bincount(crop, minlength=len(self.keys)).cumsum()[:-1])

    @cached_property
    def score(self) -> Floats:
        """In the precision that a bundle keeps."""
        found = self.distribution
        return (
            conformal.scores(self.trial.cases.observed_t_ha, found.centre_t_ha, found.spread).astype("f2").astype("f4")
        )

    @cached_property
    def is_summed(self) -> Bools:
        """Totals are checked over the districts that were expected to grow the crop, and have a record of it."""
        return self.is_observed & (self.distribution.area_ha > 0)

    @cached_property
    def area_score(self) -> Floats:
        """Of the rows that are summed."""
        found, rows = self.distribution, self.is_summed
        return conformal.scores(self.trial.cases.observed_ha[rows], found.area_ha[rows], found.area_spread[rows])

    @cached_property
    def summed(self) -> Floats:
        """`correlations.summed`, with each error weighted by the tonnes that it is expected to make."""
        found, rows = self.distribution, self.is_summed
        spread = np.column_stack([each[rows].mean(axis=1) for each in (found.spread, found.area_spread)])
        spread_t = spread * (found.area_ha * found.centre_t_ha)[rows, None]
        scores = np.column_stack([self.score[rows], self.area_score])
        return correlations.summed(scores, spread_t, self.crop[rows], found.state[rows], len(self.keys))
