"""ACI by record over the default model's backtest of two crops, beside MAPIE's ACI on the same scores."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from mapie.conformity_scores import AbsoluteConformityScore
from mapie.regression import TimeSeriesRegressor
from sklearn.dummy import DummyRegressor

from cropcore.catalog import crops
from cropcore.forecast.bundle import Bundle
from cropcore.uncertainty import aci, calibration

CROPS = ("rice", "wheat")
TARGET = 0.1
LEAST_PEER_ALPHA = 0.01


class _Floored(dict[float, float]):
    """With a symmetric score MAPIE raises an error when α asks for an infinite band, so its α is held above that."""

    def __setitem__(self, target: float, alpha: float) -> None:
        super().__setitem__(target, max(alpha, LEAST_PEER_ALPHA))


def peer_alpha(seasons: Sequence[aci.Season]) -> float:
    """α after the last record. A score is already an error, so the regressor predicts zero."""
    zero, alphas = DummyRegressor(strategy="constant", constant=0).fit([[0]], [0]), _Floored({TARGET: TARGET})
    for season in seasons:
        peer = TimeSeriesRegressor(zero, method="aci", cv="prefit", conformity_score=AbsoluteConformityScore())
        peer.fit(np.zeros((len(season.calibration), 1)), season.calibration)
        peer.current_alpha = alphas
        peer.adapt_conformal_inference(np.zeros((len(season.scores), 1)), season.scores, aci.GAMMA)
    return alphas[TARGET]


def measure() -> list[dict[str, Any]]:
    bundle = Bundle.open()
    scores = bundle.table(f"models/{bundle.check_model(None)}/scores")
    streams = [calibration.seasons(scores, crops.find(name)) for name in CROPS]
    times_s = []
    for run in (lambda seasons: aci.by_record(seasons, TARGET), peer_alpha):
        start = time.perf_counter()
        for seasons in streams:
            run(seasons)
        times_s.append(time.perf_counter() - start)
    count = sum(len(season.scores) for seasons in streams for season in seasons)
    work = f"ACI over the backtest of {' and '.join(CROPS)}, {count:,} records"
    return [{"work": work, "ours_s": times_s[0], "peer": "MAPIE's ACI", "peer_s": times_s[1]}]
