"""Figures and dates as officials say them. A gap in the catalogues can name most of these: see `catalogue.FORMATS`."""

from datetime import date

from cropcore.catalog.dates import MONTHS, calendar_month, calendar_year
from cropcore.catalog.units import CRORE, LAKH, grouped
from cropcore.text.catalogue import say


def percent(value: float, signed: bool = False) -> str:
    """
    >>> percent(-3.4, signed=True)
    '−3%'
    """
    whole = round(value)
    return f"{'−' if whole < 0 else '+' * (signed and whole > 0)}{abs(whole):,}%"


def chance(probability: float) -> str:
    """Never certain, one way or the other.

    >>> chance(0.384), chance(0.001), chance(1)
    ('38%', 'under 1%', 'over 99%')
    """
    if 0.01 <= probability <= 0.99:
        return percent(100 * probability)
    return say("figures.least_chance" if probability < 0.01 else "figures.greatest_chance")


def compared(value: float, reference: float, name: str) -> str:
    """
    >>> compared(4.5, 5, "normal"), compared(5.01, 5, "normal")
    ('10% below normal', 'level with normal')
    """
    change_pct = round(100 * (value / reference - 1))
    key = "figures.above" if change_pct > 0 else "figures.below" if change_pct else "figures.level_with"
    return say(key, change_pct=abs(change_pct), name=name)


def tonnes(amount_t: float, signed: bool = False) -> str:
    """
    >>> tonnes(1_250_000), tonnes(52_300)
    ('12.50 lakh tonnes', '52,300 tonnes')
    """
    if abs(amount_t) < LAKH:
        return say("figures.tonnes", number=grouped(amount_t, 0, signed))
    return say("figures.lakh_tonnes", number=grouped(amount_t / LAKH, 2, signed))


def crore(inr: float, signed: bool = False) -> str:
    """
    >>> crore(-2.5e9)
    '−₹250 crore'
    """
    number = grouped(inr / CRORE, 0 if abs(inr) >= 100 * CRORE else 1, signed)
    digits = number.lstrip("+−")
    return say("figures.crore", sign=number.removesuffix(digits), number=digits)


def month_name(number: int) -> str:
    """Of a month number, or of 0 for January."""
    return say(f"months.{MONTHS[calendar_month(number)]}")


def short_month(number: int) -> str:
    return say(f"months.{MONTHS[calendar_month(number)]}_short")


def month(number: int) -> str:
    """
    >>> month(13)
    'February 2001'
    """
    return say("figures.month", month=number, year=calendar_year(number))


def dated(day: date) -> str:
    """
    >>> dated(date(2026, 8, 5))
    '5 August 2026'
    """
    return say("figures.date", day=day.day, month=day.month - 1, year=day.year)
