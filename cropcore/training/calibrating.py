"""A `Calibration` from earlier results."""

from collections.abc import Iterable, Sequence

import numpy as np

from cropcore.arrays import Floats, Ints, positions
from cropcore.training.results import Result
from cropcore.uncertainty.calibration import MANY_YEARS, RECENT_YEARS, TOTALS, WITH_ESTIMATE, Calibration, own_or_pooled
from cropcore.uncertainty.conformal import Quantiles
from cropcore.uncertainty.horizons import GAPS, LEADS

# A bias measured on this many years is half believed.
BIAS_PRIOR_YEARS = 2


def fit(
    known: Sequence[Result], with_estimate: Sequence[Result], keys: Sequence[str], year: int, correct_bias: bool
) -> Calibration:
    """For forecasts made when the records of `year` are the next to come."""
    plain, knowing = _fit(known, keys, year, correct_bias), _fit(with_estimate, keys, year, correct_bias=False)
    # An estimate comes after the harvest, so the one lead stands for all.
    quantiles = knowing.quantiles[:, np.zeros(len(LEADS), int)]
    return Calibration.join([plain, Calibration(plain.crop + WITH_ESTIMATE, plain.bias, quantiles)])


def _fit(known: Sequence[Result], keys: Sequence[str], year: int, correct_bias: bool) -> Calibration:
    best = {each.trial.year: each for each in known if (each.trial.lead, each.trial.gap) == (0, 1)}
    bias, quantiles = np.ones((len(keys) + 1, len(LEADS), len(GAPS))), []
    for lead, column in np.ndindex(bias.shape[1:]):
        at_lead = [each for each in known if each.trial.lead == lead]
        if correct_bias:
            bias[:-1, lead, column] = _bias(
                [each for each in at_lead if each.trial.gap == GAPS[column]], best, len(keys)
            )
        # The first years have no result yet at a long gap, and take the longest that they have.
        gap = min(GAPS[column], max((each.trial.gap for each in at_lead), default=0))
        earlier = [each for each in at_lead if each.trial.gap == gap and each.trial.year >= year - MANY_YEARS]
        recent = [each for each in earlier if lead or each.trial.year >= year - RECENT_YEARS]
        total_scores = _joined(each.totals.score.to_numpy() for each in earlier)
        quantiles.append([*_by_crop(recent, len(keys)), Quantiles.of(total_scores, total_scores)])

    def table(name: str) -> Floats:
        by_crop = np.array([[getattr(each, name) for each in horizon] for horizon in quantiles]).swapaxes(0, 1)
        # In the precision that a bundle keeps.
        return by_crop.reshape(*bias.shape, -1).astype(np.float16).astype(np.float32)

    return Calibration(np.array([*keys, TOTALS]), bias, Quantiles(*map(table, ("scaled", "constant_t_ha", "signed"))))


def _by_crop(results: Sequence[Result], crops: int) -> list[Quantiles]:
    crop, score, error_t_ha = (
        _joined(getattr(each, name)[each.is_observed] for each in results) for name in ("crop", "score", "error_t_ha")
    )
    score, crop, error_t_ha = (each[np.argsort(score)] for each in (score, crop, error_t_ha))
    return [Quantiles.of(own_or_pooled(score, crop == own), error_t_ha[crop == own]) for own in range(crops)]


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
