"""A linear level from history, times a log-linear response to weather whose signs are constrained."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from cropcore.arrays import Floats
from cropcore.features import response
from cropcore.features.inputs import Inputs
from cropcore.models import level
from cropcore.models.contract import Examples, Model

POOLING = response.Pooling(season_penalty=10, crop_penalty=250)
ALTERNATIONS = 3
# Assumed least losses, where the records are too noisy to show what agronomy knows: warmth costs something at every
# stage, and heat costs a rainfed crop more than an irrigated one.
LEAST_LOSSES = {
    "warmth_early": 0.04,
    "warmth_critical": 0.04,
    "warmth_ripening": 0.04,
    "rainfed_heat_critical": 0.3,
    "rainfed_heat_ripening": 0.15,
}
FLOORS = np.array([LEAST_LOSSES.get(term, 0) for term in response.TERMS])


def felt_stress(inputs: Inputs) -> Floats:
    """Weather shows more in the records of a large crop, and of one whose yields have always swung."""
    swing = np.log(inputs.column("volatility") + 0.05) + 1.3
    return inputs.stress * np.clip(1 + 0.3 * swing + 0.4 * inputs.column("log_area"), 0.25, 2.5)[:, None]


class Linear(Model):
    level_weights: Floats
    losses: Floats

    def fit(self, examples: Examples) -> None:
        inputs, ratio, weight = examples.inputs, examples.ratio, examples.weight
        terms = response.terms(felt_stress(inputs), inputs.column("irrigation"))
        effect = np.zeros(len(inputs))
        for _ in range(ALTERNATIONS):
            factor = np.exp(effect)
            self.level_weights = level.fit(inputs, ratio / factor, weight * factor**2)
            # One Gauss-Newton step on the squared error of level × exp(effect).
            expected = self.level(inputs) * factor
            self.losses = POOLING.fit(-terms, effect + ratio / expected - 1, weight * expected**2, inputs.crop, FLOORS)
            effect = -(terms * self.losses[inputs.crop]).sum(axis=1)

    def level(self, inputs: Inputs) -> Floats:
        return level.predict(self.level_weights, inputs)

    def response(self, inputs: Inputs) -> Floats:
        """The factor by which weather and a scenario's inputs multiply the level: 1 in a normal year."""
        losses, stress = self.losses[inputs.crop], felt_stress(inputs)
        effect = response.weather_effect(losses, stress, inputs.column("irrigation"))
        relief = inputs.added_irrigated_share * response.relief(losses, stress)
        return np.exp(effect.astype(float) + relief + inputs.input_effect)

    def predict(self, inputs: Inputs) -> Floats:
        return self.level(inputs) * self.response(inputs)

    def save(self, folder: Path) -> None:
        save_file({"level": self.level_weights, "losses": self.losses}, folder / "linear.safetensors")

    def load(self, folder: Path) -> None:
        saved = load_file(folder / "linear.safetensors")
        self.level_weights, self.losses = saved["level"], saved["losses"]
