"""The harvests that a set of districts may have. Every headline, range, chance and total is read from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from cropcore.arrays import Bools, Floats, Ints, Names, Rows
from cropcore.catalog import districts
from cropcore.uncertainty import conformal, luck
from cropcore.uncertainty.conformal import STEPS, Quantiles
from cropcore.uncertainty.luck import Sharing
from cropcore.uncertainty.totals import Draws

# The errors in two states' official areas of a crop have a correlation of 0.2, in their backtest through 2018-19.
OF_STATES = replace(luck.TYPICAL, in_india=luck.TYPICAL.in_state * np.array([0.15, 0.2], np.float32))


@dataclass(frozen=True, eq=False)
class Ties(Rows):
    """How each row's state holds the sum of its districts to its own figure. Rows that are tied are of one crop."""

    share: Floats  # how far: 0 for not at all
    area_error: Floats  # the standard error of the state's log area
    settled_yield: Floats  # the share of the error in its mean yield that an estimate for the year has taken away

    @classmethod
    def none(cls, count: int) -> Self:
        return cls(*np.zeros((3, count)))


@dataclass(frozen=True, eq=False)
class Distribution:
    """The centre is the median. Rows of one crop and horizon are a `group`: a position in the last three fields."""

    district: Ints
    centre_t_ha: Floats
    spread: Floats  # [row, (down, up)], as `conformal.scores` takes it; 0 for what is certain
    ceiling_t_ha: Floats
    area_ha: Floats
    area_spread: Floats
    ties: Ties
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
        others, and a tied state's sum then follows its own figure. Rows of `fixed_area` keep their expected area."""
        drawn = np.flatnonzero(rows | ((self.ties.share > 0) & np.isin(self.state, self.state[rows])))
        ranks = np.empty((2, len(drawn), count), np.uint8)
        for group in np.unique(self.group[drawn]):
            own = self.group[drawn] == group
            ranks[:, own] = luck.ranks(self.crop[group], self.sharing[group], self.district[drawn[own]], count, seed)
        starts, is_open = (drawn * (STEPS - 1))[:, None], (self.area_spread.any(axis=1) & ~fixed_area)[drawn]
        area_ha = np.repeat(self.area_ha[drawn, None], count, axis=1)
        if is_open.any():
            area_ha[is_open] = self._areas_ha.take(starts[is_open] + ranks[1, is_open])
        found = Draws(self.yields_t_ha.take(starts + ranks[0]), area_ha)
        if self.ties.share[drawn].any():
            self._tie(found, drawn, is_open, seed)
        return found if rows[drawn].all() else Draws(found.yield_t_ha[rows[drawn]], found.area_ha[rows[drawn]])

    @cached_property
    def _areas_ha(self) -> Floats:
        """Equally likely areas, whose mean is the expected one, so that many of them add up to what is expected."""
        scores, ones = conformal.both_sides(self.quantiles.area)[self.group], np.ones(len(self.group), np.float32)
        shares = conformal.outcomes(ones, self.area_spread, scores, conformal.MAX_AREA_RATIO * ones)
        return shares * (self.area_ha / shares.mean(axis=1))[:, None]

    def _tie(self, found: Draws, drawn: Ints, has_open_area: Bools, seed: int) -> None:
        """Scales, in place, whatever is not certain in each state."""
        states, first, state = np.unique(self.state[drawn], return_index=True, return_inverse=True)
        member, ties = 1.0 * (state == np.arange(len(states))[:, None]), self.ties[drawn[first]]
        yield_t_ha, area_ha, expected_ha = found.yield_t_ha, found.area_ha, self.area_ha[drawn]

        def close(values: Floats, is_open: Bools, open_sums: Floats, excess: Floats, share: Floats) -> None:
            cut = np.divide(excess, open_sums, out=np.zeros_like(excess), where=open_sums > 0).clip(max=1)
            np.multiply(values, (1 - share[:, None] * cut)[state], out=values, where=is_open[:, None])

        if has_open_area.any():
            shock = (
                luck.of_states(self.crop[0], OF_STATES, area_ha.shape[1], seed)[1, states] * ties.area_error[:, None]
            )
            open_ha, usual_ha = (member * has_open_area) @ area_ha, (member * has_open_area) @ expected_ha
            close(area_ha, has_open_area, open_ha, open_ha - usual_ha[:, None] * np.exp(shock), ties.share)
        if ties.settled_yield.any():
            mean_t_ha = member @ (expected_ha * self.centre_t_ha[drawn]) / np.maximum(member @ expected_ha, 1e-9)
            production_t, is_open = found.production_t, self.spread[drawn].any(axis=1)
            excess_t = member @ production_t - mean_t_ha[:, None] * (member @ area_ha)
            close(yield_t_ha, is_open, (member * is_open) @ production_t, excess_t, ties.share * ties.settled_yield)
