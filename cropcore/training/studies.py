"""Checks that answer one question each: python -m cropcore.training.studies ablation|seeds|ndvi MIRROR

The first two are shorter backtests: the four headline crops only, at harvest with last year's records, with a first fit
in the first test year and smaller yearly updates.
"""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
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
from cropcore.models.cat import ClimateAdaptiveTransformer as Cat
from cropcore.models.contract import Model
from cropcore.models.neural import NeuralModel
from cropcore.models.registry import MODELS
from cropcore.sources import pins
from cropcore.training import run
from cropcore.training.seasons import Seasons, is_scored
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

FAST_MODELS = ("blend", "xgboost", "random_forest", "svm", "mlp", "fuzzy", "linear")
HEADLINE_CROPS = ("rice", "wheat", "maize", "soybean")
UPDATE_ROWS = 5000
ABLATION_SEEDS = 2
SEEDS = 5
Trial = tuple[str, int, Callable[[], Model]]


def skill_pct(seasons: Seasons, model: Model) -> float:
    if isinstance(model, NeuralModel):
        model.recipe = replace(model.recipe, update_rows=UPDATE_ROWS)
    errors = []
    for fold in range(FIRST_TEST_YEAR, seasons.last_year + 1):
        examples = seasons.examples(fold)
        model.fit(examples[examples.inputs.column("gap") == 0])
        cases = seasons.tests(fold)
        cases = cases[(cases.gap == 1) & is_scored(cases)]
        inputs = Inputs.of(seasons.drivers(cases))
        yields = np.column_stack([model.predict(inputs), inputs.naive_ratios]) * cases[["baseline_t_ha"]].to_numpy()
        errors.append(pd.DataFrame(yields - cases[["observed_t_ha"]].to_numpy(), cases.crop_index))
    rmse = np.sqrt((pd.concat(errors) ** 2).groupby(level=0).mean().to_numpy())
    return float(100 * np.mean(1 - rmse[:, 0] / rmse[:, 1:].min(axis=1)))


def ablations(device: str) -> Iterator[Trial]:
    variants = {
        "cat": Cat.parts,
        "without the phenology encoding": replace(Cat.parts, phenology_encoding=False),
        "without the attention bias": replace(Cat.parts, attention_bias=False),
        "with concatenation for fusion": replace(Cat.parts, cross_fusion=False),
    }
    yield "its linear skip path alone", 0, MODELS["linear"].create
    for name, parts in variants.items():
        variant = type("Variant", (Cat,), {"parts": parts})
        yield from ((name, seed, partial(variant, device, seed)) for seed in range(ABLATION_SEEDS))


def seeds(device: str) -> Iterator[Trial]:
    return ((name, seed, partial(MODELS[name].create, device, seed)) for name in FAST_MODELS for seed in range(SEEDS))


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
    wheat = crops.find("wheat").index
    grid = np.meshgrid(real.index.levels[0], dates.FIRST_YEAR + np.arange(climate.last_month // 12))
    district, year = (axis.ravel() for axis in grid)
    weather = Weather.of(climate, np.full_like(district, wheat), district, year)
    proxy = physics.ndvi_proxy(weather.water, farms.irrigated_share[wheat, district, -1:])
    both = pd.DataFrame({"district": np.repeat(district, 12), "month": weather.months.ravel(), "proxy": proxy.ravel()})
    both = both.join(real, on=["district", "month"]).dropna()
    values = both[["proxy", "real"]]
    departures = values - values.groupby([both.district, both.month % 12]).transform("mean")
    return {name: float(rows.proxy.corr(rows.real)) for name, rows in (("monthly", values), ("departures", departures))}


def main(study: str, mirror: str) -> None:
    seasons, _ = run.read(Path(mirror), (), Additions())
    if study == "ndvi":
        print(ndvi_correlations(Path(mirror), seasons.climate, seasons.farms))
        return
    seasons = replace(seasons, crops=[crops.find(name) for name in HEADLINE_CROPS])
    trials = {"ablation": ablations, "seeds": seeds}[study]("auto")
    results = pd.DataFrame([(name, skill_pct(seasons, make())) for name, _, make in trials], columns=["model", "skill"])
    print(results.groupby("model", sort=False).skill.agg(["mean", "std", "min", "max"]).round(2))


if __name__ == "__main__":
    main(*sys.argv[1:])
