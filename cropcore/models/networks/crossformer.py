"""Crossformer: attention inside windows of months, then across every variable's windows."""

import torch
from torch import Tensor, nn

from .contract import MONTHS, STAGES, Batch, Layout, Network, Recipe, Trace
from .layers import Attention, EncoderLayer, perceptron

WIDTH, HEADS = 32, 2
WINDOW_SIZES = (2, 3, 4)
VARIABLES = ("min_temperature", "temperature", "max_temperature", "humidity", "rain", "radiation", "normal_wind")
# One token each, after the variable × window tokens.
YEARLY = ("sown area", "irrigation", "fertiliser", "crop and history")
NORMALS = ("normal_temperature", "normal_rain")
MANAGEMENT = ("irrigation", "fertiliser")


class Branch(nn.Module):
    def __init__(self, window_size: int) -> None:
        super().__init__()
        self.window_size = window_size
        self.local = Attention(WIDTH, HEADS)
        self.across = EncoderLayer(WIDTH, HEADS)

    def forward(self, months: Tensor, yearly: Tensor) -> tuple[Tensor, Tensor]:
        """`months` is [row, variable, position, WIDTH]. Returns [row, WIDTH] and the cross-window weights."""
        chunks = months.unflatten(2, (-1, self.window_size))
        # The local perception unit: each window's mean attends to its own months, and becomes one token.
        means = chunks.mean(dim=-2, keepdim=True)
        windows = (means + self.local(means, chunks)[0]).flatten(1, 3)
        tokens, weights = self.across(torch.cat([windows, yearly], dim=1))
        return tokens.mean(dim=1), weights


class Crossformer(Network):
    # AdamW without weight decay is the paper's Adam.
    recipe = Recipe(
        drawn_rows=320_000, drawn_update_rows=16_000, update_rows=4_000, loss="l1", weight_decay=0, batch_rows=128
    )

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.value = nn.Parameter(0.5 * torch.randn(len(VARIABLES), 1, WIDTH))
        self.variable = nn.Parameter(0.3 * torch.randn(len(VARIABLES), 1, WIDTH))
        self.month = nn.Parameter(0.1 * torch.randn(MONTHS, WIDTH))
        self.setting = nn.Linear(STAGES + len(NORMALS), WIDTH)
        self.yearly_value = nn.Parameter(0.3 * torch.randn(len(YEARLY) - 1, WIDTH))
        self.yearly_kind = nn.Parameter(0.3 * torch.randn(len(YEARLY) - 1, WIDTH))
        self.context = perceptron(layout.context, 128, WIDTH)
        self.branches = nn.ModuleList(Branch(size) for size in WINDOW_SIZES)
        self.decoder = nn.Linear(len(WINDOW_SIZES) * WIDTH, 1)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        """[row]. The trace gets `window_N` [row, head, token, token]: VARIABLES × windows of N months, then YEARLY."""
        trace = {} if trace is None else trace
        normals, values = (_columns(batch.climate, self.layout.climate, names) for names in (NORMALS, VARIABLES))
        context = self.context(batch.context())[:, None]
        setting = self.setting(torch.cat([batch.stage_flags(), normals], dim=-1))
        setting = setting + nn.functional.embedding(batch.months, self.month) + context
        values = values.transpose(1, 2)[..., None]
        months = nn.functional.gelu(values * self.value + self.variable + setting[:, None])
        area = _columns(batch.history, self.layout.history, ("log_area",))
        facts = torch.cat([area, _columns(batch.static, self.layout.static, MANAGEMENT)], dim=-1)
        yearly = torch.cat([facts[..., None] * self.yearly_value + self.yearly_kind, context], dim=1)
        summaries = []
        for size, branch in zip(WINDOW_SIZES, self.branches, strict=True):
            summary, trace[f"window_{size}"] = branch(months, yearly)
            summaries.append(summary)
        return self.decoder(torch.cat(summaries, dim=-1)).squeeze(-1)


def _columns(values: Tensor, names: tuple[str, ...], wanted: tuple[str, ...]) -> Tensor:
    return values[..., [names.index(name) for name in wanted]]
