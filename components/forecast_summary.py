"""A place's forecast as one sentence and a row of figures."""

import math
from dataclasses import dataclass

from components import wording
from components.selection import Selection
from components.widgets import Tile
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import tonnes_text
from cropcore.forecasting.result import Forecast


@dataclass(frozen=True)
class Summary:
    """A district's figures, or the mean of several by area. The five-year mean of a past season is NaN until the
    records are downloaded, and so is `observed_t_ha` for any season without a record."""

    chosen: Selection
    forecast: Forecast
    yield_t_ha: float
    lower_t_ha: float
    upper_t_ha: float
    mean5_t_ha: float
    observed_t_ha: float

    @classmethod
    def of(cls, chosen: Selection, forecast: Forecast, observed_t_ha: float = math.nan) -> "Summary":
        table = forecast.table
        if len(table) > 1 and table.area_ha.any():
            figures = forecast.total().per_hectare()
        else:
            figures = tuple(table[["yield_t_ha", "lower_t_ha", "upper_t_ha"]].mean())
        return cls(chosen, forecast, *figures, forecast.mean(table.mean5_t_ha), observed_t_ha)

    @property
    def has_normal(self) -> bool:
        return math.isfinite(self.mean5_t_ha)

    def sentence(self) -> str:
        chosen, query = self.chosen, self.forecast.query
        verb = "would yield" if query.scenario else f"{'was' if self.forecast.is_backtest else 'is'} forecast to yield"
        opening = f"{'With this what-if, ' if query.scenario else ''}{chosen.crop.phrase} in {chosen.place}"
        against = (
            f", {wording.compared(self.yield_t_ha, self.mean5_t_ha, 'its five-year mean')}" if self.has_normal else ""
        )
        text = f"{opening} {verb} {chosen.unit.text(self.yield_t_ha)} in {year_label(chosen.year)}{against}."
        return text[0].upper() + text[1:]

    def tiles(self, unchanged_t_ha: float | None = None) -> list[Tile]:
        """`unchanged_t_ha` is the forecast without the scenario, where there is one."""
        chosen, unit = self.chosen, self.chosen.unit
        note = (
            f"of {chosen.crop.product}"
            if unchanged_t_ha is None
            else f"{unit.number(unchanged_t_ha)} without the what-if"
        )
        span = f"{unit.number(self.lower_t_ha)}–{unit.number(self.upper_t_ha)}"
        tiles = [
            Tile("Forecast", unit.number(self.yield_t_ha), unit.label, note, "main"),
            Tile(f"{chosen.level}% range", span, unit.label, f"should hold {chosen.level} harvests in 100"),
        ]
        if self.has_normal:
            tiles += [
                Tile("Five-year mean", unit.number(self.mean5_t_ha), unit.label, self._whose_records()),
                self._risk(),
            ]
        if math.isfinite(self.observed_t_ha):
            held = self.lower_t_ha <= self.observed_t_ha <= self.upper_t_ha
            note = "inside the range" if held else "outside the range"
            tiles.append(
                Tile("Recorded", unit.number(self.observed_t_ha), unit.label, note, "plain" if held else "loss")
            )
        elif not chosen.district:
            number, _, measure = tonnes_text(self.forecast.total().production_t).partition(" ")
            tiles.append(Tile("Production", number, measure, "sum of districts, at their latest areas"))
        return tiles

    def _whose_records(self) -> str:
        if self.forecast.series.borrowed.all():
            return "of its neighbours' records"
        return f"of the records up to {year_label(int(self.forecast.history.last_year.median()))}"

    def _risk(self) -> Tile:
        chances = self.forecast.table.below_normal_probability
        if self.chosen.district:
            chance = float(chances.iloc[0])
            tone = "loss" if chance > 2 / 3 else "plain"
            return Tile("Chance of a below-normal year", wording.chance(chance), "", "under the five-year mean", tone)
        likely = str(int((chances > 0.5).sum()))
        return Tile(
            "Likely below normal", likely, f"of {wording.counted(len(chances), 'district')}", "more likely than not"
        )
