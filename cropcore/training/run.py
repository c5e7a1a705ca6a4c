"""One command from the source files to a bundle."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from cropcore.catalog import crops
from cropcore.errors import InputError
from cropcore.evidence import Evidence
from cropcore.forecast import manifest
from cropcore.intake.additions import Additions
from cropcore.models import registry
from cropcore.sources import climate_files, farm_files, ministry, state_estimates
from cropcore.sources.pins import listing
from cropcore.training import writing
from cropcore.training.folds import Folds, Progress
from cropcore.training.seasons import Seasons

DATASETS = tuple(name for name in listing() if name not in ("claims", "ndvi", "shapes", "projections"))
# The code that a saved fold depends on.
FOLD_CODE = ("catalog", "evidence", "features", "models", "training/seasons.py", "uncertainty/horizons.py")


def check_destination(out: Path) -> None:
    """The new bundle replaces the folder, so nothing else may be in it."""
    found = {path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()}
    try:
        listed = {manifest.NAME, *json.loads((out / manifest.NAME).read_bytes())["files"]}
    except OSError, ValueError, KeyError, TypeError:
        listed = set()
    if out.is_file() or found - listed:
        raise InputError("errors.folder_in_use", field="out", folder=out)


def train(
    sources: Path,
    out: Path,
    models: Sequence[str] = (),
    crop_names: Sequence[str] = (),
    added: Additions | None = None,
    device: str = "auto",
    seed: int = 0,
    progress: Progress | None = None,
) -> None:
    """Train on a source folder. Finished folds wait beside `out`, so the same call resumes a stopped run."""
    check_destination(out)
    # Skill is measured against the naive methods, so they are always there.
    wanted = {*(registry.find(name).name for name in models or registry.MODELS), *registry.NAIVE}
    names = [name for name in registry.MODELS if name in wanted]
    seasons, provenance = read(sources, crop_names, added or Additions())
    work = out.resolve().with_name(f".{out.resolve().name}.folds")
    folds = Folds(seasons, work / fingerprint(seasons, seed, added or Additions()), device, seed)
    folds.run(names, progress)
    writing.write(folds, names, provenance, out)
    shutil.rmtree(work)


def read(sources: Path, crop_names: Sequence[str], added: Additions) -> tuple[Seasons, writing.Provenance]:
    wanted = {crops.find(name).name for name in crop_names or crops.names()}
    table, checks = ministry.read(sources)
    climate, weather_borrowed = climate_files.read(sources)
    known_farms, farms_borrowed = farm_files.read(sources)
    estimates = state_estimates.read(sources)
    evidence = Evidence(climate.with_observations(added.weather), known_farms, estimates=estimates)
    evidence = evidence.with_records(table, estimates, added.yields)
    seasons = Seasons(evidence, [crop for crop in crops.table() if crop.name in wanted])
    return seasons, writing.Provenance(checks, weather_borrowed | farms_borrowed, DATASETS, added.fingerprint)


def fingerprint(seasons: Seasons, seed: int, added: Additions) -> str:
    """Changes with anything that would make a saved fold stale."""
    digest = hashlib.sha256(f"{seed} {added.fingerprint} {seasons.keys}".encode())
    digest.update(pd.util.hash_pandas_object(seasons.records).to_numpy().tobytes())
    for place in (Path(__file__).parents[1] / name for name in FOLD_CODE):
        for path in sorted([*place.rglob("*.py"), *place.rglob("*.csv")]) if place.is_dir() else [place]:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
