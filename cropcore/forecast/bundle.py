"""A trained bundle: a folder with a manifest, and checksummed files that are read only when they are needed."""

import threading
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints
from cropcore.catalog import crops, districts
from cropcore.catalog.crops import Crop
from cropcore.errors import InputError
from cropcore.evidence import Evidence
from cropcore.evidence.climate import Climate
from cropcore.evidence.farms import Farms
from cropcore.features.effects import Effects
from cropcore.features.history import Histories
from cropcore.forecast import storage
from cropcore.forecast.manifest import Manifest, checked
from cropcore.models import registry
from cropcore.models.contract import Model
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR, Calibration
from cropcore.uncertainty.horizons import LEADS
from cropcore.uncertainty.spread import Spread

SHIPPED = Path(__file__).parents[1] / "pretrained"


class Bundle:
    """docs/architecture.md lists its files. What is read from them is shared, so callers do not change it."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.table, self._calibration = cache(self._table), cache(self._read_calibration)
        self._models: dict[tuple[str, str], Model] = {}
        self._loading = threading.Lock()

    @classmethod
    def open(cls, folder: Path | str | None = None) -> Self:
        folder = Path(folder) if folder else SHIPPED
        return cls(folder, Manifest.read(folder))

    @property
    def crops(self) -> list[Crop]:
        return list(map(crops.by_key, self.manifest.crops))

    @cached_property
    def climate(self) -> Climate:
        return storage.read_rows(Climate, self.file("climate.parquet"))

    @cached_property
    def evidence(self) -> Evidence:
        """Ten years of the states' estimates, and of the districts' records only the `histories`."""
        farms = storage.read_arrays(Farms, self.file("farms.safetensors"))
        return Evidence(self.climate, farms, estimates=self.table("estimates"))

    @cached_property
    def effects(self) -> Effects:
        return storage.read_arrays(Effects, self.file("effects.safetensors"))

    @cached_property
    def spread(self) -> Spread:
        return storage.read_arrays(Spread, self.file("spread.safetensors"))

    @cached_property
    def histories(self) -> Histories:
        return storage.read_rows(Histories, self.file("histories.parquet"))

    def last_areas(self) -> pd.DataFrame:
        """Each series' last record, without its yield."""
        series = self.histories
        rows = pd.Series(series.crop).str.extract(r"(?P<crop>\w+) (?P<season>\w+)")
        rows = rows.assign(year=series.recent.last_year, area_ha=series.recent.last_area_ha)
        rows = rows.assign(district_code=districts.table().index[series.district]).dropna()
        return rows.astype({"year": "int64"}).assign(yield_t_ha=float("nan"))

    def calibration(self, model: str, past_year: int | None = None) -> Calibration:
        """For the years ahead or, at harvest and a gap of one, as it stood for a backtested year."""
        if past_year is None:
            return self._calibration(f"models/{model}/calibration")
        count = len(self.manifest.crops)
        return self._calibration(f"models/{model}/past_calibration")[count * (past_year - FIRST_TEST_YEAR) :][:count]

    def state_margins(self, model: str) -> Floats:
        """[is_large, lead, level], for `StateForecasts.table`."""
        return self.table(f"models/{model}/state_margins").margin.to_numpy().reshape(2, len(LEADS), -1)

    def metrics(self, model: str, crop: Crop) -> pd.DataFrame:
        """The model's backtest scores for a crop, in every grouping."""
        rows = self.table(f"models/{model}/metrics")
        return rows[rows.crop == crop.key]

    def is_past(self, crop: Crop, year: int) -> bool:
        """Whether the districts' records of the crop reach that year."""
        return year <= self._last_record_years.get(crop.name, self.manifest.last_record_year)

    def main_season(self, crop: Crop, district: Ints) -> Crop:
        """The crop in the season that has most area in these districts, by position; else as it is."""
        history = self.histories
        is_here, seasons = history.is_current & np.isin(history.district, district), crops.seasons(crop.name)
        # A new district has no area yet, but may have the crop in only one season.
        area_ha = [(history.recent.last_area_ha[is_here & (history.crop == each.key)] + 1).sum() for each in seasons]
        return max(zip(area_ha, seasons, strict=True), key=lambda pair: (pair[0], pair[1] == crop))[1]

    @cached_property
    def _last_record_years(self) -> dict[str, int]:
        by_season = pd.Series(self.histories.known_through).groupby(self.histories.crop).median()
        return by_season.groupby(lambda key: crops.by_key(key).name).max().astype(int).to_dict()

    def model(self, name: str, device: str) -> Model:
        with self._loading:
            if (name, device) not in self._models:
                prefix = f"models/{name}/fitted"
                for file in filter(lambda file: file.startswith(f"{prefix}/"), self.manifest.files):
                    self.file(file)
                model = registry.MODELS[name].create(self.manifest.crops, device)
                model.load(self.folder / prefix)
                self._models[name, device] = model
            return self._models[name, device]

    def check_model(self, name: str | None) -> str:
        """The model's own name; for none, the default's."""
        models = self.manifest.models
        name = registry.find(name).name if name else registry.DEFAULT if registry.DEFAULT in models else models[0]
        if name not in models:
            raise InputError("errors.model_not_in_bundle", field="model", choices=models, name=name)
        return name

    def file(self, name: str) -> Path:
        return checked(self.folder, name, self.manifest.files)

    def _table(self, name: str) -> pd.DataFrame:
        return storage.read_table(self.file(f"{name}.parquet"))

    def _read_calibration(self, name: str) -> Calibration:
        return storage.read_rows(Calibration, self.file(f"{name}.parquet"))
