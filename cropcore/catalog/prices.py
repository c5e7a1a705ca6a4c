"""Minimum support prices, and what they make a reported tonne worth."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import pandas as pd

from cropcore.catalog import TABLES, crops
from cropcore.catalog.crops import Crop
from cropcore.catalog.units import QUINTALS_PER_TONNE, as_number
from cropcore.errors import InputError

MAX_INR_PER_QUINTAL = 1_000_000


@dataclass(frozen=True)
class Price:
    """`inr_per_quintal` is None for a crop that has no support price, until the user gives one."""

    produce: str
    year: int
    inr_per_quintal: float | None
    source: str
    share_of_priced_produce: float

    @property
    def inr_per_tonne(self) -> float:
        """Per tonne as yields are reported: milled rice is priced as its paddy, and lint as its seed cotton."""
        return (self.inr_per_quintal or math.nan) * QUINTALS_PER_TONNE / self.share_of_priced_produce


def find(crop: Crop, year: int, inr_per_quintal: float | None = None) -> Price:
    """The support price of the nearest listed year, or the user's own price."""
    listed = _table()[_table().crop == crop.name]
    price = Price(crop.label.lower(), year, None, "", crop.share_of_priced_produce)
    if len(listed):
        row = listed.loc[(listed.year - year).abs().idxmin()]
        price = Price(row.produce, int(row.year), float(row.inr_per_quintal), row.source, crop.share_of_priced_produce)
    if inr_per_quintal is None or (entered := as_number(inr_per_quintal)) == price.inr_per_quintal:
        return price
    if not entered > 0:
        raise InputError("records.price_not_positive", field="price")
    if entered > MAX_INR_PER_QUINTAL:
        raise InputError("outlook.price_too_high", field="price", limit=MAX_INR_PER_QUINTAL)
    return replace(price, year=year, inr_per_quintal=entered, source="entered by the user")


def checked(inr_per_quintal: Mapping[str, float | str] | None) -> dict[str, float]:
    """A user's own prices, by the catalogue's name for each crop."""
    if not isinstance(given := {} if inr_per_quintal is None else inr_per_quintal, Mapping):
        raise InputError("watch.prices_by_crop", field="price")
    own = {crops.find(str(name)): as_number(typed) for name, typed in given.items()}
    for crop, entered in own.items():
        find(crop, 0, entered)
    return {crop.name: entered for crop, entered in own.items()}


@cache
def _table() -> pd.DataFrame:
    return pd.read_csv(TABLES / "prices.csv")
