"""Putting rain on the scale of the gauges: IMD's subdivisions set how much fell, and finer sources say where."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import districts
from cropcore.catalog.dates import FIRST_YEAR, MONTHS
from cropcore.evidence.climate import NORMAL_YEARS
from cropcore.sources import joining, pins, smoothing

# IMD's own normal runs on to 2020. This one stops before the first backtest.
NORMAL_FROM = 1971
DISTRICT_GAUGE_REACH_KM = 50
DISTRICT_GAUGE_WEIGHT = 0.5
# Spreads a shower evenly over a subdivision in which the finer sources saw next to none.
SOFTENING_MM = 5
# In square degrees. Ladakh is most of its subdivision, but has few of its gauges.
MOST_AREA = 2


@dataclass(frozen=True, eq=False)
class Gauges:
    """Rain in mm, [place, year - NORMAL_FROM, calendar month]. `shares` is [subdivision, district], of its area."""

    subdivision_mm: Floats
    district_mm: Floats
    shares: Floats

    @classmethod
    def read(cls, folder: Path, area: Floats, last_year: int) -> Gauges:
        member, names = pd.factorize(subdivisions())
        shares = (member == np.arange(len(names))[:, None]) * np.clip(area, 1e-3, MOST_AREA)

        by_subdivision = pd.DataFrame(json.loads(pins.paths(folder, "gauge-rain", ".json")[0].read_bytes())["rows"])
        # IMD's page gives Odisha's 2024 as a second 2023.
        by_subdivision["year"] += by_subdivision.groupby(["subdivision_id", "year"]).cumcount()
        by_subdivision = by_subdivision.set_index(["subdivision_id", "year"])[[f"actual_{m}_mm" for m in MONTHS]]
        by_district = joining.with_codes(pd.read_csv(pins.paths(folder, "gauge-rain", ".csv")[0]))
        by_district = by_district.set_index(["district_code", "Year"]).filter(like="RAINFALL").iloc[:, :12]

        def array(table: pd.DataFrame, places: pd.Index) -> Floats:
            wanted = pd.MultiIndex.from_product([places, range(NORMAL_FROM, last_year + 1)])
            values = table[~table.index.duplicated()].reindex(wanted).to_numpy(float)
            return np.where(values >= 0, values, np.nan).reshape(len(places), -1, 12)

        every_district = districts.table().index
        return cls(array(by_subdivision, names), array(by_district, every_district), shares / shares.sum(1)[:, None])

    def scaled_normals(self, normal_mm: Floats) -> Floats:
        """[district, calendar month], raised or lowered to add up to each subdivision's gauged normal."""
        return normal_mm * self._spread(_normal(self.subdivision_mm) / (self.shares @ normal_mm))

    def scaled_rain(self, share_of_normal: Floats, normal_mm: Floats) -> Floats:
        """Shares of normal, [district, month number], that add up to what each subdivision's gauges caught."""
        gauged = _share_of_normal(self.district_mm)
        nearby_gauges = smoothing.nearness(DISTRICT_GAUGE_REACH_KM) @ np.isfinite(gauged)
        trust = DISTRICT_GAUGE_WEIGHT * np.minimum(nearby_gauges, 1)
        local = np.nan_to_num(smoothing.smoothed(gauged, normal_mm + 1, DISTRICT_GAUGE_REACH_KM))
        pattern = trust * local + (1 - trust) * share_of_normal

        subdivision_normal_mm = self.shares @ normal_mm
        softened = pattern + self._spread(SOFTENING_MM / subdivision_normal_mm)
        implied = self.shares @ (softened * normal_mm) / subdivision_normal_mm
        scaled = softened * self._spread(_share_of_normal(self.subdivision_mm) / implied)
        return np.where(np.isnan(scaled), pattern, scaled)

    def _spread(self, by_subdivision: Floats) -> Floats:
        return by_subdivision[self.shares.argmax(axis=0)]


def subdivisions() -> pd.Series:
    """Each district's subdivision. A row of the table that names districts overrides that of their state."""
    table, places = pd.read_csv(Path(__file__).with_name("subdivisions.csv"), keep_default_na=False), districts.table()
    found = pd.Series("", places.index)
    for name, states, named in table.itertuples(index=False):
        found[places.state.isin(states.split(";")) & (places.district.isin(named.split(";")) | (not named))] = name
    return found


def _normal(rain_mm: Floats) -> Floats:
    years = np.ma.masked_invalid(rain_mm[:, : NORMAL_YEARS.stop - NORMAL_FROM])
    return np.maximum(years.mean(axis=1).filled(np.nan), 0.1)


def _share_of_normal(rain_mm: Floats) -> Floats:
    return (rain_mm[:, FIRST_YEAR - NORMAL_FROM :] / _normal(rain_mm)[:, None]).reshape(len(rain_mm), -1)
