"""A place's forecast as one sentence and a row of figures."""

import math
from dataclasses import dataclass

import numpy as np

from components.selection import Selection
from components.widgets import Tile, Tone
from cropcore.analysis import track_record
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import tonnes_text
from cropcore.forecast.result import Forecast
from cropcore.text import wording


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
    def of(cls, chosen: Selection, forecast: Forecast) -> Summary:
        mean = track_record.mean(forecast)
        mean5_t_ha = float(np.average(forecast.table.mean5_t_ha, weights=mean.weights))
        return cls(chosen, forecast, mean.yield_t_ha, mean.lower_t_ha, mean.upper_t_ha, mean5_t_ha, mean.observed_t_ha)

    @property
    def has_normal(self) -> bool:
        return math.isfinite(self.mean5_t_ha)

    def sentence(self) -> str:
        chosen, subject = self.chosen, f"{self.chosen.crop.phrase} in {self.chosen.place}"
        if self.forecast.query.scenario:
            text = f"With this what-if, {subject} would yield"
        else:
            text = f"{subject[0].upper()}{subject[1:]} {'was' if self.forecast.is_backtest else 'is'} forecast to yield"
        text += f" {chosen.unit.text(self.yield_t_ha)} in {year_label(chosen.year)}"
        if self.has_normal:
            whose = "its neighbours'" if self.forecast.series.borrowed.all() else "its"
            text += f", {wording.compared(self.yield_t_ha, self.mean5_t_ha, f'{whose} five-year mean')}"
        return f"{text}."

    def forecast_tiles(self, unchanged_t_ha: float | None = None) -> list[Tile]:
        """The figure and its range. `unchanged_t_ha` is the forecast without the scenario, where there is one."""
        chosen, unit, note = self.chosen, self.chosen.unit, f"weighed as {self.chosen.crop.product}"
        if unchanged_t_ha is not None:
            note = f"{unit.number(unchanged_t_ha)} without the what-if"
        span = f"{unit.number(self.lower_t_ha)}–{unit.number(self.upper_t_ha)}"
        return [
            Tile("Forecast", unit.number(self.yield_t_ha), unit.label, note, "main"),
            Tile(f"{chosen.level}% range", span, unit.label, "where it should fall"),
        ]

    def tiles(self, unchanged_t_ha: float | None = None) -> list[Tile]:
        unit, tiles = self.chosen.unit, self.forecast_tiles(unchanged_t_ha)
        if self.has_normal:
            tiles.append(Tile("Five-year mean", unit.number(self.mean5_t_ha), unit.label, self._whose_records()))
            tiles.append(self._risk())
        if math.isfinite(self.observed_t_ha):
            note = f"{'inside' if self.lower_t_ha <= self.observed_t_ha <= self.upper_t_ha else 'outside'} the range"
            tiles.append(Tile("Recorded", unit.number(self.observed_t_ha), unit.label, note))
        elif not self.chosen.district and not self.forecast.is_backtest:
            number, _, measure = tonnes_text(self.forecast.total().production_t).partition(" ")
            tiles.append(Tile("Production", number, measure, "sum of districts"))
        return tiles

    def _whose_records(self) -> str:
        if self.forecast.series.borrowed.all():
            return "of its neighbours"
        return f"up to {year_label(int(self.forecast.history.last_year.median()))}"

    def _risk(self) -> Tile:
        chances = self.forecast.table.below_normal_probability
        if self.chosen.district:
            chance = float(chances.iloc[0])
            tone: Tone = "loss" if chance > 2 / 3 else "plain"
            return Tile("Below-normal year", wording.chance(chance), "chance", "under the five-year mean", tone)
        likely, among = str(int((chances > 0.5).sum())), f"of {wording.counted(len(chances), 'district')}"
        return Tile("Likely below normal", likely, among, "chance over 50%")
