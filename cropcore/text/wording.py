"""Figures as officials say them."""

from cropcore.catalog.units import grouped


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
    return "under 1%" if probability < 0.01 else "over 99%"


def compared(value: float, reference: float, name: str) -> str:
    """
    >>> compared(4.5, 5, "normal"), compared(5.01, 5, "normal")
    ('10% below normal', 'level with normal')
    """
    change_pct = round(100 * (value / reference - 1))
    if change_pct == 0:
        return f"level with {name}"
    return f"{percent(abs(change_pct))} {'above' if change_pct > 0 else 'below'} {name}"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "season"), counted(1200, "season")
    ('1 season', '1,200 seasons')
    """
    return f"{grouped(count)} {noun}{'' if count == 1 else 's'}"
