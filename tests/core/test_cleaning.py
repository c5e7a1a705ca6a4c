"""Faults planted in made-up records of Punjab's districts, and real events that look like them."""

import numpy as np
import pandas as pd
import pytest

from cropcore.catalog import districts
from cropcore.evidence import borders, cleaning, estimates, records

LUDHIANA, MOGA, BARNALA = (districts.find(name).code for name in ("Ludhiana", "Moga", "Barnala"))
NO_ESTIMATES = pd.DataFrame(columns=estimates.COLUMNS)


@pytest.fixture
def rice():
    """Each district has its own level, Ludhiana's the highest, and swings by 5% from year to year."""
    codes = districts.table().query("state == 'Punjab'").index
    rows = pd.MultiIndex.from_product([codes, range(2010, 2024)], names=["district_code", "year"]).to_frame(index=False)
    level = np.where(rows.district_code == LUDHIANA, 4.5, 3 + rows.district_code % 10 / 10)
    rows = rows.assign(crop="rice", season="kharif", area_ha=1e5, yield_t_ha=level * (1 + 0.05 * (rows.year % 3 - 1)))
    return rows[records.COLUMNS]


def summed(rows):
    sums = (
        rows.assign(t=rows.area_ha * rows.yield_t_ha).groupby(["crop", "year"], as_index=False)[["area_ha", "t"]].sum()
    )
    return sums.assign(state="Punjab", yield_t_ha=sums.pop("t") / sums.area_ha, status="final")


def times(rows, where, factor, column="yield_t_ha"):
    return rows.assign(**{column: rows[column].mask(rows.eval(where), rows[column] * factor)})


def test_sound_records_are_left_alone(rice):
    rows, changes = cleaning.clean(rice, summed(rice))
    pd.testing.assert_frame_equal(rows, rice.assign(is_measured=True))
    assert changes.empty


@pytest.mark.parametrize(
    ("where", "factor"),
    [
        (f"district_code == {LUDHIANA} and year == 2016", 0.1),
        (f"district_code == {MOGA} and year == 2016", 10),
        ("year >= 2015", 0.1),
        ("year == 2020", 0.001),
    ],
)
def test_a_slip_of_unit_is_undone(rice, where, factor):
    rows, changes = cleaning.clean(times(rice, where, factor), summed(rice))
    assert np.allclose(rows.yield_t_ha, rice.yield_t_ha)
    assert changes.query("reason == 'unit_slip'").eval("old / new").tolist() == pytest.approx(
        [factor] * rice.eval(where).sum()
    )


@pytest.mark.parametrize("official_share", [0.1, 0.3])
def test_a_failure_that_the_states_estimate_shares_is_believed(rice, official_share):
    failed = times(rice, "year == 2016", 0.1)
    rows, changes = cleaning.clean(failed, summed(times(rice, "year == 2016", official_share)))
    assert (rows.yield_t_ha.tolist(), len(changes)) == (failed.yield_t_ha.tolist(), 0)


def test_an_impossible_yield_that_no_unit_explains_keeps_its_row_but_is_not_learned(rice):
    rows, changes = cleaning.clean(times(rice, f"district_code == {LUDHIANA} and year == 2016", 4), NO_ESTIMATES)
    assert changes.reason.tolist() == ["not_credible"]
    assert rows[~rows.is_measured][["year", "yield_t_ha"]].to_numpy().tolist() == [[2016, 4.5]]


def test_a_copied_yield_is_kept_but_not_learned(rice):
    rice.loc[rice.eval(f"district_code == {MOGA} and year >= 2022"), "yield_t_ha"] = 3.21
    rows, _ = cleaning.clean(rice, summed(rice))
    assert rows[~rows.is_measured][["district_code", "year", "yield_t_ha"]].to_numpy().tolist() == [[MOGA, 2023, 3.21]]


def test_a_new_season_stays_only_if_the_states_estimate_has_its_area(rice):
    both = pd.concat([rice, rice.query("year == 2020").assign(season="rabi")], ignore_index=True)
    assert set(cleaning.clean(both, summed(rice))[0].season) == {"kharif"}
    assert len(cleaning.clean(both, summed(both))[0]) == len(both)


def test_areas_from_before_a_split_are_brought_within_the_new_border(rice):
    split = times(rice, f"district_code == {LUDHIANA} and year < 2018", 2, "area_ha")
    assert borders.moves(split).empty
    split = split.query(f"district_code != {BARNALA} or year >= 2018")
    moved = borders.moves(split)
    assert moved[["district_code", "year"]].to_numpy().tolist() == [[LUDHIANA, 2018]]
    assert set(borders.within_present_borders(split, moved).area_ha) == {1e5}


def test_districts_add_up_to_the_official_figures_and_seasons_keep_their_levels(rice):
    true = pd.concat([rice, rice.assign(season="rabi", area_ha=1e4, yield_t_ha=rice.yield_t_ha * 2)], ignore_index=True)
    published = times(times(true, "year < 2023", 1.3), "year < 2023", 1.1, "area_ha")
    pd.testing.assert_frame_equal(estimates.on_official_level(published, summed(true)), true)


def test_a_missing_districts_harvest_is_not_given_to_the_others(rice):
    published = rice.query(f"district_code != {LUDHIANA} or year != 2016")
    pd.testing.assert_frame_equal(estimates.on_official_level(published, summed(rice)), published)


def test_a_year_without_an_estimate_keeps_the_last_level(rice):
    restated = estimates.on_official_level(times(rice, "year < 2023", 1.3), summed(rice).query("2012 <= year <= 2015"))
    assert np.allclose(restated.yield_t_ha / rice.yield_t_ha, np.where(rice.year < 2012, 1.3, 1))
    pd.testing.assert_frame_equal(estimates.on_official_level(rice, NO_ESTIMATES), rice)
