"""When each crop is sown, most sensitive and harvested, and the window that follows from it."""

import csv
from dataclasses import dataclass
from datetime import date
from functools import cache

import numpy as np

from cropcore.arrays import Ints, Names
from cropcore.catalog import TABLES, crops, districts
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import FIRST_YEAR, JULY, MONTHS, month_number
from cropcore.catalog.window import LENGTH, Window


@dataclass(frozen=True)
class Calendar:
    """Calendar months, 0 for January."""

    sown: int
    critical_from: int
    critical_to: int
    harvested: int

    def window(self, year: int) -> Window:
        """In a crop year."""
        harvest = month_number(year + (self.harvested < JULY), self.harvested + 1)
        sown, first, last = ((m - harvest - 1) % LENGTH for m in (self.sown, self.critical_from, self.critical_to))
        stages = np.searchsorted([sown, first, last + 1], np.arange(LENGTH), side="right").astype(np.int8)
        return Window(harvest + 1 - LENGTH + np.arange(LENGTH), stages)

    def latest_sown_year(self, today: date) -> int:
        return FIRST_YEAR + (month_number(today.year, today.month) - int(self.window(FIRST_YEAR).sowing)) // LENGTH


def find(crop: Crop, state: str | None = None) -> Calendar:
    """The state's calendar, or the one that most of India follows."""
    return _table().get((crop.name, crop.season, state or "")) or _table()[crop.name, crop.season, ""]


def windows(crop: Names, district: Ints, year: Ints | int) -> Window:
    """Each row's window, by its crop's key and its district's position."""
    distinct, of_row = np.unique(crop, return_inverse=True)
    by_state = Window.join([_first_windows(key) for key in distinct.tolist() or [crops.table()[0].key]])
    return by_state[of_row * len(districts.states()) + districts.state_numbers()[district]].later(year - FIRST_YEAR)


@cache
def _first_windows(key: str) -> Window:
    return Window.join([find(crops.by_key(key), state).window(FIRST_YEAR)[None] for state in districts.states()])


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
