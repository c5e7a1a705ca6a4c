"""One model's calibration: its bias and ladders at each horizon, and the out-of-time scores behind them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import crops
from cropcore.catalog.crops import Crop
from cropcore.uncertainty import aci, conformal

BANDS = ("scaled", "constant", "aci")
FIRST_TEST_YEAR = 2015
# With the weather known, errors come mostly from the records, whose quality drifts, so recent years calibrate best.
# Before harvest, and for totals, the calibration must reach back far enough to hold some droughts.
RECENT_YEARS, MANY_YEARS = 3, 12
# The kinds of ladder. Bands use the scores' sizes, which hold steadier than their skew; probabilities use their signs.
SCALED, CONSTANT, SIGNED = KINDS = range(3)
# Ladders have a row for each crop, then this one for state and national totals.
TOTALS = len(crops.table())


@dataclass(frozen=True, eq=False)
class Calibration:
    """`bias` [lead, gap, crop] and `ladders` [kind, lead, gap, crop, rung] are for the years ahead.
    `past_ladders` [kind, year - FIRST_TEST_YEAR, crop, rung] are for backtests, at harvest."""

    bias: Floats
    ladders: Floats
    past_ladders: Floats


def kind_of(band: str) -> int:
    return CONSTANT if band == "constant" else SCALED


def calibrates(score_year: Ints, year: int, span: int) -> Bools:
    return (score_year < year) & (score_year >= year - span)


def own_or_pooled(scores: Floats, is_own: Bools) -> Floats:
    """A group's scores or, if they are too few, everyone's."""
    return scores[is_own] if is_own.sum() >= conformal.ENOUGH_SCORES else scores


def seasons(scores: pd.DataFrame, crop: Crop, state: str | None = None, seed: int = 0) -> list[aci.Season]:
    """A bundle's scores as the seasons that ACI steps through. A state's are calibrated on all India's, as its bands
    are. The order within a year is a seeded shuffle."""
    year, score = scores.year.to_numpy(), scores.score.to_numpy(float)
    is_crop = scores.crop_index.to_numpy() == crop.index
    is_chosen = is_crop & (state is None or (scores.state == state).to_numpy())
    shuffler, found = np.random.default_rng(seed), []
    for test_year in np.unique(year[is_chosen & (year >= FIRST_TEST_YEAR)]).tolist():
        earlier = calibrates(year, test_year, RECENT_YEARS)
        calibration = np.sort(np.abs(own_or_pooled(score[earlier], is_crop[earlier])))
        found.append(aci.Season(test_year, shuffler.permutation(score[is_chosen & (year == test_year)]), calibration))
    return found
