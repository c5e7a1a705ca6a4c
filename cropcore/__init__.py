"""Crop yield forecasts for India's districts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cropcore.errors import CropcoreError, InputError
    from cropcore.features.scenario import ObservedMonth, Scenario
    from cropcore.forecaster import Forecaster

__version__ = "0.1.0"
__all__ = ["CropcoreError", "Forecaster", "InputError", "ObservedMonth", "Scenario"]

# Imported on first use, so that `cropcore --help` does not wait for pandas.
_MODULES = {
    "CropcoreError": "errors",
    "Forecaster": "forecaster",
    "InputError": "errors",
    "ObservedMonth": "features.scenario",
    "Scenario": "features.scenario",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"cropcore.{_MODULES[name]}"), name)
