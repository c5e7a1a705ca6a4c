"""Each crop's coefficients and stages of growth, after FAO-56's tables 11 and 12, and what its fields lose."""

import csv
from dataclasses import dataclass, fields
from functools import cache

from cropcore.catalog import TABLES
from cropcore.catalog.crops import Crop
from cropcore.messages import Message

STAGES = ("initial", "development", "mid", "late")


@dataclass(frozen=True)
class WaterNeed:
    """`ponding_mm` puddles and floods a paddy field. `efficiency_pct` is the share of applied water that stays."""

    kc_initial: float
    kc_mid: float
    kc_end: float
    days: float
    ponding_mm: float
    percolation_mm_day: float
    efficiency_pct: float
    stage_shares: tuple[float, ...]  # of `days`, for each of `STAGES`


FIGURES = tuple(field.name for field in fields(WaterNeed))[:-1]


def find(crop: Crop) -> WaterNeed:
    row = _table()[crop.name]
    stage_days = [float(row[f"{stage}_days"]) for stage in STAGES]
    figures = {name: float(row[name]) if name in row else sum(stage_days) for name in FIGURES}
    return WaterNeed(**figures, stage_shares=tuple(days / sum(stage_days) for days in stage_days))


def source(crop: Crop, figure: str) -> Message:
    """The table names the row of FAO-56 that it follows, and is blank where the figures are assumed."""
    if figure != "days" and not figure.startswith("kc_"):
        return Message(f"switch.{'flooded' if find(crop).ponding_mm else 'upland'}_{figure}")
    column, number = ("stages_of", 11) if figure == "days" else ("coefficients_of", 12)
    row = _table()[crop.name][column]
    return Message("switch.from_fao", number=number, row=row) if row else Message("switch.assumed_for_india")


@cache
def _table() -> dict[str, dict[str, str]]:
    with (TABLES / "planning" / "water_needs.csv").open(encoding="utf-8") as file:
        return {row["crop"]: row for row in csv.DictReader(file)}
