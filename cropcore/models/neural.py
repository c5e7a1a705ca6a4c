"""How every network is trained, stored and run.

A year's districts share their weather, so a network easily memorises years. Noise on the weather holds it back, and
so does stopping early on whole held-out years.
"""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from cropcore.arrays import Floats
from cropcore.catalog import calendars
from cropcore.catalog.crops import by_key
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.features.history import HISTORY
from cropcore.features.inputs import CLIMATE, DEPARTURES, STATIC, VEGETATION, Inputs
from cropcore.models import device as devices
from cropcore.models.contract import Examples, Model
from cropcore.models.networks.contract import Batch, Layout, Network, Trace

TYPICAL_SWING = 0.25
HELD_OUT_YEARS = 2
# Small enough to stay in a CPU's cache; large enough to fill a GPU.
INFERENCE_ROWS = frozendict(cpu=256, cuda=8192)
# More than any state has: a smaller forecast is quick enough in fp32.
BF16_ROWS = 100


class NeuralModel(Model):
    def __init__(
        self, build: Callable[[Layout], Network], crops: Sequence[str], device: str = "cpu", seed: int = 0
    ) -> None:
        super().__init__(crops, devices.resolve(device), seed)
        windows = [calendars.find(by_key(key)).window(FIRST_YEAR) for key in crops]
        stages = tuple(tuple(window.by_calendar_month(window.stages).tolist()) for window in windows)
        self.layout, self.last_year = Layout(CLIMATE, VEGETATION, STATIC, HISTORY, stages), 0
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.network = build(self.layout).to(self.device).eval()

    def fit(self, examples: Examples) -> None:
        year, recipe = int(examples.year.max()), self.network.recipe
        torch.manual_seed(self.seed + year)
        if not self.last_year:
            self._fit_first(examples)
        unseen = examples.year > self.last_year
        held_out_loss = self._held_out_loss(examples[unseen]) if unseen.any() else math.nan
        # New years, and a random replay of earlier ones so that they are not forgotten.
        order = np.argsort(np.random.default_rng(self.seed + year).random(len(examples)) - 0.3 * unseen)
        rate = recipe.learning_rate * recipe.update_rate_share
        for loss in self._epochs(examples[order[: recipe.update_rows]], 1, rate):
            self.curve.append({"stage": "update", "step": year, "training_loss": loss, "held_out_loss": held_out_loss})
        self.last_year = year

    @torch.inference_mode()
    def predict(self, inputs: Inputs) -> Floats:
        return torch.cat([self.ratio(batch) for batch in self.batches(inputs)]).cpu().numpy()

    def quick_response(self, inputs: Inputs) -> Floats:
        with self._bf16(len(inputs) >= BF16_ROWS):
            return self.predict(inputs)

    def ratio(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        """`predict` as a differentiable function of the batch."""
        return 1 + TYPICAL_SWING * self.network(batch, trace).float()

    def batch(self, inputs: Inputs) -> Batch:
        numbers = (inputs.climate, inputs.vegetation, inputs.static, inputs.history, self.crop_flags(inputs))
        return Batch(
            *(torch.tensor(part, dtype=torch.float32, device=self.device) for part in numbers),
            *(torch.tensor(part, device=self.device).long() for part in (inputs.months, inputs.stages)),
        )

    def batches(self, inputs: Inputs) -> Iterator[Batch]:
        data, size = self.batch(inputs), INFERENCE_ROWS[self.device]
        return (data.rows(slice(start, start + size)) for start in range(0, len(inputs), size))

    def save(self, folder: Path) -> None:
        tensors = {name: tensor.cpu().contiguous() for name, tensor in self.network.state_dict().items()}
        save_file(tensors, folder / "weights.safetensors", {"last_year": str(self.last_year)})

    def load(self, folder: Path) -> None:
        with safe_open(folder / "weights.safetensors", "pt") as saved:
            self.network.load_state_dict({name: saved.get_tensor(name) for name in saved.keys()})  # noqa: SIM118
            self.last_year = int(saved.metadata()["last_year"])

    def _bf16(self, wanted: bool) -> torch.autocast:
        gains = wanted and self.network.recipe.gains_from_bf16 and devices.has_native_bf16()
        return torch.autocast("cpu", torch.bfloat16, enabled=gains)

    def _fit_first(self, examples: Examples) -> None:
        years, recipe = np.unique(examples.year), self.network.recipe
        self.last_year = int(years[-1 - min(HELD_OUT_YEARS, len(years) - 1)])
        training, held_out = examples[examples.year <= self.last_year], examples[examples.year > self.last_year]
        best_loss, best_epoch, best_weights = math.inf, 0, self.network.state_dict()
        for epoch, loss in enumerate(self._epochs(training, recipe.max_epochs, recipe.learning_rate), 1):
            held_out_loss = self._held_out_loss(held_out) if len(held_out) else loss
            self.curve.append({"stage": "first", "step": epoch, "training_loss": loss, "held_out_loss": held_out_loss})
            if held_out_loss < best_loss:
                best_loss, best_epoch, best_weights = held_out_loss, epoch, copy.deepcopy(self.network.state_dict())
            if epoch - best_epoch >= recipe.patience:
                break
        self.network.load_state_dict(best_weights)

    def _held_out_loss(self, examples: Examples) -> float:
        parts = (self.quick_response(examples.inputs), examples.ratio, examples.weight)
        return float(self._loss(*(torch.tensor(part, dtype=torch.float32) for part in parts)))

    def _loss(self, ratio: Tensor, target: Tensor, weight: Tensor) -> Tensor:
        loss = getattr(nn.functional, f"{self.network.recipe.loss}_loss")
        return (loss(ratio / TYPICAL_SWING, target / TYPICAL_SWING, reduction="none") * weight).mean()

    def _epochs(self, examples: Examples, epochs: int, rate: float) -> Iterator[float]:
        """Train on one cycle of the learning rate, pausing after each epoch to yield its loss."""
        recipe, data = self.network.recipe, self.batch(examples.inputs)
        target, weight = torch.tensor(np.array([examples.ratio, examples.weight], np.float32), device=self.device)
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
                with self._bf16(True):
                    ratio = self.ratio(batch)
                loss = self._loss(ratio, target[rows], weight[rows])
                optimiser.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
                optimiser.step()
                schedule.step()
                losses.append(loss.detach())
            self.network.eval()
            yield float(torch.stack(losses).mean())
