"""What a district's earlier records, and its neighbours', lead one to expect."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from cropcore.arrays import Bools, Floats, Ints, Names, Rows, positions
from cropcore.catalog import districts
from cropcore.features.averages import decayed_mean, latest_first, line, robust_mean, volatility
from cropcore.features.effects import Effects
from cropcore.features.panel import Panel
from cropcore.features.recent import Recent

# Departures from the baseline, as shares of it.
OWN = (
    "last", "second_last", "third_last", "recent_mean", "long_mean", "median_of_3", "median_of_7",
    "best_of_6", "worst_of_6", "slope", "trend", "unadjusted_mean", "volatility", "area_growth",
)  # fmt: skip
NEARBY = ("last", "recent_mean", "trend", "volatility")
HISTORY = (
    *OWN,
    *(f"state_{name}" for name in OWN),
    *(f"nearby_{name}" for name in NEARBY),
    "recent_lead_on_state", "long_lead_on_state", "volatility_apart_from_state", "volatility_of_state",
    "gap_to_state", "gap_to_nearby", "gap_to_india", "log_area", "area_jump", "newness", "repeated",
)  # fmt: skip
BASELINE_DECAY = 0.78
NEARBY_KM = 70
ACROSS_BORDER = 0.15
CURRENT_YEARS = 4


@dataclass(frozen=True, eq=False)
class Histories(Rows):
    """One row a series: a crop's key and a district's position."""

    crop: Names
    district: Ints
    known_through: Ints  # the last year for which the district would have reported, had it grown the crop
    record_count: Ints
    recent: Recent
    baseline_t_ha: Floats
    features: Floats  # [row, HISTORY]
    irrigated_share: Floats
    fertiliser_kg_ha: Floats
    input_gains: Floats  # [row, (irrigation, fertiliser)]
    borrowing_error: Floats  # as a share of the baseline; 0 for a district that has its own records

    @classmethod
    def of(cls, panel: Panel, effects: Effects) -> Self:
        recent, restated = Recent.of(panel), effects.normal_weather_yields(panel)
        age = np.where(np.isfinite(restated), panel.years - recent.last_year[:, None], np.nan)
        count, latest = np.isfinite(age).sum(axis=1), latest_first(panel.yield_t_ha)
        # Years of a much smaller area say less about today's crop.
        area_weights = np.sqrt(np.minimum((panel.area_ha + 1) / (recent.last_area_ha[:, None] + 1), 1))
        baseline = robust_mean(restated, BASELINE_DECAY, area_weights)
        swing, years_behind = restated / baseline[:, None] - 1, np.median(recent.last_year) - recent.last_year

        features = _own_features(panel, swing, age, baseline)
        weight = _peer_weight(recent.last_area_ha) * 0.3 ** years_behind.clip(0, 5)
        features |= _peer_features(panel, features, swing, baseline, weight)
        features |= {"newness": 1 / count, "repeated": 1.0 * (np.abs(latest[:, 0] / latest[:, 1] - 1) < 0.005)}
        return cls(
            crop=np.full(len(panel), panel.crop.key),
            district=panel.district,
            known_through=np.maximum(recent.last_year, panel.evidence.usual_last_year(panel.crop)).astype(int),
            record_count=count,
            recent=recent,
            baseline_t_ha=baseline,
            features=np.nan_to_num(np.column_stack([features[name] for name in HISTORY])).clip(-1, 1.5).astype("f4"),
            irrigated_share=panel.irrigated_share[:, -1],
            fertiliser_kg_ha=panel.fertiliser_kg_ha[:, -1],
            input_gains=effects.input_gains[positions(effects.crops, np.full(len(panel), panel.crop.key))],
            borrowing_error=np.zeros(len(panel)),
        )

    @property
    def borrowed(self) -> Bools:
        return self.borrowing_error > 0

    @property
    def is_current(self) -> Bools:
        """Whether the crop is still grown there, as far as the records tell."""
        return self.recent.last_year > self.known_through - CURRENT_YEARS

    def feature(self, name: str) -> Floats:
        return self.features[:, HISTORY.index(name)]


def _own_features(panel: Panel, swing: Floats, age: Floats, baseline: Floats) -> dict[str, Floats]:
    latest, area_ha = latest_first(swing), latest_first(panel.area_ha) + 1
    level, slope = line(age, swing, decay=0.9, damping=3)
    return {
        "last": latest[:, 0],
        "second_last": latest[:, 1],
        "third_last": latest[:, 2],
        "recent_mean": decayed_mean(swing, 0.5),
        "long_mean": decayed_mean(swing, 0.92),
        "median_of_3": np.nanmedian(latest[:, :3], axis=1),
        "median_of_7": np.nanmedian(latest[:, :7], axis=1),
        "best_of_6": np.nanmax(latest[:, :6], axis=1),
        "worst_of_6": np.nanmin(latest[:, :6], axis=1),
        "slope": 5 * slope,
        "trend": level + slope,
        "unadjusted_mean": decayed_mean(panel.yield_t_ha, 0.75) / baseline - 1,
        "volatility": volatility(latest[:, ::-1]),
        "area_growth": np.log(area_ha[:, 0] / decayed_mean(panel.area_ha + 1, 0.75)),
        "area_jump": np.log(area_ha[:, 0] / area_ha[:, 1]),
        "log_area": np.log(area_ha[:, 0] / 1e4) / 4,
    }


def _peer_features(
    panel: Panel, own: dict[str, Floats], swing: Floats, baseline: Floats, weight: Floats
) -> dict[str, Floats]:
    """Districts share their shocks, and one that stands far from its peers tends to move back towards them."""
    state = districts.state_numbers()[panel.district]
    same_state = (state[:, None] == state).astype(float)
    nearness = np.exp(-districts.distances_km()[np.ix_(panel.district, panel.district)] / NEARBY_KM)
    nearness *= np.where(same_state, 1, ACROSS_BORDER) * (1 - np.eye(len(state)))

    def peer_mean(values: Floats, peers: Floats, prior_weight: float = 1e-9) -> Floats:
        return peers @ (weight * values) / (peers @ weight + prior_weight)

    bounded = {name: np.nan_to_num(own[name]).clip(-1, 1.5) for name in OWN}
    yearly_weight = np.nan_to_num(_peer_weight(panel.area_ha))
    with np.errstate(invalid="ignore"):
        state_swing = same_state @ (yearly_weight * np.nan_to_num(swing).clip(-1, 1)) / (same_state @ yearly_weight)
    lead, level = swing - state_swing, np.log(baseline)
    return {
        **{f"state_{name}": peer_mean(bounded[name], same_state) for name in OWN},
        **{f"nearby_{name}": peer_mean(bounded[name], nearness, 1e-3) for name in NEARBY},
        "recent_lead_on_state": decayed_mean(lead, 0.5),
        "long_lead_on_state": decayed_mean(lead, 0.9),
        "volatility_apart_from_state": decayed_mean(np.abs(lead), 0.85),
        "volatility_of_state": volatility(state_swing),
        "gap_to_state": peer_mean(level, same_state) - level * peer_mean(np.ones_like(level), same_state),
        "gap_to_nearby": peer_mean(level, nearness, 1e-3) - level * peer_mean(np.ones_like(level), nearness, 1e-3),
        "gap_to_india": np.average(level, weights=weight + 1e-9) - level,
    }


def _peer_weight(area_ha: Floats) -> Floats:
    """Larger crops are measured better, up to a point."""
    return np.sqrt(np.minimum(area_ha, 3e4) / 1e4)
