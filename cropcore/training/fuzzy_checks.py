"""What the bundle keeps for the fuzzy model alone: its α-cuts' coverage, its graph's worth, and the paper's preset."""

import json
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
import pandas as pd

from cropcore.catalog import crops
from cropcore.evidence import climate
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs
from cropcore.models.fuzzy import paper
from cropcore.models.fuzzy.model import FuzzyGraphModel
from cropcore.training.folds import Folds
from cropcore.training.seasons import Cases
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

ALPHAS = (0.1, 0.5)
MIN_CASES = 30


def write(folds: Folds, folder: Path) -> None:
    seasons = folds.seasons
    tested = range(FIRST_TEST_YEAR, seasons.folds[-1])
    (folder / "cut_coverage.json").write_text(json.dumps(_cut_coverage(folds, tested)))
    (folder / "graph_skill.json").write_text(json.dumps(_graph_skill(folds, tested)))
    known = Cases.join([_scored(folds, fold) for fold in seasons.folds])
    rules = paper.learn(seasons.drivers(known).weather, known.history.crop, known.observed_t_ha)
    (folder / "paper_rules.json").write_text(rules, encoding="utf-8")


def _scored(folds: Folds, fold: int) -> Cases:
    cases = folds.seasons.tests(fold)
    return cases[(cases.gap == 1) & cases.is_scored]


def _cut_coverage(folds: Folds, tested: range) -> dict[str, dict[str, float]]:
    parts = []
    for fold in tested:
        cases, model = _scored(folds, fold), cast(FuzzyGraphModel, folds.model("fuzzy", fold))
        cuts = model.cuts(Inputs.of(folds.seasons.drivers(cases)), ALPHAS)
        ratio = (cases.observed_t_ha / cases.history.baseline_t_ha)[:, None]
        parts.append(
            pd.DataFrame(100 * ((cuts[..., 0] <= ratio) & (ratio <= cuts[..., 1])), cases.history.crop, ALPHAS)
        )
    hits = pd.concat(parts)
    return pd.concat([hits, hits.set_axis(["all"] * len(hits))]).groupby(level=0).mean().round(1).to_dict()


def _graph_skill(folds: Folds, tested: range) -> dict[str, dict[str, float]]:
    """By crop, and as "all" over the crops' main seasons: the `cases`, and each variant's skill in percent."""
    by_crop = pd.concat([_squared_errors(folds, fold) for fold in tested]).groupby(level=0)
    squared, naive = by_crop.mean(), ["mean5", "trend"]
    skill = 100 * (1 - np.sqrt(squared.drop(columns=naive).div(squared[naive].min(axis=1), axis=0)))
    skill = skill.assign(cases=by_crop.size()).query("cases >= @MIN_CASES")
    main = skill[skill.index.isin([crop.key for crop in crops.table() if crop.is_default])]
    skill.loc["all"] = main.mean().to_dict() | {"cases": main.cases.sum()}
    return {str(crop): row.round(1).to_dict() for crop, row in skill.iterrows()}


def _squared_errors(folds: Folds, fold: int) -> pd.DataFrame:
    """Of the models' own output. The rival learns its rules anew: merely cutting the edges would flatter the graph."""
    cases, rival = _scored(folds, fold), FuzzyGraphModel(folds.seasons.keys)
    rival.has_graph = False
    rival.fit(folds.seasons.examples(fold))
    drivers = folds.seasons.drivers(cases)
    given = {"all_inputs": Inputs.of(drivers), "two_inputs": Inputs.of(_only_rain_and_temperature(drivers))}
    ratios = dict(zip(("mean5", "trend"), given["all_inputs"].naive_ratios.T, strict=True)) | {
        f"{inputs}_{graph}": model.predict(given[inputs])
        for inputs in given
        for graph, model in (("with_graph", folds.model("fuzzy", fold)), ("without_graph", rival))
    }
    yields_t_ha = pd.DataFrame(ratios, cases.history.crop).mul(cases.history.baseline_t_ha, axis=0)
    return yields_t_ha.sub(cases.observed_t_ha, axis=0) ** 2


def _only_rain_and_temperature(drivers: Drivers) -> Drivers:
    weather, kept = drivers.weather, np.isin(range(len(climate.DEPARTURES)), [climate.RAIN, climate.TEMPERATURE])
    return drivers.with_weather(replace(weather, departures=weather.departures * kept, known=weather.known & kept))
