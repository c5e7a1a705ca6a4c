"""How every network is trained, stored and run. It predicts the logarithm of yield over baseline."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from cropcore.arrays import Floats
from cropcore.catalog import calendars
from cropcore.catalog.crops import by_key
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.errors import CropcoreError
from cropcore.features.history import HISTORY
from cropcore.features.inputs import CLIMATE, STATIC, VEGETATION, Inputs
from cropcore.models import device as devices
from cropcore.models.contract import Examples, Model
from cropcore.models.networks.contract import Batch, Layout, Network, Trace

TYPICAL_SWING = 0.25
HELD_OUT_YEARS = 2
# Small enough to stay in a CPU's cache; large enough to fill a GPU.
INFERENCE_ROWS = frozendict(cpu=256, cuda=8192)
# More than any state has: a smaller forecast is quick enough in fp32.
BF16_ROWS = 100
# A scenario's changes to the farm inputs.
PLANNED = ("added_irrigation", "input_effect")


class Lesson(NamedTuple):
    """`attention` is [row, position]: what a network that pools its months should give each."""

    inputs: Inputs
    ratio: Floats
    weight: Floats
    attention: Floats | None = None


class NeuralModel(Model):
    def __init__(
        self, build: Callable[[Layout], Network], crops: Sequence[str], device: str = "cpu", seed: int = 0
    ) -> None:
        super().__init__(crops, devices.resolve(device), seed)
        windows = [calendars.find(by_key(key)).window(FIRST_YEAR) for key in crops]
        stages = tuple(tuple(window.by_calendar_month(window.stages).tolist()) for window in windows)
        self.layout, self.last_year = Layout(CLIMATE, VEGETATION, (*STATIC, *PLANNED), HISTORY, stages), 0
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.network = self._on_cpu = build(self.layout)
        self._may_fall_back = device == "auto"
        self.guarded(self._place)

    def guarded[T](self, work: Callable[[], T]) -> T:
        """Where the user left the device to us, a GPU that fails or runs out of memory gives way to the CPU."""
        is_on_gpu = self.device != "cpu"
        try:
            return work()
        except (RuntimeError, AssertionError) as error:
            if "DefaultCPUAllocator" in str(error):
                raise MemoryError from error
            if not is_on_gpu:
                raise
            if not self._may_fall_back:
                raise CropcoreError("errors.gpu_failed", reason=str(error).partition("\n")[0][:120]) from error
        devices.gpu_failed.set()
        self.network, self.device = self._on_cpu, "cpu"
        return work()

    def fit(self, examples: Examples) -> None:
        """Fine-tunes on the newest years, and on a random replay of earlier ones so that they are not forgotten."""
        year = int(examples.year.max())
        if not self.last_year:
            self._fit_first(examples)
        unseen = examples.year > self.last_year
        held_out_loss = self._held_out_loss(examples[unseen]) if unseen.any() else math.nan
        loss = self._fine_tune(examples, np.random.default_rng([self.seed, year]).random(len(examples)) - 0.1 * unseen)
        self.curve.append({"stage": "update", "step": year, "training_loss": loss, "held_out_loss": held_out_loss})
        self.last_year = year

    def train(self, lessons: Iterable[Lesson], rows: int, peak_rate: float, loss_name: str) -> Floats:
        """One cycle of the learning rate over lessons of `rows` in all. Returns each step's loss."""
        # The CPU's copy of the weights is about to fall behind.
        recipe, losses, self._may_fall_back = self.network.recipe, [], False
        optimiser = torch.optim.AdamW(self.network.parameters(), weight_decay=recipe.weight_decay, fused=True)
        steps = max(math.ceil(rows / recipe.batch_rows), 20)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, peak_rate, steps, pct_start=0.1, anneal_strategy="linear"
        )
        for lesson in lessons:
            data = self.batch(lesson.inputs)
            target, weight, *attention = (self._tensor(part) for part in lesson[1:] if part is not None)
            for some in _slices(len(target), recipe.batch_rows):
                trace: Trace = {}
                with self._bf16(True):
                    ratio = self.ratio(data.rows(some), trace)
                loss = total = _loss(loss_name, ratio, target[some], weight[some])
                for shares in attention:
                    pooling = trace["pooling"].float().clamp(min=1e-9).log()
                    total = loss + recipe.attention_weight * nn.functional.kl_div(
                        pooling, shares[some], reduction="batchmean"
                    )
                optimiser.zero_grad()
                total.backward()
                nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
                optimiser.step()
                schedule.step()
                losses.append(loss.detach())
        return torch.stack(losses).cpu().numpy()

    @torch.inference_mode()
    def predict(self, inputs: Inputs) -> Floats:
        return self.guarded(lambda: torch.cat(list(map(self.ratio, self.batches(inputs)))).cpu().numpy())

    def quick_response(self, inputs: Inputs) -> Floats:
        with self._bf16(len(inputs) >= BF16_ROWS):
            return self.predict(inputs)

    def ratio(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        """`predict` as a differentiable function of the batch."""
        return (TYPICAL_SWING * self.network(batch, trace).float()).exp()

    @torch.inference_mode()
    def traced(self, inputs: Inputs) -> dict[str, Floats]:
        """The attention weights of the forward pass that `predict` makes, with one row a row of `inputs`."""
        return self.guarded(lambda: self._traces(inputs))

    def _traces(self, inputs: Inputs) -> dict[str, Floats]:
        traces: list[Trace] = []
        for batch in self.batches(inputs):
            traces.append({})
            self.ratio(batch, traces[-1])
        return {name: torch.cat([trace[name] for trace in traces]).float().cpu().numpy() for name in traces[0]}

    def batch(self, inputs: Inputs) -> Batch:
        numbers = (*changeable(inputs), 3 * inputs.history, self.crop_flags(inputs))
        positions = (torch.tensor(part, device=self.device).long() for part in (inputs.months, inputs.stages))
        return Batch(*map(self._tensor, numbers), *positions)

    def batches(self, inputs: Inputs) -> Iterator[Batch]:
        return map(self.batch(inputs).rows, _slices(len(inputs), INFERENCE_ROWS[self.device]))

    def save(self, folder: Path) -> None:
        tensors = {name: tensor.cpu().contiguous() for name, tensor in self.network.state_dict().items()}
        save_file(tensors, folder / "weights.safetensors", {"last_year": str(self.last_year)})

    def load(self, folder: Path) -> None:
        with safe_open(folder / "weights.safetensors", "pt") as saved:
            self._on_cpu.load_state_dict({name: saved.get_tensor(name) for name in saved.keys()})  # noqa: SIM118
            self.last_year = int(saved.metadata()["last_year"])
        self.guarded(self._place)

    def _place(self) -> None:
        self.network = self._on_cpu if self.device == "cpu" else copy.deepcopy(self._on_cpu).to(self.device)

    def _bf16(self, wanted: bool) -> torch.autocast:
        gains = wanted and self.network.recipe.gains_from_bf16 and devices.has_native_bf16()
        return torch.autocast("cpu", torch.bfloat16, enabled=gains)

    def _tensor(self, values: Floats) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self.device)

    def _fit_first(self, examples: Examples) -> None:
        """Stops early on whole held-out years, since a year's districts share their weather."""
        years, recipe = np.unique(examples.year), self.network.recipe
        self.last_year = int(years[-1 - min(HELD_OUT_YEARS, len(years) - 1)])
        training, held_out = examples[examples.year <= self.last_year], examples[examples.year > self.last_year]
        best_loss, best_weights, random = math.inf, self.network.state_dict(), np.random.default_rng(self.seed)
        for epoch in range(1, recipe.max_epochs + 1):
            loss = self._fine_tune(training, random.random(len(training)))
            held_out_loss = self._held_out_loss(held_out) if len(held_out) else loss
            self.curve.append({"stage": "first", "step": epoch, "training_loss": loss, "held_out_loss": held_out_loss})
            if held_out_loss >= best_loss:
                break
            best_loss, best_weights = held_out_loss, copy.deepcopy(self.network.state_dict())
        self.network.load_state_dict(best_weights)

    def _fine_tune(self, examples: Examples, lots: Floats) -> float:
        """On the rows that drew the lowest lots."""
        recipe = self.network.recipe
        chosen = examples[np.sort(np.argsort(lots)[: recipe.update_rows])]
        chosen = chosen[np.random.default_rng(self.seed).permutation(len(chosen))]
        lesson = Lesson(chosen.inputs, chosen.ratio, chosen.weight)
        return float(self.train([lesson], len(chosen), recipe.fine_tuning_rate, recipe.loss).mean())

    def _held_out_loss(self, examples: Examples) -> float:
        parts = (self.quick_response(examples.inputs), examples.ratio, examples.weight)
        return float(_loss(self.network.recipe.loss, *map(self._tensor, parts)))


def changeable(inputs: Inputs) -> tuple[Floats, Floats, Floats]:
    """The climate, vegetation and static parts of a batch: all that a scenario can move."""
    static = np.column_stack([inputs.static, 3 * inputs.added_irrigated_share, 15 * inputs.input_effect])
    return inputs.climate, inputs.vegetation, static


def _loss(name: str, ratio: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    loss = getattr(nn.functional, f"{name}_loss")
    return (loss(ratio / TYPICAL_SWING, target / TYPICAL_SWING, reduction="none") * weight).mean()


def _slices(count: int, size: int) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))
