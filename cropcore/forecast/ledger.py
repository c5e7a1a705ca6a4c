"""What is known of each series: the bundle's summary, or a newer one where the user has added records."""

from functools import cached_property, lru_cache

import pandas as pd

from cropcore.catalog import districts
from cropcore.catalog.crops import Crop
from cropcore.errors import RecordsNeededError
from cropcore.evidence import records
from cropcore.evidence.climate import Climate
from cropcore.features import borrowing, history
from cropcore.features.drivers import Drivers
from cropcore.features.panel import Panel
from cropcore.forecast.bundle import Bundle
from cropcore.intake.additions import Additions
from cropcore.sources import download

NAIVE_COLUMNS = ["last_year", "last_t_ha", "mean5_t_ha", "trend_t_ha", "trend_t_ha_year"]


class Ledger:
    def __init__(self, bundle: Bundle, additions: Additions) -> None:
        self.bundle, self.additions = bundle, additions
        self._records: pd.DataFrame | None = None
        self.series = lru_cache(64)(self._series)
        self.drivers = lru_cache(16)(self._drivers)
        self.known_before = lru_cache(128)(self._known_before)
        self.panel = lru_cache(16)(self._panel)

    @cached_property
    def climate(self) -> Climate:
        return (
            self.bundle.climate.with_observations(self.additions.weather)
            if self.additions.items
            else self.bundle.climate
        )

    @property
    def records(self) -> pd.DataFrame | None:
        """The ministry's records with the user's laid over them, or None until they have been downloaded."""
        if self._records is None and (stored := download.stored_records()) is not None:
            self._records = records.overlaid(stored, self.additions.yields)
        return self._records

    def require_records(self, purpose: str) -> pd.DataFrame:
        if self.records is None:
            raise RecordsNeededError(purpose)
        return self.records

    def is_past(self, year: int) -> bool:
        return year <= self.bundle.manifest.last_record_year

    def added_yields(self, crop: Crop) -> pd.DataFrame:
        added = self.additions.yields
        return added[(added.crop == crop.name) & (added.season == crop.season)]

    def _series(self, crop: Crop, year: int) -> pd.DataFrame:
        """The crop's series that have a forecast for `year`, in the form of `history.summarise`. A past year has
        today's summaries, and the position of its `backtest_row`."""
        everything = self.bundle.table("series")
        shipped = everything[everything.crop_index == crop.index]
        if self.is_past(year):
            tested = self.bundle.table("backtest").reset_index(names="backtest_row")
            series = shipped.merge(
                tested[(tested.year == year) & (tested.crop_index == crop.index)].drop(columns="year")
            )
        elif len(shipped) and self.additions.items and (self.added_yields(crop).year < year).any():
            known = self.require_records("Using added yields")
            summary = history.current(self._summary(crop, year), known[known.year < year])
            series = borrowing.with_new_districts(summary, set(everything.district_index[~everything.borrowed]))
        else:
            series = shipped
        named = districts.with_names(series.assign(district_code=districts.table().index[series.district_index]))
        return named.sort_values(["state", "district"], ignore_index=True)

    def _drivers(self, crop: Crop, year: int) -> Drivers:
        return Drivers.of(self.series(crop, year), year, self.climate, self.bundle.farms)

    def _known_before(self, crop: Crop, year: int) -> pd.DataFrame:
        """The naive methods' view of a past year, by district position. The bundle may not hold it."""
        return self._summary(crop, year).set_index("district_index")[NAIVE_COLUMNS]

    def _summary(self, crop: Crop, year: int) -> pd.DataFrame:
        return history.summarise(self.panel(crop).through(year - 1), self.bundle.effects, self.bundle.farms)

    def _panel(self, crop: Crop) -> Panel:
        return Panel.of(crop, self.require_records("A past season's five-year mean or trend"), self.climate)
