"""From each fold's raw forecasts to calibrated ones. Every step for a year uses only the years before it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats
from cropcore.catalog import crops, districts
from cropcore.models.linear import Linear
from cropcore.training.folds import inputs_by_lead
from cropcore.training.seasons import FIRST_FOLD, Seasons, is_scored
from cropcore.uncertainty import calibration, conformal, totals
from cropcore.uncertainty.calibration import (
    FIRST_TEST_YEAR,
    KINDS,
    MANY_YEARS,
    RECENT_YEARS,
    SCALED,
    TOTALS,
    Calibration,
)
from cropcore.uncertainty.horizons import GAPS, LEADS
from cropcore.uncertainty.spread import Spread

LEVEL = 90
# A bias measured on this many years is half believed.
BIAS_PRIOR_YEARS = 2
CEILINGS_T_HA = np.array([crop.ceiling_t_ha for crop in crops.table()])


@dataclass(frozen=True, eq=False)
class Trials:
    """What all models' backtests share: the rows, their outcomes and the expected size of their errors."""

    seasons: Seasons

    @cached_property
    def rows(self) -> pd.DataFrame:
        rows = self.seasons.tests()
        return rows[["crop_index", "district_index", "year", "gap", "baseline_t_ha", "observed_t_ha"]].assign(
            state=pd.Categorical(districts.table().state.to_numpy()[rows.district_index]),
            area_ha=rows.observed_ha,
            is_scored=is_scored(rows),
        )

    @cached_property
    def spread_models(self) -> dict[int, Spread]:
        """Fitted to the linear model's errors, since it is too stiff to flatter itself on its training years."""
        fitted = {}
        for fold in self.seasons.folds:
            examples, model = self.seasons.examples(fold), Linear()
            model.fit(examples)
            error = examples.ratio - model.predict(examples.inputs)
            fitted[fold] = Spread.fit(examples.inputs, error, np.sqrt(examples.weight), examples.year < FIRST_FOLD)
        return fitted

    @cached_property
    def spread_t_ha(self) -> Floats:
        """[lead, row, (down, up)]"""
        parts = []
        for fold in self.seasons.folds[:-1]:
            cases, model = self.seasons.tests(fold), self.spread_models[fold]
            shares = [model.predict(each) for each in inputs_by_lead(self.seasons, cases)]
            parts.append(np.array(shares) * cases.baseline_t_ha.to_numpy()[:, None])
        return np.concatenate(parts, axis=1).astype(np.float32)

    @cached_property
    def regions(self) -> pd.DataFrame:
        """Each state's and India's backtested totals: `members` (rows), and `spread_t` [lead, (down, up)]."""
        known = self.rows[self.rows.observed_t_ha.notna()]
        area_ha, state = self.rows.area_ha.to_numpy(), self.rows.state.cat.codes.to_numpy()
        found = []
        for by in (["gap", "year", "crop_index", "state"], ["gap", "year", "crop_index"]):
            for (gap, year, *_), positions in known.groupby(by, observed=True).indices.items():
                members = known.index.to_numpy()[positions]
                tonnes = self.spread_t_ha[:, members] * area_ha[members, None]
                spread_t = totals.spread(tonnes.transpose(1, 0, 2).reshape(len(members), -1), state[members])
                found.append((gap, year, len(by) == 3, members, spread_t.reshape(len(LEADS), 2)))
        return pd.DataFrame(found, columns=["gap", "year", "is_national", "members", "spread_t"])


@dataclass(frozen=True, eq=False)
class Backtest:
    """`rows` has each of `Trials.rows` at each `lead`, with `yield_t_ha`, `score` and its 90% bands.
    `totals` says whether each state's and India's total was `covered`."""

    rows: pd.DataFrame
    totals: pd.DataFrame
    calibration: Calibration


def calibrate(trials: Trials, ratios: Floats, correct_bias: bool) -> Backtest:
    rows, last_year = trials.rows, trials.seasons.last_year
    raw_t_ha = ratios * rows.baseline_t_ha.to_numpy(np.float32)
    reference = _full_information(rows, raw_t_ha[0])
    bias = np.ones((len(LEADS), len(GAPS), TOTALS), np.float32)
    years = last_year + 2 - FIRST_TEST_YEAR
    ladders = np.zeros((len(KINDS), len(LEADS), len(GAPS), years, TOTALS + 1, conformal.STEPS - 1))
    tables, total_tables = [], []
    for lead, gap in np.ndindex(bias.shape[:2]):
        chosen = (rows.gap == GAPS[gap]).to_numpy()
        table, spread = (
            rows[chosen].assign(lead=lead, yield_t_ha=raw_t_ha[lead, chosen]),
            trials.spread_t_ha[lead, chosen],
        )
        if correct_bias:
            by_year = _bias(table, reference[chosen], last_year + 1)
            table["yield_t_ha"] *= by_year[table.year - table.year.min(), table.crop_index]
            bias[lead, gap] = by_year[-1]
        table["error_t_ha"] = table.observed_t_ha - table.yield_t_ha
        table["score"] = conformal.scores(table.error_t_ha.to_numpy(), spread).astype(np.float16).astype(np.float32)
        regions = _total_scores(trials, table, lead, GAPS[gap])
        span = MANY_YEARS if lead else RECENT_YEARS
        ladders[:, lead, gap] = _ladders(table.dropna(subset="score"), regions, last_year + 1, span)
        tables.append(_with_bands(table, spread, ladders[:, lead, gap]))
        total_tables.append(_with_coverage(regions, ladders[SCALED, lead, gap, :, TOTALS]))
    fitted = Calibration(bias, ladders[:, :, :, -1].astype(np.float16), ladders[:, 0, 0, :-1].astype(np.float16))
    return Backtest(pd.concat(tables), pd.concat(total_tables), fitted)


def _full_information(rows: pd.DataFrame, at_harvest_t_ha: Floats) -> Floats:
    """For each row, the forecast of the same season at harvest with last year's records."""
    key = ["crop_index", "district_index", "year"]
    best = rows[key].assign(best=at_harvest_t_ha)[rows.gap == 1]
    return rows[key].merge(best, how="left").best.to_numpy()


def _bias(table: pd.DataFrame, reference: Floats, final_year: int) -> Floats:
    """[year from the table's first to `final_year`, crop]: how far earlier forecasts at this horizon stood from the
    full-information ones. Those carry the same signal as the records, with much less noise."""
    sums = np.zeros((2, final_year + 1 - table.year.min(), TOTALS))
    scored = table.is_scored.to_numpy()
    cells = (table.year[scored] + 1 - table.year.min(), table.crop_index[scored])
    for total, values in zip(sums, (reference, table.yield_t_ha.to_numpy()), strict=True):
        np.add.at(total, cells, values[scored])
    (wanted, given), years = sums.cumsum(axis=1), (sums[0] > 0).cumsum(axis=0)
    return 1 + (wanted - given) / np.maximum(given, 1e-9) * years / (years + BIAS_PRIOR_YEARS)


def _total_scores(trials: Trials, table: pd.DataFrame, lead: int, gap: int) -> pd.DataFrame:
    regions = trials.regions[trials.regions.gap == gap]
    error_t = (table.error_t_ha * table.area_ha).reindex(trials.rows.index).to_numpy()
    errors = np.array([error_t[members].sum() for members in regions.members])
    score = conformal.scores(errors, np.stack(regions.spread_t)[:, lead])
    return regions[["gap", "year", "is_national"]].assign(lead=lead, score=score)


def _ladders(known: pd.DataFrame, regions: pd.DataFrame, final_year: int, span: int) -> Floats:
    """[kind, year - FIRST_TEST_YEAR, crop then totals, rung], in the precision that a bundle keeps."""
    by_year = []
    for year in range(FIRST_TEST_YEAR, final_year + 1):
        earlier = known[calibration.calibrates(known.year.to_numpy(), year, span)]
        score, error = earlier.score.to_numpy(), earlier.error_t_ha.to_numpy()
        of_crop: list[Bools] = list(earlier.crop_index.to_numpy() == np.arange(TOTALS)[:, None])
        total = regions.score[calibration.calibrates(regions.year.to_numpy(), year, MANY_YEARS)].to_numpy()
        scores = [*(calibration.own_or_pooled(score, is_own) for is_own in of_crop), total]
        errors = [*(error[is_own] for is_own in of_crop), total]
        symmetric, signed = conformal.symmetric_ladder, conformal.signed_ladder
        by_year.append([list(map(symmetric, scores)), list(map(symmetric, errors)), list(map(signed, scores))])
    return np.swapaxes(by_year, 0, 1).astype(np.float16).astype(float)


def _with_bands(table: pd.DataFrame, spread: Floats, ladders: Floats) -> pd.DataFrame:
    forecast, ceiling = table.yield_t_ha.to_numpy(), CEILINGS_T_HA[table.crop_index, None]
    scaled, constant, _ = ladders[:, np.maximum(table.year - FIRST_TEST_YEAR, 0), table.crop_index]
    lower, upper = conformal.band(forecast, spread, scaled, LEVEL, ceiling)
    low, high = conformal.band(forecast, np.ones_like(spread), constant, LEVEL, ceiling)
    return table.assign(lower_t_ha=lower, upper_t_ha=upper, constant_lower_t_ha=low, constant_upper_t_ha=high)


def _with_coverage(regions: pd.DataFrame, ladders: Floats) -> pd.DataFrame:
    tested = regions[regions.year >= FIRST_TEST_YEAR]
    low, high = ladders[tested.year - FIRST_TEST_YEAR][:, list(conformal.rungs(LEVEL))].T
    return tested.assign(covered=tested.score.between(low, high))
