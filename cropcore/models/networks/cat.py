"""The Climate-Adaptive Transformer, at the size of its paper."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from .contract import MONTHS, STAGES, Batch, Layout, Network, Recipe, Trace
from .layers import Attention, EncoderLayer, perceptron, sinusoids

WIDTH, HEADS, LAYERS = 128, 8, 4
# The attention bias starts from these, one for each of the crop's stages.
STAGE_PRIOR = (0.0, 0.75, 1.5, 0.75)
STREAMS = ("climate", "vegetation", "static")
STATIC_TOKENS = ("crop", "farms and soil", "history")


@dataclass(frozen=True)
class Parts:
    """The paper's three claims, which an ablation switches off one at a time."""

    phenology_encoding: bool = True
    attention_bias: bool = True
    cross_fusion: bool = True


PAPER = Parts()


def prior_bias(layout: Layout) -> Tensor:
    """[crop, calendar month], from each crop's main calendar."""
    return torch.tensor(STAGE_PRIOR)[torch.tensor(layout.calendars)]


class PhenologyEncoding(nn.Module):
    """Sinusoid of the position + a learned table + harmonics of the calendar month."""

    sinusoid: Tensor
    harmonics: Tensor

    def __init__(self, enabled: bool) -> None:
        super().__init__()
        self.enabled = enabled
        angle = torch.arange(MONTHS)[:, None] * torch.tensor([2 * math.pi, 4 * math.pi]) / MONTHS
        self.register_buffer("sinusoid", sinusoids(MONTHS, WIDTH), persistent=False)
        self.register_buffer("harmonics", torch.cat([angle.sin(), angle.cos()], dim=-1), persistent=False)
        self.table = nn.Parameter(0.02 * torch.randn(MONTHS, WIDTH))
        self.projection = nn.Linear(4, WIDTH)

    def forward(self, months: Tensor) -> Tensor:
        if not self.enabled:
            return self.sinusoid
        return self.sinusoid + nn.functional.embedding(months, self.table + self.projection(self.harmonics))


class StaticEncoder(nn.Module):
    """[row, STATIC_TOKENS, WIDTH]: attention over a single token would be a constant."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.encoders = nn.ModuleList(
            perceptron(features, 64, WIDTH) for features in (layout.crops, len(layout.static), len(layout.history))
        )

    def forward(self, batch: Batch) -> Tensor:
        groups = (batch.crop, batch.static, batch.history)
        return torch.stack([encode(group) for encode, group in zip(self.encoders, groups, strict=True)], dim=1)


class CrossModalFusion(nn.Module):
    """Climate attends to vegetation, the result attends to the static tokens, and a gate mixes that with climate."""

    def __init__(self) -> None:
        super().__init__()
        self.to_vegetation, self.to_static = Attention(WIDTH, HEADS), Attention(WIDTH, HEADS)
        self.vegetation_norm, self.static_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.gate = nn.Linear(len(STREAMS) * WIDTH, WIDTH)

    def forward(self, climate: Tensor, vegetation: Tensor, static: Tensor, trace: Trace) -> Tensor:
        seen, trace["to_vegetation"] = self.to_vegetation(climate[:, None], vegetation)
        fused = self.vegetation_norm(climate[:, None] + seen)
        seen, trace["to_static"] = self.to_static(fused, static)
        fused = self.static_norm(fused + seen).squeeze(1)
        gate = trace["gate"] = self.gate(_side_by_side(climate, vegetation, static)).sigmoid()
        return gate * fused + (1 - gate) * climate


class Concatenation(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mix = nn.Linear(len(STREAMS) * WIDTH, WIDTH)

    def forward(self, climate: Tensor, vegetation: Tensor, static: Tensor, trace: Trace) -> Tensor:
        return self.mix(_side_by_side(climate, vegetation, static))


class ClimateAdaptiveTransformer(Network):
    recipe = Recipe(
        drawn_rows=320_000,
        drawn_update_rows=16_000,
        pretraining_rate=2e-3,
        attention_weight=0.03,
        update_rows=4_000,
        fine_tuning_rate=5e-5,
        batch_rows=128,
        gains_from_bf16=True,
    )

    def __init__(self, layout: Layout, parts: Parts = PAPER) -> None:
        super().__init__()
        self.embedding = nn.Linear(len(layout.climate) + STAGES, WIDTH)
        self.context = nn.Linear(layout.context, WIDTH, bias=False)
        self.encoding = PhenologyEncoding(parts.phenology_encoding)
        self.month_bias = nn.Parameter(prior_bias(layout) * parts.attention_bias, requires_grad=parts.attention_bias)
        self.layers = nn.ModuleList(EncoderLayer(WIDTH, HEADS) for _ in range(LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.pooling = nn.Linear(WIDTH, 1)
        self.vegetation = nn.Linear(2, WIDTH)
        self.vegetation_kind = nn.Parameter(0.1 * torch.randn(len(layout.vegetation), WIDTH))
        self.static = StaticEncoder(layout)
        self.fusion = CrossModalFusion() if parts.cross_fusion else Concatenation()
        self.head = perceptron(WIDTH, 64, 32, 1)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        """[row]. The trace gets `layer_N` [row, head, month, month], `pooling` [row, month], `gate` [row, WIDTH],
        and `to_vegetation` and `to_static` [row, head, 1, token]. Months are positions in the window."""
        trace = {} if trace is None else trace
        bias = self.month_bias[batch.crop.argmax(dim=-1, keepdim=True), batch.months]
        # The first and last steps are cheap, and rounding them to bf16 would blur a small what-if.
        with torch.autocast("cpu", enabled=False):
            tokens = self._embed(batch)
        for number, layer in enumerate(self.layers, 1):
            tokens, trace[f"layer_{number}"] = layer(tokens, bias[:, None, None])
        with torch.autocast("cpu", enabled=False):
            return self._read_out(tokens, bias, batch, trace)

    def _embed(self, batch: Batch) -> Tensor:
        tokens = self.embedding(torch.cat([batch.climate, batch.stage_flags()], dim=-1)) + self.encoding(batch.months)
        # What a month's weather does depends on the crop and on how it is grown.
        return tokens + self.context(batch.context())[:, None]

    def _read_out(self, tokens: Tensor, bias: Tensor, batch: Batch, trace: Trace) -> Tensor:
        tokens = self.norm(tokens)
        pooling = trace["pooling"] = (self.pooling(tokens).squeeze(-1) + bias).softmax(dim=-1)
        climate = (pooling[..., None] * tokens).sum(dim=1)
        vegetation = self.vegetation(batch.vegetation) + self.vegetation_kind
        return self.head(self.fusion(climate, vegetation, self.static(batch), trace)).squeeze(-1)


def _side_by_side(climate: Tensor, vegetation: Tensor, static: Tensor) -> Tensor:
    return torch.cat([climate, vegetation.mean(dim=1), static.mean(dim=1)], dim=-1)
