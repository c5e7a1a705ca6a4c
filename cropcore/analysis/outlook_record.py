"""How an outlook's model did in past seasons. It comes from the bundle, so it needs no records."""

import numpy as np
import pandas as pd

from cropcore.catalog.dates import year_label
from cropcore.catalog.units import grouped
from cropcore.forecast.result import Forecast
from cropcore.text import wording
from cropcore.uncertainty import horizons

COLUMNS = ["test", "cases", "mae_t_ha", "mean5_mae_t_ha", "coverage_pct"]
KEYS = ["lead", "gap", "state", "year"]


def scores(forecast: Forecast) -> pd.DataFrame:
    """`COLUMNS` for the state and India at harvest, for India as far ahead as this forecast looks, and for each of the
    state's seasons. Only forecasts at harvest are scored by state and season."""
    rows, state = _metrics(forecast), forecast.query.state
    overall = [
        _of_place(rows[(rows.lead == lead) & (rows.gap == gap) & rows.year.isna()], place).assign(
            test=f"{place or 'India'}, all seasons: {_when(lead, gap)}"
        )
        for place, lead, gap in dict.fromkeys([(state, 0, 1), (None, 0, 1), (None, *_horizon(forecast))])
    ]
    yearly = _of_place(rows.dropna(subset="year"), state).sort_values("year")
    yearly = yearly.assign(test=[f"{state or 'India'}, {year_label(year)}: at harvest" for year in yearly.year])
    return pd.concat([*overall, yearly], ignore_index=True)[COLUMNS]


def totals_line(forecast: Forecast) -> str:
    """How often the band of a sum of districts held; empty if none was tested."""
    query, (lead, gap) = forecast.query, _horizon(forecast)
    rows = forecast.engine.bundle.table(f"models/{query.model}/total_coverage")
    rows = rows[(rows.lead == lead) & (rows.gap == gap) & (rows.is_national == (query.state is None))]
    return " ".join(
        f"Over all crops, the 90% range of a {'state' if query.state else 'national'} total held in "
        f"{wording.percent(row.coverage_pct)} of {grouped(row.cases)} forecasts made {_when(lead, gap)}."
        for row in rows.itertuples()
    )


def _metrics(forecast: Forecast) -> pd.DataFrame:
    query, bundle = forecast.query, forecast.engine.bundle

    def of(model: str) -> pd.DataFrame:
        rows = bundle.table(f"models/{model}/metrics")
        return rows[(rows.crop_index == query.crop.index) & rows.district_index.isna()]

    rows = of(query.model)
    if query.band == "constant":
        rows = rows.assign(coverage_pct=rows.constant_coverage_pct)
    return rows.merge(of("mean5")[[*KEYS, "mae_t_ha"]].rename(columns={"mae_t_ha": "mean5_mae_t_ha"}), how="left")


def _of_place(rows: pd.DataFrame, state: str | None) -> pd.DataFrame:
    return rows[rows.state == state] if state else rows[rows.state.isna()]


def _horizon(forecast: Forecast) -> tuple[int, int]:
    """The backtested lead and gap nearest to the typical district's."""
    lead, gap = np.median(horizons.lead(forecast.drivers.weather)), np.median(forecast.gap_years)
    return round(lead), min(round(gap), horizons.GAPS[-1])


def _when(lead: int, gap: int) -> str:
    return f"{horizons.LEADS[lead]}, {wording.counted(gap, 'year')} after the last record"
