"""Yield units, Indian number formats, and IMD's rainfall classes."""

import math
import re
from dataclasses import dataclass

lazy from babel.numbers import format_decimal

LAKH = 1e5
CRORE = 1e7
QUINTALS_PER_TONNE = 10
HECTARES_PER_ACRE = 0.40468564
# Commas may only group digits, in India's way or in thousands.
NUMBER = re.compile(r"[-+]?(?:(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class YieldUnit:
    label: str
    per_t_ha: float
    decimals: int

    def number(self, yield_t_ha: float, signed: bool = False) -> str:
        return grouped(yield_t_ha * self.per_t_ha, self.decimals, signed)

    def text(self, yield_t_ha: float, signed: bool = False) -> str:
        return f"{self.number(yield_t_ha, signed)} {self.label}"


YIELD_UNITS = frozendict(
    (unit.label, unit)
    for unit in (
        YieldUnit("t/ha", 1, 2),
        YieldUnit("kg/ha", 1000, 0),
        YieldUnit("quintal/ha", QUINTALS_PER_TONNE, 1),
        YieldUnit("quintal/acre", QUINTALS_PER_TONNE * HECTARES_PER_ACRE, 1),
    )
)


def as_number(typed: object) -> float:
    """NaN for anything that is not plainly a number, so that it fails every check of a range.

    >>> [as_number(typed) for typed in ("2,40,000", " 2400.5", "२४००", 7, "2400,5", True)]
    [240000.0, 2400.5, 2400.0, 7.0, nan, nan]
    """
    text = str(typed).strip().replace("−", "-")
    return float(text.replace(",", "")) if NUMBER.fullmatch(text) else math.nan


def grouped(value: float, decimals: int = 0, signed: bool = False) -> str:
    """
    >>> grouped(1234567.8), grouped(0.126, 2, signed=True)
    ('12,34,568', '+0.13')
    """
    value = round(float(value), decimals) + 0.0  # adding zero turns -0.0 into 0.0
    text = format_decimal(value, "#,##,##0" + ("." + "0" * decimals if decimals else ""), locale="en_IN")
    return f"+{text}" if signed and value > 0 else text.replace("-", "−")


def rainfall_class(departure_pct: float) -> str:
    """
    >>> [rainfall_class(pct) for pct in (-60, -20, -19, 19, 20, 60)]
    ['large deficient', 'deficient', 'normal', 'normal', 'excess', 'large excess']
    """
    size = abs(round(departure_pct))
    if size < 20:
        return "normal"
    return ("large " if size >= 60 else "") + ("excess" if departure_pct > 0 else "deficient")
