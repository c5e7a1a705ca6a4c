"""The four kinds of table that a user can add: their columns, and the values that they can hold."""

from dataclasses import dataclass

import pandas as pd

from cropcore.catalog import crops, districts, variables
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence.estimates import ADVANCE, FINAL
from cropcore.intake import limits

INDIA = "India"
TYPES = frozendict(
    district_code="int64",
    year="int64",
    month="Int64",
    start="datetime64[s]",
    end="datetime64[s]",
    state="str",
    crop="str",
    season="str",
    status="str",
)
RANGES = frozendict(
    {each.name: (each.low, each.high) for each in (variables.TEMPERATURE, variables.RAIN, variables.NDVI)},
    year=(limits.FIRST_YIELD_YEAR, limits.LAST_YEAR),
    month=(0, 12 * (limits.LAST_YEAR - FIRST_YEAR)),
    start=(pd.Timestamp(FIRST_YEAR, 1, 1), pd.Timestamp(limits.LAST_YEAR, 1, 1)),
    end=(pd.Timestamp(FIRST_YEAR, 1, 1), pd.Timestamp(limits.LAST_YEAR, 1, 1)),
    area_ha=(0, limits.MAX_NATIONAL_AREA_HA),
    yield_t_ha=(0, limits.MAX_YIELD_T_HA),
)


@dataclass(frozen=True)
class Kind:
    """A newer row replaces the `values` of an older one with the same `key`. A change of `measures` is reported."""

    name: str
    key: list[str]
    values: list[str]
    measures: list[str]

    @property
    def columns(self) -> list[str]:
        return [*self.key, *self.values]

    def typed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """With just this kind's columns, in the order of its key."""
        types = {column: TYPES.get(column, "float64") for column in self.columns}
        return rows.reindex(columns=self.columns).astype(types).sort_values(self.key, ignore_index=True)


_RECORD = ["district_code", "crop", "season", "year"]
_FIGURES = ["area_ha", "yield_t_ha"]
_WEATHER = [variables.TEMPERATURE.name, variables.RAIN.name, variables.NDVI.name]

YIELDS = Kind("yields", _RECORD, _FIGURES, ["yield_t_ha"])
AREAS = Kind("areas", _RECORD, ["area_ha"], ["area_ha"])
ESTIMATES = Kind("estimates", ["state", "crop", "season", "year"], [*_FIGURES, "status"], _FIGURES)
WEATHER = Kind("weather", ["district_code", "month", "start", "end"], _WEATHER, _WEATHER)


def of(rows: pd.DataFrame) -> Kind:
    if "crop" not in rows:
        return WEATHER
    if "district_code" not in rows:
        return ESTIMATES
    return YIELDS if "yield_t_ha" in rows else AREAS


def are_sound(rows: pd.DataFrame) -> bool:
    """Whether typed rows can be computed with. It asks neither the clock nor what is likely, since both change."""
    sound = pd.Series(True, index=rows.index)
    for column in RANGES.keys() & set(rows):
        sound &= rows[column].between(*RANGES[column]).fillna(False) | rows[column].isna()
    kind = of(rows)
    if kind is WEATHER:
        is_month = rows.month.notna() & rows.start.isna() & rows.end.isna()
        sound &= is_month | (rows.month.isna() & (rows.start <= rows.end))
    else:
        series = pd.MultiIndex.from_frame(rows[["crop", "season"]]).isin([(c.name, c.season) for c in crops.table()])
        sound &= series | (rows.crop.isin(crops.names()) & rows.season.isna() & (kind is ESTIMATES))
        sound &= rows[kind.measures].notna().any(axis=1)
    if kind is ESTIMATES:
        return bool((sound & rows.state.isin([*districts.states(), INDIA]) & rows.status.isin([FINAL, ADVANCE])).all())
    return bool((sound & rows.district_code.isin(districts.table().index)).all())
