"""What one model's earlier errors say of its next: a bias, margins and correlations, by crop, lead and gap."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints, Names, Rows, positions
from cropcore.catalog.crops import Crop
from cropcore.uncertainty import aci, conformal, horizons
from cropcore.uncertainty.conformal import Quantiles
from cropcore.uncertainty.luck import Sharing

BANDS = ("scaled", "constant", "aci")
FIRST_TEST_YEAR = 2015
# Errors come mostly from the records, whose quality drifts, so recent years calibrate best. What unknown weather adds,
# and how far districts move together, need years enough to hold some droughts.
RECENT_YEARS, MANY_YEARS = 2, 12
# Follows a crop's key, for the smaller errors that are left once the state's final estimate is known.
WITH_ESTIMATE = " with estimate"


@dataclass(frozen=True, eq=False)
class Calibration(Rows):
    """Arrays are [crop, lead, gap, ...]."""

    crop: Names
    bias: Floats
    naive_weight: Floats  # [crop, state]: the share of the way to the five-year mean that a forecast is drawn
    quantiles: Quantiles
    sharing: Sharing

    def bias_at(self, crop: Names, lead: Floats, gap_years: Ints) -> Floats:
        return horizons.at(self.bias, positions(self.crop, crop), lead, gap_years)

    def quantiles_at(self, crop: Names, lead: Floats, gap_years: Ints) -> Quantiles:
        row, widening = positions(self.crop, crop), horizons.widening(gap_years)[:, None]
        tables = (self.quantiles.scaled, self.quantiles.constant_t_ha, self.quantiles.area)
        return Quantiles(*(widening * horizons.at(table, row, lead, gap_years) for table in tables))

    def sharing_at(self, crop: Names, lead: Floats, gap_years: Ints) -> Sharing:
        row = positions(self.crop, crop)
        return Sharing(*(horizons.at(table, row, lead, gap_years) for table in vars(self.sharing).values()))

    def at_harvest(self) -> Calibration:
        """Only the first lead and gap."""
        first = np.s_[:, :1, :1]
        return Calibration(self.crop, self.bias[first], self.naive_weight, self.quantiles[first], self.sharing[first])


def own_or_pooled(scores: Floats, is_own: Bools) -> Floats:
    """A group's scores or, if they are too few, everyone's."""
    return scores[is_own] if is_own.sum() >= conformal.ENOUGH_SCORES else scores


def seasons(scores: pd.DataFrame, crop: Crop, state: str | None = None, seed: int = 0) -> list[aci.Season]:
    """A bundle's scores as the seasons that ACI steps through. They are calibrated on every crop in all India, as
    the bands are. The order within a year is a seeded shuffle."""
    year, score, is_crop = scores.year.to_numpy(), scores.score.to_numpy(float), (scores.crop == crop.key).to_numpy()
    is_chosen = is_crop & (state is None or (scores.state == state).to_numpy())
    shuffler, found = np.random.default_rng(seed), []
    for test_year in np.unique(year[is_chosen & (year >= FIRST_TEST_YEAR)]).tolist():
        earlier = (year < test_year) & (year >= test_year - RECENT_YEARS)
        calibration = np.sort(np.abs(score[earlier]))
        found.append(aci.Season(test_year, shuffler.permutation(score[is_chosen & (year == test_year)]), calibration))
    return found
