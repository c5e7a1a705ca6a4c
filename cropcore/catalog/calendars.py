"""When each crop is sown, most sensitive and harvested, and the twelve-month window that follows from it."""

import csv
from dataclasses import dataclass
from datetime import date
from functools import cache

import numpy as np

from cropcore.arrays import Ints
from cropcore.catalog import TABLES, crops, districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import FIRST_YEAR, JULY, MONTHS, month_number

WINDOW_MONTHS = 12
STAGES = ("before sowing", "early growth", "critical", "ripening")
BEFORE_SOWING, EARLY, CRITICAL, RIPENING = range(len(STAGES))


@dataclass(frozen=True)
class Calendar:
    """Calendar months, 0 for January."""

    sown: int
    critical_from: int
    critical_to: int
    harvested: int

    @property
    def months(self) -> Ints:
        """The calendar month at each position of the window, which ends at harvest."""
        return (self.harvested + 1 + np.arange(WINDOW_MONTHS)) % 12

    @property
    def stages(self) -> Ints:
        """The index into `STAGES` at each position of the window."""
        sown, first, last = ((m - self.harvested - 1) % 12 for m in (self.sown, self.critical_from, self.critical_to))
        return np.searchsorted([sown, first, last + 1], np.arange(WINDOW_MONTHS), side="right")

    def window(self, year: int) -> Ints:
        """The window's month numbers in a crop year."""
        harvest = month_number(year + (self.harvested < JULY), self.harvested + 1)
        return np.arange(harvest - WINDOW_MONTHS + 1, harvest + 1)

    def latest_sown_year(self, today: date) -> int:
        sowing = int(self.window(FIRST_YEAR)[self.stages > BEFORE_SOWING][0])
        return FIRST_YEAR + (month_number(today.year, today.month) - sowing) // 12


def find(crop: Crop, state: str | None = None) -> Calendar:
    """The state's calendar, or the one that most of India follows."""
    return _table().get((crop.name, crop.season, state or "")) or _table()[crop.name, crop.season, ""]


@cache
def grid() -> tuple[Ints, Ints]:
    """Windows of the first year and their stages, each [crop, district, position]."""
    states = districts.states()
    calendars = [[find(crop, state) for state in states] for crop in crops.table()]
    of_district = np.searchsorted(states, districts.table().state.tolist())
    windows = np.array([[calendar.window(FIRST_YEAR) for calendar in row] for row in calendars])
    stages = np.array([[calendar.stages for calendar in row] for row in calendars])
    return windows[:, of_district], stages[:, of_district]


@cache
def _table() -> dict[tuple[str, str, str], Calendar]:
    with (TABLES / "calendars.csv").open(encoding="utf-8") as file:
        return {
            (row["crop"], row["season"], state): Calendar(
                *(MONTHS.index(row[step]) for step in ("sown", "critical_from", "critical_to", "harvested"))
            )
            for row in csv.DictReader(file)
            for state in row["states"].split(";")
        }
