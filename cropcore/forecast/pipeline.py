"""The stages of every forecast, live or backtested: drivers → model → bias → distribution."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cropcore.arrays import Floats, Ints, Rows
from cropcore.catalog import crops, districts
from cropcore.features.drivers import Drivers
from cropcore.features.history import Histories
from cropcore.uncertainty import horizons
from cropcore.uncertainty.calibration import TOTALS, Calibration
from cropcore.uncertainty.distribution import Distribution

# A spread is about a 90% half-width, which is this many standard errors.
SPREAD_PER_STANDARD_ERROR = 1.645


@dataclass(frozen=True, eq=False)
class Predictions(Rows):
    """Yields before their bias is taken out, the size of error to expect, and the areas known at the time."""

    history: Histories
    lead: Floats
    gap_years: Ints  # since the records end, whether or not the series itself has one in their last year
    area_ha: Floats
    yield_t_ha: Floats
    spread_t_ha: Floats  # [row, (down, up)]

    @classmethod
    def of(cls, drivers: Drivers, spread: Floats) -> Self:
        """At the baseline, with what a `Spread` says of the drivers."""
        history = drivers.history
        spread = np.hypot(spread, SPREAD_PER_STANDARD_ERROR * history.borrowing_error[:, None])
        return cls(
            history=history,
            lead=horizons.lead(drivers.weather),
            gap_years=drivers.year - history.known_through,
            area_ha=history.recent.last_area_ha * history.is_current,
            yield_t_ha=history.baseline_t_ha,
            spread_t_ha=history.baseline_t_ha[:, None] * spread,
        )

    def with_ratio(self, ratio: Floats) -> Self:
        """With what a model says of the drivers."""
        return replace(self, yield_t_ha=self.history.baseline_t_ha * ratio)

    def times(self, factor: Floats) -> Self:
        return replace(self, yield_t_ha=self.yield_t_ha * factor, spread_t_ha=self.spread_t_ha * factor[:, None])


def distribution(predictions: Predictions, calibration: Calibration) -> Distribution:
    history = predictions.history
    # Most rows share their crop and horizon, so each is looked up once.
    names, crop_number = np.unique(history.crop, return_inverse=True)
    horizon = (crop_number * 100 + predictions.gap_years) * len(horizons.LEADS) + predictions.lead
    _, first, group = np.unique(horizon, return_index=True, return_inverse=True)
    crop, lead, gap_years = history.crop[first], predictions.lead[first], predictions.gap_years[first]
    unbiased = predictions.times(calibration.bias_at(crop, lead, gap_years)[group])
    return Distribution(
        centre_t_ha=unbiased.yield_t_ha,
        spread_t_ha=unbiased.spread_t_ha,
        ceiling_t_ha=np.array([crops.by_key(name).ceiling_t_ha for name in names.tolist()])[crop_number],
        state=districts.state_numbers()[history.district],
        group=group,
        quantiles=calibration.quantiles_at(crop, lead, gap_years),
        total_margins=calibration.quantiles_at(np.full(len(crop), TOTALS), lead, gap_years).scaled,
    )
