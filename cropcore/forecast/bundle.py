"""A trained bundle: a folder with a manifest, and checksummed files that are read only when they are needed."""

import hashlib
import json
import threading
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
from safetensors.numpy import load_file

from cropcore.catalog import crops, districts
from cropcore.errors import BundleError, InputError
from cropcore.evidence.climate import Climate
from cropcore.evidence.farms import Farms
from cropcore.features.effects import Effects
from cropcore.models import registry
from cropcore.models.contract import Model
from cropcore.uncertainty.calibration import Calibration
from cropcore.uncertainty.spread import Spread

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parents[1] / "pretrained"
MANIFEST = "manifest.json"
Arrays = TypeVar("Arrays", Climate, Farms, Effects, Spread, Calibration)


@dataclass(frozen=True)
class Manifest:
    format_version: int
    version: str
    commit: str
    seed: int
    catalogue: str
    data_checksums: dict[str, str]
    last_record_year: int
    last_weather_month: str
    models: list[str]
    metrics: dict[str, dict[str, float]]
    record_count: int
    dropped_rows: dict[str, int]
    files: dict[str, str]


def catalogue_checksum() -> str:
    """A bundle's arrays are ordered by the catalogue, and mean nothing under another."""
    order = [districts.table().index.tolist(), [(crop.name, crop.season) for crop in crops.table()]]
    return hashlib.sha256(json.dumps(order).encode()).hexdigest()[:16]


class Bundle:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.table = cache(self._table)
        self.calibration = cache(self._calibration)
        self._models: dict[tuple[str, str], Model] = {}
        self._loading = threading.Lock()

    @classmethod
    def open(cls, folder: Path | str | None = None) -> Bundle:
        folder = Path(folder) if folder else SHIPPED
        if not (folder / MANIFEST).is_file():
            raise BundleError(f"{folder} is not a bundle: it has no {MANIFEST}.")
        try:
            saved = json.loads((folder / MANIFEST).read_bytes())
            if saved["format_version"] > FORMAT_VERSION:
                raise BundleError(f"The bundle in {folder} was made by a later cropcore; upgrade to use it.")
            manifest = Manifest(**saved)
            if manifest.version != version_of(manifest.files):
                raise ValueError
        except (ValueError, KeyError, TypeError) as error:
            raise _damaged(folder, MANIFEST) from error
        if manifest.catalogue != catalogue_checksum():
            raise BundleError(f"The bundle in {folder} was trained for other districts or crops; train it again.")
        return cls(folder, manifest)

    @cached_property
    def climate(self) -> Climate:
        return self._arrays(Climate, "climate")

    @cached_property
    def farms(self) -> Farms:
        return self._arrays(Farms, "farms")

    @cached_property
    def effects(self) -> Effects:
        return self._arrays(Effects, "effects")

    @cached_property
    def spread(self) -> Spread:
        return self._arrays(Spread, "spread")

    def model(self, name: str, device: str) -> Model:
        with self._loading:
            if (name, device) not in self._models:
                prefix = f"models/{name}/fitted"
                for file in filter(lambda file: file.startswith(f"{prefix}/"), self.manifest.files):
                    self.file(file)
                model = registry.MODELS[name].create(device)
                model.load(self.folder / prefix)
                self._models[name, device] = model
            return self._models[name, device]

    def check_model(self, name: str) -> str:
        name = registry.find(name).name
        if name not in self.manifest.models:
            raise InputError(f"This bundle has no '{name}' model.", field="model", choices=self.manifest.models)
        return name

    def model_file(self, model: str, name: str) -> Path:
        return self.file(f"models/{model}/{name}")

    def json(self, name: str) -> Any:
        return json.loads(self.file(f"{name}.json").read_bytes())

    def file(self, name: str) -> Path:
        """The path of a file that is as it was written."""
        path = self.folder / name
        if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != self.manifest.files.get(name):
            raise _damaged(self.folder, name)
        return path

    def _table(self, name: str) -> pd.DataFrame:
        """docs/architecture.md lists the tables. They are shared, so callers do not change them."""
        return pq.ParquetFile(self.file(f"{name}.parquet")).read().to_pandas()

    def _calibration(self, model: str) -> Calibration:
        return self._arrays(Calibration, f"models/{model}/calibration")

    def _arrays(self, kind: type[Arrays], name: str) -> Arrays:
        saved = load_file(self.file(f"{name}.safetensors"))
        names = [field.name for field in fields(kind) if field.name in saved]
        return kind(**{n: saved[n].astype(np.promote_types(saved[n].dtype, np.float32)) for n in names})


def version_of(files: dict[str, str]) -> str:
    """A short name for a bundle's exact contents."""
    return hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:8]


def _damaged(folder: Path, name: str) -> BundleError:
    return BundleError(f"The bundle in {folder} is damaged ({name} is missing or changed); reinstall or retrain it.")
