"""Drivers and their small effects, in words."""

from dataclasses import replace

import pandas as pd

from cropcore.catalog.units import YieldUnit, grouped


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:]


def departure_text(departure: float, unit: str) -> str:
    """
    >>> departure_text(-21.7, "%"), departure_text(2.01, "°C"), departure_text(0.123, "NDVI")
    ('−22%', '+2.0 °C', '+0.12')
    """
    if unit in ("NDVI", "index"):
        return grouped(departure, 2, signed=True)
    return grouped(departure, int(unit == "°C"), signed=True) + ("%" if unit == "%" else f" {unit}")


def described(drivers: pd.DataFrame) -> list[str]:
    """Rows of an explanation, as 'July rain (−62%)'."""
    return [
        f"{driver} ({departure_text(departure, unit)})" if pd.notna(departure) else driver
        for driver, departure, unit in zip(drivers.driver, drivers.departure, drivers.unit, strict=True)
    ]


def finer(unit: YieldUnit) -> YieldUnit:
    """With the decimals to show a kilogram a hectare, since single effects are small."""
    return replace(unit, decimals=unit.decimals + (unit.decimals > 0))
