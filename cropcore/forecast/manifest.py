"""What a bundle says of itself."""

import hashlib
import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import pyarrow.parquet as pq

from cropcore.catalog import districts
from cropcore.errors import BundleError

FORMAT_VERSION = 2
NAME = "manifest.json"
# Format 1 knew a crop by its position in this list.
FORMAT_1_CROPS = (
    "rice", "rice", "wheat", "maize", "maize", "soybean", "groundnut", "groundnut", "pearl_millet", "sorghum",
    "sorghum", "cotton", "pigeonpea", "chickpea", "mustard", "sugarcane",
)  # fmt: skip


@dataclass(frozen=True)
class Manifest:
    format_version: int
    version: str
    commit: str
    seed: int
    crops: list[str]
    districts: str
    data_checksums: dict[str, str]
    last_record_year: int
    last_weather_month: str
    models: list[str]
    metrics: dict[str, dict[str, float]]
    record_count: int
    dropped_rows: dict[str, int]
    files: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        saved = _saved(folder)
        if saved["format_version"] < FORMAT_VERSION or saved.get("districts") != districts_checksum():
            old, new = (shlex.quote(str(path)) for path in (folder, f"{folder.resolve()}-new"))
            raise BundleError("errors.old_bundle", folder=folder, old=old, new=new)
        try:
            return cls(**saved)
        except TypeError as error:
            raise damaged(folder, NAME) from error


class Choices(NamedTuple):
    """What the user chose in training a bundle."""

    models: list[str]
    crops: list[str]
    seed: int

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Of a bundle in any released format."""
        saved = _saved(folder)
        if saved["format_version"] > 1:
            names = [key.split()[0] for key in saved["crops"]]
        else:
            series = pq.read_table(checked(folder, "series.parquet", saved["files"]), columns=["crop_index"])
            names = [FORMAT_1_CROPS[index] for index in series["crop_index"].unique().to_pylist()]
        return cls(saved["models"], list(dict.fromkeys(names)), saved["seed"])


def checked(folder: Path, name: str, checksums: dict[str, str]) -> Path:
    """The path of a file that is as it was written."""
    if not (folder / name).is_file() or checksum(folder / name) != checksums.get(name):
        raise damaged(folder, name)
    return folder / name


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def districts_checksum() -> str:
    """A bundle's arrays are in the order of the district list, and mean nothing under another."""
    return hashlib.sha256(json.dumps(districts.table().index.tolist()).encode()).hexdigest()[:16]


def version_of(files: dict[str, str]) -> str:
    """A short name for a bundle's exact contents."""
    return hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()[:8]


def damaged(folder: Path, name: str) -> BundleError:
    return BundleError("errors.damaged_bundle", folder=folder, name=name)


def _saved(folder: Path) -> dict[str, Any]:
    if not (folder / NAME).is_file():
        raise BundleError("errors.not_a_bundle", folder=folder, name=NAME)
    try:
        saved = json.loads((folder / NAME).read_bytes())
        if saved["format_version"] > FORMAT_VERSION:
            raise BundleError("errors.later_bundle", folder=folder)
        if saved["version"] != version_of(saved["files"]):
            raise ValueError
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, NAME) from error
    return saved
