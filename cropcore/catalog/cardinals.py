"""Each crop's cardinal temperatures, from FAO's ECOCROP: the least and the best mean temperature for its growth."""

from functools import cache

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Names
from cropcore.catalog import TABLES, crops


@cache
def table() -> pd.DataFrame:
    """By crop name."""
    return pd.read_csv(TABLES / "cardinal_temperatures.csv", index_col="crop")


def minimum_and_optimum_c(crop: Names) -> Floats:
    """[2, row, 1], for crop keys."""
    row, keys = pd.factorize(crop)
    return np.array([_of(key) for key in keys], np.float32).reshape(-1, 2).T[:, row, None]


@cache
def _of(key: str) -> tuple[float, float]:
    """The optimum is the middle of ECOCROP's best range."""
    own = table().loc[crops.by_key(key).name].to_dict()
    return own["minimum_c"], (own["optimum_from_c"] + own["optimum_to_c"]) / 2
