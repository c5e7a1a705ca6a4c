"""Each quantity that a user can report or change, declared once. Readers, sliders, features and checks follow."""

from dataclasses import dataclass
from typing import Literal

from cropcore.catalog.units import as_number
from cropcore.errors import InputError
from cropcore.messages import Message


@dataclass(frozen=True)
class Variable:
    """`name` is its column or field, and the key of its label. `over_time` is how days make a month.

    `headings` is a pattern for the lower-case words that mean it in a table's heading.
    """

    name: str
    unit: str
    low: float
    high: float
    over_time: Literal["mean", "sum", "mean by normal"] = "mean"
    headings: str = ""

    @property
    def label(self) -> Message:
        return Message(f"variables.{self.name}")

    def checked(self, value: object, subject: Message | None = None, field: str | None = None) -> float:
        """`value`, if it is a number in range. A refusal speaks of `subject` and blames `field`."""
        if self.low <= (number := as_number(value)) <= self.high:
            return number + 0.0
        unit = self.unit if self.unit in ("", "%") else f" {self.unit}"
        facts = {"subject": subject or self.label, "low": self.low, "high": self.high, "unit": unit}
        raise InputError("errors.out_of_range", field=field or self.name, choices=(), value=str(value)[:20], **facts)


# Departures from a month's normal. A shower in a month that is normally dry can be a hundred times that.
TEMPERATURE = Variable("temperature_c", "°C", -15, 15)
RAIN = Variable("rain_pct", "%", -100, 900, "mean by normal")
HUMIDITY = Variable("humidity_pct", "%", -100, 300, headings="humidity|rh")
DAILY_RANGE = Variable("range_c", "°C", -15, 15)
DEPARTURES = (TEMPERATURE, RAIN, HUMIDITY, DAILY_RANGE)

# A month's amounts. No month has brought more rain than Cherrapunji's 9,300 mm.
MEAN_TEMPERATURE = Variable(
    "mean_temperature_c", "°C", -25, 45, headings="temp|temperature|t(?:mean|avg|max|min)|(?:max|min)temp|t2m"
)
RAIN_AMOUNT = Variable(
    "rain_mm", "mm", 0, 9300, "sum", "rain|rainfall|precip|precipitation|prectot|prectotcorr|prcp|ppt|rf"
)
NDVI = Variable("ndvi", "", -1, 1, headings="ndvi")
REPORTED = (TEMPERATURE, RAIN, MEAN_TEMPERATURE, RAIN_AMOUNT, NDVI)

# Balances of sample shares, from all low to all high.
SOIL = tuple(
    Variable(f"soil_{name}", "", -1, 1)
    for name in ("nitrogen", "phosphorus", "potassium", "carbon", "alkalinity", "salinity")
)
