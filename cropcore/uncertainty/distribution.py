"""The harvests that a set of districts may have. Every headline, range, chance and total is read from it."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from cropcore.arrays import Bools, Floats, Ints, Names
from cropcore.catalog import districts
from cropcore.uncertainty import conformal, luck
from cropcore.uncertainty.conformal import STEPS, Quantiles
from cropcore.uncertainty.luck import Sharing
from cropcore.uncertainty.totals import Draws

# A normal draw's column among equally likely outcomes is looked up in steps of 1/_FINENESS, out to ±_REACH.
_FINENESS, _REACH = 256, 3
_COLUMNS = np.array(
    [NormalDist().cdf((step + 0.5) / _FINENESS - _REACH) * (STEPS - 1) for step in range(2 * _REACH * _FINENESS)]
).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Distribution:
    """The centre is the median. Rows of one crop and horizon are a `group`: a position in the last three fields."""

    district: Ints
    centre_t_ha: Floats
    spread: Floats  # [row, (down, up)], as `conformal.scores` takes it; 0 for what is certain
    ceiling_t_ha: Floats
    area_ha: Floats
    area_spread: Floats
    settled: Floats  # the share of the error in the state's sum that an official estimate has taken away
    group: Ints
    crop: Names
    quantiles: Quantiles
    sharing: Sharing

    @cached_property
    def state(self) -> Ints:
        return districts.state_numbers()[self.district]

    def band_t_ha(self, level: float, constant: bool = False) -> tuple[Floats, Floats]:
        """At `level` percent: scaled to each district or, as in the paper, of one width for the crop."""
        margin = conformal.margin_at(self.quantiles.constant_t_ha if constant else self.quantiles.scaled, level)
        band = conformal.constant_band if constant else conformal.band
        return band(self.centre_t_ha, self.spread, margin[self.group], self.ceiling_t_ha)

    @cached_property
    def yields_t_ha(self) -> Floats:
        """[row, conformal.PROBABILITIES]: equally likely yields, in rising order. They are the ends of every band."""
        scores = conformal.both_sides(self.quantiles.scaled)[self.group]
        return conformal.outcomes(self.centre_t_ha, self.spread, scores, self.ceiling_t_ha)

    def chance_below(self, threshold_t_ha: Floats | float) -> Floats:
        """Halfway between two of `yields_t_ha`, so never exactly 0, a half or 1; NaN where the threshold is."""
        limit = np.reshape(threshold_t_ha, (-1, 1))
        return np.where(np.isnan(limit[:, 0]), np.nan, ((self.yields_t_ha < limit).sum(axis=1) + 0.5) / STEPS)

    def draws(self, count: int, seed: int, rows: Bools, fixed_area: Bools) -> Draws:
        """Whole seasons of some `rows`, in which each district keeps its own distribution and shares its luck with the
        others. The rows of `fixed_area` have their expected area. A state that is `settled` is drawn whole."""
        is_drawn = rows | ((self.settled > 0) & np.isin(self.state, self.state[rows]))
        drawn = np.flatnonzero(is_drawn)
        shocks = np.empty((2, len(drawn), count), np.float32)
        for group in np.unique(self.group[drawn]):
            own = self.group[drawn] == group
            asked = self.crop[group], self.sharing[group], self.district[drawn[own]]
            shocks[:, own] = luck.of_districts(*asked, count, seed)
        columns = _COLUMNS.take(((shocks + _REACH) * _FINENESS).astype(np.int32), mode="clip")
        cells = columns + (drawn * (STEPS - 1))[:, None]
        expected_ha, is_open = self.area_ha[drawn], (self.area_spread.any(axis=1) & ~fixed_area)[drawn]
        area_ha = np.where(is_open[:, None], self._areas_ha.take(cells[1]), expected_ha[:, None])
        yield_t_ha = self.yields_t_ha.take(cells[0])
        if self.settled[drawn].any():
            area_ha *= self._settling(drawn, is_open, area_ha, expected_ha)
            expected_t, is_open = expected_ha * self.centre_t_ha[drawn], self.spread[drawn].any(axis=1)
            yield_t_ha *= self._settling(drawn, is_open, area_ha * yield_t_ha, expected_t)
        return Draws(yield_t_ha, area_ha) if rows[drawn].all() else Draws(yield_t_ha[rows[drawn]], area_ha[rows[drawn]])

    @cached_property
    def _areas_ha(self) -> Floats:
        """Equally likely areas, whose mean is the expected one, so that many of them add up to what is expected."""
        scores, ones = conformal.both_sides(self.quantiles.area)[self.group], np.ones(len(self.group), np.float32)
        shares = conformal.outcomes(ones, self.area_spread, scores, conformal.MAX_AREA_RATIO * ones)
        return shares * (self.area_ha / shares.mean(axis=1))[:, None]

    def _settling(self, drawn: Ints, is_open: Bools, values: Floats, expected: Floats) -> Floats:
        """[row, count]: the factor on the open rows that takes each state's sum `settled` of the way to `expected`."""
        states, state = np.unique(self.state[drawn], return_inverse=True)
        member = (state == np.arange(len(states))[:, None]).astype(values.dtype)
        open_sum, excess = (member * is_open) @ values, member @ values - (member @ expected)[:, None]
        share = np.divide(excess, open_sum, out=np.zeros_like(excess), where=open_sum > 0).clip(max=1)
        return 1 - (self.settled[drawn] * is_open)[:, None] * share[state]
