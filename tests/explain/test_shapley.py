import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

from cropcore.analysis.explain import shapley


def gloves(games, present):
    """Player 0 has a left glove, 1 and 2 a right one each, and 3 none. A pair is worth the game's number."""
    return games * (present[:, 0] & present[:, 1:3].any(axis=1)).astype(float)


def test_the_glove_game_has_its_textbook_values():
    games = np.tile([1, 10], 2000)
    found = shapley.values(gloves, games, 4, seed=0)
    assert found.sum(axis=1) == pytest.approx(games)
    assert (found / games[:, None]).mean(axis=0) == pytest.approx([2 / 3, 1 / 6, 1 / 6, 0], abs=0.015)
    assert not found[:, 3].any()


def test_one_player_in_one_game():
    assert shapley.values(lambda _, present: 1 + 2.0 * present[:, 0], np.zeros(1, int), 1, 0).tolist() == [[2]]


def test_numpys_global_generator_neither_matters_nor_moves():
    found = []
    for seed in range(4):
        np.random.seed(seed)  # noqa: NPY002
        found.append(shapley.values(gloves, np.ones(20, int), 4, seed=0).tolist())
        assert np.random.random() == np.random.RandomState(seed).random()  # noqa: NPY002
    assert found == found[:1] * 4


def test_threads_get_the_same_answer_and_do_not_wait_for_each_others_models():
    together, games = Barrier(4), np.ones(20, int)

    def waiting(games, present):
        together.wait(timeout=30)
        return gloves(games, present)

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda seed: shapley.values(waiting, games, 4, seed).tolist(), range(4)))
    assert found == [shapley.values(gloves, games, 4, seed).tolist() for seed in range(4)]


def test_shap_is_loaded_only_to_explain():
    code = """
import sys
from cropcore import Forecaster
forecaster = Forecaster.load()
for ask in (forecaster.forecast, forecaster.explain):
    ask("wheat", district="Ludhiana", year=2021)
    print("shap" in sys.modules, "torch" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["False", "False", "True", "False"]
