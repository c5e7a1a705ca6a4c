"""The irrigated share as it may be shown. The source has one figure for rice of all seasons, and for some districts
it is less than the share that is grown in the dry season, which must be irrigated."""

import math

import numpy as np
import pandas as pd

from cropcore.catalog import crops
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast

# A figure is doubted when it is under this part of the least that it could be.
DOUBTED_BELOW = 0.5
MIN_KNOWN_AREA = 0.75


def by_district(engine: Engine, forecast: Forecast) -> pd.Series:
    """By district code, and NaN where the district's own areas contradict it."""
    history, crop = forecast.drivers.history, forecast.query.crop
    least = np.zeros(len(history))
    if crop.name == "rice":
        wet_ha, dry_ha = (_area_ha(engine, forecast, season) for season in ("kharif", "rabi"))
        least = np.ones(len(history)) if crop.season == "rabi" else dry_ha / np.maximum(wet_ha + dry_ha, 1)
    shares = pd.Series(history.irrigated_share, forecast.places.district_code, float)
    return shares.mask(shares < DOUBTED_BELOW * least)


def of_place(engine: Engine, forecast: Forecast) -> float:
    """The mean by area, or NaN if it is doubted on much of that."""
    shares = by_district(engine, forecast)
    known = forecast.mean(shares.notna())
    return forecast.mean(shares.fillna(0)) / known if known >= MIN_KNOWN_AREA else math.nan


def _area_ha(engine: Engine, forecast: Forecast, season: str) -> np.ndarray:
    series = engine.series.histories(crops.find("rice", season), forecast.query.year)
    area_ha = pd.Series(series.recent.last_area_ha * series.is_current, series.district)
    return area_ha.reindex(forecast.drivers.history.district, fill_value=0).to_numpy()
