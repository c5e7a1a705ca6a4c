"""The anchor, on Karnataka's maize in both its seasons, with made-up estimates and model output."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cropcore.catalog import districts
from cropcore.features.weather import Weather
from cropcore.forecast import state_series
from cropcore.forecast.anchor import Anchor
from cropcore.forecast.states import StateForecasts
from cropcore.training.states import StateBacktest

STATE = districts.states().index("Karnataka")
YEAR = 2027


def estimates(yields=(3.0,) * 8, areas=2e6, last_year=YEAR - 1, advance=False, repeated=False):
    rows = pd.DataFrame({"state": "Karnataka", "crop": "maize", "yield_t_ha": yields, "area_ha": areas})
    is_last = rows.index == len(rows) - 1
    return rows.assign(
        year=last_year + 1 - len(rows) + rows.index,
        status=np.where(is_last & advance, "advance", "final"),
        yield_is_repeated=is_last & repeated,
    )


@pytest.fixture(scope="module")
def history(bundle):
    """With every record in one year, whichever bundle is shipped."""
    every = bundle.histories
    is_maize = np.strings.startswith(every.crop, "maize") & (districts.state_numbers()[every.district] == STATE)
    found = every[is_maize & every.is_current & ~every.borrowed]
    return ending(found, 2023)


def ending(history, year):
    last_year = np.full(len(history), year)
    return replace(history, known_through=last_year, recent=replace(history.recent, last_year=1.0 * last_year))


@pytest.fixture(scope="module")
def run(bundle, history):
    """Anchors a model that forecasts the baseline times `response`. Past weather has no effect unless `effects` do."""
    none = replace(bundle.effects, weather_losses=0 * bundle.effects.weather_losses)

    def anchored(rows, year=YEAR, response=1.0, history=history, effects=none, **evidence):
        anchor = Anchor.of(history, year, replace(bundle.evidence, estimates=rows, **evidence), effects)
        areas = anchor.areas(Weather.of(bundle.climate, history.crop, history.district, year))
        normal = history.baseline_t_ha
        yields, states = anchor.yields(normal * response, normal, np.zeros(len(history)), areas)
        return yields, areas.series_ha, states

    return anchored


def test_the_districts_add_up_to_the_states_forecast_which_is_near_its_estimates(run):
    yields, areas, state = run(estimates())
    assert [areas.sum(), areas @ yields] == pytest.approx([2e6, state.production_t.item()])
    assert state.yield_t_ha == pytest.approx(3, rel=0.06)
    assert state.basis == "forecast"


def test_they_add_up_to_a_final_estimate_exactly_whatever_the_model_says(run):
    yields, areas, state = run(estimates([3] * 8 + [2.1], [2e6] * 8 + [1.5e6], YEAR), response=1.2)
    assert [areas.sum(), areas @ yields] == pytest.approx([1.5e6, 1.5e6 * 2.1])
    row = state.table(YEAR, np.full((2, 4, 100), np.inf), 90).iloc[0]
    assert (row.basis, row.lower_t) == ("final", row.upper_t)


def test_an_advance_estimate_pulls_part_way_and_less_if_it_repeats_last_years_yield(run):
    plain = run(estimates())[2]
    fresh, repeated = (run(estimates([3] * 8 + [2], 2e6, YEAR, True, each))[2] for each in (False, True))
    assert 2 < fresh.yield_t_ha < repeated.yield_t_ha < 0.9 * plain.yield_t_ha
    assert fresh.basis == "advance"
    assert 0 < fresh.spread < plain.spread


def test_last_years_advance_estimate_counts_for_less_than_a_final_one(run):
    steady, advance, final = (
        run(estimates([3] * 7 + [last], advance=is_advance))[2].yield_t_ha
        for last, is_advance in ((3, False), (4, True), (4, False))
    )
    assert steady < advance < final


def test_an_estimate_of_area_alone_leaves_the_yield_to_the_forecast(run):
    state = run(estimates([3] * 8 + [np.nan], [2e6] * 8 + [1e6], YEAR))[2]
    assert np.r_[state.area_ha, state.yield_t_ha] == pytest.approx(np.r_[1e6, run(estimates())[2].yield_t_ha])


def test_each_season_keeps_its_level_and_its_own_weather(run, history):
    is_kharif, swinging = history.crop == "maize kharif", estimates([2.5, 3.6] * 4)
    normal, areas, _ = run(swinging)
    dry = run(swinging, response=np.where(is_kharif, 0.7, 1))[0]
    assert dry[is_kharif] / normal[is_kharif] == pytest.approx(0.7, abs=0.02)
    assert dry[~is_kharif] / normal[~is_kharif] == pytest.approx(1, abs=0.03)
    moved = [
        np.average((normal / history.baseline_t_ha)[rows], weights=areas[rows]) for rows in (is_kharif, ~is_kharif)
    ]
    assert moved[0] == pytest.approx(moved[1], rel=0.05)


def test_a_state_whose_figures_barely_move_shows_half_of_a_drought(run):
    def share_shown(rows):
        return np.log(run(rows, response=0.7)[2].yield_t_ha / run(rows)[2].yield_t_ha).item() / np.log(0.7)

    assert share_shown(estimates()) == pytest.approx(0.5)
    assert share_shown(estimates([2.5, 3.6] * 4)) == pytest.approx(1)
    repeated = estimates([2.7, 3.3] * 3 + [2.7, 2.7], advance=True, repeated=True)
    assert share_shown(repeated) == pytest.approx(share_shown(estimates([2.7, 3.3] * 4)))


def test_a_state_behind_the_rest_of_india_grows_faster_than_one_ahead_of_it(run):
    def yearly_growth(elsewhere_t_ha):
        rows = pd.concat([estimates(), estimates([elsewhere_t_ha] * 8, 2e7).assign(state="Bihar")])
        this_year, next_year = (run(rows, year)[2] for year in (YEAR, YEAR + 1))
        return np.log(next_year.yield_t_ha / this_year.yield_t_ha)[this_year.state == STATE].item()

    assert 0 < yearly_growth(1.5) < 0.01 < yearly_growth(3) < 0.02 < yearly_growth(6) < 0.03


def test_a_planted_drought_in_last_years_estimate_is_not_carried_into_this_year(run, bundle, history):
    anchor = Anchor.of(history, 2024, bundle.evidence, bundle.effects)
    weather = anchor.states.weather[STATE]
    assert weather[-1] < weather.mean() - 0.03, "2023 was a drought in Karnataka"
    hit = estimates(3 * np.exp(weather), last_year=2023)
    restated, as_published = (run(hit, 2024, **how)[2].yield_t_ha for how in ({"effects": bundle.effects}, {}))
    assert abs(restated / 3.06 - 1) < 0.04
    assert as_published < 0.98 * restated


def test_a_state_whose_area_has_grown_is_not_held_to_the_old_records(run):
    areas = run(estimates(areas=2e6 * 1.1 ** np.arange(8)))[1]
    assert areas.sum() == pytest.approx(2e6 * 1.1**7, rel=0.05)


@pytest.mark.parametrize("rows", [estimates()[:0], estimates(last_year=2021)], ids=["none", "older than the records"])
def test_without_current_estimates_the_state_is_the_sum_of_the_models_districts(run, history, rows):
    yields, areas, state = run(rows, response=0.9)
    assert yields == pytest.approx(0.9 * history.baseline_t_ha)
    assert state.production_t == pytest.approx(areas @ yields)
    assert areas.sum() == pytest.approx(history.recent.last_area_ha.sum(), rel=0.15)


def test_before_the_official_level_districts_follow_only_news_and_only_part_way(run, history):
    level = np.average(history.baseline_t_ha, weights=history.recent.last_area_ha)
    risen = estimates([level] * 6 + [1.3 * level] * 2, last_year=2019)

    def rise(last_record_year):
        yields, areas, _ = run(risen, 2020, history=ending(history, last_record_year))
        return areas @ yields / (areas @ history.baseline_t_ha)

    assert rise(2019) == pytest.approx(1)
    assert 1.08 < rise(2017) < 1.22


def test_a_series_that_missed_a_year_keeps_half_its_area_and_one_that_stopped_has_none(run, history):
    last_year = np.r_[2022, 2015, history.recent.last_year[2:]]
    before = run(estimates())[1]
    yields, after, _ = run(estimates(), history=replace(history, recent=replace(history.recent, last_year=last_year)))
    assert after[:3] / before[:3] == pytest.approx(np.array([0.5, 0, 1]) * after[2] / before[2])
    assert np.isfinite(yields).all()


def test_a_reported_sown_area_replaces_the_forecast_and_moves_the_states_total(run, history):
    crop, season = history.crop[0].split()
    code = districts.table().index[history.district[0]]
    sown = pd.DataFrame({"district_code": code, "crop": crop, "season": season, "year": [YEAR], "area_ha": 77_000.0})
    before, (_, after, state) = run(estimates())[1], run(estimates(), sown=sown)
    assert after == pytest.approx(np.r_[77_000, before[1:]])
    assert state.area_ha == pytest.approx(after.sum())


def test_estimates_older_than_a_bundle_keeps_change_nothing(run):
    longer = estimates([9] * 5 + [3] * state_series.YEARS)
    assert run(longer)[0] == pytest.approx(run(estimates())[0])


def test_the_states_bands_cover_planted_errors_and_use_only_earlier_years():
    random, count, years = np.random.default_rng(0), 30 * len(districts.states()), range(2012, 2020)
    crop, state = np.divmod(np.arange(count), len(districts.states()))
    spread, ones = random.uniform(0.05, 0.5, count), np.ones(count)
    made = StateForecasts(crop.astype(str), state, 0 * ones, 2e5 * ones, ones, spread, np.full(count, "forecast"))
    keys = pd.DataFrame({"state": made.state_names, "crop": made.crop, "status": "final", "yield_t_ha": 1.0})
    finals = pd.concat(keys.assign(year=year, area_ha=2e5 * np.exp(random.normal(0, spread))) for year in years)

    def table(finals):
        return StateBacktest({(year, 0): made for year in years}, finals).table()

    rows = table(finals).merge(finals, on=["state", "crop", "year"], suffixes=("", "_final"))
    covered = rows.area_ha_final.between(rows.lower_t, rows.upper_t)
    is_wide = rows.upper_t > rows.upper_t.median()
    assert covered.groupby(is_wide).mean().tolist() == pytest.approx([0.9, 0.9], abs=0.02)
    changed = table(finals.assign(area_ha=finals.area_ha * np.where(finals.year >= 2017, 3, 1)))
    assert (changed.upper_t == table(finals).upper_t).groupby(changed.year).all().tolist() == [True] * 3 + [False] * 2
