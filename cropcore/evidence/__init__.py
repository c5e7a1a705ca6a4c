"""What is known as of a date: district records, states' estimates, sown areas, weather and farms."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from cropcore.catalog.dates import JULY, month_number
from cropcore.errors import RecordsNeededError
from cropcore.evidence.climate import Climate
from cropcore.evidence.farms import Farms

ESTIMATE_COLUMNS = ["state", "crop", "year", "area_ha", "yield_t_ha", "status"]
SOWN_COLUMNS = ["district_code", "crop", "season", "year", "area_ha"]


@dataclass(frozen=True, eq=False)
class Evidence:
    """`records` has `records.COLUMNS`, as published, and is None until they have been downloaded."""

    climate: Climate
    farms: Farms
    records: pd.DataFrame | None = None
    estimates: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=ESTIMATE_COLUMNS))
    sown: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=SOWN_COLUMNS))

    def until(self, year: int, gap: int = 1, with_estimate: bool = False) -> Self:
        """All that a backtest of crop year `year` may use: the districts' figures to `gap` years before it, the states'
        to the year before or, `with_estimate`, the year itself, and weather to the year's end."""
        last_year = year - gap
        return replace(
            self,
            climate=self.climate.until(month_number(year + 1, JULY)),
            farms=self.farms.until(last_year),
            records=None if self.records is None else self.records[self.records.year <= last_year],
            estimates=self.estimates[self.estimates.year < year + with_estimate],
            sown=self.sown[self.sown.year <= last_year],
        )

    @cached_property
    def usual_last_year(self) -> int:
        """The last year on record in most districts, so that one district's newer data does not date the rest."""
        return int(self.require_records("errors.for_earlier_yields").groupby("district_code").year.max().median())

    def require_records(self, purpose: str) -> pd.DataFrame:
        """`purpose` is the key of the words for what needs them."""
        if self.records is None:
            raise RecordsNeededError(purpose)
        return self.records
