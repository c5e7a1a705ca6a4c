"""Which models each method can look inside, and the network behind a forecast."""

from typing import TYPE_CHECKING, cast

from cropcore.catalog.names import either
from cropcore.errors import InputError
from cropcore.forecast.result import Forecast
from cropcore.models.registry import MODELS

if TYPE_CHECKING:
    from cropcore.models.neural import NeuralModel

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
        message = f"The {model} model has no {shown} to show; choose the model {either(SUITABLE[shown])}."
        raise InputError(message, field="model", choices=SUITABLE[shown])


def behind(forecast: Forecast, shown: str) -> NeuralModel:
    check(forecast.query.model, shown)
    return cast("NeuralModel", forecast.engine.model(forecast.query.model))
