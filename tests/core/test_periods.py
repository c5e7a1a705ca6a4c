import numpy as np
import pandas as pd
import pytest

from cropcore.catalog import districts
from cropcore.evidence.climate import RAIN, TEMPERATURE, Climate

LUDHIANA, JUNE = 36, 5
HERE = districts.positions(LUDHIANA)
# From June to September: 2, 10, 10 and 4 mm a day.
NORMAL_MM = np.array([31, 28.25, 31, 30, 31, 60, 310, 310, 120, 31, 30, 31])


def reported(*periods, variable="rain_pct", held=()):
    """Ludhiana's June to September of 2000 and their `apportioned`, where only the `held` months were known."""
    normals = np.ones((len(districts.table()), 12, 5), np.float32)
    normals[..., 2] = NORMAL_MM
    departures = np.full((len(normals), 12, 4), np.nan, np.float32)
    index = RAIN if variable == "rain_pct" else TEMPERATURE
    departures[HERE, JUNE : JUNE + len(held), index] = held
    rows = pd.DataFrame([(LUDHIANA, f"2000-{start}", f"2000-{end}", value) for start, end, value in periods])
    result = Climate(normals, departures).with_observations(
        rows.set_axis(["district_code", "start", "end", variable], axis=1)
    )
    return tuple(array[HERE, JUNE : JUNE + 4, index].tolist() for array in (result.departures, result.apportioned))


def about(*values):
    return pytest.approx(values, abs=0.01, nan_ok=True)


def test_a_total_alone_is_shared_in_step_with_the_normal():
    assert reported(("06-01", "09-30", -30)) == (about(-30, -30, -30, -30), [True] * 4)
    assert reported(("06-01", "09-30", 0)) == (about(0, 0, 0, 0), [True] * 4)


def test_running_totals_give_the_months_between_them():
    # 30 mm in June, 185 mm more by the end of July, and 215 mm after that.
    totals = [("06-01", "09-30", 100 * (430 / 800 - 1)), ("06-01", "07-31", 100 * (215 / 370 - 1))]
    assert reported(*totals, ("06-01", "06-30", -50)) == (
        about(-50, 100 * (185 / 310 - 1), -50, -50),
        [False, False, True, True],
    )


def test_months_already_held_are_kept_if_others_can_take_the_rest():
    assert reported(("06-01", "09-30", -25), held=[0, 0])[0] == about(0, 0, *[100 * (230 / 430 - 1)] * 2)


def test_a_total_below_what_is_held_scales_that_down():
    assert reported(("06-01", "09-30", -75), held=[0, 0])[0] == about(*[100 * (200 / 370 - 1)] * 2, -100, -100)


def test_temperatures_are_shifted_and_keep_their_pattern():
    values, _ = reported(("07-01", "08-31", 3), variable="temperature_c", held=[0, 1, 3, 0])
    assert values == about(0, 2, 4, 0)


def test_an_unseen_day_is_not_dry_and_a_month_needs_most_of_its_days():
    assert reported(("06-01", "07-15", 20))[0] == about(20, np.nan, np.nan, np.nan)
    assert reported(("06-01", "07-16", 20))[0] == about(20, 20, np.nan, np.nan)
    assert reported(("06-01", "06-10", -100), ("06-21", "06-30", 0)) == (about(-50, *[np.nan] * 3), [False] * 4)


def test_a_few_days_correct_a_month_that_is_held():
    assert reported(("06-01", "06-10", -100), held=[50])[0][0] == pytest.approx(0)


@pytest.mark.parametrize("seed", range(20))
def test_the_months_add_up_to_the_longest_period_whatever_lies_within(seed):
    random = np.random.default_rng(seed)
    days = pd.date_range("2000-06-01", "2000-09-29").strftime("%m-%d")
    inner = [(*sorted(random.choice(days, 2)), random.uniform(-100, 900)) for _ in range(4)]
    total = random.uniform(-100, 400)
    values, _ = reported(("06-01", "09-30", total), *inner, held=random.uniform(-100, 200, seed % 5))
    assert np.average(values, weights=NORMAL_MM[JUNE : JUNE + 4]) == pytest.approx(total, abs=0.01)
    assert -100 <= min(values) <= max(values) <= 900
