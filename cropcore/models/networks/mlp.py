"""A plain neural network on the mean weather of each crop stage."""

import torch
from torch import Tensor

from .contract import STAGES, Batch, Layout, Network, Trace
from .layers import perceptron


class Mlp(Network):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layers = perceptron(STAGES * len(layout.climate) + layout.context, 256, 128, 64, 1)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        during = batch.stage_flags().transpose(1, 2)
        by_stage = during / during.sum(dim=-1, keepdim=True).clamp(min=1) @ batch.climate
        return self.layers(torch.cat([by_stage.flatten(1), batch.context()], dim=-1)).squeeze(-1)
