"""Which years had a deficient monsoon, derived from the weather data. This is no declaration of drought."""

import numpy as np
import pandas as pd

from cropcore.catalog import districts
from cropcore.catalog.dates import FIRST_YEAR, MONTHS, calendar_year, years_later
from cropcore.catalog.window import MONSOON
from cropcore.evidence import climate
from cropcore.evidence.climate import Climate

# As IMD classes them: a shortfall over all India counts sooner than one in a part of it.
DEFICIENT_PCT, DEFICIENT_IN_INDIA_PCT = -20, -10


def departures_pct(source: Climate, state: str | None) -> pd.Series:
    """June to September's rain by crop year, with each district counting equally. Like IMD's, the departures are from
    a long-period mean, here that of all years on record: the models' normals are of one rather dry decade."""
    places = np.flatnonzero((districts.table().state == state).to_numpy() | (state is None))
    first = [MONTHS.index(month) for month in MONSOON]
    years = range(calendar_year(source.last_month - first[-1]) + 1 - FIRST_YEAR)
    months = np.array([[years_later(month, year) for month in first] for year in years])
    normal_mm = source.normals[places][:, first, climate.RAIN_MM]
    percents = np.nan_to_num(source.departures[places[:, None, None], months, climate.RAIN])
    rain_mm = np.einsum("dym,dm->y", 1 + percents / 100, normal_mm)
    return pd.Series(100 * (rain_mm / rain_mm.mean() - 1), FIRST_YEAR + np.array(years))


def threshold_pct(state: str | None) -> int:
    return DEFICIENT_PCT if state else DEFICIENT_IN_INDIA_PCT


def deficient(source: Climate, state: str | None) -> pd.Series:
    """The `departures_pct` of the deficient years."""
    departures = departures_pct(source, state)
    return departures[departures.round() <= threshold_pct(state)]
