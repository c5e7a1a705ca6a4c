"""Attention weights, read from the forward pass that makes a forecast. For a state or India they are means by area."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import batched

import numpy as np
import pandas as pd

from cropcore.analysis.explain import networks
from cropcore.arrays import Floats
from cropcore.catalog.dates import MONTH_NAMES
from cropcore.catalog.window import LENGTH, STAGES
from cropcore.errors import InputError
from cropcore.features.inputs import Inputs
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast
from cropcore.models.networks import cat, crossformer

MONTH_LABELS = [name[:3] for name in MONTH_NAMES]
VARIABLE_LABELS = [name.replace("_", " ") for name in crossformer.VARIABLES]
FUSION_TOKENS = {"to_vegetation": ("NDVI", "EVI", "leaf area"), "to_static": cat.STATIC_TOKENS}


@dataclass(frozen=True, eq=False)
class Attention:
    """`maps` is the network's trace without its row axis, and `positions` names the window's months."""

    maps: dict[str, Floats]
    positions: list[str]

    @property
    def gate(self) -> float:
        """CAT: the mean share that the fused streams get, against climate alone."""
        return float(self.maps["gate"].mean())

    @property
    def layers(self) -> range:
        return range(1, cat.LAYERS + 1)

    @property
    def heads(self) -> range:
        return range(1, cat.HEADS + 1)

    @property
    def window_sizes(self) -> tuple[int, ...]:
        return crossformer.WINDOW_SIZES

    def months(self, layer: int, head: int | None = None) -> pd.DataFrame:
        """CAT: each month (row) shares its attention among the months (columns). Layers and heads count from 1."""
        heads = self.maps[f"layer_{layer}"]
        return pd.DataFrame(heads.mean(axis=0) if head is None else heads[head - 1], self.positions, self.positions)

    def fusion(self, stage: str) -> pd.Series:
        """CAT: the attention to each of a stage's `FUSION_TOKENS`."""
        return pd.Series(self.maps[stage].mean(axis=(0, 1)), FUSION_TOKENS[stage])

    def windows(self, size: int) -> tuple[pd.DataFrame, pd.Series]:
        """Crossformer: the attention received by each variable × window, and by each yearly token."""
        received, yearly = np.split(self.maps[f"window_{size}"].mean(axis=(0, 1)), [-len(crossformer.YEARLY)])
        spans = [f"{span[0]} to {span[-1]}" for span in batched(self.positions, size, strict=True)]
        return (
            pd.DataFrame(received.reshape(-1, len(spans)), VARIABLE_LABELS, spans),
            pd.Series(yearly, crossformer.YEARLY),
        )

    @property
    def table(self) -> pd.DataFrame:
        """The `weight` that each `driver` receives, averaged over heads and queries. Each `part` sums to one."""
        if "pooling" in self.maps:
            parts = {f"layer {layer}": self.months(layer).mean() for layer in range(1, cat.LAYERS + 1)}
            parts["pooling"] = pd.Series(self.maps["pooling"], self.positions)
            parts |= {stage.replace("_", " "): self.fusion(stage) for stage in FUSION_TOKENS}
            parts["gate"] = pd.Series({"fused streams": self.gate, "climate alone": 1 - self.gate})
        else:
            parts = {}
            for size in crossformer.WINDOW_SIZES:
                grid, yearly = self.windows(size)
                cells = grid.stack()
                parts[f"window {size}"] = pd.concat([cells.set_axis(cells.index.map(", ".join)), yearly])
        return pd.concat(parts, names=["part", "driver"]).reset_index(name="weight")


def read(engine: Engine, forecast: Forecast) -> Attention:
    maps = networks.behind(engine.response(forecast), "attention maps").traced(Inputs.of(forecast.drivers))
    shares, months = forecast.area_shares, forecast.drivers.weather.window.calendar_months
    # Windows end at harvest, which over India falls in different months.
    counted_back = [*(f"harvest − {count}" for count in range(LENGTH - 1, 0, -1)), "harvest"]
    return Attention(
        maps={name: np.tensordot(shares, weights, 1) for name, weights in maps.items()},
        positions=[MONTH_LABELS[month] for month in months[0]] if (months == months[0]).all() else counted_back,
    )


def pooling_against_normal(engine: Engine, forecast: Forecast) -> pd.DataFrame:
    """CAT's pooling weights by position in the window: a row for this `season`, and one for a `normal` year."""
    model, drivers = networks.behind(engine.response(forecast), "attention by crop"), forecast.drivers
    variants = {"season": drivers, "normal": drivers.with_weather(drivers.weather.normal)}
    return pd.DataFrame(
        {name: forecast.area_shares @ model.traced(Inputs.of(each))["pooling"] for name, each in variants.items()}
    ).T


def faithfulness(bundle: Bundle) -> dict[str, float]:
    """Over the backtest, the share of all months' effects in the three that CAT's pooling ranks highest
    (`attention_pct`), in the calendar's three (`calendar_pct`) and in the best three (`best_pct`)."""
    return json.loads(bundle.file("models/cat/attention.json").read_bytes())


def pooling_by_crop(engine: Engine, forecast: Forecast) -> pd.DataFrame:
    """CAT's pooling `weight` by `crop` and `month`, beside the calendar's `stage`, for each crop of the place."""
    model, query, found = networks.behind(engine.response(forecast), "attention by crop"), forecast.query, []
    for crop in engine.bundle.crops:
        with suppress(InputError):  # not grown here
            other = forecast if crop == query.crop else engine.run(replace(query, crop=crop))
            pooling, window = model.traced(Inputs.of(other.drivers))["pooling"], other.query.window
            weights = other.area_shares @ other.drivers.weather.window.by_calendar_month(pooling)
            stages = np.take(STAGES, window.by_calendar_month(window.stages))
            found.append(pd.DataFrame({"crop": crop.phrase, "month": MONTH_LABELS, "weight": weights, "stage": stages}))
    return pd.concat(found, ignore_index=True)


def month_bias(engine: Engine, forecast: Forecast) -> tuple[pd.DataFrame, pd.DataFrame]:
    """CAT's attention bias by crop and calendar month: as learned, and as the crop calendar first set it."""
    model = networks.behind(engine.response(forecast), "attention by crop")
    learned = model.network.get_parameter("month_bias").detach().cpu()
    names = [crop.phrase for crop in engine.bundle.crops]
    return (
        pd.DataFrame(learned.numpy(), names, MONTH_LABELS, copy=True),
        pd.DataFrame(cat.prior_bias(model.layout).numpy(), names, MONTH_LABELS),
    )
