"""Convolutions over neighbouring months."""

from torch import Tensor, nn

from cropcore.models.layers import Batch, MonthEmbedding, Readout, Trace
from cropcore.models.neural import NeuralModel

WIDTH = 48


class ConvolutionalNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = MonthEmbedding(WIDTH)
        self.convolutions = nn.Sequential(
            nn.Conv1d(WIDTH, WIDTH, kernel_size=3, padding=1),
            nn.GELU(),
            nn.Conv1d(WIDTH, WIDTH, kernel_size=3, padding=1),
            nn.GELU(),
        )
        self.readout = Readout(WIDTH)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        return self.readout(self.convolutions(self.embedding(batch).transpose(1, 2)).mean(dim=-1), batch)


class Cnn(NeuralModel):
    def build(self) -> nn.Module:
        return ConvolutionalNetwork()
