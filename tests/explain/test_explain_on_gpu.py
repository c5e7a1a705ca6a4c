"""Explanations on CUDA agree with those on the CPU."""

import pytest
import torch

from cropcore import Forecaster, Scenario
from cropcore.analysis.explain import attention, gradients, importance, networks
from cropcore.forecast.bundle import Bundle

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

PLACES = [{"district": "Latur"}, {"state": "Maharashtra"}]
SEASON = {"crop": "soybean", "year": 2024, "scenario": Scenario(temperature_c=1, irrigation_points=10)}
# Half a kilogram a hectare: cuDNN rounds its convolutions and recurrences to TF32.
CLOSE_T_HA = 5e-4


@pytest.fixture(scope="module")
def both():
    bundle = Bundle.open()
    return Forecaster(bundle, "cpu"), Forecaster(bundle, "cuda")


def assert_same(cpu, gpu, column):
    cpu, gpu = (table.set_index("driver")[column] for table in (cpu, gpu))
    assert cpu.abs().max() > 10 * CLOSE_T_HA
    assert gpu.to_dict() == pytest.approx(cpu.to_dict(), abs=CLOSE_T_HA)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("model", networks.SUITABLE["integrated gradients"])
def test_shap_and_integrated_gradients(both, model, place):
    assert next(both[1].engine.model(model).student.network.parameters()).is_cuda
    assert_same(*(forecaster.explain(**SEASON, **place, model=model) for forecaster in both), "effect_t_ha")
    cpu, gpu = (
        gradients.integrate(forecaster.engine, forecaster.predict(**SEASON, **place, model=model))
        for forecaster in both
    )
    assert_same(cpu.table, gpu.table, "effect_t_ha")
    assert gradients.is_complete(gpu)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("model", networks.SUITABLE["attention maps"])
def test_attention(both, model, place):
    cpu, gpu = (
        attention.read(forecaster.engine, forecaster.predict(**SEASON, **place, model=model)) for forecaster in both
    )
    for name, weights in cpu.maps.items():
        assert gpu.maps[name] == pytest.approx(weights, abs=1e-4)


def test_importance_and_the_views_by_crop(both):
    forecasts = [forecaster.predict(**SEASON, state="Maharashtra", model="cat") for forecaster in both]
    engines = [forecaster.engine for forecaster in both]
    assert_same(*map(importance.over, engines, forecasts, strict=True), "importance_t_ha")
    cpu, gpu = map(attention.pooling_by_crop, engines, forecasts, strict=True)
    assert gpu.weight.to_numpy() == pytest.approx(cpu.weight.to_numpy(), abs=1e-4)
    cpu, gpu = map(attention.month_bias, engines, forecasts, strict=True)
    assert gpu[0].equals(cpu[0])
