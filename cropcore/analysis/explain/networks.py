"""Which models each method can look inside, and the network behind a forecast."""

from typing import cast

from cropcore.errors import InputError
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS
lazy from cropcore.models.neural import NeuralModel

NEURAL = tuple(name for name, entry in MODELS.items() if entry.is_neural)
# What can be shown, and of which models.
SUITABLE = {
    "skip path": NEURAL,
    "integrated gradients": NEURAL,
    "attention maps": ("cat", "crossformer"),
    "attention by crop": ("cat",),
}


def check(model: str, shown: str) -> None:
    if model not in SUITABLE[shown]:
        key = f"explanation.no_{shown.replace(' ', '_')}"
        raise InputError(key, model=model, field="model", choices=SUITABLE[shown])


def behind(forecast: Forecast, shown: str) -> NeuralModel:
    check(forecast.query.model, shown)
    return cast("NeuralModel", forecast.engine.model(forecast.query.model))
