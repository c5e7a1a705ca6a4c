"""The default model's response over all India, against the sizes that agronomy leads one to expect.

The year is 2027-28, whose weather is still normal: less rain rightly helps a district that 2026 flooded.
"""

import numpy as np
import pytest

from cropcore import Scenario
from cropcore.catalog import crops

EVERY_CROP = pytest.mark.parametrize("crop", crops.table(), ids=lambda crop: crop.phrase)


@pytest.fixture(scope="module")
def change(forecaster):
    def percent(crop, season=None, **scenario):
        """Each district's change, and the unchanged forecast."""
        before, after = (
            forecaster.predict(crop, season=season, year=2027, scenario=s) for s in (None, Scenario(**scenario))
        )
        return 100 * (after.yield_t_ha / before.yield_t_ha - 1), before

    return percent


@pytest.mark.parametrize(
    ("crop", "scenario", "least", "most"),
    [
        ("wheat", {"temperature_c": 1}, 2, 9),
        ("rice", {"temperature_c": 1}, 1, 8),
        ("maize", {"temperature_c": 1}, 2, 10),
        ("soybean", {"rain_pct": -30}, 6, 35),
        ("rice", {"rain_pct": -30}, 4, 20),
        ("soybean", {"rain_pct": 100}, 0, 100),
    ],
)
def test_losses_are_of_the_expected_size(change, crop, scenario, least, most):
    changes, forecast = change(crop, **scenario)
    assert least <= -forecast.mean(changes) <= most
    assert np.mean(changes < 0) >= 0.95


def test_irrigated_rice_loses_less_to_drought(change):
    changes, forecast = change("rice", rain_pct=-30)
    irrigated = forecast.drivers.history.irrigated_share > 0.7
    assert changes[irrigated].mean() > changes[~irrigated].mean() + 1


@pytest.mark.parametrize("rain_pct", [-30, -50])
def test_punjabs_rice_loses_no_more_to_a_weak_monsoon_than_it_has_on_record(change, rain_pct):
    changes, forecast = change("rice", "kharif", monsoon_rain_pct=rain_pct)
    in_punjab = (forecast.places.state == "Punjab").to_numpy()
    assert -4 <= np.average(changes[in_punjab], weights=forecast.area_ha[in_punjab]) < 0


@EVERY_CROP
def test_cooling_gains_no_more_than_it_has_on_record_and_then_hurts(change, crop):
    (cool, forecast), (colder, _), (cold, _) = (change(crop.name, crop.season, temperature_c=c) for c in (-2, -4, -10))
    assert (colder <= cool + 1e-4).all()
    assert forecast.mean(cool) < 15
    assert forecast.mean(cold) < min(forecast.mean(cool), 3)


@pytest.mark.parametrize("cooling_c", [2, 10])
def test_rice_in_shimla_loses_when_cooled(change, cooling_c):
    changes, forecast = change("rice", "kharif", temperature_c=-cooling_c)
    assert changes[(forecast.places.district == "Shimla").to_numpy()].item() < -cooling_c


@EVERY_CROP
def test_irrigation_never_hurts_and_softens_a_drought(change, crop):
    def factor(**scenario):
        return 1 + change(crop.name, crop.season, **scenario)[0] / 100

    watered, dry, both = factor(irrigation_points=20), factor(rain_pct=-40), factor(rain_pct=-40, irrigation_points=20)
    assert watered.min() >= 1
    assert (both / watered >= dry - 1e-6).all()
    assert np.mean(both / watered) > np.mean(dry)


@EVERY_CROP
def test_neither_heat_nor_drought_is_rewarded(change, crop):
    for scenario in ({"temperature_c": 2}, {"monsoon_rain_pct": -30}):
        # A window that opens in the wet autumn of 2026 has a trace of excess rain to lose.
        assert change(crop.name, crop.season, **scenario)[0].max() <= 0.01


def test_no_change_is_exactly_the_baseline_with_no_jump_beside_it(change):
    assert not change("rice", months=["aug"])[0].any()
    for name in ("temperature_c", "rain_pct", "irrigation_points", "fertiliser_pct"):
        assert np.abs(change("rice", **{name: 0.001})[0]).max() < 0.02


@pytest.mark.parametrize(("name", "values"), [("temperature_c", (-2, 4)), ("rain_pct", (-30, 30))])
def test_curves_are_smooth(change, name, values):
    curves = np.array([change("soybean", **{name: value})[0] for value in np.linspace(*values, 61)])
    assert np.abs(np.diff(curves, 2, axis=0)).max() < 0.25


def test_march_heat_costs_wheat_everywhere_and_rainfed_wheat_most(change):
    heat = {"temperature_c": 3, "months": ["mar"]}
    irrigated, rainfed = (
        (100 + change("wheat", **heat, irrigation_points=points)[0])
        / (100 + change("wheat", irrigation_points=points)[0])
        for points in (100, -100)
    )
    assert irrigated.max() < 1
    assert rainfed.mean() < irrigated.mean() - 0.01
