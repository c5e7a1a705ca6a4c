"""A plain transformer encoder, with no knowledge of crop calendars in its attention."""

from torch import Tensor, nn

from .contract import MONTHS, Batch, Layout, Network, Trace
from .layers import EncoderLayer, MonthEmbedding, Readout, sinusoids

WIDTH, HEADS, LAYERS = 48, 4, 2


class Transformer(Network):
    positions: Tensor

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.embedding = MonthEmbedding(layout, WIDTH)
        self.register_buffer("positions", sinusoids(MONTHS, WIDTH), persistent=False)
        self.layers = nn.ModuleList(EncoderLayer(WIDTH, HEADS) for _ in range(LAYERS))
        self.readout = Readout(layout, WIDTH)

    def forward(self, batch: Batch, trace: Trace | None = None) -> Tensor:
        tokens = self.embedding(batch) + self.positions
        for layer in self.layers:
            tokens, _ = layer(tokens)
        return self.readout(tokens.mean(dim=1), batch)
