"""What is known of each series: the bundle's history of it, or a newer one where the user has added records."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from cropcore.arrays import Ints
from cropcore.catalog.crops import Crop
from cropcore.evidence import Evidence, records
from cropcore.features import borrowing
from cropcore.features.history import Histories
from cropcore.features.panel import Panel
from cropcore.features.recent import Recent
from cropcore.forecast import own_estimates
from cropcore.forecast.bundle import Bundle
from cropcore.intake.additions import Additions
from cropcore.sources import stored_records


class Series:
    def __init__(self, bundle: Bundle, additions: Additions) -> None:
        self.bundle, self.additions = bundle, additions
        self.histories, self.panel = lru_cache(128)(self._histories), lru_cache(32)(self._panel)
        self._with_records: Evidence | None = None

    @cached_property
    def offline(self) -> Evidence:
        """The bundle's evidence and the user's, without the districts' records, which are slow to read."""
        shipped, added = self.bundle.evidence, self.additions
        estimates = own_estimates.overlaid(shipped.estimates, added.estimates)
        return replace(
            shipped, climate=shipped.climate.with_observations(added.weather), estimates=estimates, sown=added.areas
        )

    @property
    def evidence(self) -> Evidence:
        """With the ministry's records and the user's laid over them, once they have been downloaded."""
        if self._with_records is None and (stored := stored_records.load()) is not None:
            estimates = self.bundle.evidence.estimates if (full := stored_records.estimates()) is None else full
            self._with_records = self.offline.with_records(stored, estimates, self.additions.yields)
        return self._with_records or self.offline

    def added_yields(self, crop: Crop) -> pd.DataFrame:
        added = self.additions.yields
        return added if added.empty else records.of_crop(added, crop)

    def recent(self, crop: Crop, year: int, district: Ints, gap: int = 1, as_published: bool = False) -> Recent:
        """What was on record before a past season, on that season's level. The bundle may not hold it, so it needs
        the download."""
        if self.evidence.records is None:
            return Recent.unknown(len(district))
        return Recent.in_districts(self.panel(crop, year, gap, as_published), district)

    def _panel(self, crop: Crop, year: int, gap: int = 1, as_published: bool = False) -> Panel:
        known = self.evidence.until(year, gap)
        return Panel.of(crop, known if as_published else known.on_level_of(year))

    def _histories(self, crop: Crop, year: int) -> Histories:
        """Of the crop's series, whether or not they are current. A past year has today's."""
        shipped = self.bundle.histories
        own = shipped[shipped.crop == crop.key]
        if self.bundle.is_past(crop, year) or not len(own) or not (self.added_yields(crop).year < year).any():
            return own
        self.evidence.require_records("errors.for_added_yields")
        recorded = np.unique(shipped.district[~shipped.borrowed]).tolist()
        return borrowing.with_new_districts(Histories.of(self.panel(crop, year), self.bundle.effects), recorded)
