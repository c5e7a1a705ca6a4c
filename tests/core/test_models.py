import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from cropcore import CropcoreError, Forecaster, Scenario
from cropcore.features.inputs import Inputs
from cropcore.models import device
from cropcore.models.linear import Linear
from cropcore.models.naive import FiveYearMean
from cropcore.models.networks.cat import prior_bias
from cropcore.models.registry import MODELS
from cropcore.models.residual import Residual

WHEAT = ["wheat rabi"]
LEARNED = [name for name, entry in MODELS.items() if not entry.is_naive]
NEURAL = [name for name, entry in MODELS.items() if entry.is_neural]


@pytest.fixture(scope="module")
def planted(made_up, seasons_of):
    examples = seasons_of(made_up(120, 2018)).examples(2019)
    examples = examples[examples.inputs.column("gap") == 0]
    return examples[examples.year < 2015], examples[examples.year >= 2015]


@pytest.mark.parametrize("name", MODELS)
def test_contract(name, planted, tmp_path):
    training, unseen = planted
    model, reloaded = MODELS[name].create(WHEAT), MODELS[name].create(WHEAT, seed=1)
    model.fit(training)
    forecast = model.predict(unseen.inputs)
    if name in LEARNED:
        assert np.corrcoef(forecast, unseen.ratio)[0, 1] > 0.5, "it learns the planted loss to heat"

    model.save(tmp_path)
    reloaded.load(tmp_path)
    np.testing.assert_allclose(reloaded.predict(unseen.inputs), forecast, rtol=1e-6)
    np.testing.assert_allclose(model.predict(unseen.inputs[7:8]), forecast[7:8], rtol=1e-5)


@pytest.mark.parametrize("name", NEURAL)
def test_a_network_learns_alone(name, planted):
    examples = planted[0][:512]
    humid = np.random.default_rng(0).choice([-2.0, 2.0], len(examples)).astype(np.float32)
    climate = np.zeros_like(examples.inputs.climate)
    climate[..., 4] = humid[:, None]
    inputs = replace(examples.inputs.in_normal_weather(), climate=climate)
    model = MODELS[name].create(WHEAT).student
    model.network.recipe = replace(model.network.recipe, batch_rows=32, max_epochs=2, fine_tuning_rate=2e-3)
    model.fit(replace(examples, inputs=inputs, ratio=1 + 0.1 * humid))
    assert np.corrcoef(model.predict(inputs), humid)[0, 1] > 0.8


def test_any_model_can_correct_another(planted):
    training, unseen = planted
    base, corrected = FiveYearMean(WHEAT), Residual(FiveYearMean(WHEAT), Linear(WHEAT))
    corrected.fit(training)
    before, after = (np.abs(model.predict(unseen.inputs) - unseen.ratio).mean() for model in (base, corrected))
    assert after < 0.8 * before


def test_only_cat_is_paper_size():
    sizes = {name: sum(p.numel() for p in MODELS[name].create(WHEAT).student.network.parameters()) for name in NEURAL}
    assert sizes.pop("cat") > 600_000
    assert max(sizes.values()) < 300_000


def test_cats_attention_starts_on_the_critical_months(planted):
    inputs, trace = planted[0].inputs[:1], {}
    model = MODELS["cat"].create(WHEAT).student
    model.ratio(model.batch(inputs), trace)
    assert prior_bias(model.layout)[0].topk(2).indices.sort().values.tolist() == [1, 2]
    assert inputs.months[0, trace["layer_1"].mean(dim=(0, 1, 2)).argmax()] in (1, 2)


def test_a_what_if_in_bf16_stays_close_to_fp32_and_smooth(bundle, monkeypatch):
    def forecasts(has_bf16):
        monkeypatch.setattr(device, "has_native_bf16", lambda: has_bf16)
        ask = partial(Forecaster(bundle, "cpu").predict, "soybean", year=2026, model="cat")
        return [ask(scenario=Scenario(temperature_c=degrees)) for degrees in (0, 0.5, 1)]

    exact, quick = forecasts(False), forecasts(True)
    assert quick[0].table.equals(exact[0].table), "the calibrated forecast and band are untouched"
    assert 0 < np.abs(quick[2].yield_t_ha / exact[2].yield_t_ha - 1).max() < 0.005
    steps, exact_steps = (np.diff([each.yield_t_ha for each in run], axis=0) for run in (quick, exact))
    np.testing.assert_allclose(steps, exact_steps, atol=0.002, err_msg="no step is off by two kilograms a hectare")


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a GPU that is missing")
def test_a_gpu_that_fails_gives_the_cpus_answer_and_says_so(forecaster, monkeypatch):
    asked = {"crop": "wheat", "district": "Ludhiana", "year": 2026, "model": "lstm"}
    expected = forecaster.forecast(**asked)
    monkeypatch.setattr(device, "_has_cuda", lambda: True)
    monkeypatch.setattr(device, "gpu_failed", threading.Event())
    with pytest.raises(CropcoreError, match=r"The GPU failed .*choose the device cpu"):
        Forecaster.load(device="cuda").forecast(**asked)
    found = (left_to_us := Forecaster.load(device="auto")).predict(**asked)
    assert found.table.equals(expected)
    assert "made on the CPU" in str(found.cautions[-1])
    assert left_to_us.device_for("lstm") == "CPU"


def test_networks_run_with_only_five_libraries():
    absent = [
        "scipy",
        "sklearn",
        "xgboost",
        "rapidfuzz",
        "pydantic",
        "platformdirs",
        "babel",
        "streamlit",
        "shap",
        "captum",
        "requests",
    ]
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
        "from cropcore import Forecaster\n"
        "print(Forecaster.load().forecast('wheat', district='Ludhiana', model='cat').yield_t_ha[0])"
    )
    assert 4 < float(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout) < 6


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("name", NEURAL)
def test_the_gpu_agrees_with_the_cpu_and_trains(name, bundle, forecaster, planted):
    inputs = Inputs.of(forecaster.predict("wheat", year=2021, model=name).drivers)
    on_gpu = bundle.model(name, "cuda")
    assert next(on_gpu.student.network.parameters()).is_cuda
    np.testing.assert_allclose(on_gpu.predict(inputs), bundle.model(name, "cpu").predict(inputs), rtol=1e-3)
    model = MODELS[name].create(WHEAT, "cuda")
    model.fit(planted[0])
    assert np.corrcoef(model.predict(planted[1].inputs), planted[1].ratio)[0, 1] > 0.5
