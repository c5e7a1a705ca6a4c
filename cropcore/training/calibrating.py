"""A `Calibration` from earlier results."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

import numpy as np

from cropcore.arrays import Floats, Ints, positions
from cropcore.forecast.query import DEFAULT_LEVEL
from cropcore.training import correlations, shrinking
from cropcore.training.results import Result
from cropcore.uncertainty.calibration import MANY_YEARS, RECENT_YEARS, WITH_ESTIMATE, Calibration
from cropcore.uncertainty.conformal import Quantiles, margins
from cropcore.uncertainty.horizons import GAPS, LEADS, USUAL_GAP
from cropcore.uncertainty.luck import Sharing

# A bias measured on this many years is half believed.
BIAS_PRIOR_YEARS = 2
# The constant band has only its own crop's errors to go by.
CONSTANT_YEARS = 3
# Correlations are noisy, so this lead stands for all before harvest, and the usual gap for all but the first.
BEFORE_SOWING = LEADS.index("before sowing")


def fit(
    known: Sequence[Result], with_estimate: Sequence[Result], keys: Sequence[str], year: int, correct_bias: bool
) -> Calibration:
    """For forecasts made when the records of `year` are the next to come."""
    best = {each.trial.year: each for each in known if (each.trial.lead, each.trial.gap) == (0, 1)}
    bias = np.ones((len(keys), len(LEADS), len(GAPS)))
    for lead, column in np.ndindex(bias.shape[1:]) if correct_bias else ():
        at_horizon = [each for each in known if (each.trial.lead, each.trial.gap) == (lead, GAPS[column])]
        bias[:, lead, column] = _bias(at_horizon, best, len(keys))
    # The naive methods age in ways that the spread knows nothing of.
    plain = _tables(known, range(len(LEADS)), len(keys), year, at_own_gap=not correct_bias)
    # An estimate comes after the harvest, so the one lead stands for all.
    knowing = (each[:, np.zeros(len(LEADS), int)] for each in _tables(with_estimate, [0], len(keys), year, False))
    naive_weight = shrinking.naive_weights(best.values() if correct_bias else (), len(keys), year)
    names, point = np.array(keys), (bias, naive_weight)
    return Calibration.join([Calibration(names, *point, *plain), Calibration(names + WITH_ESTIMATE, *point, *knowing)])  # type: ignore[arg-type]


def _tables(
    known: Sequence[Result], leads: Sequence[int], crops: int, year: int, at_own_gap: bool
) -> tuple[Quantiles, Sharing]:
    """The spread allows for crop and gap, so all share the freshest scores: those at harvest and a gap of one."""

    def at(lead: int, gap: int, years: int) -> list[Result]:
        # The first years have no result yet at a long gap, and take the longest that they have.
        gap = min(gap, max((each.trial.gap for each in known), default=0))
        return [r for r in known if (r.trial.lead, r.trial.gap) == (lead, gap) and r.trial.year >= year - years]

    @cache
    def shared(lead: int, gap: int) -> Sharing:
        return correlations.fit([each.summed for each in at(lead, gap, MANY_YEARS)])

    area = margins(_joined(each.area_score for each in at(0, 1, RECENT_YEARS)))
    scaled = {gap: _scaled(at(0, gap, RECENT_YEARS)) for gap in (GAPS if at_own_gap else [1])}
    typical = [_scaled(at(lead, 1, MANY_YEARS))[DEFAULT_LEVEL] for lead in leads]
    rows = []
    for lead, gap in product(leads, GAPS):
        widening = max(typical[lead] / typical[0], 1) if np.isfinite(typical[0]) else 1
        constant_t_ha = _constant_t_ha(at(lead, gap, MANY_YEARS if lead else CONSTANT_YEARS), crops)
        sharing = shared(BEFORE_SOWING if lead else 0, USUAL_GAP if gap > 1 else 1)
        rows.append([widening * scaled.get(gap, scaled[1]), constant_t_ha, area, *vars(sharing).values()])

    def table(by_horizon: Sequence[Floats]) -> Floats:
        by_crop = np.stack([np.broadcast_to(each, (crops, each.shape[-1])) for each in by_horizon], axis=1)
        # In the precision that a bundle keeps.
        return by_crop.reshape(crops, len(leads), len(GAPS), -1).astype(np.float16).astype(np.float32)

    tables = list(map(table, zip(*rows, strict=True)))
    return Quantiles(*tables[:3]), Sharing(*tables[3:])


def _scaled(results: Sequence[Result]) -> Floats:
    return margins(_joined(each.score[each.is_observed] for each in results))


def _constant_t_ha(results: Sequence[Result], crops: int) -> Floats:
    """[crop, level]"""
    by_year = [each.errors_by_crop_t_ha for each in results]
    return np.array([margins(_joined(errors[crop] for errors in by_year)) for crop in range(crops)])


def _bias(results: Sequence[Result], best: dict[int, Result], crops: int) -> Floats:
    """How far earlier forecasts at this horizon stood from those made at harvest with last year's records. Those
    carry the same signal as the records, with much less noise."""
    wanted, given, years = np.zeros((3, crops))
    for each in results:
        scored, reference = each.trial.cases.is_scored, best[each.trial.year]
        reference_t_ha = reference.predictions.yield_t_ha[positions(_series(reference), _series(each)[scored])]
        wanted += np.bincount(each.crop[scored], reference_t_ha, crops)
        given += np.bincount(each.crop[scored], each.predictions.yield_t_ha[scored], crops)
        years += np.bincount(each.crop[scored], minlength=crops) > 0
    return 1 + (wanted - given) / np.maximum(given, 1e-9) * years / (years + BIAS_PRIOR_YEARS)


def _series(result: Result) -> Ints:
    return result.predictions.history.district * len(result.keys) + result.crop


def _joined(parts: Iterable[Floats]) -> Floats:
    return np.concatenate([np.empty(0, np.float32), *parts])
