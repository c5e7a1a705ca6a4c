"""What is known as of a date: district records, states' estimates, sown areas, weather and farms."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import JULY, month_number
from cropcore.errors import RecordsNeededError
from cropcore.evidence import borders
from cropcore.evidence.cleaning import Cleaning
from cropcore.evidence.climate import Climate
from cropcore.evidence.estimates import COLUMNS as ESTIMATE_COLUMNS
from cropcore.evidence.estimates import OFFICIAL_LEVEL_YEAR
from cropcore.evidence.farms import Farms
from cropcore.evidence.records import of_crop, overlaid

SOWN_COLUMNS = ["district_code", "crop", "season", "year", "area_ha"]
REPORTING_SHARE = 1 / 3


@dataclass(frozen=True, eq=False)
class Evidence:
    """`records` has `records.COLUMNS`, as published, and is None until they have been downloaded.
    Models learn from `cleaned`."""

    climate: Climate
    farms: Farms
    records: pd.DataFrame | None = None
    estimates: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=ESTIMATE_COLUMNS))
    sown: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=SOWN_COLUMNS))
    cleaning: Cleaning | None = None
    is_on_official_level: bool = False

    def with_records(self, published: pd.DataFrame, estimates: pd.DataFrame, added: pd.DataFrame) -> Self:
        """The `published` records are checked against the ministry's `estimates`, and `added` is laid over them."""
        return replace(self, records=overlaid(published, added), cleaning=Cleaning(published, estimates, added))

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

    def on_level_of(self, year: int) -> Self:
        """With `cleaned` on the level on which that year's records are published."""
        return replace(self, is_on_official_level=year >= OFFICIAL_LEVEL_YEAR)

    @cached_property
    def cleaned(self) -> pd.DataFrame:
        """`records` as `cleaning.clean` leaves them."""
        records = self.require_records("errors.for_earlier_yields")
        if self.cleaning is None:
            return records.assign(is_measured=True)
        rows = self.cleaning.on_official_level if self.is_on_official_level else self.cleaning.records
        return rows[rows.year <= records.year.max()]

    def cleaned_of(self, crop: Crop) -> pd.DataFrame:
        """One crop's, with areas within the districts' borders as last known."""
        own = of_crop(self.cleaned, crop)
        if self.cleaning is None:
            return own
        moves = of_crop(self.cleaning.border_moves, crop)
        return borders.within_present_borders(own, moves[moves.year <= self.cleaned.year.max()])

    def usual_last_year(self, crop: Crop) -> int:
        """The last year in which the crop was widely reported, so that one district's newer data does not date the
        rest. It differs by crop: 2023-24 has only foodgrains."""
        counts = self.cleaned.year[self.cleaned.crop == crop.name].value_counts()
        return int(counts.index[counts >= REPORTING_SHARE * counts.max()].max())

    def require_records(self, purpose: str) -> pd.DataFrame:
        """`purpose` is the key of the words for what needs them."""
        if self.records is None:
            raise RecordsNeededError(purpose)
        return self.records
