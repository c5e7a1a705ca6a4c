"""A plain transformer encoder, with no knowledge of crop calendars in its attention."""

from torch import Tensor, nn

from cropcore.catalog.calendars import WINDOW_MONTHS
from cropcore.models.layers import Batch, EncoderLayer, MonthEmbedding, Readout, Trace, sinusoids
from cropcore.models.neural import NeuralModel

WIDTH, HEADS, LAYERS = 48, 4, 2


class TransformerNetwork(nn.Module):
    positions: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.embedding = MonthEmbedding(WIDTH)
        self.register_buffer("positions", sinusoids(WINDOW_MONTHS, WIDTH), persistent=False)
        self.layers = nn.ModuleList(EncoderLayer(WIDTH, HEADS, dropout=0.1) for _ in range(LAYERS))
        self.readout = Readout(WIDTH)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        tokens = self.embedding(batch) + self.positions
        for layer in self.layers:
            tokens, _ = layer(tokens)
        return self.readout(tokens.mean(dim=1), batch)


class Transformer(NeuralModel):
    def build(self) -> nn.Module:
        return TransformerNetwork()
