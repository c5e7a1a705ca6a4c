"""From the figures of a period, in the file's units, to its rain and normal in mm and its departure in °C."""

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import districts, variables
from cropcore.catalog.variables import Variable
from cropcore.evidence.climate import MAX_TEMPERATURE, MIN_TEMPERATURE, RAIN_MM, Climate
from cropcore.intake.readers import cells
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.sheets import Sheet
from cropcore.intake.readers.weather.columns import DAY, Column
from cropcore.messages import Message

MM_PER_UNIT = frozendict({"mm": 1, "mm/day": 1, "cm": 10, "inches": 25.4})
PERCENT, SHARE = "% departure", "% of normal"
# Below this normal, a percentage of it says nothing.
MIN_NORMAL_MM_DAY = 0.1 / 31
MAX_RAIN_MM_DAY = 1600  # Cherrapunji's record
# Over two wet months, no drought or flood takes a whole table outside these multiples of its normal.
WET_MM_DAY, WET_DAYS, LIKELY_SHARES = 3, 56, (0.15, 5)
MOST_NORMAL_TIMES, MOST_NORMAL_SLACK_MM = 2.5, 100
KELVIN_AT_0_C = 273.15


def temperature_c(rows: pd.DataFrame, columns: dict[str, Column], climate: Climate, notes: Notes) -> pd.Series | None:
    """Each row's departure, or None while a question is open. A typed departure goes before an amount."""
    celsius = {name: _celsius(rows[name], column) for name, column in columns.items() if "temperature" in name}
    nothing = rows.days * np.nan

    def mean(suffix: str) -> pd.Series:
        high, low = (celsius.get(f"{extreme}_temperature{suffix}", nothing) for extreme in ("max", "min"))
        return celsius.get(f"temperature{suffix}", nothing).fillna((high + low) / 2)

    departure, mean_c, own_c = mean("_departure"), mean(""), mean("_normal")
    if (needs_normal := departure.isna() & mean_c.notna()).any():
        usual_c = (climate.normals[..., MAX_TEMPERATURE] + climate.normals[..., MIN_TEMPERATURE]) / 2
        normal_c = own_c.fillna(_normal(rows, usual_c, variables.MEAN_TEMPERATURE))
        column = columns.get("temperature")
        if column and not cells.has(column.words, "t?mean|tavg|t2m|actual") and own_c.isna().all():
            meaning = _temperature_meaning(celsius["temperature"], column.heading, normal_c, notes)
            if meaning != "mean":
                return meaning and departure.fillna(celsius["temperature"])
        if (needs_normal & own_c.isna()).any():
            notes.assume(Message("reading.our_temperature_normal"))
        departure = departure.fillna(mean_c - normal_c)
    return departure


def rain_mm(
    rows: pd.DataFrame, columns: dict[str, Column], sheet: Sheet, climate: Climate, notes: Notes
) -> pd.DataFrame | None:
    """`rain_mm` and `normal_mm`, or None while a question is open. An impossible amount comes out negative."""
    nothing = rows.days * np.nan
    usual_mm = _normal(rows, climate.normals[..., RAIN_MM], variables.RAIN_AMOUNT)
    figures = {name: rows[name] for name in columns if name.startswith("rain") and rows[name].notna().any()}
    if figures.keys() >= {"rain", "rain_normal", "rain_departure"} and columns["rain_departure"].unit != "percent":
        del figures["rain_departure"]
    if figures.keys() >= {"rain", "rain_normal"} and _is_far_wetter(figures["rain_normal"], usual_mm):
        question = Message("questions.normals_period", heading=columns["rain_normal"].heading)
        if (period := notes.choose("normal", question, ["same period", "longer period"])) is None:
            return None
        figures = figures if period == "same period" else {"rain": figures["rain"]}
    percent, amount_mm, excess_mm, own_mm = nothing, nothing, nothing, nothing
    for name in (name for name in ("rain_departure", "rain_share", "rain") if name in figures):
        values, column = figures[name], columns[name]
        if name == "rain" and "rain_normal" not in figures and not (values.notna() & percent.isna()).any():
            continue
        if (unit := _rain_unit(rows, column, usual_mm, "rain_normal" in figures, notes)) is None:
            return None
        if unit in MM_PER_UNIT:
            size = MM_PER_UNIT[unit] * (rows.days if unit == "mm/day" else 1)
            amount_mm, excess_mm = (values * size, excess_mm) if name == "rain" else (amount_mm, values * size)
            continue
        if cells.may_be_fractions(values, sheet):
            question = Message("questions.fraction", heading=column.heading)
            if (scale := notes.choose("rain scale", question, ["percent", "fraction"])) is None:
                return None
            values = values * (100 if scale == "fraction" else 1)
        percent = percent.fillna(values - 100 * (unit == SHARE))
    if "rain_normal" in figures:
        stated = columns["rain_normal"].unit
        is_apart = stated in MM_PER_UNIT and "rain" in figures and columns["rain"].unit not in ("", stated)
        unit = stated if is_apart or "rain" not in figures else unit
        size = MM_PER_UNIT.get(unit or "mm", 1) * (rows.days if unit == "mm/day" else 1)
        own_mm = (figures["rain_normal"] * size).where(figures["rain_normal"] >= 0)
        notes.assume(Message("reading.own_rain_normal"))
    normal_mm = own_mm.fillna(amount_mm - excess_mm).fillna(usual_mm).clip(lower=MIN_NORMAL_MM_DAY * rows.days)
    if (percent.isna() & own_mm.isna() & (amount_mm.isna() != excess_mm.isna())).any():
        notes.assume(Message("reading.our_rain_normal"))
    # A day's normal is often 0.0, and then its percentage hides what fell.
    percent = percent.mask((rows.days < 28) & amount_mm.notna() & own_mm.notna())
    most_mm = np.minimum(MAX_RAIN_MM_DAY * rows.days, variables.RAIN_AMOUNT.high * np.ceil(rows.days / 31))
    amount_mm = amount_mm.mask(amount_mm > most_mm, -1).fillna(normal_mm + excess_mm)
    return pd.DataFrame({"rain_mm": (normal_mm * (1 + percent / 100)).fillna(amount_mm), "normal_mm": normal_mm})


def _is_far_wetter(own_mm: pd.Series, usual_mm: pd.Series) -> bool:
    """Reports set a day's or a month's rain beside the normal of the whole year."""
    return bool((own_mm > MOST_NORMAL_TIMES * usual_mm + MOST_NORMAL_SLACK_MM)[own_mm.notna()].mean() > 0.5)


def _rain_unit(rows: pd.DataFrame, column: Column, usual_mm: pd.Series, has_normal: bool, notes: Notes) -> str | None:
    """The heading's, unless it leaves the unit open or the figures cannot be in it."""
    values, unit, heading = rows[column.quantity].dropna(), column.unit, column.heading
    if column.quantity == "rain_share":
        return SHARE
    if column.quantity == "rain_departure":
        is_called_departure = cells.has(column.words, "departure")
        is_share = not cells.has(column.words, "departure|anomaly") and len(values) > 4 and values.quantile(0.2) > 50
        if unit in MM_PER_UNIT or ((unit or is_called_departure) and values.quantile(0.2) >= -100 and not is_share):
            return unit if unit in MM_PER_UNIT else PERCENT
        return notes.choose("departure unit", Message("questions.rain_unit", heading=heading), [PERCENT, SHARE, "mm"])
    choices = [*MM_PER_UNIT, PERCENT, SHARE]
    if has_normal:
        return unit if unit in MM_PER_UNIT else "mm"
    if unit not in MM_PER_UNIT or notes.answer("rain unit"):
        return notes.choose("rain unit", Message("questions.rain_unit", heading=heading), choices)
    days, usual_mm = rows.days[values.index], usual_mm[values.index]
    as_total, as_daily = ((values * MM_PER_UNIT[unit] * each).sum() / max(usual_mm.sum(), 0.1) for each in (1, days))
    may_be_daily = cells.has(column.words, "mean") or column.scope == DAY
    if unit == "mm" and may_be_daily and days.max() > 1 and (as_daily < LIKELY_SHARES[1] or as_total < 0.5):
        question = Message("questions.total_or_daily", heading=heading)
        return notes.choose("rain unit", question, choices[:2])
    if (share := _unlikely_share(rows, values * MM_PER_UNIT[unit] * (days if unit == "mm/day" else 1), usual_mm)) >= 0:
        question = Message("questions.unlikely_rain", heading=heading, share=100 * share)
        return notes.choose("rain unit", question, choices)
    if (values < 0).mean() > 0.25:
        return notes.choose("rain unit", Message("questions.negative_rain", heading=heading), choices)
    return unit


def _unlikely_share(rows: pd.DataFrame, amount_mm: pd.Series, usual_mm: pd.Series) -> float:
    """The share of normal that the wet periods got, if no weather brings that; else NaN."""
    wet = rows.loc[usual_mm.index][usual_mm >= WET_MM_DAY * rows.days[usual_mm.index]]
    # A day or a week can be dry or drenched everywhere.
    if wet.days.sum() < WET_DAYS or (wet.end.max() - wet.start.min()).days < 27:
        return np.nan
    share = amount_mm[wet.index].sum() / usual_mm[wet.index].sum()
    is_drenched = (amount_mm / usual_mm)[wet.index].median() > LIKELY_SHARES[1]
    return share if share < LIKELY_SHARES[0] or is_drenched else np.nan


def _celsius(values: pd.Series, column: Column) -> pd.Series:
    is_amount = not column.quantity.endswith("departure")
    if column.unit == "f":
        return (values - 32 * is_amount) / 1.8
    return values - KELVIN_AT_0_C * (column.unit == "k" and is_amount)


def _temperature_meaning(values: pd.Series, heading: str, normal_c: pd.Series, notes: Notes) -> str | None:
    """A heading such as `temperature_c` may be either, so only figures that rule one meaning out decide."""
    limit_c = variables.TEMPERATURE.high
    can_be = {"mean": (values - normal_c).abs().median() <= limit_c, "departure": values.abs().median() <= limit_c}
    if not can_be["departure"] or not can_be["mean"]:
        return "departure" if can_be["departure"] else "mean"
    return notes.choose("temperature", Message("questions.mean_or_departure", heading=heading), list(can_be))


def _normal(rows: pd.DataFrame, monthly: Floats, variable: Variable) -> pd.Series:
    """The normal of each row's days, from those of [district, calendar month].

    Within a month it slopes from the last to the next, so that early June is not held to the rain of late June.
    """
    is_sum = variable.over_time == "sum"
    places, place = np.unique(districts.positions(rows.district_code), return_inverse=True)
    monthly = monthly[places].astype(float)
    slope = (np.roll(monthly, -1, axis=1) - np.roll(monthly, 1, axis=1)) / 2
    slope = slope.clip(-2 * monthly, 2 * monthly) if is_sum else slope
    days = pd.date_range(rows.start.min(), rows.end.max())
    month, length = days.month.to_numpy() - 1, days.days_in_month.to_numpy()
    daily = (monthly[:, month] + slope[:, month] * ((days.day.to_numpy() - 0.5) / length - 0.5)) / (
        length if is_sum else 1
    )
    sums, first = np.pad(daily.cumsum(axis=1), ((0, 0), (1, 0))), (rows.start - days[0]).dt.days.to_numpy()
    total = pd.Series(sums[place, first + rows.days.to_numpy()] - sums[place, first], index=rows.index)
    return total if is_sum else total / rows.days
