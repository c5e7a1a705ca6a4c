"""A place's forecast as one sentence and a row of figures."""

import math

from components.selection import Selection
from components.widgets import Tile, Tone
from cropcore import Forecast, Summary
from cropcore.text import wording
from cropcore.text.catalogue import say


def sentence(chosen: Selection, summary: Summary) -> str:
    forecast, comparison = summary.forecast, ""
    if forecast.query.scenario:
        keys = "forecast_page.what_if_answer", "forecast_page.what_if_answer_compared"
    elif forecast.is_backtest:
        keys = "forecast_page.past_answer", "forecast_page.past_answer_compared"
    else:
        keys = "forecast_page.answer", "forecast_page.answer_compared"
    if summary.has_normal:
        normal = say("forecast_page.neighbours_mean" if forecast.borrowed.all() else "forecast_page.own_mean")
        comparison = wording.compared(summary.yield_t_ha, summary.mean5_t_ha, normal)
    subject = {"crop": chosen.crop, "place": chosen.place, "year": chosen.year}
    return say(keys[summary.has_normal], figure=chosen.unit.text(summary.yield_t_ha), comparison=comparison, **subject)


def forecast_tiles(chosen: Selection, summary: Summary) -> list[Tile]:
    """The figure and its range."""
    unit, note = chosen.unit, say("forecast_page.weighed_as", product=chosen.crop.product)
    if unchanged := summary.forecast.without_scenario:
        note = say("forecast_page.without_what_if", figure=unit.number(unchanged.mean_with_band[0]))
    span = f"{unit.number(summary.lower_t_ha)}–{unit.number(summary.upper_t_ha)}"
    return [
        Tile(say("shell.forecast"), unit.number(summary.yield_t_ha), unit.label, note, "main"),
        Tile(say("shell.range", level=chosen.level), span, unit.label, say("forecast_page.range_note")),
    ]


def tiles(chosen: Selection, summary: Summary) -> list[Tile]:
    unit, forecast, found = chosen.unit, summary.forecast, forecast_tiles(chosen, summary)
    if summary.has_normal:
        key = "forecast_page.of_its_neighbours" if forecast.borrowed.all() else "forecast_page.up_to"
        whose = say(key, year=summary.last_record_year)
        found += [
            Tile(say("shell.five_year_mean"), unit.number(summary.mean5_t_ha), unit.label, whose),
            _risk(forecast),
        ]
    if math.isfinite(summary.observed_t_ha):
        is_inside = summary.lower_t_ha <= summary.observed_t_ha <= summary.upper_t_ha
        note = say("forecast_page.inside_range" if is_inside else "forecast_page.outside_range")
        found.append(Tile(say("shell.recorded"), unit.number(summary.observed_t_ha), unit.label, note))
    elif not chosen.district:
        number, _, measure = wording.tonnes(forecast.production_t).partition(" ")
        found.append(Tile(say("shell.production"), number, measure, say("forecast_page.sum_of_districts")))
    return found


def _risk(forecast: Forecast) -> Tile:
    chances = forecast.table.below_normal_probability
    if forecast.query.district:
        chance = float(chances.iloc[0])
        tone: Tone = "loss" if chance > 2 / 3 else "plain"
        label, note = say("forecast_page.below_normal_year"), say("forecast_page.below_normal_note")
        return Tile(label, wording.chance(chance), say("forecast_page.chance"), note, tone)
    likely, among = str(int((chances > 0.5).sum())), say("forecast_page.of_districts", count=len(chances))
    return Tile(say("forecast_page.likely_below_normal"), likely, among, say("forecast_page.likely_note"))
