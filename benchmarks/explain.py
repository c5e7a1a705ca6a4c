"""SHAP by shap's permutation explainer, beside the alternatives at the same error; and each method by itself.

Every sampler gets the same players, batched model and control variate. shap's stays while it is within twice the time
of a sampler written for the purpose.
"""

from collections.abc import Callable
from functools import partial
from time import perf_counter, process_time
from typing import Any

import numpy as np
import shap

from cropcore import Forecaster, Scenario
from cropcore.analysis.explain import effects, importance, shapley
from cropcore.analysis.explain.players import Players
from cropcore.arrays import Floats, Ints
from cropcore.forecast.result import Forecast

YEAR = 2024
SEEDS = {"blend": 30, "cat": 10}
TOLERANCE = 0.05
WARMER = Scenario(temperature_c=0.7)
METHODS = (
    ("SHAP", "shap", "blend"),
    ("SHAP", "shap", "cat"),
    ("Integrated gradients", "ig", "cat"),
    ("Attention", "attention", "cat"),
)


def stratified(value: shapley.Value, games: Ints, players: int, seed: int) -> Floats:
    """Pairs of opposite orders in plain numpy, with each player's arrivals spread evenly from the middle outwards."""
    random, steps = np.random.default_rng(seed), np.arange(players + 1)
    strata = random.permuted(np.tile(np.arange(len(games)), (players, 1)), axis=1).T
    times = (strata + random.random(strata.shape)) * random.choice([-1, 1], strata.shape)
    turns = np.stack([times, -times], axis=1).argsort().argsort()
    rows, present = games.repeat(2 * len(steps)), (turns[:, :, None] < steps[:, None]).reshape(-1, players)
    batches = (slice(start, start + shapley.BATCH_ROWS) for start in range(0, len(rows), shapley.BATCH_ROWS))
    values = np.concatenate([value(rows[batch], present[batch]) for batch in batches])
    return np.take_along_axis(np.diff(values.reshape(len(games), 2, -1)), turns, axis=-1).mean(axis=1)


def kernel(value: shapley.Value, games: Ints, players: int, seed: int) -> Floats:
    """For one district, with as many evaluations as the orders take. A state gives each too few for its regression."""
    np.random.seed(seed)  # noqa: NPY002
    explainer = shap.KernelExplainer(
        lambda masks: value(games[:1].repeat(len(masks)), masks > 0), np.zeros((1, players))
    )
    found = explainer.shap_values(np.ones(players), nsamples=len(games) * (2 * players + 1), l1_reg=0, silent=True)
    return np.tile(found, (len(games), 1))


def sampled(players: Players, sample: effects.Sampler) -> tuple[Floats, float, float]:
    """The mean effects over seeds; their summed standard deviations as a share of their summed sizes; CPU seconds."""
    forecast, seeds = players.forecast, SEEDS[players.forecast.query.model]
    run = partial(effects.by_district, players, effects.usual_pairs(forecast), sample=sample)
    run(seeds)
    start = process_time()
    found = np.array([forecast.area_shares @ run(seed) for seed in range(seeds)])
    taken_s, mean = (process_time() - start) / seeds, found.mean(axis=0)
    return mean, float(found.std(axis=0, ddof=1).sum() / np.abs(mean).sum()), taken_s


def compared(forecaster: Forecaster, forecast: Forecast, place: str) -> list[dict[str, Any]]:
    players, rows = Players.of(forecaster.engine.response(forecast), effects.BY_MONTH), []
    ours, error, ours_s = sampled(players, shapley.values)
    assert error < TOLERANCE, f"SHAP's sampling error is {error:.1%}"
    peers = {"Stratified orders in numpy": stratified} | (
        {"shap's KernelExplainer": kernel} if len(forecast) == 1 else {}
    )
    for name, sample in peers.items():
        theirs, their_error, their_s = sampled(players, sample)
        assert np.abs(theirs - ours).sum() < TOLERANCE * np.abs(ours).sum(), f"{name} gives other values"
        rows.append(
            {
                "work": f"SHAP, `{forecast.query.model}`, {place}, CPU time at {error:.2%} error",
                "ours_s": ours_s,
                "peer": f"{name}, scaled from {1000 * their_s:,.0f} ms at {their_error:.2%}",
                # Sampling error falls with the square root of the work.
                "peer_s": their_s * (their_error / error) ** 2,
            }
        )
    return rows


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def measure() -> list[dict[str, Any]]:
    forecaster, rows = Forecaster.load(device="cpu"), []
    alone: dict[str, Callable[[], object]] = {}
    for model in SEEDS:
        rice = partial(forecaster.predict, "rice", year=YEAR, model=model)
        rows += compared(forecaster, rice(district="Patna"), "one district")
        rows += compared(forecaster, rice(state="Punjab"), "a state")
        alone[f"Importance over a state, `{model}`"] = partial(importance.over, forecaster.engine, rice(state="Bihar"))

    for name, method, model in METHODS:
        explain = partial(forecaster.explain, "rice", method, year=YEAR, model=model)
        explain(district="Patna")  # loads the method's library
        for place, district in (("one district", "Cuttack"), ("all India", None)):
            alone[f"{name}, `{model}`, {place}"] = partial(explain, district=district, scenario=WARMER)
    return rows + [{"work": work, "ours_s": seconds(run), "peer": None, "peer_s": None} for work, run in alone.items()]
