"""Writing a bundle from finished folds. It holds no yearly district record, and appears whole or not at all."""

import json
import shutil
import subprocess
import timeit
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats
from cropcore.catalog import districts
from cropcore.catalog.dates import month_iso
from cropcore.evidence import records
from cropcore.evidence.records import Checks
from cropcore.features import borrowing
from cropcore.features.history import Histories
from cropcore.features.inputs import Inputs
from cropcore.forecast import manifest
from cropcore.forecast.backtests import AREA_SPREADS, ESTIMATE_GAPS, PLAIN, SPREADS, WITH_ESTIMATE
from cropcore.forecast.query import DEFAULT_LEVEL
from cropcore.forecast.storage import write_arrays, write_rows, write_table
from cropcore.models.registry import DEFAULT, MODELS, NAIVE
from cropcore.sources import pins
from cropcore.training import backtest, held, metrics
from cropcore.training.backtest import Backtest
from cropcore.training.folds import Folds
from cropcore.training.results import Result
from cropcore.training.trials import Trials
from cropcore.uncertainty import conformal
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR, Calibration
from cropcore.uncertainty.conformal import Quantiles
lazy from cropcore.training import attention_checks, fuzzy_checks

HEADLINE = ["skill_pct", "interval_skill_pct", "coverage_pct"]
TIMED_ROWS = 700
ESTIMATE_YEARS = 10
AREA_BITS, SCORE_BITS = 13, 8


@dataclass(frozen=True)
class Provenance:
    checks: Checks
    borrowed: dict[str, Bools]
    datasets: Sequence[str]
    additions: str


def write(folds: Folds, names: Sequence[str], provenance: Provenance, out: Path) -> None:
    seasons, trials, draft = folds.seasons, Trials(folds), folds.folder / "bundle"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    naive = {name: backtest.run(trials, partial(folds.ratios, name), is_naive=True) for name in NAIVE}
    _write_shared(trials, naive["mean5"], provenance, draft)
    summary = {}
    for name in names:
        tested = naive.get(name) or backtest.run(trials, partial(folds.ratios, name))
        scores = metrics.table(tested, naive["mean5"], naive["trend"])
        summary[name] = _write_model(folds, name, tested, scores, draft / "models" / name)

    paths = sorted(path for path in draft.rglob("*") if path.is_file())
    files = {path.relative_to(draft).as_posix(): manifest.checksum(path) for path in paths}
    described = manifest.Manifest(
        format_version=manifest.FORMAT_VERSION,
        version=manifest.version_of(files),
        commit=_commit(),
        seed=folds.seed,
        crops=seasons.keys,
        districts=manifest.districts_checksum(),
        data_checksums={name: pins.checksum(name) for name in provenance.datasets} | {"added": provenance.additions},
        last_record_year=seasons.last_year,
        last_weather_month=month_iso(seasons.evidence.climate.last_month),
        models=list(names),
        metrics=summary,
        record_count=len(seasons.records),
        dropped_rows=provenance.checks.dropped,
        files=files,
    )
    (draft / manifest.NAME).write_text(json.dumps(asdict(described), indent=1) + "\n")
    if out.exists():
        shutil.rmtree(folds.folder / "replaced", ignore_errors=True)
        out.rename(folds.folder / "replaced")
    draft.rename(out)


def _write_shared(trials: Trials, tested: Backtest, provenance: Provenance, folder: Path) -> None:
    seasons, final, climate = trials.seasons, trials.seasons.folds[-1], trials.seasons.evidence.climate
    mask = None if climate.apportioned is None else climate.apportioned.astype(np.uint8)
    small = replace(climate, departures=climate.departures.astype(np.float16), apportioned=cast("Bools", mask))
    write_rows(small, folder / "climate.parquet")
    write_arrays(seasons.evidence.farms.latest(), folder / "farms.safetensors")
    write_arrays(seasons.effects(final), folder / "effects.safetensors")
    spread = trials.spreads[final]
    write_arrays(replace(spread, offsets=spread.offsets.astype(np.float16)), folder / "spread.safetensors")
    recorded, latest = districts.positions(seasons.records.district_code.unique()).tolist(), seasons.histories(final)
    by_crop = [borrowing.with_new_districts(latest[latest.crop == key], recorded) for key in seasons.keys]
    write_rows(Histories.join(by_crop), folder / "histories.parquet")
    keys = map(_keys, _shipped(tested.results), _shipped(tested.with_estimate), strict=True)
    write_table(pd.concat(keys), folder / "backtest.parquet")
    estimates = seasons.evidence.estimates
    is_recent = estimates.year > estimates.year.max() - ESTIMATE_YEARS
    write_table(estimates[is_recent], folder / "estimates.parquet")
    borrowed = pd.DataFrame({"district_code": districts.table().index, **provenance.borrowed})
    write_table(borrowed, folder / "borrowed.parquet")
    write_table(records.coverage(seasons.records), folder / "coverage.parquet")


def _write_model(folds: Folds, name: str, tested: Backtest, scores: pd.DataFrame, folder: Path) -> dict[str, float]:
    final = folds.seasons.folds[-1]
    shutil.copytree(folds.path(name, final) / "fitted", folder / "fitted")
    model, past = folds.model(name, final), [tested.calibrations[year] for year in range(FIRST_TEST_YEAR, final)]
    write_rows(_halved(tested.calibrations[final]), folder / "calibration.parquet")
    write_rows(
        _halved(Calibration.join([each.at_harvest()[: len(folds.seasons.keys)] for each in past])),
        folder / "past_calibration.parquet",
    )
    forecasts = pd.concat(map(_forecasts, _shipped(tested.results)))
    at_harvest = [each for each in tested.results if (each.trial.lead, each.trial.gap) == (0, 1)]
    tables = {
        "curve": pd.DataFrame(model.curve, columns=["stage", "step", "training_loss", "held_out_loss"]),
        "metrics": scores,
        "total_coverage": metrics.total_coverage(tested, name == DEFAULT),
        "held": pd.concat(map(held.table, _shipped(at_harvest))),
        "scores": pd.concat(map(_anonymous_scores, at_harvest)),
        "backtest": forecasts.drop(columns="yield_t_ha") if MODELS[name].is_naive else forecasts,
    }
    if not MODELS[name].is_naive:
        tables[WITH_ESTIMATE] = pd.concat(
            _forecasts(each) * (1 if each.trial.gap in ESTIMATE_GAPS else np.nan)
            for each in _shipped(tested.with_estimate)
        )
        states = tested.states.table()
        tables["states"] = states.astype(dict.fromkeys(states.select_dtypes(float), "float32"))
        tables["state_margins"] = pd.DataFrame({"margin": tested.states.margins().ravel()})
    for table, rows in tables.items():
        write_table(rows, folder / f"{table}.parquet")
    if name == "fuzzy":
        fuzzy_checks.write(folds, folder)
    if name == "cat":
        attention_checks.write(folds, folder)

    inputs = Inputs.of(folds.seasons.drivers(folds.seasons.tests(final - 1)[:TIMED_ROWS]))
    overall = scores[scores[metrics.KEYS[2:]].isna().all(axis=1) & (scores.lead == 0) & (scores.gap == 1)]
    seconds = min(timeit.repeat(partial(model.predict, inputs), number=1, repeat=3))
    return {
        **{score: round(float(overall[score].mean()), 2) for score in HEADLINE},
        "size_kb": round(sum(path.stat().st_size for path in (folder / "fitted").rglob("*")) / 1000),
        "ms_per_1000_rows": round(seconds * 1e6 / len(inputs), 2),
    }


def _shipped(results: list[Result]) -> list[Result]:
    return [each for each in results if each.trial.lead == 0 and each.trial.year >= FIRST_TEST_YEAR]


def _keys(plain: Result, knowing: Result) -> pd.DataFrame:
    trial, made, history = plain.trial, plain.predictions, plain.predictions.history
    keys = {"crop": pd.Categorical(history.crop, plain.keys), "district": history.district.astype(np.int16)}
    keys |= {"year": np.int16(trial.year), "gap": np.int8(trial.gap), "area_ha": _coarse(made.area_ha, AREA_BITS)}
    spreads = [
        made.spread,
        knowing.predictions.spread * (1 if trial.gap in ESTIMATE_GAPS else np.nan),
        made.area_spread * (1 if trial.gap == 1 else np.nan),
    ]
    names = [*SPREADS[PLAIN], *SPREADS[WITH_ESTIMATE], *AREA_SPREADS]
    return pd.DataFrame(
        keys | dict(zip(names, _coarse(np.hstack(spreads), SCORE_BITS).astype(np.float16).T, strict=True))
    )


def _coarse(values: Floats, bits: int) -> Floats:
    """Rounded to so many significant bits, which compresses far better."""
    fraction, exponent = np.frexp(values)
    return np.ldexp(np.round(fraction * 2**bits), exponent - bits).astype(np.float32)


def _forecasts(result: Result) -> pd.DataFrame:
    """`margin` is that of the 90% band, on the spread of `_keys`."""
    found = result.distribution
    margin = conformal.margin_at(found.quantiles.scaled, DEFAULT_LEVEL)[found.group]
    return pd.DataFrame({"yield_t_ha": found.centre_t_ha, "margin": margin}, dtype=np.float16)


def _anonymous_scores(result: Result) -> pd.DataFrame:
    """Sorted, so that a score's place does not tell its district."""
    crop = pd.Categorical.from_codes(result.crop, result.keys)
    state = pd.Categorical.from_codes(result.distribution.state, districts.states())
    score = _coarse(result.score, SCORE_BITS).astype(np.float16)
    columns = {"crop": crop, "year": np.int16(result.trial.year), "state": state, "score": score}
    return pd.DataFrame(columns).dropna().sort_values(list(columns))


def _halved(fitted: Calibration) -> Calibration:
    tables = (fitted.quantiles.scaled, fitted.quantiles.constant_t_ha, fitted.quantiles.area)
    return replace(fitted, quantiles=Quantiles(*(table.astype(np.float16) for table in tables)))


def _commit() -> str:
    """Of the checkout that holds this code; empty for an installed package."""
    root = Path(__file__).parents[2]
    if not (root / ".git").exists() or not shutil.which("git"):
        return ""
    return subprocess.run(["git", "rev-parse", "HEAD"], cwd=root, capture_output=True, text=True).stdout.strip()
