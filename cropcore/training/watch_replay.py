"""The crop watch of past monsoons, out of time: python -m cropcore.training.watch_replay MIRROR FOLDS

Each month's watch is made by a model that has seen only earlier years, from the weather up to that month. The folder
FOLDS keeps the fitted models, so a second run is quick. docs/watch.md reads the result.
"""

import sys
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.analysis.watch import losses, period
from cropcore.arrays import positions
from cropcore.catalog import crops, dates, prices
from cropcore.features.inputs import Inputs
from cropcore.forecast.anchor import Anchor
from cropcore.intake.additions import Additions
from cropcore.models.registry import DEFAULT
from cropcore.training import run
from cropcore.training.folds import Folds
from cropcore.uncertainty import horizons
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR
from cropcore.uncertainty.horizons import USUAL_GAP

MAY, AUGUST, OCTOBER = 5, 8, 10
DROUGHT_YEARS = (2015, 2023)
WORST_SHARE = 0.1
# With less land than this under the crops, one small crop's record would decide a district's rank.
MIN_AREA_HA = 10_000


def replay(folds: Folds) -> pd.DataFrame:
    """`hits` at the end of each August, and in the droughts from May, when none of the monsoon is known, to October."""
    rows = []
    for gap, year in product((1, USUAL_GAP), range(FIRST_TEST_YEAR, folds.seasons.last_year + 1)):
        months = range(MAY, OCTOBER + 1) if year in DROUGHT_YEARS else [AUGUST]
        for month, districts in zip(months, _by_month(folds, year, gap, months), strict=True):
            rows.append({"gap": gap, "year": year, "month": month, **hits(districts)})
    return pd.DataFrame(rows)


def hits(districts: pd.DataFrame) -> dict[str, float]:
    """How many of the worst tenth each ranking finds, when it may flag just that many. The worst are those that lost
    the largest share of their crops' normal value or, in `rupees_*`, the most rupees."""
    count, deficit = round(WORST_SHARE * len(districts)), -districts.rain_pct

    def found(truth: pd.Series, ranking: pd.Series) -> float:
        worst, flagged = (each.nlargest(count).index for each in (truth, ranking))
        return len(worst.intersection(flagged)) if ranking.notna().any() else np.nan

    lost_share = districts.recorded_loss_inr / districts.recorded_normal_inr
    return {
        "districts": len(districts),
        "worst": count,
        "watch": found(lost_share, districts.loss_inr / districts.normal_inr),
        "rain": found(lost_share, deficit),
        "rupees_watch": found(districts.recorded_loss_inr, districts.loss_inr),
        "rupees_rain": found(districts.recorded_loss_inr, deficit),
        "rupees_rain_times_value": found(districts.recorded_loss_inr, deficit * districts.normal_inr),
    }


def _by_month(folds: Folds, year: int, gap: int, months: Sequence[int]) -> Iterator[pd.DataFrame]:
    """Each district's sums over the priced crops that were watched in August and have a record of the year. It leaves
    out the pipeline's corrections from past errors, which would take the whole backtest to find."""
    seasons, fold = folds.seasons, year + 1 - gap
    cases = seasons.tests(fold)[seasons.tests(fold).gap == gap]
    known, history, model = seasons.drivers(cases), cases.history, folds.model(DEFAULT, fold)
    anchor = Anchor.of(history, year, seasons.evidence.until(year, gap), seasons.effects(fold))
    normal = Inputs.of(known.with_weather(known.weather.normal))
    normal_t_ha, normal_response = history.baseline_t_ha * model.predict(normal), model.response(normal)

    # The cases hold the mean as it was published, and the watch compares with the mean on the year's own level.
    level = seasons.histories(fold, year)
    row = positions(*(each.crop + each.district.astype(str) for each in (level, history)))
    mean5_t_ha = level.recent.mean5_t_ha[row]
    price = pd.Series(history.crop).map({c.key: prices.find(c, year).inr_per_tonne for c in crops.table()}).to_numpy()
    is_counted = period.is_watched(known.weather.window, dates.month_number(year, AUGUST))
    is_counted &= np.isfinite(price * cases.observed_t_ha)

    for month in (dates.month_number(year, each) for each in months):
        weather = known.weather.as_of(month)
        effect, areas = model.response(Inputs.of(known.with_weather(weather))) / normal_response, anchor.areas(weather)
        yield_t_ha, _ = anchor.yields(normal_t_ha * effect, normal_t_ha, horizons.lead(weather), areas)
        columns = {
            "normal_inr": price * areas.series_ha * mean5_t_ha,
            "loss_inr": price * losses.loss_t(areas.series_ha, mean5_t_ha, yield_t_ha),
            "recorded_ha": cases.observed_ha,
            "recorded_normal_inr": price * cases.observed_ha * mean5_t_ha,
            "recorded_loss_inr": price * losses.loss_t(cases.observed_ha, mean5_t_ha, cases.observed_t_ha),
        }
        sums = pd.DataFrame(columns, history.district)[is_counted].groupby(level=0).sum()
        sums, first = sums[sums.recorded_ha >= MIN_AREA_HA], dates.month_number(year, period.JUNE)
        yield sums.assign(rain_pct=period.rain_pct(seasons.evidence.climate, sums.index.to_numpy(), first, month))


def report(rows: pd.DataFrame) -> str:
    august = rows[rows.month == AUGUST].drop(columns="month")
    summed = august.drop(columns="year").groupby("gap", as_index=False).sum()
    tables = (rows[rows.year.isin(DROUGHT_YEARS)], august, summed)
    return "\n\n".join(table.astype("Int64").to_string(index=False) for table in tables)


def main(mirror: str, folder: str) -> None:
    folds = Folds(run.read(Path(mirror), (), Additions())[0], Path(folder))
    folds.run([DEFAULT])
    print(report(replay(folds)))


if __name__ == "__main__":
    main(*sys.argv[1:])
