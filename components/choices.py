"""The places, crops and years that have a forecast, so that pickers offer no others."""

from functools import lru_cache

import numpy as np
import pandas as pd

from cropcore.catalog import crops, districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.districts import District
from cropcore.evidence import records
from cropcore.forecast import query
from cropcore.forecaster import Forecaster


class Choices:
    def __init__(self, forecaster: Forecaster) -> None:
        self.models, self.default_model = forecaster.models, query.default_model(forecaster.bundle)
        self._series = forecaster.available().merge(records.crop_table()[["crop", "season", "crop_index"]])
        self._tested = forecaster.bundle.table("backtest")
        self._coming = [year for year in forecaster.years if year > forecaster.bundle.manifest.last_record_year]
        self._first_year = forecaster.years[0]
        self.states: list[str] = sorted(self._series.state.unique())
        self.districts = lru_cache(128)(self._districts)
        self.crops = lru_cache(1024)(self._crops)
        self.years = lru_cache(1024)(self._years)

    def _districts(self, state: str | None, crop: Crop | None = None) -> list[District]:
        found = map(districts.get, self._rows(state, None, crop).district_code.unique().tolist())
        return sorted(found, key=lambda district: district.name)

    def _crops(self, state: str | None, district: District | None) -> list[Crop]:
        """The most widely sown first."""
        area_ha = self._rows(state, district).groupby("crop_index").area_ha.sum()
        return [crops.table()[index] for index in area_ha.sort_values(ascending=False, kind="stable").index]

    def _years(self, crop: Crop, state: str | None, district: District | None) -> list[int]:
        places = districts.positions(self._rows(state, district, crop).district_code)
        tested = self._tested[self._tested.crop_index == crop.index]
        past = np.unique(tested.year[tested.district_index.isin(places)])
        return [*past[past >= self._first_year].tolist(), *self._coming]

    def _rows(self, state: str | None, district: District | None, crop: Crop | None = None) -> pd.DataFrame:
        rows = self._series if crop is None else self._series[self._series.crop_index == crop.index]
        if district:
            return rows[rows.district_code == district.code]
        return rows[rows.state == state] if state else rows
