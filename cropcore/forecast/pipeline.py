"""The stages of every forecast, live or backtested: drivers → model → bias → shrinkage → anchor → distribution."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cropcore.arrays import Floats, Ints, Names, Rows, positions
from cropcore.catalog import crops, districts
from cropcore.evidence.estimates import FINAL
from cropcore.features.drivers import Drivers
from cropcore.features.history import Histories
from cropcore.forecast.anchor import FORECAST, Anchor
from cropcore.forecast.areas import Areas
from cropcore.forecast.states import StateForecasts
from cropcore.uncertainty import horizons
from cropcore.uncertainty.calibration import WITH_ESTIMATE, Calibration
from cropcore.uncertainty.distribution import Distribution, Ties

# A spread is about a 90% half-width, which is this many standard errors.
SPREAD_PER_STANDARD_ERROR = 1.645


@dataclass(frozen=True, eq=False)
class Predictions(Rows):
    """Yields and areas as expected at the time, and the size of error to expect in them."""

    history: Histories
    lead: Floats
    gap_years: Ints  # since the records end, whether or not the series itself has one in their last year
    area_ha: Floats
    yield_t_ha: Floats
    spread: Floats  # [row, (down, up)], as `conformal.scores` takes it
    area_spread: Floats
    ties: Ties
    weather_factor: Floats  # by which the weather known so far has multiplied the yield; 1 in a stored backtest
    unanchored_t_ha: Floats  # the yield before the states' estimates moved it; NaN in a stored backtest
    basis: Names  # whether the state's figure is a forecast, or rests on an advance or a final estimate

    @classmethod
    def of(cls, drivers: Drivers, spreads: Floats, anchor: Anchor, areas: Areas) -> Self:
        """At the baseline, with what a `Spread` says of the drivers."""
        history = drivers.history
        spread = np.hypot(spreads[:, :2], SPREAD_PER_STANDARD_ERROR * history.borrowing_error[:, None])
        return cls(
            history=history,
            lead=horizons.lead(drivers.weather),
            gap_years=drivers.year - history.known_through,
            area_ha=areas.series_ha,
            yield_t_ha=history.baseline_t_ha,
            spread=spread.astype(np.float32),
            area_spread=spreads[:, 2:] * np.isnan(anchor.reported_ha)[:, None],
            ties=Ties.none(len(history)),
            weather_factor=np.ones(len(history)),
            unanchored_t_ha=history.baseline_t_ha,
            basis=np.full(len(history), FORECAST),
        )

    def with_ratio(self, ratio: Floats) -> Self:
        """With what a model says of the drivers."""
        return replace(self, yield_t_ha=self.history.baseline_t_ha * ratio)

    def times(self, factor: Floats) -> Self:
        return replace(self, yield_t_ha=self.yield_t_ha * factor)

    def bias(self, calibration: Calibration, lead: Floats | None = None) -> Floats:
        """The factor that takes it out, at their own lead or another."""
        return calibration.bias_at(self.history.crop, self.lead if lead is None else lead, self.gap_years)

    def shrinkage(self, calibration: Calibration) -> Floats:
        """The factor that draws them towards the five-year mean, where it has done better in the state."""
        crop, state = positions(calibration.crop, self.history.crop), districts.state_numbers()[self.history.district]
        return 1 + calibration.naive_weight[crop, state] * (self.history.recent.mean5_t_ha / self.yield_t_ha - 1)

    def at_lead(self, lead: Floats, calibration: Calibration) -> Self:
        """Unbiased predictions, once more or less of their weather is known."""
        if np.array_equal(lead, self.lead):
            return self
        return replace(self.times(self.bias(calibration, lead) / self.bias(calibration)), lead=lead)


def anchored(
    raw: Predictions, normal_ratio: Floats, calibration: Calibration, anchor: Anchor, areas: Areas
) -> tuple[Predictions, StateForecasts]:
    """A model's predictions without their bias, and moved to the states' estimates. `normal_ratio` is what the model
    says of normal weather. The bias of a lead belongs to the weather, which is worse on average than normal weather.
    """
    unbiased = raw.times(raw.bias(calibration))
    normal_t_ha = raw.with_ratio(normal_ratio).yield_t_ha * raw.bias(calibration, np.zeros(len(raw)))
    shrinkage = unbiased.shrinkage(calibration)
    raw = replace(raw, unanchored_t_ha=unbiased.yield_t_ha * shrinkage)
    yield_t_ha, states = anchor.yields(raw.unanchored_t_ha, normal_t_ha * shrinkage, raw.lead, areas)
    weather_factor = raw.yield_t_ha / raw.with_ratio(normal_ratio).yield_t_ha
    return replace(raw, yield_t_ha=yield_t_ha, weather_factor=weather_factor, basis=anchor.basis[anchor.group]), states


def distribution(predictions: Predictions, calibration: Calibration) -> Distribution:
    history, is_final = predictions.history, predictions.basis == FINAL
    # Most rows share their crop and horizon, so each is looked up once.
    names, crop_number = np.unique(history.crop, return_inverse=True)
    horizon = ((2 * crop_number + is_final) * 100 + predictions.gap_years) * len(horizons.LEADS) + predictions.lead
    _, first, group = np.unique(horizon, return_index=True, return_inverse=True)
    lead, gap_years = predictions.lead[first], predictions.gap_years[first]
    calibrated_as = history.crop[first] + np.where(is_final[first], WITH_ESTIMATE, "")
    return Distribution(
        district=history.district,
        centre_t_ha=predictions.yield_t_ha,
        spread=predictions.spread,
        ceiling_t_ha=np.array([crops.by_key(name).ceiling_t_ha for name in names.tolist()])[crop_number],
        area_ha=predictions.area_ha,
        area_spread=predictions.area_spread,
        ties=predictions.ties,
        group=group,
        crop=history.crop[first],
        quantiles=calibration.quantiles_at(calibrated_as, lead, gap_years),
        sharing=calibration.sharing_at(calibrated_as, lead, gap_years),
    )
