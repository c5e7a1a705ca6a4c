"""Drawing a forecast towards the five-year mean, where earlier years say so."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from cropcore import Forecaster
from cropcore.catalog import districts
from cropcore.forecast.bundle import Bundle
from cropcore.training import shrinking

UP, BIHAR, KERALA = (districts.states().index(name) for name in ("Uttar Pradesh", "Bihar", "Kerala"))


@pytest.fixture(scope="module")
def weights(bundle):
    """A model strays from the five-year mean, and harvests follow it by each year's share: in Bihar, all the way."""
    history = bundle.histories[bundle.histories.crop == "wheat rabi"]
    mean5_t_ha, state = history.recent.mean5_t_ha, districts.state_numbers()[history.district]

    def fitted(followed, noise=0.02):
        random, results = np.random.default_rng(0), []
        for year, share in enumerate(followed, 2020 - len(followed)):
            strayed, luck = random.normal(0, [[0.15], [noise]], (2, len(history)))
            harvest_t_ha = mean5_t_ha * (1 + np.where(state == BIHAR, 1, share) * strayed + luck)
            cases = SimpleNamespace(history=history, is_scored=state != KERALA, target_t_ha=harvest_t_ha)
            made = SimpleNamespace(yield_t_ha=mean5_t_ha * (1 + strayed))
            results.append(SimpleNamespace(trial=SimpleNamespace(year=year, cases=cases), crop=0, predictions=made))
        return shrinking.naive_weights(results, 1, 2020)[0]

    return fitted


def test_only_the_state_where_the_five_year_mean_did_better_is_drawn_to_it(weights):
    found = weights([0] * 8)
    assert found[UP] > 0.6
    assert found[[BIHAR, KERALA]] == pytest.approx(0, abs=0.02)
    assert not weights([]).any()


def test_few_years_old_years_and_noisy_years_count_for_less(weights):
    plain = weights([0] * 8)[UP]
    assert weights([0])[UP] < plain - 0.15
    assert weights([0] * 8, noise=0.3)[UP] < plain - 0.15
    assert weights([0] * 4 + [1] * 4)[UP] < weights([1] * 4 + [0] * 4)[UP] / 2


def test_at_full_weight_a_states_districts_line_up_as_their_five_year_means_do(bundle, monkeypatch):
    calibration = bundle.calibration("blend")
    full = replace(calibration, naive_weight=np.ones_like(calibration.naive_weight))
    monkeypatch.setattr(Bundle, "calibration", lambda *_: full)
    forecast = Forecaster(bundle, "cpu").predict("wheat", state="Punjab", year=2026)
    share = forecast.yield_t_ha / forecast.drivers.history.recent.mean5_t_ha
    assert share == pytest.approx(share.mean(), rel=0.02)
