"""The drivers that set a forecast apart from a normal year's, and every mixture of the two."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import variables
from cropcore.catalog.dates import MONTH_NAMES
from cropcore.features import greenness
from cropcore.features.drivers import Drivers
from cropcore.forecast.response import Response
from cropcore.forecast.result import Forecast

# A *cell* is one of these in one calendar month, or one of `OTHERS`.
WEATHER = {
    "day-night range" if variable is variables.DAILY_RANGE else variable.name.rpartition("_")[0]: variable.unit
    for variable in variables.DEPARTURES
}
WEATHER_CELLS = len(MONTH_NAMES) * len(WEATHER)
# A driver's name, group and unit. Fertiliser is the amount added, where a scenario gives a percentage.
OTHERS = (
    ("reported NDVI", "vegetation", "NDVI"),
    ("irrigation", "management", "points"),
    ("fertiliser", "management", "kg/ha"),
    *((index.name.replace("_", " "), "soil", "index") for index in variables.SOIL),
)
NDVI, IRRIGATION, FERTILISER, FIRST_SOIL = range(WEATHER_CELLS, WEATHER_CELLS + 4)


@dataclass(frozen=True, eq=False)
class Players:
    """`table` has a row a player: `driver`, `group`, `variable`, `month`, its mean `departure`, and `unit`."""

    response: Response
    table: pd.DataFrame
    cells: Floats  # [player, cell]: 1 where the player owns the cell
    departures: Floats  # [row, player]

    @classmethod
    def of(cls, response: Response, by_month: Collection[str] = tuple(WEATHER)) -> Players:
        """A weather variable outside `by_month` is one player. A driver at its normal value is none."""
        forecast = response.forecast
        monthly = [
            (f"{month} {name}", "climate", name, month, unit) if name in by_month else (name, "climate", name, "", unit)
            for month in MONTH_NAMES
            for name, unit in WEATHER.items()
        ]
        described = [*monthly, *((name, group, name, "", unit) for name, group, unit in OTHERS)]
        departures = _departures(forecast)
        moved = np.flatnonzero(departures.any(axis=0))
        owners: dict[tuple[str, ...], list[int]] = {}
        for cell in moved.tolist():
            owners.setdefault(described[cell], []).append(cell)
        cells = np.zeros((len(owners), len(described)), np.float32)
        for player, owned in enumerate(owners.values()):
            cells[player, owned] = 1
        table = pd.DataFrame(list(owners), columns=["driver", "group", "variable", "month", "unit"])
        by_player = departures @ cells.T / cells.sum(axis=1)
        table.insert(4, "departure", forecast.area_shares @ by_player)
        return cls(response, table, cells, by_player)

    @property
    def forecast(self) -> Forecast:
        return self.response.forecast

    def __len__(self) -> int:
        return len(self.cells)

    def drivers(self, rows: Ints, shares: Floats | Bools) -> Drivers:
        """The forecast's `rows`, with each player moved by its share [row, player] from normal (0) to actual (1)."""
        actual, share = self.forecast.drivers[rows], shares.astype(np.float32) @ self.cells
        by_month = share[:, :WEATHER_CELLS].reshape(len(rows), -1, len(WEATHER))
        by_position = actual.weather.window.by_position(by_month)
        ndvi = actual.weather.real_ndvi - (1 - share[:, [NDVI]]) * greenness.departure(actual)[:, None]
        weather = replace(actual.weather, departures=actual.weather.departures * by_position, real_ndvi=ndvi)
        recorded_soil = self.forecast.unchanged.drivers.soil[rows]
        return replace(
            actual,
            weather=weather,
            soil=recorded_soil + share[:, FIRST_SOIL:] * (actual.soil - recorded_soil),
            added_irrigated_share=share[:, IRRIGATION] * actual.added_irrigated_share,
            added_fertiliser_kg_ha=share[:, FERTILISER] * actual.added_fertiliser_kg_ha,
        )

    def yields_t_ha(self, rows: Ints, shares: Floats | Bools) -> Floats:
        return self.response.yields_t_ha(self.drivers(rows, shares), rows)

    def normal_yields_t_ha(self) -> Floats:
        """Each district's yield in normal weather, with no added inputs and the recorded soil."""
        return self.yields_t_ha(np.arange(len(self.forecast)), np.zeros_like(self.departures))

    def normal_t_ha(self) -> float:
        return self.forecast.mean(self.normal_yields_t_ha())


def _departures(forecast: Forecast) -> Floats:
    """[row, cell]"""
    drivers, weather = forecast.drivers, forecast.drivers.weather
    by_month = weather.window.by_calendar_month(weather.departures)
    return np.column_stack(
        [
            by_month.reshape(len(drivers), -1),
            greenness.departure(drivers),
            100 * drivers.added_irrigated_share,
            drivers.added_fertiliser_kg_ha,
            drivers.soil - forecast.unchanged.drivers.soil,
        ]
    )
