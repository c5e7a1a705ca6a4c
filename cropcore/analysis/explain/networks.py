"""Which models each method can look inside, and the network behind a forecast."""

from typing import cast

from cropcore.errors import InputError
from cropcore.forecast.response import Response
from cropcore.models.registry import MODELS
lazy from cropcore.models.distilled import Distilled
lazy from cropcore.models.neural import NeuralModel

NEURAL = tuple(name for name, entry in MODELS.items() if entry.is_neural)
# What can be shown, and of which models.
SUITABLE = {
    "integrated gradients": NEURAL,
    "attention maps": ("cat", "crossformer"),
    "attention by crop": ("cat",),
}


def check(model: str, shown: str) -> None:
    if model not in SUITABLE[shown]:
        key = f"explanation.no_{shown.replace(' ', '_')}"
        raise InputError(key, model=model, field="model", choices=SUITABLE[shown])


def behind(response: Response, shown: str) -> NeuralModel:
    check(response.forecast.query.model, shown)
    return cast("Distilled", response.model).student
