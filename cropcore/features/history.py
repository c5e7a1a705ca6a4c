"""What a district's earlier records, and its neighbours', lead one to expect."""

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import districts
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence.farms import Farms
from cropcore.features.effects import Effects
from cropcore.features.panel import Panel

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
TYPICAL_VOLATILITY = 0.25
CURRENT_YEARS = 3


def summarise(panel: Panel, effects: Effects, farms: Farms) -> pd.DataFrame:
    """One row a district: its baseline, the two naive methods, its inputs, and the `HISTORY` features."""
    adjusted = effects.normal_weather_yields(panel, farms)
    area_ha, yield_t_ha = _latest_first(panel.area_ha), _latest_first(panel.yield_t_ha)
    year = np.where(np.isfinite(adjusted), FIRST_YEAR + np.arange(adjusted.shape[1]), np.nan)
    last_year, count = np.nanmax(year, axis=1), np.isfinite(year).sum(axis=1)
    # Years of a much smaller area say less about today's crop.
    baseline = _robust_mean(adjusted, np.sqrt(np.minimum((panel.area_ha + 1) / (area_ha[:, :1] + 1), 1)))
    trend_t_ha, slope_t_ha = _line(year - last_year[:, None], panel.yield_t_ha, decay=1, damping=1e-9)

    features = _own_features(panel, adjusted / baseline[:, None] - 1, year - last_year[:, None], baseline)
    standing = _voice(area_ha[:, 0]) * 0.3 ** np.clip(np.median(last_year) - last_year, 0, 5)
    features |= _peer_features(panel, features, adjusted / baseline[:, None] - 1, baseline, standing)
    features["newness"] = 1 / count
    features["repeated"] = (np.abs(yield_t_ha[:, 0] / yield_t_ha[:, 1] - 1) < 0.005).astype(float)

    column = farms.column(panel.last_year)
    irrigation_gain, fertiliser_gain = effects.input_gains[panel.crop.index]
    facts = {
        "crop_index": panel.crop.index,
        "district_index": panel.district,
        "last_year": last_year.astype(int),
        "record_count": count,
        "borrowed": False,
        "area_ha": area_ha[:, 0],
        "baseline_t_ha": baseline,
        "last_t_ha": yield_t_ha[:, 0],
        "mean5_t_ha": np.nanmean(yield_t_ha[:, :5], axis=1),
        "trend_t_ha": trend_t_ha,
        "trend_t_ha_year": slope_t_ha,
        "irrigated_share": farms.irrigated_share[panel.crop.index, panel.district, column],
        "fertiliser_kg_ha": farms.fertiliser_kg_ha[panel.district, column],
        "irrigation_gain": irrigation_gain,
        "fertiliser_gain": fertiliser_gain,
    }
    return pd.DataFrame(facts | {name: np.nan_to_num(features[name]).clip(-1, 1.5).astype("f4") for name in HISTORY})


def current(series: pd.DataFrame, records: pd.DataFrame) -> pd.DataFrame:
    """The series with a record in the last three years of most districts, so that one district's newer data
    does not retire the rest."""
    usual_last_year = records.groupby("district_code").year.max().median()
    return series[series.last_year > usual_last_year - CURRENT_YEARS].reset_index(drop=True)


def _own_features(panel: Panel, swing: Floats, age: Floats, baseline: Floats) -> dict[str, Floats]:
    latest, area_ha = _latest_first(swing), _latest_first(panel.area_ha) + 1
    level, slope = _line(age, swing, decay=0.9, damping=3)
    return {
        "last": latest[:, 0],
        "second_last": latest[:, 1],
        "third_last": latest[:, 2],
        "recent_mean": _decayed_mean(swing, 0.5),
        "long_mean": _decayed_mean(swing, 0.92),
        "median_of_3": np.nanmedian(latest[:, :3], axis=1),
        "median_of_7": np.nanmedian(latest[:, :7], axis=1),
        "best_of_6": np.nanmax(latest[:, :6], axis=1),
        "worst_of_6": np.nanmin(latest[:, :6], axis=1),
        "slope": 5 * slope,
        "trend": level + slope,
        "unadjusted_mean": _decayed_mean(panel.yield_t_ha, 0.75) / baseline - 1,
        "volatility": _volatility(latest[:, ::-1]),
        "area_growth": np.log(area_ha[:, 0] / _decayed_mean(panel.area_ha + 1, 0.75)),
        "area_jump": np.log(area_ha[:, 0] / area_ha[:, 1]),
        "log_area": np.log(area_ha[:, 0] / 1e4) / 4,
    }


def _peer_features(
    panel: Panel, own: dict[str, Floats], swing: Floats, baseline: Floats, standing: Floats
) -> dict[str, Floats]:
    """Districts share their shocks, and one that stands far from its peers tends to move back towards them."""
    state = districts.state_numbers()[panel.district]
    same_state = (state[:, None] == state).astype(float)
    nearness = np.exp(-districts.distances_km()[np.ix_(panel.district, panel.district)] / NEARBY_KM)
    nearness *= np.where(same_state, 1, ACROSS_BORDER) * (1 - np.eye(len(state)))

    def peer_mean(values: Floats, peers: Floats, prior_weight: float = 1e-9) -> Floats:
        return peers @ (standing * values) / (peers @ standing + prior_weight)

    bounded = {name: np.nan_to_num(own[name]).clip(-1, 1.5) for name in OWN}
    voice = np.nan_to_num(_voice(panel.area_ha))
    with np.errstate(invalid="ignore"):
        state_swing = same_state @ (voice * np.nan_to_num(swing).clip(-1, 1)) / (same_state @ voice)
    lead, level = swing - state_swing, np.log(baseline)
    return {
        **{f"state_{name}": peer_mean(bounded[name], same_state) for name in OWN},
        **{f"nearby_{name}": peer_mean(bounded[name], nearness, 1e-3) for name in NEARBY},
        "recent_lead_on_state": _decayed_mean(lead, 0.5),
        "long_lead_on_state": _decayed_mean(lead, 0.9),
        "volatility_apart_from_state": _decayed_mean(np.abs(lead), 0.85),
        "volatility_of_state": _volatility(state_swing),
        "gap_to_state": peer_mean(level, same_state) - level * peer_mean(np.ones_like(level), same_state),
        "gap_to_nearby": peer_mean(level, nearness, 1e-3) - level * peer_mean(np.ones_like(level), nearness, 1e-3),
        "gap_to_india": np.average(level, weights=standing + 1e-9) - level,
    }


def _voice(area_ha: Floats) -> Floats:
    """A district's weight among its peers: larger crops are measured better, up to a point."""
    return np.sqrt(np.minimum(area_ha, 3e4) / 1e4)


def _latest_first(values: Floats) -> Floats:
    """Each row's records, newest first, padded with NaN to at least eight."""
    packed = np.take_along_axis(values, np.argsort(np.isfinite(values), axis=1, kind="stable"), axis=1)
    return np.pad(packed[:, ::-1], ((0, 0), (0, 7)), constant_values=np.nan)


def _decayed_mean(values: Floats, decay: float, weights: Floats | float = 1.0) -> Floats:
    weights = np.where(np.isfinite(values), weights * decay ** np.arange(values.shape[1])[::-1], 0)
    with np.errstate(invalid="ignore"):
        return (np.nan_to_num(values) * weights).sum(axis=1) / weights.sum(axis=1)


def _robust_mean(values: Floats, weights: Floats) -> Floats:
    """Huber's estimate, so that one misreported year does not set the baseline."""
    mean = _decayed_mean(values, BASELINE_DECAY, weights)
    for _ in range(2):
        distance = np.abs(values - mean[:, None])
        limit = 2 * (_decayed_mean(distance, 0.9) + 0.02 * mean)[:, None]
        mean = _decayed_mean(values, BASELINE_DECAY, weights * limit / np.maximum(distance, limit))
    return mean


def _line(x: Floats, y: Floats, decay: float, damping: float) -> tuple[Floats, Floats]:
    """The weighted least-squares line's value at x = 0, and its slope."""
    mean_x, mean_y = _decayed_mean(x, decay), _decayed_mean(y, decay)
    centred = x - mean_x[:, None]
    slope = _decayed_mean(centred * y, decay) / (_decayed_mean(centred**2, decay) + damping)
    return mean_y - slope * mean_x, slope


def _volatility(values: Floats) -> Floats:
    return np.nan_to_num(_decayed_mean(np.abs(np.diff(values, axis=1)), 0.85), nan=TYPICAL_VOLATILITY)
