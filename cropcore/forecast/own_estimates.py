"""A user's estimates. A state's for a whole year joins its official series; one for a single season, or for India,
pulls the districts that it covers in that year."""

from dataclasses import replace
from typing import SupportsFloat

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import crops, districts
from cropcore.evidence.estimates import ADVANCE, KEY
from cropcore.forecast.anchor import FORECAST
from cropcore.forecast.pipeline import Predictions
from cropcore.forecast.state_series import Estimated
from cropcore.forecast.states import StateForecasts

INDIA = "India"


def overlaid(official: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """A figure that the user leaves out stays as it was."""
    if added.empty:
        return official
    own = added[_is_of_series(added)].drop(columns="season").assign(yield_is_repeated=False, summer_is_assumed=False)
    return pd.concat([official, own]).groupby(KEY, as_index=False).last()


def has_national(added: pd.DataFrame, crop: str, year: int) -> bool:
    return len(added) > 0 and bool(((added.state == INDIA) & (added.crop == crop) & (added.year == year)).any())


def pulled(
    made: Predictions, states: StateForecasts, added: pd.DataFrame, year: int
) -> tuple[Predictions, StateForecasts]:
    """By those that are in no state's series. India's come last, so that its total holds."""
    if added.empty:
        return made, states
    rows = added[~_is_of_series(added) & (added.year == year) & added.crop.isin(states.crop)]
    rows = rows.sort_values("state", key=lambda state: state == INDIA).assign(yield_is_repeated=False)
    area_ha, yield_t_ha, basis = made.area_ha, made.yield_t_ha, made.basis
    state, (yields, areas) = districts.table().state.to_numpy(str)[made.history.district], Estimated.of(rows)
    for position, (place, crop, season) in enumerate(rows[["state", "crop", "season"]].to_numpy()):
        covers = np.strings.startswith(made.history.crop, f"{crop} {'' if pd.isna(season) else season}")
        covers &= (state == place) | (place == INDIA)
        if total_ha := area_ha[covers].sum():
            mean_t_ha = area_ha[covers] @ yield_t_ha[covers] / total_ha
            yield_t_ha = yield_t_ha * np.where(covers, _factor(yields[position], mean_t_ha), 1)
            area_ha = area_ha * np.where(covers, _factor(areas[position], total_ha), 1)
            basis = np.where(covers & (basis == FORECAST), ADVANCE, basis)

    def gained(values: Floats) -> Floats:
        return (states.state_names[:, None] == state) @ values

    state_ha = states.area_ha + gained(area_ha - made.area_ha)
    state_t = states.production_t + gained(area_ha * yield_t_ha - made.area_ha * made.yield_t_ha)
    state_basis = np.where(gained(1.0 * (basis != made.basis)) > 0, ADVANCE, states.basis)
    return (
        replace(made, area_ha=area_ha, yield_t_ha=yield_t_ha, basis=basis),
        replace(states, area_ha=state_ha, yield_t_ha=state_t / state_ha, basis=state_basis),
    )


def _is_of_series(added: pd.DataFrame) -> pd.Series:
    has_one_season = added.crop.map(lambda name: len(crops.seasons(name)) == 1)
    return (added.state != INDIA) & (added.season.isna() | has_one_season)


def _factor(estimate: Estimated, expected: SupportsFloat) -> float:
    return np.exp(estimate.pull(np.log([float(expected)]))).item() / float(expected)
