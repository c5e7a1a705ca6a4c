"""A forecast's difference from a normal year, shared out among its drivers, and what a reader must be told of it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.analysis.explain.players import WEATHER, Players
from cropcore.arrays import Floats
from cropcore.errors import InputError
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import offered_years
from cropcore.forecast.result import Forecast
from cropcore.messages import Message
from cropcore.models.registry import MODELS

COLUMNS = ["driver", "effect_t_ha", "group", "variable", "month", "departure", "unit"]
# Listed, with no effect, when nothing differs from a normal year.
NO_DRIVERS = pd.DataFrame(
    [(name, 0.0, "climate", name, "", 0.0, WEATHER[name]) for name in ("temperature", "rain")],
    columns=COLUMNS,
)


@dataclass(frozen=True, eq=False)
class Explanation:
    """For a state or India, every figure is the mean by area. `table` has `COLUMNS`, the largest effect first."""

    table: pd.DataFrame
    normal_t_ha: float
    forecast_t_ha: float

    @classmethod
    def of(cls, players: Players, effects_t_ha: Floats) -> Explanation:
        table = players.table.assign(effect_t_ha=effects_t_ha + 0.0)[COLUMNS] if len(players) else NO_DRIVERS
        ranked = table.sort_values("effect_t_ha", key=np.abs, ascending=False, kind="stable", ignore_index=True)
        return cls(ranked, players.normal_t_ha(), players.forecast.mean(players.forecast.yield_t_ha))

    @property
    def difference_t_ha(self) -> float:
        return self.forecast_t_ha - self.normal_t_ha

    @property
    def completeness_error_t_ha(self) -> float:
        """How far the sum of the effects is from the difference that they explain."""
        return float(self.table.effect_t_ha.sum() - self.difference_t_ha)

    def by_variable(self) -> pd.Series:
        """The effects in t/ha with each variable's months added up, leaving out those with none."""
        felt = self.table[self.table.effect_t_ha != 0]
        return felt.groupby("variable").effect_t_ha.sum().sort_values(key=np.abs, ascending=False)

    def largest(self, count: int) -> pd.DataFrame:
        """The drivers with the largest effects, and then the rest as one row, so that the sum is kept."""
        felt = self.table[self.table.effect_t_ha != 0]
        if len(felt) <= count + 1:
            return felt
        others = Message("explanation.other_drivers", count=len(felt) - count)
        rest = {"driver": [str(others)], "effect_t_ha": felt.effect_t_ha[count:].sum()}
        return pd.concat([felt[:count], pd.DataFrame(rest)], ignore_index=True)


def why_empty(engine: Engine, forecast: Forecast) -> Message | None:
    """The reason, if the forecast is that of a normal year and so leaves nothing to share out."""
    entry = MODELS[forecast.query.model]
    if entry.is_naive:
        return Message("explanation.naive_model", model=str(entry.label).lower())
    if len(Players.of(engine.response(forecast))):
        return None
    if forecast.drivers.weather.observed.any():
        return Message("explanation.normal_so_far")
    return Message("explanation.nothing_known")


def hindsight(forecast: Forecast) -> Message | None:
    if forecast.is_backtest and not MODELS[forecast.query.model].is_naive:
        return Message("explanation.hindsight")
    return None


def latest_observed(engine: Engine, forecast: Forecast) -> Forecast | None:
    """The same question for the latest season, up to its own, whose weather is known to harvest."""
    query = forecast.query
    for year in range(query.year, offered_years()[0] - 1, -1):
        try:
            earlier = engine.run(replace(query, year=year, as_of=None))
        except InputError:  # the place has no forecast that far back
            break
        if earlier.drivers.weather.observed.all():
            return earlier
    return None
