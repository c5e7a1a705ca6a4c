"""How good a backtest was, by the benchmark's definitions, in each grouping that the pages show."""

from dataclasses import replace

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import crops, districts
from cropcore.forecast.query import DEFAULT_LEVEL
from cropcore.training.backtest import Backtest
from cropcore.training.results import Result
from cropcore.uncertainty import conformal, totals
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR
from cropcore.uncertainty.horizons import USUAL_GAP

KEYS = ["lead", "gap", "crop", "state", "district_code", "year"]
BREAKDOWNS = (["state"], ["year"], ["state", "year"])
REFERENCE_YEARS = 4
# A group of fewer cases would give away the records themselves.
MIN_CASES = 3
TOTAL_KEYS, TOTAL_DRAWS = ["lead", "gap", "is_national"], (200, 400)


def table(backtest: Backtest, mean5: Backtest, trend: Backtest) -> pd.DataFrame:
    """One row a group of `KEYS`, where a missing key means all. Without a crop, a row covers each crop in its main
    season, each score the mean of theirs. Only `lead` 0 is broken down: by state and year at gaps of 1 and 3, and
    by district at 1."""
    results = zip(backtest.results, mean5.results, trend.results, strict=True)
    terms = [_terms(own, mean, line, mean5) for own, mean, line in results if own.trial.year >= FIRST_TEST_YEAR]
    tested = pd.concat(terms, ignore_index=True)
    scored, at_harvest = tested[tested.is_scored], tested[(tested.lead == 0) & (tested.gap == 1)]
    parts = [_by_crop_and_overall(scored, ["lead", "gap"]), _scores(at_harvest, ["lead", "gap", "district_code"])]
    broken_down = scored[(scored.lead == 0) & scored.gap.isin([1, USUAL_GAP])]
    parts += [_by_crop_and_overall(broken_down, ["lead", "gap", *by]) for by in BREAKDOWNS]
    rows = pd.concat(parts, ignore_index=True).query("cases >= @MIN_CASES")
    scores = [name for name in rows if name not in (*KEYS, "cases")]
    rows[scores] = rows[scores].clip(*np.finfo(np.float16).max * np.array([-1, 1])).astype("float16")
    types = dict.fromkeys(KEYS, "Int16") | {"crop": "str", "state": "str", "cases": "int32"}
    return rows.astype(types)[[*KEYS, "cases", *scores]].reset_index(drop=True)


def total_coverage(backtest: Backtest, is_default: bool) -> pd.DataFrame:
    """How often the band of a crop's production in a state, and in India, held the sum of the districts' records.
    Drawing is slow, so only the default model is checked beyond the first horizon: at each lead of the usual gap."""
    rows = pd.concat(
        total_bands(each, TOTAL_DRAWS[is_default])
        for each in backtest.results
        if each.trial.year >= FIRST_TEST_YEAR
        and ((each.trial.lead, each.trial.gap) == (0, 1) or (is_default and each.trial.gap == USUAL_GAP))
    )
    groups = rows.assign(held=rows.observed_t.between(rows.lower_t, rows.upper_t)).groupby(TOTAL_KEYS).held
    return pd.DataFrame({"cases": groups.size(), "coverage_pct": 100 * groups.mean()}).reset_index()


def total_bands(result: Result, count: int) -> pd.DataFrame:
    """One row for each crop in each state, and in India."""
    # A copy, so that its tables of outcomes do not stay in memory.
    found, cases, rows = replace(result.distribution), result.trial.cases, result.is_summed
    drawn_t = found.draws(count, result.trial.year, rows, fixed_area=np.zeros(len(rows), bool)).production_t
    figures_t = [cases.observed_ha * cases.observed_t_ha, found.area_ha * found.centre_t_ha]
    by_state = pd.DataFrame(np.column_stack([*(each[rows] for each in figures_t), drawn_t]))
    by_state = by_state.groupby([result.crop[rows], found.state[rows]]).sum()
    sums = np.vstack([by_state, by_state.groupby(level=0).sum()])
    lower_t, upper_t = totals.band(sums[:, 2:], sums[:, 1], DEFAULT_LEVEL)
    keys = {"lead": result.trial.lead, "gap": result.trial.gap, "is_national": np.arange(len(sums)) >= len(by_state)}
    return pd.DataFrame(keys | {"observed_t": sums[:, 0], "lower_t": lower_t, "upper_t": upper_t})


def _terms(own: Result, mean5: Result, trend: Result, all_of_mean5: Backtest) -> pd.DataFrame:
    """What each observed case adds to each score."""
    trial, error, observed = own.trial, own.error_t_ha, own.trial.cases.observed_t_ha
    (lower, upper), (low, high) = (own.distribution.band_t_ha(DEFAULT_LEVEL, constant) for constant in (False, True))
    mean5_t_ha, margin = mean5.distribution.centre_t_ha, _reference_margins(mean5, all_of_mean5)[own.crop]
    columns = {
        "lead": trial.lead,
        "gap": trial.gap,
        "crop": pd.Categorical.from_codes(own.crop, own.keys),
        "state": pd.Categorical.from_codes(own.distribution.state, districts.states()),
        "district_code": districts.table().index[trial.cases.history.district],
        "year": trial.year,
        "is_scored": trial.cases.is_scored,
        "observed": observed,
        "squared": error**2,
        "squared_mean5": mean5.error_t_ha**2,
        "squared_trend": trend.error_t_ha**2,
        "absolute": np.abs(error),
        "relative": np.abs(error) / observed,
        "error": error,
        "covered": (lower <= observed) & (observed <= upper),
        "constant_covered": (low <= observed) & (observed <= high),
        "width": upper - lower,
        "constant_width": high - low,
        "winkler": _winkler(observed, lower, upper),
        "reference_winkler": _winkler(observed, np.maximum(mean5_t_ha - margin, 0), mean5_t_ha + margin),
    }
    return pd.DataFrame(columns)[own.is_observed]


def _reference_margins(result: Result, mean5: Backtest) -> Floats:
    """By crop, the half-width of the five-year mean's constant band, from the last four years on record."""
    trial = result.trial
    years = range(trial.year - trial.gap + 1 - REFERENCE_YEARS, trial.year - trial.gap + 1)
    earlier = [r for r in mean5.results if (r.trial.lead, r.trial.gap) == (0, trial.gap) and r.trial.year in years]
    crop = np.concatenate([[], *(each.crop[each.trial.cases.is_scored] for each in earlier)])
    size = np.abs(np.concatenate([[], *(each.error_t_ha[each.trial.cases.is_scored] for each in earlier)]))
    margins = np.array([conformal.margins(size[crop == own])[DEFAULT_LEVEL] for own in range(len(result.keys))])
    return np.where(np.isfinite(margins), margins, np.nan)


def _winkler(observed: Floats, lower: Floats, upper: Floats) -> Floats:
    miss = np.maximum(lower - observed, 0) + np.maximum(observed - upper, 0)
    return upper - lower + 2 / (1 - DEFAULT_LEVEL / 100) * miss


def _scores(terms: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups = terms.groupby([*by, "crop"], observed=True)
    mean, observed = groups[list(terms.columns.drop(KEYS))].mean(), groups["observed"]
    scores = {
        "cases": groups.size(),
        "skill_pct": 100 * (1 - np.sqrt(mean.squared / np.minimum(mean.squared_mean5, mean.squared_trend))),
        "skill_over_mean5_pct": 100 * (1 - np.sqrt(mean.squared / mean.squared_mean5)),
        "interval_skill_pct": 100 * (1 - mean.winkler / mean.reference_winkler),
        "rmse_t_ha": np.sqrt(mean.squared),
        "mae_t_ha": mean.absolute,
        "bias_t_ha": -mean.error,
        "mape_pct": 100 * mean.relative,
        "r2": 1 - mean.squared / observed.var(ddof=0),
        "coverage_pct": 100 * mean.covered,
        "width_t_ha": mean.width,
        "pinaw": mean.width / (observed.max() - observed.min()),
        "constant_coverage_pct": 100 * mean.constant_covered,
        "constant_width_t_ha": mean.constant_width,
    }
    return pd.DataFrame(scores).replace([np.inf, -np.inf], np.nan).reset_index()


def _by_crop_and_overall(terms: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    by_crop, main_crops = _scores(terms, by), [crop.key for crop in crops.table() if crop.is_default]
    main = by_crop[by_crop.crop.isin(main_crops)]
    # Tonnes of cane and of lint do not average, and coverage is a share of all cases.
    means = [name for name in main.columns.drop([*by, "crop", "cases"]) if not name.endswith("_t_ha")]
    pooled = terms[terms.crop.isin(main_crops)].groupby(by, observed=True)
    overall = main[main.cases >= MIN_CASES].groupby(by, observed=True)[means].mean()
    overall = overall.assign(
        cases=pooled.size(),
        coverage_pct=100 * pooled.covered.mean(),
        constant_coverage_pct=100 * pooled.constant_covered.mean(),
    )
    return pd.concat([by_crop, overall.reset_index()])
