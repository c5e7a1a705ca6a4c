"""The effects of weather and of inputs, estimated only from changes within districts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cropcore.arrays import Floats, Names, positions
from cropcore.features import response
from cropcore.features.panel import Panel

WEATHER_POOLING = response.Pooling(season_penalty=75, crop_penalty=25)
INPUT_POOLING = response.Pooling(season_penalty=5, crop_penalty=400)
NEARBY_YEARS = 3
MIN_RECORDS = 5
FULL_WEIGHT_HA = 3000
MAX_SWING = 0.6


@dataclass(frozen=True, eq=False)
class Effects:
    """`weather_losses` is [crops, response.TERMS]. `input_gains` is [crops, 2]: the rise in log yield from
    irrigating the whole crop, and from one unit of log fertiliser."""

    crops: Names
    weather_losses: Floats
    input_gains: Floats

    @classmethod
    def fit(cls, panels: Sequence[Panel]) -> Effects:
        keys, panels = np.array([panel.crop.key for panel in panels]), list(filter(len, panels))
        crop = np.concatenate([np.full(panel.yield_t_ha.size, panel.crop.key) for panel in panels])
        weight = np.concatenate([_weights(panel).ravel() for panel in panels])
        swings = np.concatenate([_weather_swings(panel) for panel in panels])
        losses = WEATHER_POOLING.fit(-swings[:, 1:], swings[:, 0].clip(-MAX_SWING, MAX_SWING), weight, crop, keys)
        changes = np.concatenate([_input_changes(panel, losses[positions(keys, panel.crop.key)]) for panel in panels])
        return cls(keys, losses, INPUT_POOLING.fit(changes[:, 1:], changes[:, 0], weight, crop, keys))

    def normal_weather_yields(self, panel: Panel) -> Floats:
        """The panel's yields as they would have been in normal weather."""
        losses = self.weather_losses[positions(self.crops, panel.crop.key)]
        return panel.yield_t_ha / np.exp(_weather_effect(panel, losses))


def _weather_effect(panel: Panel, losses: Floats) -> Floats:
    return response.weather_effect(losses, panel.stress, panel.irrigated_share[:, -1:])


def _weights(panel: Panel) -> Floats:
    level = np.nanmean(panel.yield_t_ha, axis=1, keepdims=True)
    enough = np.isfinite(panel.yield_t_ha).sum(axis=1, keepdims=True) >= MIN_RECORDS
    return np.sqrt(np.minimum(np.nan_to_num(panel.area_ha) / FULL_WEIGHT_HA, 1)) * enough * level / level.mean()


def _weather_swings(panel: Panel) -> Floats:
    """Relative yield, then the stress terms, each less its mean over the district's nearby years."""
    relative = np.nan_to_num(panel.yield_t_ha / np.nanmean(panel.yield_t_ha, axis=1, keepdims=True))
    values = np.dstack([relative, response.terms(panel.stress, panel.irrigated_share[:, -1:])])
    apart = np.abs(np.subtract.outer(*[np.arange(values.shape[1])] * 2))
    nearby = np.exp(-apart / NEARBY_YEARS) * (apart > 0) * _weights(panel)[:, None]
    return (values - nearby @ values / (nearby.sum(axis=-1, keepdims=True) + 1e-9)).reshape(-1, values.shape[-1])


def _input_changes(panel: Panel, losses: Floats) -> Floats:
    """Log yield, irrigation and fertiliser, less district and year means, which carry geography and progress."""
    log_yield = np.nan_to_num(np.log(panel.yield_t_ha) - _weather_effect(panel, losses))
    values = np.dstack([log_yield, panel.irrigated_share, response.log_fertiliser(panel.fertiliser_kg_ha)])
    weight = _weights(panel)[..., None]
    for axis in (1, 0) * 3:
        values -= (values * weight).sum(axis, keepdims=True) / (weight.sum(axis, keepdims=True) + 1e-9)
    return values.reshape(-1, 3)
