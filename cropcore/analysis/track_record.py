"""A place's recorded yields, what was forecast for it in past seasons, and how well that did."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import districts
from cropcore.features.scenario import UNCHANGED
from cropcore.forecast import backtests
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast
from cropcore.models.registry import NAIVE

PAST_COLUMNS = ["year", "yield_t_ha", "lower_t_ha", "upper_t_ha", "observed_t_ha"]
# With fewer of its districts than this, a year's records do not stand for a state.
MIN_SHARE_RECORDED = 0.5


@dataclass(frozen=True)
class Score:
    """Of district forecasts made at harvest, with their scaled 90% bands. `misses_t_ha` is the mean absolute error
    of the model and of the two naive methods."""

    cases: int
    covered: int
    misses_t_ha: dict[str, float]


@dataclass(frozen=True)
class Mean:
    """A forecast's districts as one, in t/ha. `observed_t_ha` is NaN for a season without records."""

    yield_t_ha: float
    lower_t_ha: float
    upper_t_ha: float
    observed_t_ha: float
    weights: Floats


def mean(forecast: Forecast) -> Mean:
    """Weighted by the areas recorded in the season, so that like is compared with like, or else by the latest."""
    weights, observed_t_ha = forecast.series.area_ha.to_numpy(float), np.nan
    if (rows := recorded(forecast)) is not None:
        rows = rows[rows.year == forecast.query.year].set_index("district_code").reindex(forecast.series.district_code)
        if rows.yield_t_ha.notna().mean() >= MIN_SHARE_RECORDED:
            weights = rows.area_ha.clip(lower=1).fillna(0).to_numpy()
            observed_t_ha = float(np.average(rows.yield_t_ha.fillna(0), weights=weights))
    # A new district's area is still counted with its parent's.
    weights = weights if weights.any() else np.ones_like(weights)
    return Mean(*forecast.total(weights).per_hectare(), observed_t_ha, weights)


def recorded(forecast: Forecast) -> pd.DataFrame | None:
    """Every year's records of the forecast's crop and place, or None until the records have been downloaded."""
    rows, query = forecast.engine.ledger.records, forecast.query
    if rows is None:
        return None
    if query.district:
        rows = rows[rows.district_code == query.district.code]
    elif query.state:
        rows = rows[rows.district_code.isin(districts.table().index[districts.table().state == query.state])]
    return rows[(rows.crop == query.crop.name) & (rows.season == query.crop.season)]


def yearly_means(rows: pd.DataFrame) -> pd.Series:
    """Records' yield in t/ha by year, weighted by area. A year in which few districts reported is left out."""
    weight, reporting = rows.area_ha.clip(lower=1), rows.groupby("year").size()
    means = (rows.yield_t_ha * weight).groupby(rows.year).sum() / weight.groupby(rows.year).sum()
    return means[reporting >= MIN_SHARE_RECORDED * reporting.median()]


def past_forecasts(engine: Engine, query: Query, years: list[int]) -> pd.DataFrame:
    """`PAST_COLUMNS` for those of `years` that were backtested. The naive methods' need the records."""
    if query.model in NAIVE and engine.ledger.records is None:
        return pd.DataFrame(columns=PAST_COLUMNS, dtype=float)
    if query.district:
        return backtests.table(engine.ledger, query)[PAST_COLUMNS]
    rows = []
    for year in filter(engine.ledger.is_past, years):
        whole = mean(engine.run(replace(query, year=year, scenario=UNCHANGED, as_of=None)))
        rows.append((year, whole.yield_t_ha, whole.lower_t_ha, whole.upper_t_ha, whole.observed_t_ha))
    return pd.DataFrame(rows, columns=PAST_COLUMNS)


def score(engine: Engine, query: Query) -> Score | None:
    """None where too few seasons were backtested. It needs no records."""
    rows = {model: _metrics_row(engine, query, model) for model in (query.model, *NAIVE)}
    if any(row.empty for row in rows.values()):
        return None
    own = rows[query.model].iloc[0]
    misses_t_ha = {model: float(row.mae_t_ha.iloc[0]) for model, row in rows.items()}
    return Score(int(own.cases), round(own.cases * own.coverage_pct / 100), misses_t_ha)


def _metrics_row(engine: Engine, query: Query, model: str) -> pd.DataFrame:
    rows = engine.bundle.table(f"models/{model}/metrics")
    rows = rows[(rows.crop_index == query.crop.index) & (rows.lead == 0) & (rows.gap == 1) & rows.year.isna()]
    if query.district:
        return rows[rows.district_index == districts.positions(query.district.code)]
    rows = rows[rows.district_index.isna()]
    return rows[rows.state == query.state] if query.state else rows[rows.state.isna()]
