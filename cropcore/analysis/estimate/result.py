"""An advance estimate, as a plain value. It holds facts alone, so an issued one can be stored and opened again."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from cropcore.analysis.estimate import names, overrules, sums
from cropcore.analysis.estimate.names import INDIA, KEY, SEASONS, TOTAL
from cropcore.analysis.origin import Origin
from cropcore.arrays import Floats
from cropcore.catalog.units import as_number
from cropcore.errors import InputError

# Why a forecast may have moved between two estimates.
CAUSES = ("what_if", "model", "weather", "official", "data")
LEAST_REVISION_T = 0.5


@dataclass(frozen=True)
class Issue:
    number: int
    day: date


@dataclass(frozen=True)
class Terms:
    """What was asked, and what the answer rests on. Months are month numbers."""

    state: str | None
    year: int
    level: float
    scenario: str
    as_of: int | None
    origin: Origin
    last_record_year: int | None
    last_official_year: int | None
    last_is_advance: bool
    last_rain_month: int | None
    reported_areas: int  # rows of the sowing report that were used
    unused_areas: int
    crops_without_districts: int
    is_backtest: bool
    beyond_experience: tuple[str, ...]  # crops
    ignored_changes: tuple[str, ...]

    @property
    def place(self) -> str:
        return self.state or INDIA


@dataclass(frozen=True, eq=False)
class Estimate:
    """docs/estimate.md describes the tables. `inputs` and `draws_t` have the rows of `table`."""

    terms: Terms
    table: pd.DataFrame
    districts: pd.DataFrame
    overrules: pd.DataFrame
    inputs: pd.DataFrame  # production before the user's changes, and checksums of the weather and official estimates
    draws_t: Floats | None = None  # not kept once it is issued
    revisions: pd.DataFrame | None = None
    previous: Issue | None = None
    issue: Issue | None = None

    @property
    def whole(self) -> pd.DataFrame:
        """The rows of the whole place, without India's states."""
        return self.table[self.table.state == self.terms.place]

    def row(self, crop: str, season: str = TOTAL) -> pd.Series:
        """Of the whole place, as in `row("foodgrains", "kharif")`."""
        crop, season, rows = names.crop(crop), names.season(season), self.whole
        if (rows := rows[(rows.crop == crop) & (rows.season == season)]).empty:
            figure = overrules.figure(self.terms.place, crop, season)
            raise InputError("estimate.no_such_figure", field="crop", figure=figure)
        return rows.iloc[0]

    def parts_of(self, crop: str, season: str = TOTAL) -> pd.DataFrame:
        """The area, yield and production of a crop or group in each of a state's districts, or of India's states."""
        rows, part = (self.districts, "district") if self.terms.state else (self.table, "state")
        rows = rows[rows.crop.isin(names.members(crop)) & (rows.season != TOTAL) & (rows[part] != INDIA)]
        summed = rows[(rows.season == season) | (season == TOTAL)].groupby(part)[["area_ha", "production_t"]].sum()
        return summed.assign(yield_t_ha=summed.production_t / summed.area_ha)

    def with_targets(self, targets_t: Mapping[str, float | str]) -> Estimate:
        """With the chance of falling short of each. A key is a crop or group, which a season may follow."""
        if not isinstance(targets_t, Mapping) or self.draws_t is None:
            raise InputError("estimate.targets_by_crop", field="targets_t")
        target_t = np.full(len(self.table), np.nan)
        for name, typed in targets_t.items():
            crop, _, season = str(name).rpartition(" ")
            row = self.row(crop, season) if season.lower() in SEASONS else self.row(str(name))
            if not 0 < as_number(typed) < 1e12:
                raise InputError("estimate.not_a_target", field="targets_t", text=str(typed)[:40])
            target_t[row.name] = as_number(typed)
        chance = sums.chance_below(self.draws_t, target_t)
        return replace(self, table=self.table.assign(target_t=target_t, below_target_probability=chance))

    def after(self, earlier: Estimate | None) -> Estimate:
        """With what has been revised since an issued estimate of the same place and year, and why."""
        if earlier is None:
            return self
        now, then = self.terms, earlier.terms
        if earlier.issue is None or (now.state, now.year) != (then.state, then.year):
            raise InputError("estimate.other_estimate", field="previous")
        new, old = (each._compared() for each in (self, earlier))
        new, old = (
            new.reindex(keys := new.index.union(old.index, sort=False), fill_value=0),
            old.reindex(keys, fill_value=0),
        )
        change = new - old
        is_changed = {
            "what_if": now.scenario != then.scenario,
            "model": (now.origin.model, now.origin.version) != (then.origin.model, then.origin.version),
            "weather": ~np.isclose(new.weather, old.weather, rtol=1e-7),
            "official": ~np.isclose(new.official, old.official, rtol=1e-7),
        }
        causes = pd.DataFrame(is_changed, keys)
        causes = causes.assign(data=~causes.any(axis=1))[list(CAUSES)].mul(
            change.expected_t.abs() >= LEAST_REVISION_T, axis=0
        )
        parts = {
            "forecast_change_t": change.expected_t,
            "sowing_change_t": change.model_production_t - change.expected_t,
            "overrule_change_t": change.production_t - change.model_production_t,
        }
        rows = pd.DataFrame(
            {"previous_t": old.production_t, "production_t": new.production_t, "change_t": change.production_t}
        )
        rows = rows.assign(**parts, causes=[" ".join(np.array(CAUSES)[row]) for row in causes.to_numpy(bool)])
        is_revised = rows[list(parts)].abs().max(axis=1) >= LEAST_REVISION_T
        return replace(self, revisions=rows[is_revised].reset_index(), previous=earlier.issue)

    def _compared(self) -> pd.DataFrame:
        return self.table[[*KEY, "production_t", "model_production_t"]].join(self.inputs).set_index(KEY)
