"""Two-layer LSTMs over the months."""

import copy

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
        self.lstm = nn.LSTM(
            WIDTH, WIDTH, num_layers=2, dropout=0.2, batch_first=True, bidirectional=self.directions == 2
        )
        self.readout = Readout(layout, self.directions * WIDTH)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        months, lstm = self.embedding(batch), self.lstm
        if months.requires_grad and not self.training:
            # cuDNN has no backward pass outside training, and integrated gradients need one. Training without dropout
            # computes the same. The copy shares the weights, and leaves other threads' forecasts alone.
            lstm = copy.copy(lstm)
            lstm.training, lstm.dropout = True, 0.0
        _, (last, _) = lstm(months)
        return self.readout(torch.cat(tuple(last[-self.directions :]), dim=-1), batch)


class BiLstm(Lstm):
    directions = 2
