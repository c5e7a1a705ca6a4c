"""An all-India `cat` forecast under a new scenario, beside a bare stock encoder; and the GPU, if there is one."""

import time
from collections.abc import Callable
from functools import partial
from itertools import count
from statistics import median
from typing import Any

import numpy as np
import torch
from torch import nn

from cropcore import Forecaster, Scenario
from cropcore.catalog.window import LENGTH
from cropcore.features.inputs import Inputs
from cropcore.models import device
from cropcore.models.contract import Examples
from cropcore.models.networks import cat
from cropcore.models.neural import NeuralModel

REPEATS = 15
PAPER_ROWS, PAPER_EPOCHS = 5280, 24
_new_degrees = (0.5 + step / 100 for step in count())


def side_by_side(*works: Callable[[], object], repeats: int = REPEATS) -> list[float]:
    """Each one's median time. They take turns, so that a busy moment slows them alike."""
    times_s: list[list[float]] = [[] for _ in works]
    for _ in range(1 + repeats):
        for work, own in zip(works, times_s, strict=True):
            start = time.perf_counter()
            work()
            own.append(time.perf_counter() - start)
    return [median(own[1:]) for own in times_s]


def all_india(forecaster: Forecaster) -> Any:
    return forecaster.forecast("rice", year=2027, model="cat", scenario=Scenario(temperature_c=next(_new_degrees)))


def bare_encoder(rows: int) -> Callable[[], object]:
    layer = nn.TransformerEncoderLayer(
        cat.WIDTH, cat.HEADS, 2 * cat.WIDTH, activation="gelu", batch_first=True, norm_first=True
    )
    encoder = nn.TransformerEncoder(layer, cat.LAYERS, enable_nested_tensor=False).eval()
    return torch.inference_mode()(partial(encoder, torch.randn(rows, LENGTH, cat.WIDTH)))


def gpu_work(forecaster: Forecaster) -> dict[str, Callable[[], object]]:
    drivers = forecaster.predict("rice", year=2021, model="cat").drivers
    inputs = Inputs.of(drivers)
    rows = np.arange(PAPER_ROWS) % len(inputs)
    # Only the time matters here, so the outcomes are the five-year means.
    ones = np.ones(PAPER_ROWS, np.float32)
    examples = Examples(drivers[rows], inputs[rows], inputs.naive_ratios[rows, 0], ones, np.full(PAPER_ROWS, 2021))

    def train() -> None:
        model = NeuralModel(cat.ClimateAdaptiveTransformer, forecaster.bundle.manifest.crops, forecaster.engine.device)
        for _ in range(PAPER_EPOCHS):
            model.fit(examples)

    asked: dict[str, Any] = {"district": "Ludhiana", "year": 2021, "model": "cat"}
    return {
        "All-India `cat` forecast under a scenario": partial(all_india, forecaster),
        "The same, the model alone": partial(forecaster.engine.model("cat").predict, inputs),
        "SHAP for one `cat` forecast": partial(forecaster.explain, "wheat", "shap", **asked),
        "Integrated gradients for one `cat` forecast": partial(forecaster.explain, "wheat", "ig", **asked),
        f"Training `cat` for about {PAPER_EPOCHS} epochs of {PAPER_ROWS:,} rows": train,
    }


def measure() -> list[dict[str, Any]]:
    on_cpu = Forecaster.load(device="cpu")
    ours_s, peer_s = side_by_side(partial(all_india, on_cpu), bare_encoder(len(all_india(on_cpu))))
    work = "All-India `cat` forecast under a scenario, features and bands included"
    rows = [{"work": work, "ours_s": ours_s, "peer": "The bare encoder in stock fp32 PyTorch", "peer_s": peer_s}]
    if device.resolve("auto") == "cuda":
        cpu = gpu_work(on_cpu)
        for work, on_gpu in gpu_work(Forecaster.load(device="cuda")).items():
            ours_s, peer_s = side_by_side(on_gpu, cpu[work], repeats=1 if "Training" in work else REPEATS)
            rows.append(
                {"work": f"{work}, {device.describe('cuda')}", "ours_s": ours_s, "peer": "CPU", "peer_s": peer_s}
            )
    return rows
