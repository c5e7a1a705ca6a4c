"""What every model's backtest shares: each year's cases at each gap and lead, and the size of error to expect."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cropcore.arrays import Floats, positions
from cropcore.evidence.estimates import FINAL
from cropcore.features.inputs import Inputs
from cropcore.forecast.anchor import Anchor
from cropcore.forecast.areas import Areas
from cropcore.forecast.pipeline import Predictions
from cropcore.training.folds import Folds
from cropcore.training.seasons import (
    FIRST_FOLD,
    FIRST_TRAINING_YEAR,
    FULL_WEIGHT_HA,
    LONG_GAP_WEIGHT,
    SETTLED_RECORDS,
    Cases,
)
from cropcore.training.spreads import Errors, SpreadFitter
from cropcore.uncertainty import spread
from cropcore.uncertainty.horizons import GAPS

# Whose errors the spread is fitted to. It is quick, and too stiff to flatter itself on the years before the first fold.
REFERENCE = "linear"
# The horizons other than the first lend one row in this many.
SAMPLE_EVERY = 7
# A published yield this far from the cleaned one is a slip, and no error of the forecast's.
SLIP = 0.5


@dataclass(frozen=True, eq=False)
class Trial:
    """One year, forecast at one gap and lead, and at harvest also with the state's estimate for it.
    `rows` are its cases' among the fold's."""

    year: int
    gap: int
    lead: int
    with_estimate: bool
    rows: slice
    cases: Cases
    anchor: Anchor
    areas: Areas
    at_baseline: Predictions

    def predictions(self, ratios: Floats) -> Predictions:
        """From a model's [lead, row of the fold]."""
        return self.at_baseline.with_ratio(ratios[self.lead, self.rows])


class Trials:
    """`of` and `spreads` are by fold. A fold's spread is fitted to the errors that were known by then."""

    def __init__(self, folds: Folds) -> None:
        folds.run([REFERENCE])
        self.folds, self.seasons = folds, folds.seasons
        self.of: dict[int, list[Trial]] = {}
        self.spreads: dict[int, spread.Spread] = {}
        fitter, waiting = SpreadFitter(np.array(self.seasons.keys)), list(self._before_first_fold())
        for fold in range(FIRST_TRAINING_YEAR, self.seasons.folds[-1] + 1):
            latest = None
            for _, gap, is_first, errors in filter(lambda each: each[0] == fold - 1, waiting):
                fitter.learn(errors, made_in=fold - gap)
                latest = errors if is_first else latest
            fitter.begin(fold, latest)
            if fold in self.seasons.folds:
                self.spreads[fold], self.of[fold] = fitter.fit(), []
                for trial, columns in self._trials(fold):
                    self.of[fold].append(trial)
                    if trial.lead == 0:
                        waiting.append(self._out_of_time(trial, columns))

    def _trials(self, fold: int) -> Iterator[tuple[Trial, Floats]]:
        """Each with its `spread.design`."""
        every = self.seasons.tests(fold)
        for gap in GAPS:
            rows = slice(*np.searchsorted(every.gap, [gap, gap + 1]))
            if not len(cases := every[rows]):
                continue
            year, evidence, by_lead = fold - 1 + gap, self.seasons.evidence, self.seasons.drivers_by_lead(cases)
            inputs, history = list(map(Inputs.of, by_lead)), cases.history
            plain = Anchor.of(history, year, evidence.until(year, gap), self.seasons.effects(fold))
            knowing = plain.with_estimates(evidence.until(year, gap, with_estimate=True).estimates)
            for lead, anchor in (*((lead, plain) for lead in range(len(by_lead))), (0, knowing)):
                areas = anchor.areas(by_lead[lead].weather)
                columns = spread.design(inputs[lead], anchor.basis[anchor.group] == FINAL)
                spreads = self.spreads[fold].predict(columns, history.crop, history.district)
                at_baseline = Predictions.of(by_lead[lead], spreads, anchor, areas)
                yield Trial(year, gap, lead, anchor is knowing, rows, cases, anchor, areas, at_baseline), columns

    def _before_first_fold(self) -> Iterator[tuple[int, int, bool, Errors]]:
        """As `_out_of_time`, from the reference's own training rows."""
        cases, inputs = self.seasons.training_cases(FIRST_FOLD), self.seasons.examples(FIRST_FOLD).inputs
        yield_t_ha = cases.history.baseline_t_ha * self.folds.model(REFERENCE, FIRST_FOLD).predict(inputs)
        forecasts = np.column_stack([yield_t_ha, cases.history.recent.last_area_ha])
        columns = spread.design(inputs, np.zeros(len(cases), bool))
        for year, gap in np.unique([cases.year, cases.gap], axis=1).T.tolist():
            rows = (cases.year == year) & (cases.gap == gap)
            yield year, gap, gap == 1, self._errors(cases[rows], columns[rows], forecasts[rows])

    def _out_of_time(self, trial: Trial, columns: Floats) -> tuple[int, int, bool, Errors]:
        """The year, the gap, whether it is the first horizon, and the reference's errors."""
        ratios = self.folds.ratios(REFERENCE, trial.year + 1 - trial.gap)[:, trial.rows]
        raw_t_ha, normal_t_ha = trial.cases.history.baseline_t_ha * ratios[[0, -1]]
        yield_t_ha, _ = trial.anchor.yields(raw_t_ha, normal_t_ha, trial.at_baseline.lead, trial.areas)
        errors = self._errors(trial.cases, columns, np.column_stack([yield_t_ha, trial.areas.series_ha]))
        is_first = trial.gap == 1 and not trial.with_estimate
        return (
            trial.year,
            trial.gap,
            is_first,
            errors if is_first else errors[trial.year % SAMPLE_EVERY :: SAMPLE_EVERY],
        )

    def _errors(self, cases: Cases, columns: Floats, forecasts: Floats) -> Errors:
        """`forecasts` is [row, (yield, area)]. A yield counts by its size within its crop, an area by its own."""
        is_slip = np.abs(cases.observed_t_ha / cases.target_t_ha - 1) > SLIP
        outcomes = np.column_stack([np.where(is_slip, cases.target_t_ha, cases.observed_t_ha), cases.observed_ha])
        rows = np.isfinite(outcomes).all(axis=1) & (forecasts > 0).all(axis=1)
        cases, ratio, area_ha = cases[rows], outcomes[rows] / forecasts[rows], forecasts[rows, 1]
        crop, baseline_t_ha = positions(self.seasons.keys, cases.history.crop), cases.history.baseline_t_ha
        size = np.minimum(baseline_t_ha * np.bincount(crop)[crop] / np.bincount(crop, baseline_t_ha)[crop], 3)
        trust = np.where(cases.history.record_count < SETTLED_RECORDS, 0.4, 1) * np.where(
            cases.gap > 1, LONG_GAP_WEIGHT, 1
        )
        weight = np.column_stack(
            [size * np.sqrt(trust * np.minimum(cases.observed_ha / FULL_WEIGHT_HA, 1)), np.sqrt(area_ha)]
        )
        return Errors(crop, cases.history.district, columns[rows], ratio, weight, cases.observed_ha)
