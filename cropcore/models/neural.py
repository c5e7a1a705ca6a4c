"""How every network is trained, stored and run.

A year's districts share their weather, so a network easily memorises years. Three things hold it back: it only
corrects a linear skip path, it stops early on whole held-out years, and its correction is scaled by how well it has
done on years that it had not yet seen.
"""

import copy
import json
import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from cropcore.arrays import Floats
from cropcore.features.inputs import DEPARTURES, Inputs
from cropcore.models import device as devices
from cropcore.models.contract import RATIO_LIMITS, Examples, Model
from cropcore.models.layers import Batch, Trace
from cropcore.models.linear import Linear

TYPICAL_SWING = 0.25
HELD_OUT_YEARS = 2
# Small enough to stay in a CPU's cache; large enough to fill a GPU.
INFERENCE_ROWS = {"cpu": 256, "cuda": 8192}


@dataclass(frozen=True)
class Recipe:
    learning_rate: float = 1e-3
    weight_decay: float = 1e-4
    loss: str = "huber"
    batch_rows: int = 256
    max_epochs: int = 3
    patience: int = 2
    update_rows: int = 16_000
    update_rate_share: float = 0.5
    weather_noise: float = 0.5


class NeuralModel(Model):
    """A subclass gives the network: `forward(batch, trace=None)` returns [row], in typical swings."""

    recipe = Recipe()

    def __init__(self, device: str = "cpu", seed: int = 0) -> None:
        super().__init__(devices.resolve(device), seed)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.network = self.build().to(self.device).eval()
        self.skip = Linear()
        self.last_year = 0
        # Sums of correction × error and of correction², over unseen years.
        self.track_record = np.zeros(2)

    @abstractmethod
    def build(self) -> nn.Module: ...

    @property
    def trust(self) -> float:
        """The least-squares scale of the network's correction."""
        agreement, size = self.track_record
        return float(np.clip(agreement / size, 0.25, 1)) if size else 1.0

    def fit(self, examples: Examples) -> None:
        year = int(examples.year.max())
        torch.manual_seed(self.seed + year)
        if not self.last_year:
            self._fit_first(examples)
        unseen = examples.year > self.last_year
        held_out_loss = self._score(examples[unseen]) if unseen.any() else math.nan
        self.skip.fit(examples)
        # New years, and a random replay of earlier ones so that they are not forgotten.
        order = np.argsort(np.random.default_rng(self.seed + year).random(len(examples)) - 0.3 * unseen)
        rate = self.recipe.learning_rate * self.recipe.update_rate_share
        for loss in self._epochs(examples[order[: self.recipe.update_rows]], 1, rate):
            self.curve.append({"stage": "update", "step": year, "training_loss": loss, "held_out_loss": held_out_loss})
        self.last_year = year

    def predict(self, inputs: Inputs) -> Floats:
        return np.clip(self.skip.predict(inputs) * (1 + self.trust * self._correction(inputs)), *RATIO_LIMITS)

    def ratio(self, batch: Batch, skip: Tensor, trace: Trace | None = None) -> Tensor:
        """`predict` as a differentiable function of the batch, given what the skip path predicts for it."""
        return (skip * (1 + self.trust * TYPICAL_SWING * self.network(batch, trace))).clamp(*RATIO_LIMITS)

    def batch(self, inputs: Inputs) -> Batch:
        numbers = (inputs.climate, inputs.vegetation, inputs.static, inputs.history)
        return Batch(
            *(torch.tensor(part, dtype=torch.float32, device=self.device) for part in numbers),
            *(torch.tensor(part, device=self.device).long() for part in (inputs.crop, inputs.months, inputs.stages)),
        )

    def save(self, folder: Path) -> None:
        self.skip.save(folder)
        tensors = self.network.state_dict()
        save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, folder / "weights.safetensors")
        state = {"last_year": self.last_year, "track_record": self.track_record.tolist()}
        (folder / "state.json").write_text(json.dumps(state))

    def load(self, folder: Path) -> None:
        self.skip.load(folder)
        self.network.load_state_dict(load_file(folder / "weights.safetensors"))
        state = json.loads((folder / "state.json").read_text())
        self.last_year, self.track_record = state["last_year"], np.array(state["track_record"])

    def _fit_first(self, examples: Examples) -> None:
        years = np.unique(examples.year)
        self.last_year = int(years[-1 - min(HELD_OUT_YEARS, len(years) - 1)])
        training, held_out = examples[examples.year <= self.last_year], examples[examples.year > self.last_year]
        self.skip.fit(training)
        best_loss, best_epoch, best_weights = math.inf, 0, self.network.state_dict()
        for epoch, loss in enumerate(self._epochs(training, self.recipe.max_epochs, self.recipe.learning_rate), 1):
            held_out_loss = self._held_out_loss(held_out, self._correction(held_out.inputs)) if len(held_out) else loss
            self.curve.append({"stage": "first", "step": epoch, "training_loss": loss, "held_out_loss": held_out_loss})
            if held_out_loss < best_loss:
                best_loss, best_epoch, best_weights = held_out_loss, epoch, copy.deepcopy(self.network.state_dict())
            if epoch - best_epoch >= self.recipe.patience:
                break
        self.network.load_state_dict(best_weights)

    def _score(self, unseen: Examples) -> float:
        correction = self._correction(unseen.inputs)
        error, weight = self._targets(unseen)
        self.track_record += [np.sum(weight * correction * error), np.sum(weight * correction**2)]
        return self._held_out_loss(unseen, correction)

    def _held_out_loss(self, examples: Examples, correction: Floats) -> float:
        error, weight = map(torch.from_numpy, self._targets(examples))
        return float(self._loss(torch.from_numpy(correction) / TYPICAL_SWING, error / TYPICAL_SWING, weight))

    def _targets(self, examples: Examples) -> tuple[Floats, Floats]:
        skip = self.skip.predict(examples.inputs)
        return (examples.ratio / skip - 1).astype(np.float32), (examples.weight * skip**2).astype(np.float32)

    def _loss(self, output: Tensor, target: Tensor, weight: Tensor) -> Tensor:
        return (getattr(nn.functional, f"{self.recipe.loss}_loss")(output, target, reduction="none") * weight).mean()

    def _epochs(self, examples: Examples, epochs: int, rate: float) -> Iterator[float]:
        """Train on one cycle of the learning rate, pausing after each epoch to yield its loss."""
        recipe, data = self.recipe, self.batch(examples.inputs)
        error, weight = (torch.from_numpy(part).to(self.device) for part in self._targets(examples))
        optimiser = torch.optim.AdamW(self.network.parameters(), rate, weight_decay=recipe.weight_decay, fused=True)
        steps = max(epochs * math.ceil(len(examples) / recipe.batch_rows), 10)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.2)
        for _ in range(epochs):
            self.network.train()
            losses = []
            for rows in torch.randperm(len(examples)).to(self.device).split(recipe.batch_rows):
                batch = data.rows(rows)
                # Noise hides the fingerprint by which a year could be recognised.
                departures = batch.climate[..., : len(DEPARTURES)]
                departures += recipe.weather_noise * torch.randn_like(departures)
                loss = self._loss(self.network(batch), error[rows] / TYPICAL_SWING, weight[rows])
                optimiser.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
                optimiser.step()
                schedule.step()
                losses.append(loss.detach())
            self.network.eval()
            yield float(torch.stack(losses).mean())

    @torch.inference_mode()
    def _correction(self, inputs: Inputs) -> Floats:
        data, size = self.batch(inputs), INFERENCE_ROWS[self.device]
        outputs = [self.network(data.rows(slice(start, start + size))) for start in range(0, len(inputs), size)]
        return TYPICAL_SWING * torch.cat(outputs).float().cpu().numpy()
