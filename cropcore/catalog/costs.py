"""What a crop costs to grow: paid-out costs with family labour (A2+FL). `scripts/build_costs.py` makes the tables."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import TABLES
from cropcore.catalog.crops import Crop
from cropcore.catalog.units import QUINTALS_PER_TONNE
from cropcore.messages import Message

SURVEYS, NATIONAL = (TABLES / "planning" / f"costs_{name}.csv" for name in ("by_state", "of_india"))
# That of most surveys.
BASE_YEAR = 2021


@dataclass(frozen=True)
class Cost:
    """A state's survey gives a cost by the hectare, and India's figure one by the tonne as yields are reported."""

    source: Message
    inr_ha: float = 0
    inr_per_tonne: float = 0

    def at(self, yield_t_ha: Floats) -> Floats:
        """In rupees a hectare."""
        return self.inr_ha + self.inr_per_tonne * yield_t_ha


def find(crop: Crop, state: str, year: int) -> Cost:
    """At the prices of the nearest listed year, as support prices are. It is NaN where nothing is known."""
    year = int(np.clip(year, *_priced_years()))
    if (state, crop.name) in _surveys().index:
        surveyed, inr_ha = _surveys().loc[(state, crop.name)]
        factor = _yearly_rise(crop.name, year) ** (year - surveyed)
        source = Message("switch.cost_surveyed", surveyed=surveyed, year=year, rise_pct=100 * (factor - 1))
        return Cost(source, inr_ha=inr_ha * factor)
    if (crop.name, year) in _national().index:
        inr_per_quintal = _national()[crop.name, year]
        source = Message("switch.cost_national", inr_per_quintal=inr_per_quintal, year=year)
        return Cost(source, inr_per_tonne=inr_per_quintal * QUINTALS_PER_TONNE / crop.share_of_priced_produce)
    return Cost(Message("switch.cost_unknown"), math.nan)


def _yearly_rise(name: str, year: int) -> float:
    """Of the all-India cost since `BASE_YEAR`. A crop that has none takes the median of the others."""
    rises = (_national().xs(year, level="year") / _national().xs(BASE_YEAR, level="year")).dropna()
    return rises.get(name, rises.median()) ** (1 / (year - BASE_YEAR))


@cache
def _priced_years() -> tuple[int, int]:
    years = _national().drop(BASE_YEAR, level="year").reset_index().groupby("crop").year
    return years.min().max(), years.max().min()


@cache
def _surveys() -> pd.DataFrame:
    return pd.read_csv(SURVEYS, index_col=["state", "crop"])


@cache
def _national() -> pd.Series:
    return pd.read_csv(NATIONAL, index_col=["crop", "year"]).inr_per_quintal
