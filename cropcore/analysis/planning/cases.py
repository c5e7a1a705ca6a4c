"""Each of a user's past forecasts beside the harvest, our out-of-time forecast and the five-year mean."""

import numpy as np
import pandas as pd

from cropcore.analysis import choices
from cropcore.catalog import crops, districts
from cropcore.errors import InputError
from cropcore.evidence import estimates
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.intake.kinds import INDIA
from cropcore.sources import stored_records
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR
from cropcore.uncertainty.horizons import GAPS

NAMES = ["state", "district", "crop", "season", "year"]
COLUMNS = ["district_code", *NAMES, "observed_t_ha", "yours_t_ha", "ours_t_ha", "mean5_t_ha"]
DISTRICT_KEY = ["district_code", "crop", "season", "year"]
# Seasons that have this much of a state's crop stand for its whole year.
WHOLE_YEAR_SHARE = 0.98
MEAN_YEARS = 5


def matched(engine: Engine, forecasts: pd.DataFrame, model: str, gap: int) -> pd.DataFrame:
    """`COLUMNS`, and the `reason` why a case cannot be scored, or a blank. `forecasts` are a reader's rows."""
    if gap not in GAPS:
        raise InputError("errors.unknown_gap", field="gap", choices=list(map(str, GAPS)), gap=gap)
    rows = forecasts.rename(columns={"yield_t_ha": "yours_t_ha"})
    rows = _of_districts(engine, rows, model, gap) if "district_code" in rows else _of_states(engine, rows, model)
    rows = rows.reindex(columns=COLUMNS).astype(dict.fromkeys(COLUMNS[-4:], float) | {"district_code": "Int64"})
    reasons = {
        "score.no_yield": rows.yours_t_ha.isna(),
        "score.all_india": rows.state == INDIA,
        "score.part_of_year": rows.district_code.isna() & rows.season.notna(),
        "score.no_harvest": rows.observed_t_ha.isna(),
        "score.too_early": rows.year < FIRST_TEST_YEAR,
        "score.not_backtested": rows.ours_t_ha.isna(),
        "score.no_mean": ~(rows.mean5_t_ha > 0),
    }
    return rows.assign(reason=np.select(list(reasons.values()), list(reasons), ""))


def _of_districts(engine: Engine, rows: pd.DataFrame, model: str, gap: int) -> pd.DataFrame:
    records = engine.evidence.require_records("score.for_scoring").set_index(DISTRICT_KEY)
    rows = districts.with_names(rows.join(records.yield_t_ha.rename("observed_t_ha"), on=DISTRICT_KEY))
    grown = [crops.find(*names) for names in rows[["crop", "season"]].drop_duplicates().to_numpy()]
    if not (tested := [engine.backtests.table(Query(crop, None, None, 0, model), gap) for crop in grown]):
        return rows
    rows = rows.join(pd.concat(tested).set_index(DISTRICT_KEY).yield_t_ha.rename("ours_t_ha"), on=DISTRICT_KEY)
    for (name, season, year), own in rows.dropna(subset="ours_t_ha").groupby(DISTRICT_KEY[1:]):
        district = districts.positions(own.district_code)
        recent = engine.series.recent(crops.find(name, season), int(year), district, gap, as_published=True)
        rows.loc[own.index, "mean5_t_ha"] = recent.mean5_t_ha
    return rows


def _of_states(engine: Engine, rows: pd.DataFrame, model: str) -> pd.DataFrame:
    """Against the final estimates, which are for all of a year's seasons together."""
    # The bundle has only the last ten years of them.
    known = pd.concat([stored_records.estimates(), engine.series.offline.estimates])
    finals = estimates.finals(known.drop_duplicates(estimates.KEY, keep="last")).yield_t_ha.dropna().sort_index()
    mean5 = finals.groupby(["state", "crop"]).transform(lambda past: past.shift().rolling(MEAN_YEARS).mean())
    ours = engine.bundle.table(f"models/{model}/states").set_index(estimates.KEY).yield_t_ha
    found = pd.DataFrame({"observed_t_ha": finals, "mean5_t_ha": mean5}).join(ours.rename("ours_t_ha"))
    return _whole_years(engine, rows).join(found, on=estimates.KEY)


def _whole_years(engine: Engine, rows: pd.DataFrame) -> pd.DataFrame:
    """Seasons that make up a state's crop become one row, on their own areas. Other seasons stay as they are."""
    if rows.season.isna().all():
        return rows
    grown_ha = choices.available(engine).groupby(["state", "crop", "season"]).area_ha.sum()
    shares = (grown_ha / grown_ha.groupby(["state", "crop"]).transform("sum")).rename("share")
    rows = rows.join(shares, on=shares.index.names)
    is_whole = rows.season.isna()
    rows = rows[is_whole | ~is_whole.groupby([rows[key] for key in estimates.KEY]).transform("any")]
    weight = rows.area_ha.where(rows.groupby(estimates.KEY).year.transform("size") > 1, 1)
    years = rows.assign(weight=weight, produced=weight * rows.yours_t_ha).groupby(estimates.KEY)
    whole_t_ha = years.produced.transform("sum", skipna=False) / years.weight.transform("sum")
    is_covered = (years.share.transform("sum") >= WHOLE_YEAR_SHARE) & whole_t_ha.notna()
    rows = rows.assign(yours_t_ha=rows.yours_t_ha.mask(is_covered, whole_t_ha), season=rows.season.mask(is_covered))
    return rows.drop_duplicates([*estimates.KEY, "season"])
