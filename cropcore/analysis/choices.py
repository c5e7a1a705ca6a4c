"""The places, crops and years that have a forecast, so that pickers offer no others."""

from functools import lru_cache

import pandas as pd

from cropcore.catalog import crops, districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.districts import District
from cropcore.evidence.records import of_crop
from cropcore.features.history import Histories
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query, latest_sown_year, offered_years


def available(engine: Engine, year: int | None = None) -> pd.DataFrame:
    asked = (Query(crop, None, None, year or offered_years()[-1], "") for crop in engine.bundle.crops)
    history = Histories.join([engine.histories(each) for each in asked])
    rows = pd.Series(history.crop).str.split(expand=True).set_axis(["crop", "season"], axis=1)
    rows = rows.assign(area_ha=history.recent.last_area_ha, borrowed=history.borrowed)
    return districts.with_names(rows.assign(district_code=districts.table().index[history.district]))


class Choices:
    latest_sown_year = staticmethod(latest_sown_year)

    def __init__(self, engine: Engine) -> None:
        self._engine, self._series = engine, available(engine)
        self.models, self.model = engine.bundle.manifest.models, engine.bundle.check_model
        self.states: list[str] = sorted(self._series.state.unique())
        self.districts = lru_cache(128)(self._districts)
        self.crops = lru_cache(1024)(self._crops)
        self.years = lru_cache(1024)(self._years)
        self.absent = lru_cache(1024)(self._absent)

    def _districts(self, state: str | None, crop: Crop | None = None) -> list[District]:
        found = map(districts.get, self._rows(state, None, crop).district_code.unique().tolist())
        return sorted(found, key=lambda district: district.name)

    def _crops(self, state: str | None, district: District | None) -> list[Crop]:
        """The most widely sown first."""
        area_ha = self._rows(state, district).groupby(["crop", "season"]).area_ha.sum()
        return [crops.find(*names) for names in area_ha.sort_values(ascending=False, kind="stable").index]

    def _absent(self, state: str | None, district: District | None) -> dict[Crop, int | None]:
        """Each crop that has no forecast there in any season, with the year of its last record if it has one."""
        series, grown = self._engine.bundle.histories, {crop.name for crop in self.crops(state, district)}
        series = series[Query(self._engine.bundle.crops[0], state, district, 0, "").covers(series.district)]
        last_years = (
            pd.Series(series.recent.last_year).groupby(lambda row: str(series.crop[row]).split()[0]).max().dropna()
        )
        absent = (crop for crop in self._engine.bundle.crops if crop.is_default and crop.name not in grown)
        return {crop: int(last_years[crop.name]) if crop.name in last_years else None for crop in absent}

    def _years(self, crop: Crop, state: str | None, district: District | None) -> list[int]:
        engine = self._engine
        return [
            year
            for year in offered_years()
            if not engine.bundle.is_past(crop, year) or len(engine.histories(Query(crop, state, district, year, "")))
        ]

    def _rows(self, state: str | None, district: District | None, crop: Crop | None = None) -> pd.DataFrame:
        rows = self._series if crop is None else of_crop(self._series, crop)
        if district:
            return rows[rows.district_code == district.code]
        return rows[rows.state == state] if state else rows
