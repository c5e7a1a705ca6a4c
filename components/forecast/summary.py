"""A place's forecast as one sentence and a row of figures."""

import math
from dataclasses import dataclass

import numpy as np

from components.selection import Selection
from components.widgets import Tile, Tone
from cropcore.analysis import track_record
from cropcore.forecast.result import Forecast
from cropcore.text import wording
from cropcore.text.catalogue import say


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
        chosen, comparison = self.chosen, ""
        if self.forecast.query.scenario:
            keys = "forecast_page.what_if_answer", "forecast_page.what_if_answer_compared"
        elif self.forecast.is_backtest:
            keys = "forecast_page.past_answer", "forecast_page.past_answer_compared"
        else:
            keys = "forecast_page.answer", "forecast_page.answer_compared"
        if self.has_normal:
            normal = (
                "forecast_page.neighbours_mean" if self.forecast.series.borrowed.all() else "forecast_page.own_mean"
            )
            comparison = wording.compared(self.yield_t_ha, self.mean5_t_ha, say(normal))
        subject = {"crop": chosen.crop, "place": chosen.place, "year": chosen.year}
        return say(keys[self.has_normal], figure=chosen.unit.text(self.yield_t_ha), comparison=comparison, **subject)

    def forecast_tiles(self, unchanged_t_ha: float | None = None) -> list[Tile]:
        """The figure and its range. `unchanged_t_ha` is the forecast without the scenario, where there is one."""
        chosen, unit, note = (
            self.chosen,
            self.chosen.unit,
            say("forecast_page.weighed_as", product=self.chosen.crop.product),
        )
        if unchanged_t_ha is not None:
            note = say("forecast_page.without_what_if", figure=unit.number(unchanged_t_ha))
        span = f"{unit.number(self.lower_t_ha)}–{unit.number(self.upper_t_ha)}"
        return [
            Tile(say("shell.forecast"), unit.number(self.yield_t_ha), unit.label, note, "main"),
            Tile(say("shell.range", level=chosen.level), span, unit.label, say("forecast_page.range_note")),
        ]

    def tiles(self, unchanged_t_ha: float | None = None) -> list[Tile]:
        unit, tiles = self.chosen.unit, self.forecast_tiles(unchanged_t_ha)
        if self.has_normal:
            tiles.append(
                Tile(say("shell.five_year_mean"), unit.number(self.mean5_t_ha), unit.label, self._whose_records())
            )
            tiles.append(self._risk())
        if math.isfinite(self.observed_t_ha):
            is_inside = self.lower_t_ha <= self.observed_t_ha <= self.upper_t_ha
            note = say("forecast_page.inside_range" if is_inside else "forecast_page.outside_range")
            tiles.append(Tile(say("shell.recorded"), unit.number(self.observed_t_ha), unit.label, note))
        elif not self.chosen.district and not self.forecast.is_backtest:
            number, _, measure = wording.tonnes(self.forecast.total().production_t).partition(" ")
            tiles.append(Tile(say("shell.production"), number, measure, say("forecast_page.sum_of_districts")))
        return tiles

    def _whose_records(self) -> str:
        if self.forecast.series.borrowed.all():
            return say("forecast_page.of_its_neighbours")
        return say("forecast_page.up_to", year=int(self.forecast.history.last_year.median()))

    def _risk(self) -> Tile:
        chances = self.forecast.table.below_normal_probability
        if self.chosen.district:
            chance = float(chances.iloc[0])
            tone: Tone = "loss" if chance > 2 / 3 else "plain"
            return Tile(
                say("forecast_page.below_normal_year"),
                wording.chance(chance),
                say("forecast_page.chance"),
                say("forecast_page.below_normal_note"),
                tone,
            )
        likely, among = str(int((chances > 0.5).sum())), say("forecast_page.of_districts", count=len(chances))
        return Tile(say("forecast_page.likely_below_normal"), likely, among, say("forecast_page.likely_note"))
