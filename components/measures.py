"""The ways to compare a forecast's districts, on a map or in a list."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from components import theme, widgets, wording
from components.maps import Scale
from components.selection import Selection
from components.widgets import Bar
from cropcore.catalog import districts
from cropcore.catalog.units import grouped
from cropcore.forecasting.result import Forecast

LISTED = 5


@dataclass(frozen=True)
class Measure:
    """`values` is by district code. `phrase` names the measure at the start of a sentence."""

    phrase: str
    values: pd.Series
    text: Callable[[float], str]
    scale: Scale


def yields(chosen: Selection, forecast: Forecast) -> Measure:
    unit = chosen.unit
    values = _by_code(forecast).yield_t_ha * unit.per_t_ha
    scale = Scale.sequential(f"Forecast yield ({unit.label})", values, _short)
    return Measure("The forecast", values, lambda value: unit.text(value / unit.per_t_ha), scale)


def change(_: Selection, forecast: Forecast) -> Measure:
    table = _by_code(forecast)
    return _change("Forecast against the five-year mean", table.yield_t_ha / table.mean5_t_ha)


def risk(_: Selection, forecast: Forecast) -> Measure:
    values = 100 * _by_code(forecast).below_normal_probability
    scale = Scale("Chance of a below-normal year", (20, 30, 40, 50, 65, 80), theme.ORANGES, wording.percent)
    return Measure("The chance of a below-normal year", values, lambda value: wording.chance(value / 100), scale)


def width(chosen: Selection, forecast: Forecast) -> Measure:
    table = _by_code(forecast)
    values = 100 * (table.upper_t_ha - table.lower_t_ha) / table.yield_t_ha
    title = f"Width of the {chosen.level}% range, as a share of the forecast"
    scale = Scale.sequential(title, values, lambda value: f"{_short(value)}%", theme.PURPLES)
    return Measure(f"The {chosen.level}% range's width, as a share of the forecast,", values, wording.percent, scale)


def effect(forecast: Forecast, unchanged: Forecast) -> Measure:
    return _change("Effect of the what-if on yield", _by_code(forecast).yield_t_ha / unchanged.yield_t_ha)


def outcome(forecast: Forecast, records: pd.DataFrame) -> Measure:
    recorded_t_ha = records[records.year == forecast.query.year].set_index("district_code").yield_t_ha
    return _change("Recorded yield against the five-year mean", recorded_t_ha / _by_code(forecast).mean5_t_ha)


def extremes(measure: Measure, forecast: Forecast, listed: int = LISTED) -> None:
    """The highest and lowest districts."""
    ranked = measure.values.dropna().sort_values(ascending=False)
    bars = [
        Bar(name(code, forecast), value, measure.text(value), _colour(measure, value))
        for code, value in _ends(ranked, listed).items()
    ]
    if len(ranked) > len(bars):
        bars.insert(listed, Bar(f"… {len(ranked) - len(bars)} more", 0, "", "transparent"))
    widgets.ranking(measure.scale.title, bars)


def span(measure: Measure, forecast: Forecast) -> str:
    """The measure's two ends in a sentence."""
    values = measure.values.dropna()
    low, high = (
        f"{measure.text(values[code])} in {name(code, forecast)}" for code in (values.idxmin(), values.idxmax())
    )
    if measure.text(values.min()) == measure.text(values.max()):
        return f"{measure.phrase} is {low if len(values) == 1 else measure.text(values.min()) + ' in every district'}."
    return f"{measure.phrase} runs from {low} to {high}."


def tooltips(chosen: Selection, measure: Measure, forecast: Forecast) -> pd.Series:
    table, unit = _by_code(forecast), chosen.unit
    numbers = (table[["yield_t_ha", "lower_t_ha", "upper_t_ha"]] * unit.per_t_ha).to_numpy().tolist()
    heading, digits = measure.scale.title.partition(",")[0], f",.{unit.decimals}f"
    shown = measure.values.reindex(table.index).tolist()
    lines = [
        [
            state,
            f"Forecast {middle:{digits}} {unit.label} ({lower:{digits}}–{upper:{digits}})",
            f"{heading}: {measure.text(value)}" if value == value and measure.phrase != "The forecast" else "",
            "From its neighbours' records" if borrowed else "",
        ]
        for state, (middle, lower, upper), value, borrowed in zip(
            table.state.tolist(), numbers, shown, table.borrowed.tolist(), strict=True
        )
    ]
    return pd.Series(["\n".join(filter(None, parts)) for parts in lines], table.index, object)


def name(code: int, forecast: Forecast) -> str:
    district = districts.get(code)
    return district.name if forecast.query.state else f"{district.name} ({district.state})"


def _change(title: str, ratios: pd.Series) -> Measure:
    values = 100 * (ratios - 1)
    scale = Scale.diverging(title, values, _signed_percent)
    return Measure(f"The {title[0].lower()}{title[1:]}", values, _signed_percent, scale)


def _colour(measure: Measure, value: float) -> str:
    if measure.scale.colours == theme.DIVERGING:
        return theme.AMBER if value < 0 else theme.TEAL
    return measure.scale.colours[-3]


def _signed_percent(value: float) -> str:
    return wording.percent(value, signed=True)


def _short(value: float) -> str:
    return grouped(value, 3).rstrip("0").removesuffix(".")


def _by_code(forecast: Forecast) -> pd.DataFrame:
    return forecast.table.set_index("district_code")


def _ends(ranked: pd.Series, listed: int) -> pd.Series:
    return pd.concat([ranked.head(listed), ranked.tail(listed)]) if len(ranked) > 2 * listed + 1 else ranked
