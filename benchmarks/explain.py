"""SHAP for one `cat` forecast beside `shap.Explainer` at its defaults, and each method for a district and for India."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import shap

from cropcore import Forecaster, Scenario
from cropcore.analysis.explain import effects, importance
from cropcore.arrays import Floats
from cropcore.features.drivers import Drivers
from cropcore.forecast.result import Forecast

BACKGROUND_ROWS = 100
CONVERGED_PAIRS = 200
TOLERANCE = 0.05
YEAR = 2024
CASES = (("wheat", "Ludhiana"), ("soybean", "Latur"), ("rice", "Patna"), ("chickpea", "Sagar"), ("cotton", "Rajkot"))


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def sampling_error(forecast: Forecast) -> float:
    """The summed distance from a converged run, as a share of the summed sizes of its effects."""
    ours, converged = (
        effects.shap(forecast, pairs, seed).table.set_index("driver").effect_t_ha
        for pairs, seed in ((None, 0), (CONVERGED_PAIRS, 1))
    )
    return float((ours - converged).abs().sum() / converged.abs().sum())


def _raw(drivers: Drivers) -> Floats:
    weather = drivers.weather.departures.reshape(len(drivers), -1)
    return np.column_stack([weather, drivers.irrigated_share, drivers.fertiliser_kg_ha, drivers.soil])


def _peer_s(forecast: Forecast, india: Forecast) -> float:
    def yields(raw: Floats) -> Floats:
        rows = np.zeros(len(raw), int)
        drivers, shape = forecast.drivers[rows], forecast.drivers.weather.departures.shape[1:]
        weather, farm = np.split(raw.astype(np.float32), [np.prod(shape)], axis=1)
        drivers = drivers.with_weather(replace(drivers.weather, departures=weather.reshape(-1, *shape)))
        drivers = replace(drivers, irrigated_share=farm[:, 0], fertiliser_kg_ha=farm[:, 1], soil=farm[:, 2:])
        return forecast.yields_for(drivers, rows)

    background = np.random.default_rng(0).permutation(_raw(india.drivers))[:BACKGROUND_ROWS]
    # shap compiles its kernels on first use, which is not counted against it.
    shap.Explainer(lambda raw: raw.sum(axis=1), background)(_raw(forecast.drivers), silent=True)
    return seconds(lambda: shap.Explainer(yields, background)(_raw(forecast.drivers), silent=True))


def measure() -> list[dict[str, Any]]:
    forecaster = Forecaster.load()
    for method, model in (("shap", "blend"), ("ig", "cat"), ("attention", "cat")):
        forecaster.explain("maize", method, district="Patna", year=YEAR, model=model)

    forecasts = [forecaster.predict(crop, district=district, year=YEAR, model="cat") for crop, district in CASES]
    ours_s = median(seconds(partial(effects.shap, forecast)) for forecast in forecasts)
    error = max(map(sampling_error, forecasts))
    assert error < TOLERANCE, f"SHAP is {error:.1%} from a converged run"
    rows: list[dict[str, Any]] = [
        {
            "work": f"SHAP for one cat forecast (at most {error:.1%} from converged)",
            "ours_s": ours_s,
            "peer": f"shap.Explainer at its defaults, {BACKGROUND_ROWS} background rows",
            "peer_s": _peer_s(forecasts[0], forecaster.predict(CASES[0][0], year=YEAR, model="cat")),
        }
    ]

    alone: dict[str, Callable[[], object]] = {}
    for place, district in (("one district", "Cuttack"), ("all India", None)):
        for name, method, model in (
            ("SHAP", "shap", "blend"),
            ("SHAP", "shap", "cat"),
            ("Integrated gradients", "ig", "cat"),
            ("Attention", "attention", "cat"),
        ):
            options: dict[str, Any] = {"district": district, "year": YEAR, "model": model}
            explain = partial(forecaster.explain, "rice", method, scenario=Scenario(temperature_c=0.7), **options)
            alone[f"{name}, {model}, {place}"] = explain
    for model in ("blend", "cat"):
        state = forecaster.predict("rice", state="Bihar", year=YEAR, model=model)
        alone[f"Importance over a state, {model}"] = partial(importance.over, state)
    return rows + [{"work": work, "ours_s": seconds(run), "peer": None, "peer_s": None} for work, run in alone.items()]


if __name__ == "__main__":
    print(*measure(), sep="\n")
