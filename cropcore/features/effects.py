"""The effects of weather and of inputs, estimated only from changes within districts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cropcore.arrays import Floats
from cropcore.evidence.farms import Farms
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
    """`weather_losses` is [crop, response.TERMS]. `input_gains` is [crop, 2]: the rise in log yield from
    irrigating the whole crop, and from one unit of log fertiliser."""

    weather_losses: Floats
    input_gains: Floats

    @classmethod
    def fit(cls, panels: Sequence[Panel], farms: Farms) -> Effects:
        crop = np.concatenate([np.full(panel.yield_t_ha.size, panel.crop.index) for panel in panels])
        weight = np.concatenate([_weights(panel).ravel() for panel in panels])
        swings = np.concatenate([_weather_swings(panel, farms) for panel in panels])
        losses = WEATHER_POOLING.fit(-swings[:, 1:], swings[:, 0].clip(-MAX_SWING, MAX_SWING), weight, crop)
        changes = np.concatenate([_input_changes(panel, farms, losses[panel.crop.index]) for panel in panels])
        return cls(losses, INPUT_POOLING.fit(changes[:, 1:], changes[:, 0], weight, crop))

    def normal_weather_yields(self, panel: Panel, farms: Farms) -> Floats:
        """The panel's yields as they would have been in normal weather."""
        return panel.yield_t_ha / np.exp(_weather_effect(panel, farms, self.weather_losses[panel.crop.index]))


def _irrigated_share(panel: Panel, farms: Farms) -> Floats:
    return farms.irrigated_share[panel.crop.index, panel.district, farms.column(panel.last_year), None]


def _weather_effect(panel: Panel, farms: Farms, losses: Floats) -> Floats:
    return response.weather_effect(losses, panel.stress, _irrigated_share(panel, farms))


def _weights(panel: Panel) -> Floats:
    level = np.nanmean(panel.yield_t_ha, axis=1, keepdims=True)
    enough = np.isfinite(panel.yield_t_ha).sum(axis=1, keepdims=True) >= MIN_RECORDS
    return np.sqrt(np.minimum(np.nan_to_num(panel.area_ha) / FULL_WEIGHT_HA, 1)) * enough * level / level.mean()


def _weather_swings(panel: Panel, farms: Farms) -> Floats:
    """Relative yield, then the stress terms, each less its mean over the district's nearby years."""
    relative = np.nan_to_num(panel.yield_t_ha / np.nanmean(panel.yield_t_ha, axis=1, keepdims=True))
    values = np.dstack([relative, response.terms(panel.stress, _irrigated_share(panel, farms))])
    apart = np.abs(np.subtract.outer(*[np.arange(values.shape[1])] * 2))
    nearby = np.exp(-apart / NEARBY_YEARS) * (apart > 0) * _weights(panel)[:, None]
    return (values - nearby @ values / (nearby.sum(axis=-1, keepdims=True) + 1e-9)).reshape(-1, values.shape[-1])


def _input_changes(panel: Panel, farms: Farms, losses: Floats) -> Floats:
    """Log yield, irrigation and fertiliser, less district and year means, which carry geography and progress."""
    years = np.minimum(np.arange(panel.yield_t_ha.shape[1]), farms.column(panel.last_year))
    values = np.dstack(
        [
            np.nan_to_num(np.log(panel.yield_t_ha) - _weather_effect(panel, farms, losses)),
            farms.irrigated_share[panel.crop.index, panel.district][:, years],
            response.log_fertiliser(farms.fertiliser_kg_ha[panel.district][:, years]),
        ]
    )
    weight = _weights(panel)[..., None]
    for axis in (1, 0) * 3:
        values -= (values * weight).sum(axis, keepdims=True) / (weight.sum(axis, keepdims=True) + 1e-9)
    return values.reshape(-1, 3)
