"""Parts that several networks share."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn

from .contract import STAGES, Batch, Layout


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)

    def forward(self, queries: Tensor, keys: Tensor, bias: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The attended values, and the weights [..., head, query, key]. `bias` is added before the softmax."""
        query, key, value = (
            part.unflatten(-1, (self.heads, -1)).transpose(-2, -3)
            for part in (self.query(queries), *self.key_value(keys).chunk(2, dim=-1))
        )
        scores = query @ key.transpose(-1, -2) / math.sqrt(query.shape[-1])
        # On a CPU, a softmax over a short last axis takes eight times as long as one over the first.
        weights = (scores if bias is None else scores + bias).movedim(-1, 0).softmax(dim=0).movedim(0, -1)
        return self.out((weights @ value).transpose(-2, -3).flatten(-2)), weights


class EncoderLayer(nn.Module):
    """Pre-norm self-attention, then a feed-forward block twice as wide."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(width, heads)
        self.feed_forward = nn.Sequential(nn.LayerNorm(width), perceptron(width, 2 * width, width))

    def forward(self, tokens: Tensor, bias: Tensor | None = None) -> tuple[Tensor, Tensor]:
        normed = self.norm(tokens)
        attended, weights = self.attention(normed, normed, bias)
        tokens = tokens + attended
        return tokens + self.feed_forward(tokens), weights


class Readout(nn.Module):
    """From a summary of the months, and the context, to one number a row."""

    def __init__(self, layout: Layout, width: int) -> None:
        super().__init__()
        self.context = nn.Sequential(nn.Linear(layout.context, 96), nn.GELU())
        self.head = perceptron(width + 96, 128, 64, 1)

    def forward(self, summary: Tensor, batch: Batch) -> Tensor:
        return self.head(torch.cat([summary, self.context(batch.context())], dim=-1)).squeeze(-1)


class MonthEmbedding(nn.Module):
    """[row, position, width], told the crop so that each month can be read for it."""

    def __init__(self, layout: Layout, width: int) -> None:
        super().__init__()
        self.month = nn.Linear(len(layout.climate) + STAGES + 2, width)
        self.crop = nn.Linear(layout.crops, width, bias=False)

    def forward(self, batch: Batch) -> Tensor:
        return self.month(batch.sequence()) + self.crop(batch.crop)[:, None]


def perceptron(*widths: int) -> nn.Sequential:
    layers: list[nn.Module] = [nn.Linear(widths[0], widths[1])]
    for before, after in pairwise(widths[1:]):
        layers += [nn.GELU(), nn.Linear(before, after)]
    return nn.Sequential(*layers)


def sinusoids(positions: int, width: int) -> Tensor:
    """The original transformer's fixed positional encoding."""
    angle = torch.arange(positions)[:, None] * 10000 ** (-torch.arange(0, width, 2) / width)
    return torch.stack([angle.sin(), angle.cos()], dim=-1).flatten(1)
