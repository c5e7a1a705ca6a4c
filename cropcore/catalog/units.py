"""Yield units, Indian number formats, and IMD's rainfall classes."""

from dataclasses import dataclass

lazy from babel.numbers import format_decimal

LAKH = 1e5
CRORE = 1e7
QUINTALS_PER_TONNE = 10
HECTARES_PER_ACRE = 0.40468564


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
