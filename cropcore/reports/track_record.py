"""A place's recorded yields, what was forecast for it in past seasons, and how well that did."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.catalog import districts
from cropcore.features.scenario import UNCHANGED
from cropcore.forecaster import Forecaster
from cropcore.forecasting.query import Query
from cropcore.models.registry import NAIVE

PAST_COLUMNS = ["year", "yield_t_ha", "lower_t_ha", "upper_t_ha", "observed_t_ha"]


@dataclass(frozen=True)
class Score:
    """Of district forecasts made at harvest, with their scaled 90% bands. `misses_t_ha` is the mean absolute error
    of the model and of the two naive methods."""

    cases: int
    covered: int
    miss_pct: float
    misses_t_ha: dict[str, float]


def recorded(forecaster: Forecaster, query: Query) -> pd.DataFrame | None:
    """Every record of the query's crop and place, or None until the records have been downloaded."""
    if (rows := forecaster.records) is None:
        return None
    places = districts.table().index
    if query.state:
        places = [query.district.code] if query.district else places[districts.table().state == query.state]
    rows = rows[rows.district_code.isin(places)]
    return rows[(rows.crop == query.crop.name) & (rows.season == query.crop.season)]


def yearly_means(rows: pd.DataFrame) -> pd.Series:
    """Records' yield in t/ha by year, weighted by area."""
    weight = rows.area_ha.clip(lower=1)
    return (rows.yield_t_ha * weight).groupby(rows.year).sum() / weight.groupby(rows.year).sum()


def past_forecasts(forecaster: Forecaster, query: Query, years: list[int]) -> pd.DataFrame:
    """`PAST_COLUMNS` for those of `years` that were backtested. A state's forecast is weighted by the areas recorded
    that year or, without the records, by the latest areas."""
    known = recorded(forecaster, query)
    if known is None and query.model in NAIVE:
        return pd.DataFrame(columns=PAST_COLUMNS, dtype=float)
    if query.district:
        options = {"season": query.crop.season, "model": query.model, "level": query.level, "band": query.band}
        return forecaster.backtest(query.crop.name, district=query.district.code, **options)[PAST_COLUMNS]  # type: ignore[arg-type]
    rows = []
    for year in filter(forecaster.engine.ledger.is_past, years):
        forecast = forecaster.run(replace(query, year=year, scenario=UNCHANGED, as_of=None))
        area_ha, observed_t_ha = None, np.nan
        if known is not None:
            matched = known[known.year == year].set_index("district_code").reindex(forecast.series.district_code)
            if matched.area_ha.sum() > 0:
                area_ha = matched.area_ha.fillna(0).to_numpy()
                observed_t_ha = np.average(matched.yield_t_ha.fillna(0), weights=area_ha)
        rows.append((year, *forecast.total(area_ha).per_hectare(), observed_t_ha))
    return pd.DataFrame(rows, columns=PAST_COLUMNS)


def score(forecaster: Forecaster, query: Query) -> Score | None:
    """None where too few seasons were backtested. It needs no records."""
    models = [model for model in dict.fromkeys([query.model, *NAIVE]) if model in forecaster.models]
    rows = {model: _metrics_row(forecaster, query, model) for model in models}
    if any(row.empty for row in rows.values()):
        return None
    own = rows[query.model].iloc[0]
    misses_t_ha = {model: float(row.mae_t_ha.iloc[0]) for model, row in rows.items()}
    return Score(int(own.cases), round(own.cases * own.coverage_pct / 100), float(own.mape_pct), misses_t_ha)


def _metrics_row(forecaster: Forecaster, query: Query, model: str) -> pd.DataFrame:
    rows = forecaster.bundle.table(f"models/{model}/metrics")
    rows = rows[(rows.crop_index == query.crop.index) & (rows.lead == 0) & (rows.gap == 1) & rows.year.isna()]
    if query.district:
        return rows[rows.district_index == districts.positions(query.district.code)]
    rows = rows[rows.district_index.isna()]
    return rows[rows.state == query.state] if query.state else rows[rows.state.isna()]
