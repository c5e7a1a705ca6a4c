"""What a network is given, and how it asks to be trained."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

MONTHS = 12
STAGES = 4
# A forward pass fills this with its attention weights, when it is given one.
type Trace = dict[str, Tensor]


@dataclass(frozen=True)
class Layout:
    """The names along each input's last axis, and each crop's stage in each calendar month."""

    climate: tuple[str, ...]
    vegetation: tuple[str, ...]
    static: tuple[str, ...]
    history: tuple[str, ...]
    calendars: tuple[tuple[int, ...], ...]

    @property
    def crops(self) -> int:
        return len(self.calendars)

    @property
    def context(self) -> int:
        return 2 * len(self.vegetation) + len(self.static) + len(self.history) + self.crops


class Batch(NamedTuple):
    climate: Tensor  # [row, position, Layout.climate]
    vegetation: Tensor  # [row, Layout.vegetation, (normal, departure)]
    static: Tensor  # [row, Layout.static]
    history: Tensor  # [row, Layout.history]
    crop: Tensor  # [row, crop]: 1 for the row's own
    months: Tensor  # [row, position]: 0 for January
    stages: Tensor  # [row, position]

    def rows(self, index: Tensor | slice) -> Self:
        return type(self)(*(part[index] for part in self))

    def stage_flags(self) -> Tensor:
        return nn.functional.one_hot(self.stages, STAGES).to(self.climate.dtype)

    def sequence(self) -> Tensor:
        """[row, position, climate + STAGES + 2]"""
        angle = (self.months * (2 * math.pi / MONTHS))[..., None]
        return torch.cat([self.climate, self.stage_flags(), angle.sin(), angle.cos()], dim=-1)

    def context(self) -> Tensor:
        """[row, Layout.context]: all that does not vary by month."""
        return torch.cat([self.vegetation.flatten(1), self.static, self.history, self.crop], dim=-1)


@dataclass(frozen=True)
class Recipe:
    """Pretraining is on drawn seasons, first at length and then once a year. Fine-tuning is on the records."""

    drawn_rows: int = 600_000
    drawn_update_rows: int = 30_000
    draws_per_record: int = 20
    pretraining_rate: float = 4e-3
    attention_weight: float = 0
    update_rows: int = 12_000
    fine_tuning_rate: float = 1e-4
    max_epochs: int = 3
    loss: str = "huber"
    weight_decay: float = 1e-4
    batch_rows: int = 256
    gains_from_bf16: bool = False


class Network(nn.Module):
    """A subclass is made from a `Layout`, and its `forward(batch, trace=None)` returns [row].

    None has dropout, so all stay in training mode, the only one in which cuDNN gives an LSTM's gradients.
    """

    recipe = Recipe()
