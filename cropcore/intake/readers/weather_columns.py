"""Which columns of a table hold weather, and their values as departures from the district's normal."""

import re

import numpy as np
import pandas as pd

from cropcore.intake import limits
from cropcore.intake.readers import cells
from cropcore.intake.readers.reading import Ledger
from cropcore.intake.readers.sheets import Sheet

DEPARTURE = r"\b(?:dep|depart|departures?|anomaly|anomalies|deviation|dev|change)\b"
PERCENT = r"\b(?:pct|percent|percentage)\b"
RAIN = r"\b(?:rain|rainfall|precip|precipitation|rf)\b(?!.*\bdays?\b)"
TEMPERATURE = r"\b(?:temp|temperature|t ?(?:mean|avg|max|min)|maxtemp|mintemp)\b"
# The first pattern that a heading's words match says what it holds.
QUANTITIES = {
    "ndvi": r"^(?:mean )?ndvi(?: mean)?$",
    "rain_share": rf"(?=.*{RAIN}).*{PERCENT} of (?:normal|lpa)",
    "rain_mm_departure": rf"(?=.*{RAIN})(?=.*{DEPARTURE}).*\bmm\b",
    "rain_departure": rf"(?=.*{RAIN}).*(?:{DEPARTURE}|{PERCENT})|^{PERCENT} {DEPARTURE}$|^{DEPARTURE} {PERCENT}$",
    "other": rf"(?!.*{DEPARTURE}).*\b(?:normal|lpa|cumulative)\b|(?=.*{DEPARTURE}).*(?:max|min)",
    "rain": rf".*{RAIN}|^actual mm$",
    "temperature_departure": rf"(?=.*{TEMPERATURE}).*{DEPARTURE}",
    "max_temperature": rf"(?=.*{TEMPERATURE}).*max",
    "min_temperature": rf"(?=.*{TEMPERATURE}).*min",
    "mean_temperature": rf"(?=.*{TEMPERATURE}).*(?:mean|avg|average)",
    "temperature": rf".*{TEMPERATURE}",
}
MM_PER_UNIT = {"mm": 1, "cm": 10, "inch": 25.4, "inches": 25.4}
# Below this normal, a percentage of it says nothing.
MIN_NORMAL_MM = 0.1
MAX_MONTHLY_RAIN_MM = 10_000


def quantity_of(heading: str) -> str | None:
    """
    >>> [quantity_of(text) for text in ("Rainfall (mm)", "rain_pct", "Temp. anomaly °C", "Normal rain")]
    ['rain', 'rain_departure', 'temperature_departure', None]
    """
    words = " ".join(_words(heading))
    found = next((name for name, pattern in QUANTITIES.items() if re.match(pattern, words)), None)
    return None if found == "other" else found


def temperature_c(
    values: pd.DataFrame, titles: dict[str, str], normal_c: pd.Series, ledger: Ledger
) -> pd.Series | None:
    """Each row's departure, or None while a question is open. A typed departure goes before an amount."""
    celsius = values.filter(like="temperature").copy()
    for name in celsius:
        if {"f", "fahrenheit"} & set(_words(titles[name])):
            celsius[name] = (celsius[name] - 32 * (name != "temperature_departure")) / 1.8
    departure = celsius.get("temperature_departure", normal_c * np.nan)
    mean = celsius.get("mean_temperature", normal_c * np.nan)
    if "temperature" in celsius and celsius.temperature.notna().any():
        meaning = _temperature_meaning(celsius.temperature, titles["temperature"], normal_c, ledger)
        if meaning is None:
            return None
        if meaning == "departure":
            departure = departure.fillna(celsius.temperature)
        else:
            mean = mean.fillna(celsius.temperature)
    if {"max_temperature", "min_temperature"} <= set(celsius):
        mean = mean.fillna((celsius.max_temperature + celsius.min_temperature) / 2)
    elif lone := {"max_temperature", "min_temperature"} & set(celsius):
        ledger.assume(f"'{titles[lone.pop()]}' is not used, since a mean needs both the maximum and the minimum.")
    if departure.notna().any():
        ledger.assume("Temperature departures are in degrees from the month's normal.")
    if (departure.isna() & mean.notna()).any():
        ledger.assume("Mean temperatures are turned into departures from the district's normal (IMD, 2000-2010).")
    return departure.fillna(mean - normal_c)


def rain_pct(
    values: pd.DataFrame, titles: dict[str, str], normal_mm: pd.Series, sheet: Sheet, ledger: Ledger
) -> pd.Series | None:
    """Each row's departure, or None while a question is open. An impossible amount comes out below -100."""
    nothing = normal_mm * np.nan
    departure, amount_mm = nothing, normal_mm + values.get("rain_mm_departure", nothing)
    for name, normal_pct in (("rain_departure", 0), ("rain_share", 100)):
        if name in values:
            scale: str | None = "percent"
            if cells.may_be_fractions(values[name], sheet):
                question = f"Does 0.3 under '{titles[name]}' mean 0.3 percent, or the fraction that is 30%?"
                if (scale := ledger.choose("rain scale", question, ["percent", "fraction"])) is None:
                    return None
            departure = departure.fillna(values[name] * (1 if scale == "percent" else 100) - normal_pct)
    if "rain" in values and (values.rain.notna() & departure.isna()).any():
        unit = next((word for word in _words(titles["rain"]) if word in MM_PER_UNIT), None)
        unit = unit or ledger.choose(
            "rain unit", f"'{titles['rain']}' has no unit; which is it?", ["mm", "% departure"]
        )
        if unit is None:
            return None
        if unit in MM_PER_UNIT:
            amount_mm = (values.rain * MM_PER_UNIT[unit]).fillna(amount_mm)
        else:
            departure = departure.fillna(values.rain)
    if departure.notna().any():
        ledger.assume("Rain departures are in percent of the month's normal.")
    if (departure.isna() & amount_mm.notna()).any():
        ledger.assume("Monthly rain is turned into a departure from the district's normal (ICRISAT, 1958-2015).")
    from_amount = 100 * (amount_mm - normal_mm) / normal_mm.clip(lower=MIN_NORMAL_MM)
    return departure.fillna(from_amount.mask((amount_mm < 0) | (amount_mm > MAX_MONTHLY_RAIN_MM), -np.inf))


def _temperature_meaning(values: pd.Series, title: str, normal_c: pd.Series, ledger: Ledger) -> str | None:
    """A heading such as `temperature_c` may be either, so only figures that rule one meaning out decide."""
    limit_c = limits.WEATHER["temperature_c"][1]
    can_be = {"mean": (values - normal_c).abs().median() <= limit_c, "departure": values.abs().median() <= limit_c}
    if sum(can_be.values()) == 1:
        return "mean" if can_be["mean"] else "departure"
    question = f"Is '{title}' the month's mean temperature or its departure from normal?"
    return ledger.choose("temperature", question, list(can_be))


def _words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).replace("%", " percent ")
    return re.findall(r"[a-z]+", spaced.lower())
