"""Two-layer LSTMs over the months."""

import torch
from torch import Tensor, nn

from cropcore.models.layers import Batch, MonthEmbedding, Readout, Trace
from cropcore.models.neural import NeuralModel

WIDTH = 48


class RecurrentNetwork(nn.Module):
    def __init__(self, directions: int) -> None:
        super().__init__()
        self.directions = directions
        self.embedding = MonthEmbedding(WIDTH)
        self.lstm = nn.LSTM(WIDTH, WIDTH, num_layers=2, dropout=0.2, batch_first=True, bidirectional=directions == 2)
        self.readout = Readout(directions * WIDTH)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        months = self.embedding(batch)
        # cuDNN has no backward pass outside training, and integrated gradients need one.
        if months.is_cuda and months.requires_grad and not self.training:
            with torch.backends.cudnn.flags(enabled=False):
                _, (last, _) = self.lstm(months)
        else:
            _, (last, _) = self.lstm(months)
        return self.readout(torch.cat(tuple(last[-self.directions :]), dim=-1), batch)


class Lstm(NeuralModel):
    def build(self) -> nn.Module:
        return RecurrentNetwork(directions=1)


class BiLstm(NeuralModel):
    def build(self) -> nn.Module:
        return RecurrentNetwork(directions=2)
