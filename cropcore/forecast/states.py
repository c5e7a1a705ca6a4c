"""Forecasts of a state's whole crop, and their bands, which allow for the error in area as well as in yield."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints, Names, Rows, positions
from cropcore.catalog import crops, districts
from cropcore.uncertainty import conformal, horizons, luck

# Smaller crops are estimated more roughly, so they are calibrated apart.
LARGE_HA = 100_000


@dataclass(frozen=True, eq=False)
class StateForecasts(Rows):
    """One row a state and crop, in all seasons together and on the official level."""

    crop: Names
    state: Ints
    lead: Floats
    area_ha: Floats
    yield_t_ha: Floats
    spread: Floats  # of log production, up to a calibrated factor; 0 for a final estimate
    basis: Names

    @property
    def is_large(self) -> Ints:
        return (self.area_ha >= LARGE_HA).astype(int)

    @property
    def production_t(self) -> Floats:
        return self.area_ha * self.yield_t_ha

    @property
    def state_names(self) -> Names:
        return np.array(districts.states())[self.state]

    def table(self, year: int, margins: Floats, level: float) -> pd.DataFrame:
        """`margins` is [is_large, lead, level], from earlier errors over their `spread`."""
        margin = horizons.at(margins[:, :, None], self.is_large, self.lead, np.ones(len(self), int))
        factor = np.exp(np.where(self.spread > 0, conformal.margin_at(margin, level), 0) * self.spread)
        return pd.DataFrame(
            {
                "state": self.state_names,
                "crop": self.crop,
                "year": year,
                "area_ha": self.area_ha,
                "yield_t_ha": self.yield_t_ha,
                "production_t": self.production_t,
                "lower_t": self.production_t / factor,
                "upper_t": self.production_t * factor,
                "basis": self.basis,
            }
        )


def draws_t(table: pd.DataFrame, level: float, count: int = luck.DRAWS, seed: int = 0) -> Floats:
    """[row, count]: productions that keep the band of each row of `StateForecasts.table`, made at `level` percent.
    They share their luck with one another, and with the `Forecast.draws` of the same `count` and `seed`."""
    state, shocks = positions(districts.states(), table.state.to_numpy(str)), np.empty((len(table), count))
    for crop, rows in table.groupby("crop", observed=True).indices.items():
        shocks[rows] = luck.of_states(crops.find(str(crop)).key, luck.TYPICAL, count, seed)[0, state[rows]]
    lower_t, production_t, upper_t = table[["lower_t", "production_t", "upper_t"]].to_numpy(float).T[..., None]
    end = np.where(shocks < 0, lower_t, upper_t) / production_t
    return production_t * end ** (np.abs(shocks) / NormalDist().inv_cdf(0.5 + level / 200))
