from tests.interfaces.conftest import cropcore, forecaster  # noqa: F401
