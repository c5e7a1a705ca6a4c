"""Convolutions over neighbouring months."""

from torch import Tensor, nn

from .contract import Batch, Layout, Network, Trace
from .layers import MonthEmbedding, Readout

WIDTH = 48


class Cnn(Network):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.embedding = MonthEmbedding(layout, WIDTH)
        self.convolutions = nn.Sequential(
            nn.Conv1d(WIDTH, WIDTH, kernel_size=3, padding=1),
            nn.GELU(),
            nn.Conv1d(WIDTH, WIDTH, kernel_size=3, padding=1),
            nn.GELU(),
        )
        self.readout = Readout(layout, WIDTH)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        return self.readout(self.convolutions(self.embedding(batch).transpose(1, 2)).mean(dim=-1), batch)
