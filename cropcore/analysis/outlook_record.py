"""How an outlook's model did in past seasons. It comes from the bundle, so it needs no records."""

import numpy as np
import pandas as pd

from cropcore.forecast.bundle import Bundle
from cropcore.forecast.result import Forecast
from cropcore.uncertainty import horizons

SCORES = ["cases", "rmse_t_ha", "mean5_rmse_t_ha", "coverage_pct"]
KEYS = ["lead", "gap", "state", "year"]


def scores(bundle: Bundle, forecast: Forecast) -> pd.DataFrame:
    """`KEYS` and `SCORES` for the state and India at harvest, for India as far ahead as this forecast looks, and for
    each of the state's seasons. Only forecasts at harvest are scored by state and season."""
    rows, state = _metrics(bundle, forecast), forecast.query.state
    overall = [
        _of_place(rows[(rows.lead == lead) & (rows.gap == gap) & rows.year.isna()], place)
        for place, lead, gap in dict.fromkeys([(state, 0, 1), (None, 0, 1), (None, *_horizon(forecast))])
    ]
    yearly = _of_place(rows[rows.year.notna() & (rows.gap == 1)], state).sort_values("year")
    return pd.concat([*overall, yearly], ignore_index=True)[[*KEYS, *SCORES]]


def total_coverage(bundle: Bundle, forecast: Forecast) -> pd.DataFrame:
    """How often the band of a sum of districts held; empty if none was tested."""
    query, (lead, gap) = forecast.query, _horizon(forecast)
    rows = bundle.table(f"models/{query.model}/total_coverage")
    return rows[(rows.lead == lead) & (rows.gap == gap) & (rows.is_national == (query.state is None))]


def _metrics(bundle: Bundle, forecast: Forecast) -> pd.DataFrame:
    query = forecast.query

    def of(model: str) -> pd.DataFrame:
        return bundle.metrics(model, query.crop).query("district_code.isna()")

    rows = of(query.model)
    if query.band == "constant":
        rows = rows.assign(coverage_pct=rows.constant_coverage_pct)
    return rows.merge(of("mean5")[[*KEYS, "rmse_t_ha"]].rename(columns={"rmse_t_ha": "mean5_rmse_t_ha"}), how="left")


def _of_place(rows: pd.DataFrame, state: str | None) -> pd.DataFrame:
    return rows[rows.state == state] if state else rows[rows.state.isna()]


def _horizon(forecast: Forecast) -> tuple[int, int]:
    """The backtested lead and gap nearest to the typical district's."""
    lead, gap = np.median(horizons.lead(forecast.drivers.weather)), np.median(forecast.gap_years)
    return round(lead), min(round(gap), horizons.GAPS[-1])
