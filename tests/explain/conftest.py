import pytest

from cropcore import Forecaster
from cropcore.forecast.bundle import Bundle


@pytest.fixture(scope="session")
def shipped():
    return Forecaster(Bundle.open(), "cpu")


@pytest.fixture
def planted(shipped):
    """`planted(model)` is a forecaster that runs this model, whichever one is asked for."""

    def with_model(model):
        forecaster = Forecaster(shipped.bundle, "cpu")
        forecaster.engine.model = lambda name: model
        return forecaster

    return with_model
