"""The ways to compare a forecast's districts, on a map or in a list."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from components import theme, widgets
from components.maps import Scale
from components.selection import Selection
from components.widgets import Bar
from cropcore import Forecast, Summary
from cropcore.catalog import districts
from cropcore.catalog.units import grouped
from cropcore.text import wording
from cropcore.text.catalogue import say

LISTED = 5
ROUNDING_PCT = 0.5


@dataclass(frozen=True)
class Measure:
    """`values` is by district code, and `text` writes one of them. `answer` sums them up in a sentence."""

    values: pd.Series
    text: Callable[[float], str]
    scale: Scale
    answer: str
    is_yield: bool = False


def yields(chosen: Selection, summary: Summary) -> Measure:
    unit = chosen.unit
    values = summary.districts.yield_t_ha * unit.per_t_ha
    scale = Scale.sequential(say("map_page.forecast_yield", unit=unit.label), values, _short)
    mean = unit.text(summary.yield_t_ha)
    answer = say("map_page.yield_answer", mean=mean, count=len(values))
    return Measure(values, lambda value: unit.text(value / unit.per_t_ha), scale, answer, is_yield=True)


def change(_: Selection, summary: Summary) -> Measure:
    return _change(say("map_page.change_title"), summary.districts.above_mean5_pct, "map_page.change_answer")


def risk(_: Selection, summary: Summary) -> Measure:
    values = 100 * summary.districts.below_normal_probability
    scale = Scale(say("map_page.risk_title"), (20, 30, 40, 50, 65, 80), theme.ORANGES, wording.percent)
    answer = say("map_page.risk_answer", districts=_share(values.dropna() > 50))
    return Measure(values, lambda value: wording.chance(value / 100), scale, answer)


def width(chosen: Selection, summary: Summary) -> Measure:
    values = summary.districts.width_pct
    title = say("map_page.width_title", level=chosen.level)
    scale = Scale.sequential(title, values, lambda value: f"{_short(value)}%", theme.PURPLES)
    answer = say("map_page.width_answer", level=chosen.level, width=values.median())
    return Measure(values, wording.percent, scale, answer)


def effect(_: Selection, summary: Summary) -> Measure:
    return _change(say("map_page.effect_title"), summary.districts.change_pct, "map_page.effect_answer")


def outcome(_: Selection, summary: Summary) -> Measure:
    return _change(say("map_page.outcome_title"), summary.districts.observed_above_mean5_pct, "map_page.outcome_answer")


def among_main_growers(measure: Measure, summary: Summary) -> Measure:
    return replace(measure, values=measure.values[summary.districts.is_main_grower])


def extremes(measure: Measure, forecast: Forecast, listed: int = LISTED) -> None:
    """The highest and lowest districts."""
    ranked = measure.values.dropna().sort_values(ascending=False)
    bars = [
        Bar(name(code, forecast), value, measure.text(value), _colour(measure, value))
        for code, value in _ends(ranked, listed).items()
    ]
    if len(ranked) > len(bars):
        bars.insert(listed, Bar(say("map_page.more_districts", number=len(ranked) - len(bars)), 0, "", "transparent"))
    widgets.ranking(measure.scale.title, bars)


def span(measure: Measure, forecast: Forecast) -> str:
    """The measure's two ends in a sentence."""
    values = measure.values.dropna()
    if values.empty:
        return say("map_page.no_figures")
    low, high = measure.text(values.min()), measure.text(values.max())
    if len(values) == 1:
        return say("map_page.one_figure", value=low, district=name(values.index[0], forecast))
    if low == high:
        return say("map_page.same_figure", value=low)
    return say(
        "map_page.span",
        low=low,
        lowest=name(values.idxmin(), forecast),
        high=high,
        highest=name(values.idxmax(), forecast),
    )


def tooltips(chosen: Selection, measure: Measure, summary: Summary) -> pd.Series:
    """Each district's state, its forecast with the range, and the measure."""
    table, unit, title = summary.districts, chosen.unit, measure.scale.title.partition(",")[0]
    middle, lower, upper = (
        (table[column] * unit.per_t_ha).map(f"{{:,.{unit.decimals}f}}".format)
        for column in ("yield_t_ha", "lower_t_ha", "upper_t_ha")
    )
    figures = middle + f" {unit.label} (" + lower + "–" + upper + ")"
    texts = table.state + "\n" + figures.map(lambda text: say("map_page.tooltip_forecast", figures=text))
    if not measure.is_yield:
        lines = measure.values.dropna().map(lambda value: f"\n{title}: {measure.text(value)}")
        texts += lines.astype(str).reindex(table.index, fill_value="")
    return texts.mask(table.borrowed, texts + "\n" + say("map_page.tooltip_borrowed"))


def name(code: int, forecast: Forecast) -> str:
    district = districts.get(code)
    return district.name if forecast.query.state else f"{district.name} ({district.state})"


def _change(title: str, values: pd.Series, answer_key: str) -> Measure:
    scale = Scale.diverging(title, values, _signed_percent, most=10)
    return Measure(values, _signed_percent, scale, say(answer_key, districts=_share(values.dropna() < -ROUNDING_PCT)))


def _share(holds: pd.Series) -> str:
    if len(holds) > 1 and holds.all():
        return say("map_page.all_districts", count=len(holds))
    key = "map_page.some_districts" if holds.any() else "map_page.no_districts"
    return say(key, some=holds.sum(), count=len(holds))


def _colour(measure: Measure, value: float) -> str:
    if measure.scale.colours == theme.DIVERGING:
        return theme.AMBER if value < 0 else theme.TEAL
    return measure.scale.colours[-3]


def _signed_percent(value: float) -> str:
    return wording.percent(value, signed=True)


def _short(value: float) -> str:
    return grouped(value, 3).rstrip("0").removesuffix(".")


def _ends(ranked: pd.Series, listed: int) -> pd.Series:
    return pd.concat([ranked.head(listed), ranked.tail(listed)]) if len(ranked) > 2 * listed + 1 else ranked
