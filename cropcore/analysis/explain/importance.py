"""Which of a model's inputs matter most over a place: mean absolute SHAP values on a sample of its district-years."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cropcore.analysis.explain import shapley
from cropcore.arrays import Bools, Floats, Ints
from cropcore.catalog import calendars, variables
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.features.drivers import Drivers
from cropcore.features.history import HISTORY
from cropcore.features.inputs import CLIMATE, STATIC, Inputs
from cropcore.features.scenario import UNCHANGED
from cropcore.features.stress import STRESSES
from cropcore.features.weather import Weather
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast

SAMPLE_ROWS = 120
# Each sampled row is compared with this many before it, and as many after it.
NEIGHBOURS = 5
# Each player's group, and how the names of the input columns that it owns begin.
PLAYERS = {
    "temperature": ("climate", ("temperature", "max_temperature", "min_temperature", "heat_", "warmth_")),
    "rain": ("climate", ("rain", "deficit_", "arid_", "drought_", "wet_", "downpour_", "flood_")),
    "humidity": ("climate", ("humidity",)),
    "radiation and evaporation": ("climate", ("radiation", "evapotranspiration", "cloud_")),
    "usual climate": ("climate", ("normal_", "annual_rain")),
    "greenness (proxy)": ("vegetation", ("vegetation",)),
    "soil moisture": ("soil", ("soil_moisture", "water_shortage_")),
    "soil fertility": ("soil", ("soil_nitrogen", "soil_phosphorus", "soil_potassium", "soil_carbon")),
    "soil alkalinity and salinity": ("soil", ("soil_alkalinity", "soil_salinity")),
    "irrigation": ("management", ("irrigation",)),
    "fertiliser": ("management", ("fertiliser",)),
    "neighbours' records": ("history", ("state_", "nearby_", "gap_to_", "volatility_of_state")),
    "own records": ("history", ("",)),  # all the rest
}
# The fields of `Inputs` that differ between district-years, with the names along their last axis.
COLUMNS = {
    "climate": CLIMATE,
    "stress": STRESSES,
    "static": STATIC,
    "history": HISTORY,
    "vegetation": ("vegetation",),
    "naive_ratios": ("naive_ratios",),
}


def over(engine: Engine, forecast: Forecast, seed: int = 0) -> pd.DataFrame:
    """`driver`, `group` and `importance_t_ha`, largest first, for the forecast's districts. No scenario applies."""
    random = np.random.default_rng(seed)
    drivers = _sample(engine, engine.run(replace(forecast.query, scenario=UNCHANGED, as_of=None)), random)
    inputs, model = Inputs.of(drivers), engine.model(forecast.query.model)
    explained = np.tile(np.arange(SAMPLE_ROWS), NEIGHBOURS)
    background = (explained + 1 + np.arange(len(explained)) // SAMPLE_ROWS) % SAMPLE_ROWS

    def ratio(pairs: Ints, present: Bools) -> Floats:
        return model.predict(_mixed(inputs[explained[pairs]], inputs[background[pairs]], present)).astype(float)

    credits = shapley.values(ratio, np.arange(len(explained)), len(PLAYERS), seed)
    # Read backwards, the walk from one row to another explains the first against the second.
    sums = np.zeros((SAMPLE_ROWS, len(PLAYERS)))
    np.add.at(sums, explained, credits)
    np.add.at(sums, background, -credits)
    importance_t_ha = drivers.history.baseline_t_ha @ np.abs(sums) / (2 * NEIGHBOURS * SAMPLE_ROWS)
    groups = [group for group, _ in PLAYERS.values()]
    table = pd.DataFrame({"driver": list(PLAYERS), "group": groups, "importance_t_ha": importance_t_ha})
    return table.sort_values("importance_t_ha", ascending=False, kind="stable", ignore_index=True)


def sampled_years(engine: Engine) -> range:
    """The crop years whose temperature and rain are known to harvest, for every crop."""
    last_months = engine.series.offline.climate.last_months
    last_month = min(last_months[variables.TEMPERATURE.name], last_months[variables.RAIN.name])
    crop_calendars = [calendars.find(crop) for crop in engine.bundle.crops]
    year = FIRST_YEAR + 1
    while all(calendar.window(year).harvest <= last_month for calendar in crop_calendars):
        year += 1
    return range(FIRST_YEAR + 1, year)


def _sample(engine: Engine, forecast: Forecast, random: np.random.Generator) -> Drivers:
    """Districts in proportion to their area, as they are today, each in the weather of a past year."""
    evenly = (np.arange(SAMPLE_ROWS) + 0.5) / SAMPLE_ROWS
    drivers = forecast.drivers[random.permutation(np.searchsorted(forecast.area_shares.cumsum(), evenly))]
    years = random.permutation(np.resize(sampled_years(engine), SAMPLE_ROWS))
    return drivers.with_weather(
        Weather.of(engine.series.offline.climate, drivers.history.crop, drivers.history.district, years)
    )


def _mixed(explained: Inputs, background: Inputs, present: Bools) -> Inputs:
    """The explained rows' inputs for the players that are present [row, player], and the background's for the rest."""
    mixed = {}
    for field, names in COLUMNS.items():
        own = getattr(explained, field)
        is_own = present[:, list(map(_owner, names))].reshape(len(own), *[1] * (own.ndim - 2), -1)
        mixed[field] = np.where(is_own, own, getattr(background, field))
    return replace(explained, **mixed)


def _owner(column: str) -> int:
    return next(index for index, (_, beginnings) in enumerate(PLAYERS.values()) if column.startswith(beginnings))
