"""The yields that a set of districts may have. Every headline, range, chance and total is read from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from scipy.special import ndtr

from cropcore.arrays import Floats, Ints
from cropcore.uncertainty import conformal, totals
from cropcore.uncertainty.conformal import STEPS, Quantiles
from cropcore.uncertainty.totals import Total


@dataclass(frozen=True, eq=False)
class Distribution:
    """Rows of one crop and horizon share their quantiles: `group` is each row's position in `quantiles`."""

    centre_t_ha: Floats
    spread_t_ha: Floats  # [row, (down, up)]
    ceiling_t_ha: Floats
    state: Ints
    group: Ints
    quantiles: Quantiles
    total_margins: Floats  # [group, level], for a sum of districts

    def band_t_ha(self, level: float, constant: bool = False) -> tuple[Floats, Floats]:
        """At `level` percent: scaled to each district or, as in the paper, of one width for the crop."""
        margin = conformal.margin_at(self.quantiles.constant_t_ha if constant else self.quantiles.scaled, level)
        spread = np.sign(self.spread_t_ha) if constant else self.spread_t_ha
        return conformal.band(self.centre_t_ha, spread, margin[self.group], self.ceiling_t_ha)

    @cached_property
    def yields_t_ha(self) -> Floats:
        """[row, conformal.PROBABILITIES]: equally likely yields, in rising order."""
        scores = self.quantiles.signed[self.group]
        return conformal.outcomes(self.centre_t_ha, self.spread_t_ha, scores, self.ceiling_t_ha)

    def chance_below(self, threshold_t_ha: Floats | float) -> Floats:
        """Halfway between two of `yields_t_ha`, so never exactly 0 or 1; NaN where the threshold is."""
        limit = np.reshape(threshold_t_ha, (-1, 1))
        return np.where(np.isnan(limit[:, 0]), np.nan, ((self.yields_t_ha < limit).sum(axis=1) + 0.5) / STEPS)

    def draws_t_ha(self, luck: Floats) -> Floats:
        """The yields that standard normal `luck` [row, count] stands for."""
        return np.take_along_axis(self.yields_t_ha, (ndtr(luck) * (STEPS - 1)).astype(int).clip(0, STEPS - 2), axis=1)

    def total(self, area_ha: Floats, level: float) -> Total:
        """Its band is calibrated on past totals, at the horizon of most of the rows."""
        production_t, ceiling_t = (np.atleast_1d(area_ha @ t_ha) for t_ha in (self.centre_t_ha, self.ceiling_t_ha))
        margin = conformal.margin_at(self.total_margins[np.bincount(self.group).argmax()], level)
        spread_t = totals.spread(area_ha[:, None] * self.spread_t_ha, self.state)
        lower_t, upper_t = conformal.band(production_t, spread_t, margin, ceiling_t)
        return Total(float(area_ha.sum()), production_t.item(), lower_t.item(), upper_t.item())
