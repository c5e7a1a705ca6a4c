"""A linear level from history, times a log-linear response to weather whose signs are constrained."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
lazy from scipy.sparse import csr_array

from cropcore.arrays import Floats, Ints
from cropcore.features import response
from cropcore.features.inputs import Inputs
from cropcore.features.stress import DROUGHTS, STRESSES
from cropcore.models import level
from cropcore.models.contract import Examples, Model

POOLING = response.Pooling(season_penalty=2, crop_penalty=20)
ALTERNATIONS = 3
# The variance of the error that a state's districts share in a season, over that of one district's own.
SHARED_ERROR = 0.25
# Assumed least losses, where the records are too noisy to show what agronomy knows: warmth costs something at every
# stage, heat costs a rainfed crop more than an irrigated one, and a season at the crop's minimum all but fails.
LEAST_LOSSES = {
    "warmth_early": 0.04,
    "warmth_critical": 0.04,
    "warmth_ripening": 0.04,
    "rainfed_heat_critical": 0.3,
    "rainfed_heat_ripening": 0.15,
    "cold": 3,
}
FLOORS = np.array([LEAST_LOSSES.get(term, 0) for term in response.TERMS])
IS_DROUGHT = np.isin(STRESSES, DROUGHTS)
STEADY_VOLATILITY = 0.12


def felt_stress(inputs: Inputs) -> Floats:
    """Weather shows more in the records of a large crop, and of one whose yields have always swung."""
    swing = np.log(inputs.column("volatility") + 0.05) + 1.3
    exposure = np.clip(1 + 0.3 * swing + 0.4 * inputs.column("log_area"), 0.25, 2.5)
    # Canals and tanks fail with the rain, yet count as irrigation. Steady yields show where the water is assured.
    assured = inputs.column("irrigation") ** 2 / (1 + (inputs.column("volatility") / STEADY_VOLATILITY) ** 4)
    return inputs.stress * exposure[:, None] * (1 - IS_DROUGHT * assured[:, None])


def decorrelated(columns: Floats, weight: Floats, group: Ints) -> Floats:
    """Least squares on these is generalised least squares for errors that each group partly shares.

    A state's figures jump together for reasons other than weather, so its fifty districts are not fifty witnesses.
    """
    size = np.bincount(group, weight)
    means = csr_array((weight / size[group], (group, np.arange(len(group))))) @ columns
    return columns - (means * (1 - (1 + SHARED_ERROR * size) ** -0.5)[:, None])[group]


class Linear(Model):
    level_weights: Floats
    losses: Floats

    def fit(self, examples: Examples) -> None:
        inputs, ratio, weight = examples.inputs, examples.ratio, examples.weight
        terms = response.terms(felt_stress(inputs), inputs.column("irrigation"))
        crop = self.crop_positions(inputs)
        _, state_season = np.unique((examples.year * 100 + inputs.state) * len(self.crops) + crop, return_inverse=True)
        effect: Floats = np.zeros(len(inputs))
        for _ in range(ALTERNATIONS):
            factor = np.exp(effect)
            self.level_weights = level.fit(self.crops, inputs, ratio / factor, weight * factor**2)
            # One Gauss-Newton step on the squared error of level × exp(effect).
            expected = self.level(inputs) * factor
            step_weight = weight * expected**2
            step = decorrelated(np.column_stack([-terms, effect + ratio / expected - 1]), step_weight, state_season)
            self.losses = POOLING.fit(step[:, :-1], step[:, -1], step_weight, inputs.crop, self.crops, FLOORS)
            effect = -(terms * self.losses[crop]).sum(axis=1)

    def level(self, inputs: Inputs) -> Floats:
        return level.predict(self.crops, self.level_weights, inputs)

    def response(self, inputs: Inputs) -> Floats:
        """The factor by which weather and a scenario's inputs multiply the level: 1 in a normal year."""
        losses, stress = self.losses[self.crop_positions(inputs)], felt_stress(inputs)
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
