"""How good a backtest was, by the benchmark's definitions, in each grouping that the pages show."""

import numpy as np
import pandas as pd

from cropcore.catalog import crops
from cropcore.training.backtest import LEVEL, Backtest
from cropcore.uncertainty import conformal
from cropcore.uncertainty.calibration import FIRST_TEST_YEAR

KEYS = ["lead", "gap", "crop_index", "state", "district_index", "year"]
AT_HARVEST = (["state"], ["year"], ["state", "year"])
REFERENCE_YEARS = 4
# A group of fewer cases would give away the records themselves.
MIN_CASES = 3
MAIN_CROPS = [crop.index for crop in crops.table() if crop.is_default]


def table(backtest: Backtest, mean5: Backtest, trend: Backtest) -> pd.DataFrame:
    """One row a group. A key that is missing means all: no `crop_index` is the twelve crops in their main seasons,
    with each score the mean of theirs. Only `lead` 0 and `gap` 1 are broken down by place and year."""
    terms = _terms(backtest.rows, mean5.rows, trend.rows)
    tested = terms[terms.observed.notna() & (terms.year >= FIRST_TEST_YEAR)]
    scored = tested[tested.is_scored]
    at_harvest = scored[(scored.lead == 0) & (scored.gap == 1)]
    parts = [_by_crop_and_overall(scored, ["lead", "gap"])]
    parts += [_by_crop_and_overall(at_harvest, ["lead", "gap", *by]) for by in AT_HARVEST]
    parts.append(_scores(tested[(tested.lead == 0) & (tested.gap == 1)], ["lead", "gap", "district_index"]))
    rows = pd.concat(parts, ignore_index=True).query("cases >= @MIN_CASES")
    scores = [name for name in rows if name not in (*KEYS, "cases")]
    types = dict.fromkeys(KEYS, "Int16") | {"state": "str", "cases": "int32"} | dict.fromkeys(scores, "float32")
    return rows.astype(types)[[*KEYS, "cases", *scores]].reset_index(drop=True)


def total_coverage(backtest: Backtest) -> pd.DataFrame:
    groups = backtest.totals.groupby(["lead", "gap", "is_national"]).covered
    return pd.DataFrame({"cases": groups.size(), "coverage_pct": 100 * groups.mean()}).reset_index()


def _terms(rows: pd.DataFrame, mean5: pd.DataFrame, trend: pd.DataFrame) -> pd.DataFrame:
    """What each case adds to each score. The three tables hold the same rows in the same order."""
    rows, mean5, trend = (each.reset_index(drop=True) for each in (rows, mean5, trend))
    observed, margin = rows.observed_t_ha, _reference_margins(mean5)
    return rows[[*KEYS, "is_scored"]].assign(
        observed=observed,
        squared=rows.error_t_ha**2,
        squared_mean5=mean5.error_t_ha**2,
        squared_trend=trend.error_t_ha**2,
        absolute=rows.error_t_ha.abs(),
        relative=rows.error_t_ha.abs() / observed,
        error=rows.error_t_ha,
        covered=observed.between(rows.lower_t_ha, rows.upper_t_ha),
        constant_covered=observed.between(rows.constant_lower_t_ha, rows.constant_upper_t_ha),
        width=rows.upper_t_ha - rows.lower_t_ha,
        constant_width=rows.constant_upper_t_ha - rows.constant_lower_t_ha,
        winkler=_winkler(observed, rows.lower_t_ha, rows.upper_t_ha),
        reference_winkler=_winkler(observed, (mean5.yield_t_ha - margin).clip(lower=0), mean5.yield_t_ha + margin),
    )


def _reference_margins(mean5: pd.DataFrame) -> pd.Series:
    """The half-width of the five-year mean's constant band, from the last four years."""
    margins = np.full(len(mean5), np.nan)
    year, size, scored = mean5.year.to_numpy(), mean5.error_t_ha.abs().to_numpy(), mean5.is_scored.to_numpy()
    for group in mean5.groupby(["lead", "gap", "crop_index"]).indices.values():
        for test_year in range(FIRST_TEST_YEAR, year.max() + 1):
            earlier = group[scored[group] & (year[group] < test_year) & (year[group] >= test_year - REFERENCE_YEARS)]
            margins[group[year[group] == test_year]] = conformal.quantile(size[earlier], LEVEL / 100)
    return pd.Series(margins).replace(np.inf, np.nan)


def _winkler(observed: pd.Series, lower: pd.Series, upper: pd.Series) -> pd.Series:
    miss = (lower - observed).clip(lower=0) + (observed - upper).clip(lower=0)
    return upper - lower + 2 / (1 - LEVEL / 100) * miss


def _scores(terms: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups = terms.groupby([*by, "crop_index"], observed=True)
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
    by_crop = _scores(terms, by)
    main = by_crop[by_crop.crop_index.isin(MAIN_CROPS)]
    # Tonnes of cane and of lint do not average, and coverage is a share of all cases.
    means = [name for name in main.columns.drop([*by, "crop_index", "cases"]) if not name.endswith("_t_ha")]
    pooled = terms[terms.crop_index.isin(MAIN_CROPS)].groupby(by, observed=True)
    overall = main[main.cases >= MIN_CASES].groupby(by, observed=True)[means].mean()
    overall = overall.assign(
        cases=pooled.size(),
        coverage_pct=100 * pooled.covered.mean(),
        constant_coverage_pct=100 * pooled.constant_covered.mean(),
    )
    return pd.concat([by_crop, overall.reset_index()])
