"""What the user adds to a workbook or PDF, and the colours that the two share."""

from dataclasses import dataclass, field
from datetime import date

from cropcore.catalog.names import one_line
from cropcore.catalog.units import YIELD_UNITS, YieldUnit
from cropcore.errors import InputError

MAX_CHARS = {"title": 120, "note": 1000}

ACCENT, INK, MUTED, LOSS, PAPER = "#0B7466", "#1B2A2A", "#5C6A69", "#B5432F", "#FFFFFF"
RULE, STRIPE, ACCENT_WASH, WHAT_IF_WASH = "#D3DBD5", "#F5F7F4", "#E6F2EF", "#FCEFDF"


@dataclass(frozen=True)
class Letterhead:
    """Without a `title`, the document keeps its own. Both texts are kept to one paragraph."""

    title: str = ""
    note: str = ""
    unit: YieldUnit = YIELD_UNITS["t/ha"]
    day: date = field(default_factory=date.today)

    @classmethod
    def typed(cls, title: str, note: str, unit: str) -> Letterhead:
        if unit.lower() not in YIELD_UNITS:
            raise InputError("commands.unknown_unit", field="unit", units=list(YIELD_UNITS), unit=unit)
        return cls(title, note, YIELD_UNITS[unit.lower()])

    def __post_init__(self) -> None:
        for name, limit in MAX_CHARS.items():
            if len(text := getattr(self, name)) > limit:
                raise InputError(f"reports.{name}_too_long", field=name, length=len(text), limit=limit)
            object.__setattr__(self, name, one_line(text))
