"""How much warmer and wetter the CMIP6 models make India by a date. `scripts/build_projections.py` makes the table."""

import csv
import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from cropcore.catalog import TABLES
from cropcore.catalog.names import MAX_NAME_CHARS, key
from cropcore.errors import InputError
from cropcore.messages import Message

TABLE = TABLES / "planning" / "projections.csv"
PATHWAYS = frozendict(ssp126="SSP1-2.6", ssp245="SSP2-4.5", ssp585="SSP5-8.5")
# The only pathway whose rain is in the source.
RAIN_PATHWAY = "ssp245"
RECENT_YEARS = range(2005, 2025)
DECADES = range(2030, 2091, 10)


@dataclass(frozen=True)
class Projection:
    """The mean of the twenty years around `year`, less the models' own mean over `RECENT_YEARS`."""

    pathway: str
    year: int
    temperature_c: float
    rain_pct: float

    @property
    def name(self) -> str:
        return f"{self.pathway}:{self.year}"

    @property
    def label(self) -> str:
        return PATHWAYS[self.pathway]

    @property
    def years(self) -> range:
        return years_around(self.year)

    @property
    def cautions(self) -> list[Message]:
        assumed = Message("climate.rain_assumed", pathway=self.label, known=PATHWAYS[RAIN_PATHWAY])
        return [Message("climate.left_out"), Message("climate.national"), *[assumed] * (self.pathway != RAIN_PATHWAY)]


def years_around(year: int) -> range:
    return range(year - 9, year + 11)


def find(name: str) -> Projection:
    """A year between two decades is interpolated.

    >>> find("SSP2-4.5: 2050").name
    'ssp245:2050'
    """
    parts = re.fullmatch(r"(.+):\s*([0-9]{4})\s*", name[:MAX_NAME_CHARS])
    if not parts or (pathway := key(parts[1])) not in PATHWAYS:
        choices = [f"{each}:2050" for each in PATHWAYS]
        raise InputError("climate.unknown", field="climate", choices=choices, name=name[:MAX_NAME_CHARS])
    if not DECADES[0] <= (year := int(parts[2])) <= DECADES[-1]:
        raise InputError("climate.year_not_offered", field="climate", first=DECADES[0], last=DECADES[-1], year=year)
    years, *changes = _table()[pathway]
    temperature_c, rain_pct = (float(np.interp(year, years, change)) for change in changes)
    return Projection(pathway, year, temperature_c, rain_pct)


@cache
def _table() -> dict[str, np.ndarray]:
    """By pathway, [(year, temperature_c, rain_pct), decade]."""
    with TABLE.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    figures = np.array([[row[name] for row in rows] for name in ("year", "temperature_c", "rain_pct")], float)
    return {pathway: figures[:, [row["pathway"] == pathway for row in rows]] for pathway in PATHWAYS}
