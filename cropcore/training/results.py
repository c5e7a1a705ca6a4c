"""A trial's forecasts beside what was observed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints, positions
from cropcore.catalog import districts
from cropcore.forecast.pipeline import Predictions
from cropcore.training.trials import Trial
from cropcore.uncertainty import conformal, totals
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
    def score(self) -> Floats:
        """In the precision that a bundle keeps."""
        return conformal.scores(self.error_t_ha, self.distribution.spread_t_ha).astype(np.float16).astype(np.float32)

    @cached_property
    def totals(self) -> pd.DataFrame:
        """The `score` of each crop's sum in each state, and where `is_national` in India, over the districts that have
        a record, on the areas of the forecast."""
        rows, states = self.is_observed & (self.predictions.area_ha > 0), len(districts.states())
        area_ha, region = self.predictions.area_ha[rows], (self.crop * states + self.distribution.state)[rows]
        regions, in_region = np.unique(region, return_inverse=True)
        in_crop = np.unique(regions // states, return_inverse=True)[1]
        error_t = np.bincount(in_region, area_ha * self.error_t_ha[rows])
        spread_t = totals.combined(
            area_ha[:, None] * self.distribution.spread_t_ha[rows], in_region, totals.WITHIN_STATE
        )
        national_spread_t = totals.combined(spread_t, in_crop, totals.BETWEEN_STATES)
        score = conformal.scores(np.r_[error_t, np.bincount(in_crop, error_t)], np.r_[spread_t, national_spread_t])
        return pd.DataFrame({"score": score, "is_national": np.arange(len(score)) >= len(regions)})
