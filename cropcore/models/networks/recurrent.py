"""Two-layer LSTMs over the months."""

import torch
from torch import Tensor, nn

from .contract import Batch, Layout, Network, Trace
from .layers import MonthEmbedding, Readout

WIDTH = 48


class Lstm(Network):
    directions = 1

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.embedding = MonthEmbedding(layout, WIDTH)
        self.lstm = nn.LSTM(WIDTH, WIDTH, num_layers=2, batch_first=True, bidirectional=self.directions == 2)
        self.readout = Readout(layout, self.directions * WIDTH)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        _, (last, _) = self.lstm(self.embedding(batch))
        return self.readout(torch.cat(tuple(last[-self.directions :]), dim=-1), batch)


class BiLstm(Lstm):
    directions = 2
