"""Support vector regression, with Nyström features in place of the full Gaussian kernel."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
lazy from sklearn.kernel_approximation import Nystroem
lazy from sklearn.svm import LinearSVR

from cropcore.arrays import Floats
from cropcore.features.inputs import Inputs
from cropcore.models.contract import RATIO_LIMITS, Examples, Model

LANDMARKS = 400
MAX_ROWS = 60_000
GAMMA = 0.004
COST = 0.1
TUBE = 0.15


class Svm(Model):
    landmarks: Floats
    weights: Floats
    intercept: Floats

    def fit(self, examples: Examples) -> None:
        sample = examples[np.random.default_rng(self.seed).permutation(len(examples))[:MAX_ROWS]]
        kernel = Nystroem(gamma=GAMMA, n_components=min(LANDMARKS, len(sample)), random_state=self.seed)
        machine = LinearSVR(C=COST, epsilon=TUBE, loss="squared_epsilon_insensitive", dual=False)
        machine.fit(kernel.fit_transform(self._columns(sample.inputs)), sample.ratio - 1, sample.weight)
        self.landmarks = np.ascontiguousarray(kernel.components_, np.float32)
        self.weights, self.intercept = kernel.normalization_.T @ machine.coef_, 1 + machine.intercept_

    def predict(self, inputs: Inputs) -> Floats:
        x, landmarks = self._columns(inputs).astype(float), self.landmarks.astype(float)
        squared_distance = (x**2).sum(axis=1)[:, None] - 2 * x @ landmarks.T + (landmarks**2).sum(axis=1)
        return np.clip(np.exp(-GAMMA * squared_distance) @ self.weights + self.intercept, *RATIO_LIMITS)

    def save(self, folder: Path) -> None:
        state = {"landmarks": self.landmarks, "weights": self.weights, "intercept": self.intercept}
        save_file(state, folder / "svm.safetensors")

    def load(self, folder: Path) -> None:
        saved = load_file(folder / "svm.safetensors")
        self.landmarks, self.weights, self.intercept = saved["landmarks"], saved["weights"], saved["intercept"]

    def _columns(self, inputs: Inputs) -> Floats:
        return np.hstack([inputs.flat(), self.crop_flags(inputs)])
