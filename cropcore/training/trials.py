"""What every model's backtest shares: each year's cases at each gap and lead, and the size of error to expect."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from cropcore.arrays import Floats
from cropcore.features.inputs import Inputs
from cropcore.forecast.anchor import Anchor
from cropcore.forecast.areas import Areas
from cropcore.forecast.pipeline import Predictions
from cropcore.models.linear import Linear
from cropcore.training.seasons import FIRST_FOLD, Cases, Seasons
from cropcore.uncertainty.horizons import GAPS
from cropcore.uncertainty.spread import Spread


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
    def __init__(self, seasons: Seasons) -> None:
        self.seasons = seasons
        self.spread, self.of = cache(self._spread), cache(lambda fold: list(self._of(fold)))

    def _spread(self, fold: int) -> Spread:
        """Fitted to the linear model's errors, since it is too stiff to flatter itself on its training years."""
        examples, model = self.seasons.examples(fold), Linear(self.seasons.keys)
        model.fit(examples)
        error, weight = examples.ratio - model.predict(examples.inputs), np.sqrt(examples.weight)
        return Spread.fit(model.crops, examples.inputs, error, weight, examples.year < FIRST_FOLD)

    def _of(self, fold: int) -> Iterator[Trial]:
        every = self.seasons.tests(fold)
        for gap in GAPS:
            rows = slice(*np.searchsorted(every.gap, [gap, gap + 1]))
            if not len(cases := every[rows]):
                continue
            year, evidence, by_lead = fold - 1 + gap, self.seasons.evidence, self.seasons.drivers_by_lead(cases)
            spreads = [self.spread(fold).predict(Inputs.of(drivers)) for drivers in by_lead]
            plain = Anchor.of(cases.history, year, evidence.until(year, gap), self.seasons.effects(fold))
            knowing = plain.with_estimates(evidence.until(year, gap, with_estimate=True).estimates)
            for lead, anchor in (*((lead, plain) for lead in range(len(by_lead))), (0, knowing)):
                areas = anchor.areas(by_lead[lead].weather)
                at_baseline = Predictions.of(by_lead[lead], spreads[lead], areas.series_ha)
                yield Trial(year, gap, lead, anchor is knowing, rows, cases, anchor, areas, at_baseline)
