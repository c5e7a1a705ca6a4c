"""Real NDVI, as a correction to any learned model."""

import numpy as np
import pandas as pd
import pytest

from cropcore import MODELS, Scenario
from cropcore.catalog.dates import parse_month
from cropcore.features import greenness
from cropcore.features.inputs import Inputs
from cropcore.forecast.bundle import Bundle
from cropcore.intake.additions import Additions

LUDHIANA = {"crop": "wheat", "district": 36, "year": 2026}


def with_ndvi(forecaster, this_year, earlier=None):
    """In Ludhiana, through the winter of 2026-27 and perhaps the one before."""
    months = parse_month("2026-10") + np.arange(8)
    rows = pd.DataFrame({"month": np.r_[months, months - 12], "ndvi": np.repeat([this_year, earlier or np.nan], 8)})
    rows = rows.dropna().assign(district_code=36, temperature_c=np.nan, rain_pct=np.nan)
    return forecaster.with_additions(Additions().add("ndvi", rows))


@pytest.mark.parametrize("model", Bundle.open().manifest.models)
def test_a_greener_crop_never_lowers_a_forecast(shipped, model):
    typed = [
        shipped.predict("wheat", state="Punjab", year=2026, model=model, scenario=Scenario(ndvi=ndvi)).yield_t_ha
        for ndvi in (0.3, 0.5, 0.6, 0.7, 0.9)
    ]
    uploaded = [with_ndvi(shipped, ndvi).predict(**LUDHIANA, model=model).yield_t_ha for ndvi in (0.5, 0.7)]
    for rises in (np.diff(typed, axis=0), np.diff(uploaded, axis=0)):
        assert (rises == 0).all() if MODELS[model].is_naive else (rises > 0).all()


def test_no_model_sees_real_ndvi(shipped):
    plain, green = (shipped.predict(**LUDHIANA, scenario=each).drivers for each in (None, Scenario(ndvi=0.9)))
    np.testing.assert_array_equal(Inputs.of(plain).vegetation, Inputs.of(green).vegetation)


def test_a_district_that_is_always_green_gains_nothing_from_it(shipped):
    plain = shipped.predict(**LUDHIANA).yield_t_ha
    alone = with_ndvi(shipped, 0.85).predict(**LUDHIANA)
    assert alone.yield_t_ha > 1.01 * plain
    assert any("only in Madhya Pradesh" in str(caution) for caution in alone.cautions)
    as_ever = with_ndvi(shipped, 0.85, earlier=0.85)
    assert as_ever.predict(**LUDHIANA).yield_t_ha == pytest.approx(plain, rel=1e-5)
    assert not any("NDVI" in str(caution) for caution in as_ever.predict(**LUDHIANA).cautions)
    paler = as_ever.predict(**LUDHIANA, scenario=Scenario(ndvi=0.83))
    assert paler.yield_t_ha / plain - 1 == pytest.approx(-0.02 * greenness.SLOPE_AGAINST_EARLIER_YEARS, rel=0.02)


def test_an_explanation_credits_ndvi_with_what_it_adds(shipped):
    plain, green = (shipped.predict(**LUDHIANA, scenario=each) for each in (None, Scenario(ndvi=0.9)))
    before, after = map(shipped.explanations.effects, (plain, green))
    assert after.normal_t_ha == pytest.approx(before.normal_t_ha, rel=1e-5)
    assert after.by_variable()["reported NDVI"] == pytest.approx(green.yield_t_ha[0] - plain.yield_t_ha[0], rel=0.1)
    assert abs(after.completeness_error_t_ha) < 1e-5
