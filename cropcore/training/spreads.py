"""Fitting a `Spread` to earlier errors, and to what each place's own errors had been before them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from cropcore.arrays import Floats, Ints, Names, Rows
from cropcore.catalog import districts
from cropcore.uncertainty import conformal
from cropcore.uncertainty.spread import Spread, from_log

TAIL = 0.05
PENALTY, GROUP_PENALTY = 1.5e-3, 0.05
# A fit starts from the year before's.
FIRST_ITERATIONS, ITERATIONS = 40, 12
RATIO_LIMITS = (0.05, 2.5)
DECAYS = np.array([0.6, 0.85], np.float32)
# Of an error's part below, its part above, and its square; and the weight that these have beside a place's own.
TYPICAL_ERRORS, PRIOR_WEIGHT = np.array([0.07, 0.07, 0.04], np.float32), 0.5
FULL_SAY_HA = 10_000


@dataclass(frozen=True, eq=False)
class Errors(Rows):
    """Forecasts and what came of them. Pairs are (yield, area)."""

    crop: Ints
    district: Ints
    columns: Floats  # `spread.design`
    ratio: Floats  # [row, pair]: the outcome over the forecast
    weight: Floats  # [row, pair]
    area_ha: Floats


class SpreadFitter:
    """Takes the errors year by year, and at any time fits all that it has."""

    def __init__(self, crops: Names) -> None:
        self.crops, self.year = crops, 0
        self._examples: list[tuple[Errors, Floats]] = []
        self._track_records: dict[int, Floats] = {}
        # [pair, crop, district, (plain, by area), decay, (below, above, square, count)]
        self._sums = np.zeros((2, len(crops), len(districts.table()), 2, len(DECAYS), 4), np.float32)
        self._weights: list[Floats | None] = [None, None]

    def begin(self, year: int, last_years: Errors | None) -> None:
        """Each year in turn, with the errors of the year before at a gap of one."""
        self._sums *= DECAYS[:, None]
        if last_years is not None:
            error, say = (last_years.ratio.T - 1).clip(-1, 1), np.sqrt(np.minimum(last_years.area_ha / FULL_SAY_HA, 1))
            terms = np.stack([np.maximum(-error, 0), np.maximum(error, 0), error**2, np.ones_like(error)], axis=-1)
            weighted = np.stack([terms, terms * say[:, None]], axis=-2)
            self._sums[:, last_years.crop, last_years.district] += weighted[..., None, :]
        self.year, self._track_records[year] = year, _track_records(self._sums)

    def learn(self, errors: Errors, made_in: int) -> None:
        """Of forecasts that were made when the records of `made_in` were the next to come."""
        self._examples.append((errors, self._track_records[made_in][:, errors.crop, errors.district]))

    def fit(self) -> Spread:
        errors, track = Errors.join([e for e, _ in self._examples]), np.hstack([t for _, t in self._examples])
        state, crops, width = districts.state_numbers(), len(self.crops), errors.columns.shape[1]
        groups, weights, offsets = (errors.crop, crops + state[errors.district]), [], []
        for kind, start in enumerate(self._weights):
            columns, ratio = np.hstack([errors.columns, track[kind]]), errors.ratio[:, kind].clip(*RATIO_LIMITS)
            # Small crops have a say of their own.
            weight = errors.weight[:, kind] / np.bincount(errors.crop)[errors.crop] ** 0.25
            found = self._weights[kind] = _fit(columns, groups, crops + len(districts.states()), ratio, weight, start)
            by_column, by_track, by_crop, by_state = np.split(found, np.cumsum([width, track.shape[-1], crops]))
            weights.append(by_column)
            offsets.append(self._track_records[self.year][kind] @ by_track + by_crop[:, None] + by_state[state])
        # In the precision that a bundle keeps.
        return Spread(self.crops, np.hstack(weights), np.dstack(offsets).astype(np.float16).astype(np.float32))


def _track_records(sums: Floats) -> Floats:
    """[pair, crop, district, column]: the size of the earlier errors of the series, of the crop in the state, and of
    all crops in the state and in the district."""
    own, by_area, state = sums[:, :, :, 0], sums[:, :, :, 1], districts.state_numbers()
    in_state = np.stack([by_area[:, :, state == each].sum(axis=2) for each in range(len(districts.states()))], axis=2)

    def sizes(summed: Floats) -> Floats:
        means = (summed[..., :-1] + PRIOR_WEIGHT * TYPICAL_ERRORS) / (summed[..., -1:] + PRIOR_WEIGHT)
        means[..., -1] = np.sqrt(means[..., -1]) / 2
        return (np.log(means + 0.01) + 2.3).reshape(*means.shape[:3], -1)

    of_states = [sizes(each)[:, :, state] for each in (in_state, in_state.sum(axis=1, keepdims=True))]
    return np.concatenate(np.broadcast_arrays(sizes(own), *of_states, sizes(by_area.sum(axis=1, keepdims=True))), -1)


def _fit(x: Floats, groups: Sequence[Ints], count: int, ratio: Floats, weight: Floats, start: Floats | None) -> Floats:
    """[each column of `x` and then each of `count` groups, (down, up)], by the pinball loss of each tail."""
    penalty = np.repeat([PENALTY, GROUP_PENALTY], [x.shape[1], count])[:, None]
    share, miss = (weight / weight.sum() / 2).astype(np.float32), conformal.distances(ratio).astype(np.float32)

    def pinball(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(-1, 2)
        by_column, by_group = np.split(weights.astype(np.float32), [x.shape[1]])
        spread = from_log(x @ by_column + sum(by_group.take(each, axis=0) for each in groups))
        charge = (miss > spread) * np.float32(1 / TAIL)
        loss = (share[:, None] * (spread + (miss - spread) * charge)).sum(dtype=float) + (penalty * weights**2).sum()
        slope = share[:, None] * spread * (1 - charge)
        of_groups = np.column_stack([sum(np.bincount(each, side, count) for each in groups) for side in slope.T])
        return loss, (np.vstack([x.T @ slope, of_groups]) + 2 * penalty * weights).ravel()

    start, most = (np.zeros(2 * len(penalty)), FIRST_ITERATIONS) if start is None else (start.ravel(), ITERATIONS)
    found = minimize(pinball, start, method="L-BFGS-B", jac=True, options={"maxiter": most})
    return found.x.reshape(-1, 2).astype(np.float32)
