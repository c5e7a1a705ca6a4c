"""Integrated gradients along the straight path from a normal year to this one, in raw drivers.

Derived inputs are numpy, so they join the autograd graph through central differences.
"""

from functools import partial
from typing import Any

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor

from cropcore.analysis.explain import networks, shapley
from cropcore.analysis.explain.explanation import Explanation
from cropcore.analysis.explain.players import Players
from cropcore.arrays import Floats, Ints
from cropcore.features import greenness
from cropcore.features.inputs import Inputs
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast
from cropcore.models.networks.contract import Batch
from cropcore.models.neural import INFERENCE_ROWS, NeuralModel, changeable

# Points on the path: few for a place of many districts, whose errors average out, and doubled while the sum is off.
POINTS_FOR_PLACE, FEWEST_POINTS, DOUBLINGS = 32, 3, 3
# The completeness error allowed, as a share of the sum of the effects' sizes.
TOLERANCE = 0.002
# In shares of a driver's departure: wide enough to rise above float32 rounding.
NUDGE = 0.01


def integrate(engine: Engine, forecast: Forecast) -> Explanation:
    model = networks.behind(engine.response(forecast), "integrated gradients")
    players = Players.of(engine.response(forecast))
    if not len(players):
        return Explanation.of(players, np.zeros(0))
    inputs = Inputs.of(forecast.drivers)
    weights_t_ha = forecast.area_shares * forecast.yield_t_ha / model.predict(inputs)
    weights_t_ha /= greenness.factor(forecast.drivers)
    points = max(POINTS_FOR_PLACE // len(inputs), FEWEST_POINTS)
    for doubling in range(DOUBLINGS + 1):
        found = Explanation.of(
            players, weights_t_ha @ model.guarded(partial(_attribute, players, model, inputs, points * 2**doubling))
        )
        if is_complete(found):
            break
    return found


def is_complete(found: Explanation) -> bool:
    rounding_t_ha = 1e-5 * found.forecast_t_ha
    return abs(found.completeness_error_t_ha) <= TOLERANCE * found.table.effect_t_ha.abs().sum() + rounding_t_ha


def _attribute(players: Players, model: NeuralModel, inputs: Inputs, points: int) -> Floats:
    """[row, player], as shares of the baseline."""

    def ratio(shares: Tensor, rows: Tensor, history: Tensor, crop: Tensor, months: Tensor, stages: Tensor) -> Tensor:
        climate, vegetation, static, greener = _Derived.apply(shares, players, rows.cpu().numpy())
        return greener * model.ratio(Batch(climate, vegetation, static, history, crop, months, stages))

    batch, actual = model.batch(inputs), torch.ones(len(inputs), len(players), device=model.device)
    attributions = IntegratedGradients(ratio).attribute(
        actual,
        baselines=torch.zeros_like(actual),
        additional_forward_args=(torch.arange(len(inputs)), batch.history, batch.crop, batch.months, batch.stages),
        n_steps=points,
        internal_batch_size=max(INFERENCE_ROWS[model.device], len(inputs)),
    )
    return attributions.detach().cpu().numpy()


def _derive(players: Players, rows: Ints, shares: Floats) -> tuple[Floats, ...]:
    drivers = players.drivers(rows, shares)
    return *changeable(Inputs.of(drivers)), greenness.factor(drivers)


class _Derived(torch.autograd.Function):
    """From the players' shares [row, player] to the network's inputs that they move."""

    @staticmethod
    def forward(context: Any, shares: Tensor, players: Players, rows: Ints) -> tuple[Tensor, ...]:
        context.point = players, rows, shares.detach().cpu().numpy()
        return tuple(torch.tensor(part).to(shares) for part in _derive(*context.point))

    @staticmethod
    def backward(context: Any, *incoming: Tensor) -> tuple[Tensor, None, None]:
        players, rows, shares = context.point
        gradients = [part.cpu().numpy().reshape(len(rows), -1) for part in incoming]
        slopes, rows_at_once = np.empty_like(shares), max(shapley.BATCH_ROWS // (2 * len(players)), 1)
        nudges = NUDGE * np.stack([np.eye(len(players)), -np.eye(len(players))])
        for start in range(0, len(rows), rows_at_once):
            some = slice(start, start + rows_at_once)
            # [row, (up, down), nudged player, player]. Past the path's end, rain could fall below zero.
            nudged = (shares[some, None, None] + nudges).clip(0, 1)
            derived = _derive(players, rows[some].repeat(2 * len(players)), nudged.reshape(-1, len(players)))
            rise = np.zeros_like(slopes[some])
            for part, gradient in zip(derived, gradients, strict=True):
                up, down = part.reshape(*nudged.shape[:3], -1).swapaxes(0, 1)
                rise += ((up - down) @ gradient[some, :, None])[..., 0]
            slopes[some] = rise / np.einsum("rpp->rp", nudged[:, 0] - nudged[:, 1])
        return torch.from_numpy(slopes).to(incoming[0]), None, None
