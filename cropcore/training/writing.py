"""Writing a bundle from finished folds. It holds no yearly district record, and appears whole or not at all."""

import hashlib
import json
import shutil
import subprocess
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors.numpy import save_file

from cropcore.arrays import Bools
from cropcore.catalog import districts
from cropcore.catalog.dates import month_iso
from cropcore.evidence import records
from cropcore.evidence.records import Checks
from cropcore.features import borrowing
from cropcore.features.inputs import Inputs
from cropcore.forecast import bundle
from cropcore.models.registry import MODELS, NAIVE
from cropcore.sources import pins
from cropcore.training import backtest, fuzzy_checks, metrics
from cropcore.training.backtest import Backtest, Trials
from cropcore.training.folds import Folds
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

HEADLINE = ["skill_pct", "interval_skill_pct", "coverage_pct"]
TIMED_ROWS = 700


@dataclass(frozen=True)
class Provenance:
    checks: Checks
    borrowed: dict[str, Bools]
    datasets: Sequence[str]
    additions: str


def write(folds: Folds, names: Sequence[str], provenance: Provenance, out: Path) -> None:
    seasons, trials, draft = folds.seasons, Trials(folds.seasons), folds.folder / "bundle"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    _write_shared(trials, provenance, draft)
    naive = {name: backtest.calibrate(trials, folds.ratios(name), correct_bias=False) for name in NAIVE}
    summary = {}
    for name in names:
        result = naive.get(name) or backtest.calibrate(trials, folds.ratios(name), correct_bias=True)
        scores = metrics.table(result, naive["mean5"], naive["trend"])
        summary[name] = _write_model(folds, name, result, scores, draft / "models" / name)

    paths = sorted(path for path in draft.rglob("*") if path.is_file())
    files = {path.relative_to(draft).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    manifest = bundle.Manifest(
        format_version=bundle.FORMAT_VERSION,
        version=bundle.version_of(files),
        commit=_commit(),
        seed=folds.seed,
        catalogue=bundle.catalogue_checksum(),
        data_checksums={name: pins.checksum(name) for name in provenance.datasets} | {"added": provenance.additions},
        last_record_year=seasons.last_year,
        last_weather_month=month_iso(seasons.climate.last_month),
        models=list(names),
        metrics=summary,
        record_count=len(seasons.records),
        dropped_rows=provenance.checks.dropped,
        files=files,
    )
    (draft / bundle.MANIFEST).write_text(json.dumps(asdict(manifest), indent=1) + "\n")
    if out.exists():
        shutil.rmtree(folds.folder / "replaced", ignore_errors=True)
        out.rename(folds.folder / "replaced")
    draft.rename(out)


def _write_shared(trials: Trials, provenance: Provenance, folder: Path) -> None:
    seasons = trials.seasons
    _arrays(replace(seasons.climate, departures=seasons.climate.departures.astype(np.float16)), folder / "climate")
    _arrays(seasons.farms.latest(), folder / "farms")
    _arrays(seasons.effects[seasons.last_year], folder / "effects")
    _arrays(trials.spread_models[seasons.folds[-1]], folder / "spread")
    recorded = set(districts.positions(seasons.records.district_code.unique()).tolist())
    series = [borrowing.with_new_districts(rows, recorded) for _, rows in seasons.current.groupby("crop_index")]
    _table(pd.concat(series), folder / "series")
    shipped = _is_shipped(trials.rows).to_numpy()
    rows = trials.rows.loc[shipped, ["crop_index", "district_index", "year"]].astype("int16")
    down, up = trials.spread_t_ha[0, shipped].T
    _table(rows.assign(down_t_ha=down, up_t_ha=up), folder / "backtest")
    _table(pd.DataFrame({"district_code": districts.table().index, **provenance.borrowed}), folder / "borrowed")
    _table(records.coverage(seasons.records), folder / "coverage")


def _write_model(folds: Folds, name: str, result: Backtest, scores: pd.DataFrame, folder: Path) -> dict[str, float]:
    final = folds.seasons.folds[-1]
    shutil.copytree(folds.path(name, final) / "fitted", folder / "fitted")
    model = folds.model(name, final)
    _table(pd.DataFrame(model.curve, columns=["stage", "step", "training_loss", "held_out_loss"]), folder / "curve")
    _arrays(result.calibration, folder / "calibration")
    _table(scores, folder / "metrics")
    _table(metrics.total_coverage(result), folder / "total_coverage")
    at_harvest = result.rows[(result.rows.lead == 0) & (result.rows.gap == 1)]
    # Sorted, so that a score's place does not tell its district.
    anonymous = at_harvest[["crop_index", "year", "state", "score"]].dropna()
    _table(anonymous.sort_values(list(anonymous)).astype({"crop_index": "int16", "year": "int16"}), folder / "scores")
    if not MODELS[name].is_naive:
        _table(at_harvest.loc[_is_shipped(at_harvest), ["yield_t_ha"]].astype("float32"), folder / "backtest")
    if name == "fuzzy":
        fuzzy_checks.write(folds, folder)

    inputs = Inputs.of(folds.seasons.drivers(folds.seasons.tests(final - 1)[:TIMED_ROWS]))
    overall = scores[scores[metrics.KEYS[2:]].isna().all(axis=1) & (scores.lead == 0) & (scores.gap == 1)]
    return {
        **{score: round(float(overall[score].iloc[0]), 2) for score in HEADLINE},
        "size_kb": round(sum(path.stat().st_size for path in (folder / "fitted").rglob("*")) / 1000),
        "ms_per_1000_rows": round(min(_seconds(model.predict, inputs) for _ in range(3)) * 1e6 / len(inputs), 2),
    }


def _is_shipped(rows: pd.DataFrame) -> pd.Series:
    return (rows.gap == 1) & (rows.year >= FIRST_TEST_YEAR)


def _seconds(work: Any, argument: Any) -> float:
    start = time.perf_counter()
    work(argument)
    return time.perf_counter() - start


def _arrays(holder: Any, path: Path) -> None:
    arrays = {field.name: getattr(holder, field.name) for field in fields(holder)}
    present = {name: np.ascontiguousarray(array) for name, array in arrays.items() if array is not None}
    save_file(present, path.with_suffix(".safetensors"))


def _table(rows: pd.DataFrame, path: Path) -> None:
    floats = list(rows.select_dtypes("floating"))
    others = [name for name in rows if name not in floats]
    options = {
        "compression": "zstd",
        "compression_level": 12,
        "use_byte_stream_split": floats,
        "use_dictionary": others,
    }
    rows.to_parquet(path.with_suffix(".parquet"), index=False, **options)


def _commit() -> str:
    """Of the checkout that holds this code; empty for an installed package."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists() or not shutil.which("git"):
        return ""
    return subprocess.run(["git", "rev-parse", "HEAD"], cwd=root, capture_output=True, text=True).stdout.strip()
