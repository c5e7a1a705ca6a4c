"""A plain neural network on the mean weather of each crop stage."""

import torch
from torch import Tensor, nn

from cropcore.catalog.calendars import STAGES
from cropcore.features.inputs import CLIMATE
from cropcore.models.layers import CONTEXT_FEATURES, Batch, Trace, perceptron
from cropcore.models.neural import NeuralModel


class StageNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = perceptron(len(STAGES) * len(CLIMATE) + CONTEXT_FEATURES, 128, 64, 1, dropout=0.3)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        during = batch.stage_flags().transpose(1, 2)
        by_stage = during / during.sum(dim=-1, keepdim=True).clamp(min=1) @ batch.climate
        return self.layers(torch.cat([by_stage.flatten(1), batch.context()], dim=-1)).squeeze(-1)


class Mlp(NeuralModel):
    def build(self) -> nn.Module:
        return StageNetwork()
