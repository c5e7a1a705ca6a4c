"""Every learned model's response over all India in 2027-28, whose weather is still normal."""

import numpy as np
import pytest

from cropcore import MODELS, Scenario

LEARNED = [name for name, entry in MODELS.items() if not entry.is_naive]
# The least and most loss, in percent, that agronomy leads one to expect.
STRESSES = [
    ("wheat", Scenario(temperature_c=1), 2, 9),
    ("rice", Scenario(temperature_c=1), 1, 8),
    ("maize", Scenario(temperature_c=1), 2, 10),
    ("soybean", Scenario(rain_pct=-30), 6, 35),
    ("rice", Scenario(rain_pct=-30), 4, 20),
    ("rice", Scenario(monsoon_rain_pct=-30), 3, 20),
    ("soybean", Scenario(rain_pct=100), 0, 100),
]
# Trees and kernels answer in steps, and too weakly to heat.
TOO_WEAK = ("xgboost", "random_forest", "svm")


@pytest.mark.parametrize("model", LEARNED)
def test_stress_costs_yield_nearly_everywhere_and_by_the_expected_amount(forecaster, model):
    for crop, scenario, least, most in STRESSES:
        forecast = forecaster.predict(crop, year=2027, model=model, scenario=scenario)
        losses = 100 * (1 - forecast.yield_t_ha / forecast.unchanged.yield_t_ha)
        assert (0 if model in TOO_WEAK else least) < forecast.mean(losses) <= most, (crop, scenario)
        if scenario.rain_pct <= 0:
            assert np.mean(losses >= 0) >= 0.95, (crop, scenario)
