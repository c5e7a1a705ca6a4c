"""Checks that answer one question each: python -m cropcore.training.studies ablation|seeds|ndvi MIRROR

The first two are shorter backtests: the four headline crops only, at harvest with last year's records, with a first fit
in the first test year and smaller yearly updates.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.catalog import crops, dates, districts
from cropcore.evidence.climate import Climate
from cropcore.evidence.farms import Farms
from cropcore.features import physics
from cropcore.features.inputs import Inputs
from cropcore.features.weather import Weather
from cropcore.intake.additions import Additions
from cropcore.models.contract import Model
from cropcore.models.networks.cat import PAPER, ClimateAdaptiveTransformer
from cropcore.models.registry import MODELS, correcting_linear
from cropcore.models.residual import Residual
from cropcore.sources import pins
from cropcore.training import run
from cropcore.training.seasons import Seasons
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

FAST_MODELS = ("blend", "xgboost", "random_forest", "svm", "mlp", "fuzzy", "linear")
HEADLINE_CROPS = ("rice", "wheat", "maize", "soybean")
UPDATE_ROWS = 5000
ABLATION_SEEDS = 2
SEEDS = 5


def skill_pct(seasons: Seasons, model: Model) -> float:
    if isinstance(model, Residual):
        model.correction.network.recipe = replace(model.correction.network.recipe, update_rows=UPDATE_ROWS)
    errors = []
    for fold in range(FIRST_TEST_YEAR, seasons.last_year + 1):
        examples, cases = seasons.examples(fold), seasons.tests(fold)
        model.fit(examples[examples.inputs.column("gap") == 0])
        cases = cases[(cases.gap == 1) & cases.is_scored]
        inputs = Inputs.of(seasons.drivers(cases))
        yields = np.column_stack([model.predict(inputs), inputs.naive_ratios]) * cases.history.baseline_t_ha[:, None]
        errors.append(pd.DataFrame(yields - cases.observed_t_ha[:, None], cases.history.crop))
    rmse = np.sqrt((pd.concat(errors) ** 2).groupby(level=0).mean().to_numpy())
    return float(100 * np.mean(1 - rmse[:, 0] / rmse[:, 1:].min(axis=1)))


def ablations(keys: list[str]) -> Iterator[tuple[str, Model]]:
    variants = {"cat": PAPER} | {f"without {part.name}": replace(PAPER, **{part.name: False}) for part in fields(PAPER)}
    yield "linear", MODELS["linear"].create(keys)
    for name, parts in variants.items():
        build = partial(ClimateAdaptiveTransformer, parts=parts)
        yield from ((name, correcting_linear(build, keys, "auto", seed)) for seed in range(ABLATION_SEEDS))


def seeds(keys: list[str]) -> Iterator[tuple[str, Model]]:
    return ((name, MODELS[name].create(keys, "auto", seed)) for name in FAST_MODELS for seed in range(SEEDS))


def ndvi_correlations(folder: Path, climate: Climate, farms: Farms) -> dict[str, float]:
    """The proxy against MODIS in Madhya Pradesh: month by month, and as departures from each district's usual month."""
    rows = []
    for name, series in json.loads(pins.paths(folder, "ndvi")[0].read_bytes())["districts"].items():
        if code := districts.match(name, "Madhya Pradesh"):
            months = [dates.parse_month(day[:7]) for day in series["dates"]]
            rows.append(
                pd.DataFrame({"district": districts.positions(code), "month": months, "real": series["ndvi_mean"]})
            )
    real = pd.concat(rows).groupby(["district", "month"]).real.mean()

    # Wheat's window runs from April to March there, so its years cover every month once.
    wheat = crops.find("wheat")
    grid = np.meshgrid(real.index.levels[0], dates.FIRST_YEAR + np.arange(climate.last_month // 12))
    district, year = (axis.ravel() for axis in grid)
    weather = Weather.of(climate, np.full(len(district), wheat.key), district, year)
    proxy = physics.ndvi_proxy(weather.water, farms.irrigated_share_of(wheat)[district, -1:])
    both = pd.DataFrame(
        {"district": np.repeat(district, 12), "month": weather.window.months.ravel(), "proxy": proxy.ravel()}
    )
    both = both.join(real, on=["district", "month"]).dropna()
    values = both[["proxy", "real"]]
    departures = values - values.groupby([both.district, both.month % 12]).transform("mean")
    return {name: float(rows.proxy.corr(rows.real)) for name, rows in (("monthly", values), ("departures", departures))}


def main(study: str, mirror: str) -> None:
    seasons, _ = run.read(Path(mirror), (), Additions())
    if study == "ndvi":
        print(ndvi_correlations(Path(mirror), seasons.evidence.climate, seasons.evidence.farms))
        return
    seasons = Seasons(seasons.evidence, [crops.find(name) for name in HEADLINE_CROPS])
    trials = {"ablation": ablations, "seeds": seeds}[study](seasons.keys)
    results = pd.DataFrame([(name, skill_pct(seasons, model)) for name, model in trials], columns=["model", "skill"])
    print(results.groupby("model", sort=False).skill.agg(["mean", "std", "min", "max"]).round(2))


if __name__ == "__main__":
    main(*sys.argv[1:])
