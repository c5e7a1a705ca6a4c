"""Rules that turn the published records into those that models learn from.

A record's fate depends only on its own year and earlier ones, so the whole table can be cleaned once and then cut.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.evidence import borders, slips
from cropcore.evidence import estimates as official
from cropcore.evidence.records import COLUMNS, KEY, SERIES, overlaid, with_states

# Each reason in the table of changes, and the key of its words.
REASONS = frozendict(
    false_season="records.false_season",
    unit_slip="records.unit_slip",
    not_credible="records.not_credible",
    copied="records.copied",
    border_moved="records.border_moved",
)
CHANGE_COLUMNS = [*KEY, "reason", "variable", "old", "new"]
# Yields are printed to the kilogram.
SAME_T_HA = 0.00051
NEARLY_SAME = 0.005
SEASON_JUMP = 5
MIN_FALSE_SHARE = 0.3
EXCESS_AREA = 1.5
RECENT_YEARS = 3


@dataclass(frozen=True, eq=False)
class Cleaning:
    """Done once, when first needed. The user has had the last word on the `added` yields, so they are left alone."""

    published: pd.DataFrame
    estimates: pd.DataFrame
    added: pd.DataFrame

    @cached_property
    def records(self) -> pd.DataFrame:
        return overlaid(self._cleaned[0], self.added.assign(is_measured=True))

    @cached_property
    def on_official_level(self) -> pd.DataFrame:
        return official.on_official_level(self.records, self.estimates)

    @property
    def changes(self) -> pd.DataFrame:
        return self._cleaned[1]

    @cached_property
    def border_moves(self) -> pd.DataFrame:
        """As `borders.moves`."""
        moved = self.changes[self.changes.reason == "border_moved"]
        return moved[KEY].assign(area_ha_before=moved.old, area_ha=moved.new)

    @cached_property
    def _cleaned(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return clean(self.published, self.estimates)


def clean(records: pd.DataFrame, estimates: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The records to learn from, and a table of `CHANGE_COLUMNS` that says what was set aside or mended.

    The records gain `is_measured`. Where it is false the yield is copied or stands in for one that cannot be right:
    such a record still tells a district's level and area, but nothing about its year, so it is no target to fit.
    """
    rows = with_states(records[COLUMNS]).sort_values(KEY, ignore_index=True)
    finals = official.finals(estimates).set_axis(["official_ha", "official_t_ha"], axis=1)
    rows = rows.join(finals, on=official.KEY)

    is_false = _in_false_season(rows)
    false_seasons = _changes(rows[is_false], "false_season", "area_ha", np.nan)
    rows = rows[~is_false]
    mended = slips.mended(rows)
    is_copied = _is_copied(rows) & ~mended.is_replaced
    moved = borders.moves(rows)
    changes = [
        false_seasons,
        _changes(rows[mended.is_slip], "unit_slip", "yield_t_ha", mended.yield_t_ha),
        _changes(rows[mended.is_replaced], "not_credible", "yield_t_ha", mended.yield_t_ha),
        _changes(rows[is_copied], "copied", "yield_t_ha", np.nan),
        _changes(moved.assign(area_ha=moved.area_ha_before), "border_moved", "area_ha", moved.area_ha),
    ]
    cleaned = rows[COLUMNS].assign(yield_t_ha=mended.yield_t_ha, is_measured=~(is_copied | mended.is_replaced))
    return cleaned.reset_index(drop=True), pd.concat(changes).sort_values([*KEY, "reason"], ignore_index=True)


def _changes(rows: pd.DataFrame, reason: str, variable: str, new: pd.Series | float) -> pd.DataFrame:
    new = pd.Series(new, index=rows.index, dtype=float)
    return rows[KEY].assign(reason=reason, variable=variable, old=rows[variable], new=new)


def _in_false_season(rows: pd.DataFrame) -> pd.Series:
    """A season that springs up across a state, on area that the official estimate does not have."""
    keys = ["state", "crop", "year", "season"]
    seasons = rows.groupby(keys).agg(area_ha=("area_ha", "sum"), official_ha=("official_ha", "first"))
    area_ha = seasons.area_ha.unstack("season", fill_value=0)
    by_crop = area_ha.groupby(["state", "crop"])
    before_ha = pd.concat(by_crop.shift(lag) for lag in range(1, RECENT_YEARS + 1)).groupby(official.KEY).max()
    seasons["before_ha"] = before_ha.stack()
    year_ha = seasons.area_ha.groupby(official.KEY).transform("sum")
    is_false = (
        (seasons.area_ha > SEASON_JUMP * seasons.before_ha)
        & (seasons.area_ha > MIN_FALSE_SHARE * year_ha)
        & (year_ha > EXCESS_AREA * seasons.official_ha)
        & (year_ha - seasons.area_ha > seasons.official_ha / EXCESS_AREA)
    )
    return rows.join(is_false.rename("is_false"), on=keys).is_false


def _is_copied(rows: pd.DataFrame) -> pd.Series:
    """The last record's yield to the kilogram, or nearly that of the last two: rounded totals blur a copy."""
    yields = rows.groupby(SERIES).yield_t_ha
    last, second_last = ((rows.yield_t_ha - yields.shift(lag)).abs() for lag in (1, 2))
    return (last < SAME_T_HA) | (np.maximum(last, second_last) < NEARLY_SAME * rows.yield_t_ha)
