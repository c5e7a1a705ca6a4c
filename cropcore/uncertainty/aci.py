"""Adaptive conformal inference: α ← α + γ(α* − err), after each record or after each season."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cropcore.arrays import Floats

GAMMA = 0.05


@dataclass(frozen=True, eq=False)
class Season:
    """One year's signed scores in order of arrival, and the sorted sizes of the scores that calibrate its bands."""

    year: int
    scores: Floats
    calibration: Floats

    def breaking_alphas(self) -> Floats:
        """For each score, the smallest α whose band leaves it out."""
        size = len(self.calibration) + 1
        return (size - np.searchsorted(self.calibration, np.abs(self.scores))) / size


def step(alpha: float, target: float, miss_share: float, gamma: float = GAMMA) -> float:
    return alpha + gamma * (target - miss_share)


def by_record(seasons: Sequence[Season], target: float, gamma: float = GAMMA) -> pd.DataFrame:
    """As in the paper. With a γ of 0 this is fixed split conformal. See `_steps` for the columns."""
    alpha, alphas = target, []
    gain, loss = gamma * target, gamma * (target - 1)
    for breaking in np.concatenate([season.breaking_alphas() for season in seasons]).tolist():
        alphas.append(alpha)
        alpha += loss if alpha >= breaking else gain
    return _steps(seasons, np.array(alphas))


def by_season(seasons: Sequence[Season], target: float, gamma: float = GAMMA) -> pd.DataFrame:
    """A season's results arrive together, so its districts all get the same α."""
    alphas = season_alphas(seasons, target, gamma)[:-1]
    return _steps(seasons, np.repeat(alphas, [len(season.scores) for season in seasons]))


def season_alphas(seasons: Sequence[Season], target: float, gamma: float = GAMMA) -> list[float]:
    """The α with which each season began, then the one for the next."""
    alphas = [target]
    for season in seasons:
        alphas.append(step(alphas[-1], target, float(np.mean(alphas[-1] >= season.breaking_alphas())), gamma))
    return alphas


def _steps(seasons: Sequence[Season], alphas: Floats) -> pd.DataFrame:
    """One row a record. `error` is the recursion's: never at α ≤ 0 and always at α ≥ 1. Where α asks for an infinite
    or empty band (`saturated`), `lower` and `upper` are the widest or narrowest finite one; `covered` is by those."""
    counts = [len(season.scores) for season in seasons]
    sizes = np.array([len(season.calibration) for season in seasons])
    size, start = np.repeat(sizes, counts), np.repeat(np.cumsum(sizes) - sizes, counts)
    calibration = np.concatenate([season.calibration for season in seasons])
    scores = np.concatenate([season.scores for season in seasons])
    rank = np.ceil(np.round((size + 1) * (1 - alphas), 9)).astype(int)
    upper = calibration[start + np.clip(rank, 1, size) - 1]
    return pd.DataFrame(
        {
            "year": np.repeat([season.year for season in seasons], counts),
            "score": scores,
            "alpha": alphas,
            "error": alphas >= np.concatenate([season.breaking_alphas() for season in seasons]),
            "lower": -upper,
            "upper": upper,
            "covered": np.abs(scores) <= upper,
            "saturated": (rank < 1) | (rank > size),
        }
    )
