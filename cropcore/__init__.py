"""Crop yield forecasts for India's districts."""

from cropcore import openmp

# Lazy, so that `cropcore --help` does not wait for pandas.
lazy from cropcore.errors import CropcoreError, InputError
lazy from cropcore.features.scenario import ObservedMonth, Scenario
lazy from cropcore.forecaster import Forecaster

__version__ = "0.2.0"
__all__ = ["CropcoreError", "Forecaster", "InputError", "ObservedMonth", "Scenario"]

openmp.let_copies_coexist()
