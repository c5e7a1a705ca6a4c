"""The bundle's out-of-time forecasts, made at harvest from the records up to the year before."""

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints
from cropcore.catalog import crops, districts
from cropcore.evidence import records
from cropcore.features.drivers import naive_yields
from cropcore.forecast.ledger import Ledger
from cropcore.forecast.query import Query
from cropcore.models.registry import MODELS, NAIVE
from cropcore.uncertainty import aci, calibration, conformal
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR


def yields(ledger: Ledger, model: str, rows: Ints) -> Floats:
    """For positions in the bundle's backtest table. The naive methods' are worked out from the records."""
    if not MODELS[model].is_naive:
        return ledger.bundle.table(f"models/{model}/backtest").yield_t_ha.to_numpy(float)[rows]
    keys, found = ledger.bundle.table("backtest").iloc[rows], np.empty(len(rows))
    for (crop, year), group in keys.groupby(["crop_index", "year"]).indices.items():
        known = ledger.known_before(crops.table()[crop], int(year)).reindex(keys.district_index.to_numpy()[group])
        found[group] = naive_yields(known, year)[:, NAIVE.index(model)]
    return found


def table(ledger: Ledger, query: Query, every_crop: bool = False) -> pd.DataFrame:
    """Every past year of the query's place, with bands and, after the download, `observed_t_ha` and `observed_ha`."""
    model, level, band, rows = query.model, query.level, query.band, _rows(ledger, query, every_crop)
    keys = ledger.bundle.table("backtest").iloc[rows]
    forecast, spread = yields(ledger, model, rows), keys[["down_t_ha", "up_t_ha"]].to_numpy(float)
    ladders = ledger.bundle.calibration(model).past_ladders[calibration.kind_of(band)]
    bounds = np.empty((2, len(rows)))
    for (index, year), group in keys.groupby(["crop_index", "year"]).indices.items():
        crop = crops.table()[index]
        drawn = 100 * (1 - backtested_alpha(ledger, model, crop, year, level)) if band == "aci" else level
        sizes = np.ones((len(group), 2)) if band == "constant" else spread[group]
        ladder = ladders[year - FIRST_TEST_YEAR, index]
        bounds[:, group] = conformal.band(forecast[group], sizes, ladder, drawn, crop.ceiling_t_ha)

    names = records.crop_table().iloc[keys.crop_index]
    columns = {"district_code": districts.table().index[keys.district_index], "crop": names.crop.array}
    columns |= {"season": names.season.array, "year": keys.year.to_numpy(int), "yield_t_ha": forecast}
    result = districts.with_names(pd.DataFrame(columns | {"lower_t_ha": bounds[0], "upper_t_ha": bounds[1]}))
    result.insert(0, "model", model)
    if ledger.records is None:
        return result.assign(observed_t_ha=np.nan, observed_ha=np.nan)
    observed = ledger.records[ledger.records.district_code.isin(result.district_code.unique())]
    return result.merge(observed.rename(columns={"yield_t_ha": "observed_t_ha", "area_ha": "observed_ha"}), how="left")


def backtested_alpha(ledger: Ledger, model: str, crop: crops.Crop, year: int, level: float) -> float:
    """ACI's α after every backtested season before `year`."""
    seasons = calibration.seasons(ledger.bundle.table(f"models/{model}/scores"), crop)
    return aci.season_alphas([season for season in seasons if season.year < year], 1 - level / 100)[-1]


def _rows(ledger: Ledger, query: Query, every_crop: bool) -> Ints:
    keys, places = ledger.bundle.table("backtest"), districts.table()
    wanted = every_crop | (keys.crop_index.to_numpy() == query.crop.index)
    if query.state:
        is_here = places.index == query.district.code if query.district else (places.state == query.state).to_numpy()
        wanted &= is_here[keys.district_index]
    return np.flatnonzero(wanted)
