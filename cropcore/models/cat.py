"""The Climate-Adaptive Transformer, at the size of its paper."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from cropcore.arrays import Floats
from cropcore.catalog import calendars, crops
from cropcore.catalog.calendars import STAGES, WINDOW_MONTHS
from cropcore.features.history import HISTORY
from cropcore.features.inputs import CLIMATE, STATIC, VEGETATION, Inputs
from cropcore.models import device as devices
from cropcore.models.layers import CROPS, Attention, Batch, EncoderLayer, Trace, perceptron, sinusoids
from cropcore.models.neural import NeuralModel, Recipe

WIDTH, HEADS, LAYERS, DROPOUT = 128, 8, 4, 0.15
# The attention bias starts from these, one for each of calendars.STAGES.
STAGE_PRIOR = (0.0, 0.75, 1.5, 0.75)
STREAMS = ("climate", "vegetation", "static")
STATIC_TOKENS = ("crop", "farms and soil", "history")
# More than any state has: a smaller forecast is quick enough in fp32.
BF16_ROWS = 100


@dataclass(frozen=True)
class Parts:
    """The paper's three claims, which an ablation switches off one at a time."""

    phenology_encoding: bool = True
    attention_bias: bool = True
    cross_fusion: bool = True


def prior_bias() -> Tensor:
    """[crop, calendar month], from each crop's main calendar."""
    bias = np.zeros((CROPS, 12), np.float32)
    for crop in crops.table():
        calendar = calendars.find(crop)
        bias[crop.index, calendar.months] = np.take(STAGE_PRIOR, calendar.stages)
    return torch.from_numpy(bias)


class PhenologyEncoding(nn.Module):
    """Sinusoid of the position + a learned table + harmonics of the calendar month."""

    sinusoid: Tensor
    harmonics: Tensor

    def __init__(self, enabled: bool) -> None:
        super().__init__()
        self.enabled = enabled
        angle = torch.arange(12)[:, None] * torch.tensor([2 * math.pi / 12, 4 * math.pi / 12])
        self.register_buffer("sinusoid", sinusoids(WINDOW_MONTHS, WIDTH), persistent=False)
        self.register_buffer("harmonics", torch.cat([angle.sin(), angle.cos()], dim=-1), persistent=False)
        self.table = nn.Parameter(0.02 * torch.randn(12, WIDTH))
        self.projection = nn.Linear(4, WIDTH)

    def forward(self, months: Tensor) -> Tensor:
        if not self.enabled:
            return self.sinusoid
        return self.sinusoid + nn.functional.embedding(months, self.table + self.projection(self.harmonics))


class StaticEncoder(nn.Module):
    """[row, STATIC_TOKENS, WIDTH]: attention over a single token would be a constant."""

    def __init__(self) -> None:
        super().__init__()
        self.encoders = nn.ModuleList(
            perceptron(features, 64, WIDTH, dropout=DROPOUT) for features in (CROPS, len(STATIC), len(HISTORY))
        )

    def forward(self, batch: Batch) -> Tensor:
        groups = (batch.crop_flags(), batch.static, batch.history)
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


class CatNetwork(nn.Module):
    def __init__(self, parts: Parts) -> None:
        super().__init__()
        self.embedding = nn.Linear(len(CLIMATE) + len(STAGES), WIDTH)
        self.encoding = PhenologyEncoding(parts.phenology_encoding)
        self.month_bias = nn.Parameter(prior_bias() * parts.attention_bias, requires_grad=parts.attention_bias)
        self.layers = nn.ModuleList(EncoderLayer(WIDTH, HEADS, DROPOUT) for _ in range(LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.pooling = nn.Linear(WIDTH, 1)
        self.vegetation = nn.Linear(2, WIDTH)
        self.vegetation_kind = nn.Parameter(0.1 * torch.randn(len(VEGETATION), WIDTH))
        self.static = StaticEncoder()
        self.fusion = CrossModalFusion() if parts.cross_fusion else Concatenation()
        self.head = perceptron(WIDTH, 64, 32, 1, dropout=DROPOUT / 2)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        """[row]. The trace gets `layer_N` [row, head, month, month], `pooling` [row, month], `gate` [row, WIDTH],
        and `to_vegetation` and `to_static` [row, head, 1, token]. Months are positions in the window."""
        trace = {} if trace is None else trace
        bias = self.month_bias[batch.crop[:, None], batch.months]
        tokens = self.embedding(torch.cat([batch.climate, batch.stage_flags()], dim=-1)) + self.encoding(batch.months)
        for number, layer in enumerate(self.layers, 1):
            tokens, trace[f"layer_{number}"] = layer(tokens, bias[:, None, None])
        tokens = self.norm(tokens)
        pooling = trace["pooling"] = (self.pooling(tokens).squeeze(-1) + bias).softmax(dim=-1)
        climate = (pooling[..., None] * tokens).sum(dim=1)
        vegetation = self.vegetation(batch.vegetation) + self.vegetation_kind
        return self.head(self.fusion(climate, vegetation, self.static(batch), trace)).squeeze(-1)


class ClimateAdaptiveTransformer(NeuralModel):
    recipe = Recipe(learning_rate=3e-4)
    parts = Parts()

    def build(self) -> nn.Module:
        return CatNetwork(self.parts)

    def quick_response(self, inputs: Inputs) -> Floats:
        with torch.autocast("cpu", torch.bfloat16, enabled=len(inputs) >= BF16_ROWS and devices.has_native_bf16()):
            return self.response(inputs)


def _side_by_side(climate: Tensor, vegetation: Tensor, static: Tensor) -> Tensor:
    return torch.cat([climate, vegetation.mean(dim=1), static.mean(dim=1)], dim=-1)
