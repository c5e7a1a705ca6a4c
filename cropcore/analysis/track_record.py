"""A place's recorded yields, what was forecast for it in past seasons, and how well that did."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from cropcore.analysis.held import Held
from cropcore.catalog import districts
from cropcore.evidence.records import of_crop
from cropcore.features.scenario import UNCHANGED
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import DEFAULT_LEVEL, Query, offered_years
from cropcore.models.registry import NAIVE
from cropcore.uncertainty.horizons import USUAL_GAP

PAST_COLUMNS = ["year", "yield_t_ha", "lower_t_ha", "upper_t_ha", "observed_t_ha"]
# With fewer of its districts than this, a year's records do not stand for a state.
MIN_SHARE_RECORDED = 0.5


@dataclass(frozen=True)
class Score:
    """`covered` of `cases` district forecasts, made at harvest from last year's records, fell in the query's band. They
    are the whole state's where `is_of_state`.

    `misses_t_ha` is the RMSE of the model and of the two naive methods, over `missed_cases` from records `gap` years
    old. For a state or India that is the Models page's test; a district has only last year's.
    """

    cases: int
    covered: int
    is_of_state: bool
    gap: int
    missed_cases: int
    misses_t_ha: dict[str, float]


@dataclass(frozen=True, eq=False)
class TrackRecord:
    """`recorded_t_ha` is by year, and None until the records are downloaded. `forecasts` has `PAST_COLUMNS`."""

    recorded_t_ha: pd.Series | None
    forecasts: pd.DataFrame
    score: Score | None
    official_t_ha: pd.Series  # a state's or India's estimates by year, for all seasons together


def of(engine: Engine, query: Query) -> TrackRecord:
    """It is shared, so callers do not change it."""
    return _of(engine, replace(query, scenario=UNCHANGED, as_of=None, year=0), engine.evidence.records is not None)


@lru_cache(32)
def _of(engine: Engine, query: Query, has_records: bool) -> TrackRecord:
    observed_t_ha = recorded_t_ha(engine, query) if has_records else None
    forecasts = past_forecasts(engine, query)
    return TrackRecord(observed_t_ha, forecasts, score(engine, query, forecasts), official_t_ha(engine, query))


def recorded(engine: Engine, query: Query) -> pd.DataFrame | None:
    """Every year's records of the crop and place, or None until the records have been downloaded."""
    if (rows := engine.evidence.records) is None:
        return None
    rows = of_crop(rows, query.crop)
    return rows[query.covers(districts.positions(rows.district_code))]


def recorded_t_ha(engine: Engine, query: Query) -> pd.Series:
    """The place's `yearly_means`; empty without the records."""
    return pd.Series(dtype=float) if (rows := recorded(engine, query)) is None else yearly_means(rows)


def official_t_ha(engine: Engine, query: Query) -> pd.Series:
    """Empty for a district."""
    rows = engine.series.offline.estimates.dropna(subset=["area_ha", "yield_t_ha"])
    is_here = (rows.state == query.state) | (query.state is None)
    rows = rows[(rows.crop == query.crop.name) & is_here & (query.district is None)]
    return yearly_means(rows) if len(rows) else pd.Series(dtype=float)


def yearly_means(rows: pd.DataFrame) -> pd.Series:
    """Records' yield in t/ha by year, weighted by area. A year in which few districts reported is left out."""
    weight, reporting = rows.area_ha.clip(lower=1), rows.groupby("year").size()
    means = (rows.yield_t_ha * weight).groupby(rows.year).sum() / weight.groupby(rows.year).sum()
    return means[reporting >= MIN_SHARE_RECORDED * reporting.median()]


def past_forecasts(engine: Engine, query: Query) -> pd.DataFrame:
    """`PAST_COLUMNS` for the years that were backtested. The naive methods' need the records."""
    if query.model in NAIVE and engine.evidence.records is None:
        return pd.DataFrame(columns=PAST_COLUMNS, dtype=float)
    years, observed_t_ha = (
        [year for year in offered_years() if engine.bundle.is_past(query.crop, year)],
        recorded_t_ha(engine, query),
    )
    asked = (replace(query, year=year, scenario=UNCHANGED, as_of=None) for year in years)
    rows = [
        (each.year, *engine.run(each).mean_with_band, observed_t_ha.get(each.year, np.nan))
        for each in asked
        if len(engine.histories(each))
    ]
    return pd.DataFrame(rows, columns=PAST_COLUMNS)


def past_seasons(engine: Engine, query: Query) -> pd.DataFrame:
    """By year on record: the model's `yield_t_ha`, the five-year mean's `mean5_t_ha`, and `observed_t_ha`."""
    own, mean5 = (of(engine, replace(query, model=m)).forecasts.set_index("year") for m in (query.model, "mean5"))
    return own[["yield_t_ha", "observed_t_ha"]].assign(mean5_t_ha=mean5.yield_t_ha).dropna()


def score(engine: Engine, query: Query, forecasts: pd.DataFrame) -> Score | None:
    """None where too few seasons were backtested. It needs no records."""
    gap = 1 if query.district else USUAL_GAP
    rows = {model: _metrics_row(engine, query, model, gap) for model in (query.model, *NAIVE)}
    if any(row.empty for row in rows.values()):
        return None
    own, known = rows[query.model].iloc[0], forecasts.dropna()
    misses = gap, int(own.cases), {model: float(row.rmse_t_ha.iloc[0]) for model, row in rows.items()}
    if query.district and len(known):
        covered = int(known.observed_t_ha.between(known.lower_t_ha, known.upper_t_ha).sum())
        return Score(len(known), covered, False, *misses)
    # Without the records, a bundle knows a district's own coverage only for the usual band.
    if query.district and (query.level, query.band) == (DEFAULT_LEVEL, "scaled"):
        return Score(int(own.cases), round(own.cases * own.coverage_pct / 100), False, *misses)
    held = Held.of(engine.bundle, query)
    return Score(len(held), round(len(held) * held.pct(query.level, query.band) / 100), bool(query.district), *misses)


def _metrics_row(engine: Engine, query: Query, model: str, gap: int) -> pd.DataFrame:
    rows = engine.bundle.metrics(model, query.crop)
    rows = rows[(rows.lead == 0) & (rows.gap == gap) & rows.year.isna()]
    if query.district:
        return rows[rows.district_code == query.district.code]
    rows = rows[rows.district_code.isna()]
    return rows[rows.state == query.state] if query.state else rows[rows.state.isna()]
