import json
import re

import numpy as np
import pytest

from cropcore import Forecaster, Scenario


def traces(app):
    return {trace["name"]: trace for trace in json.loads(app.get("plotly_chart")[0].proto.spec)["data"]}


def test_a_district_in_the_chosen_unit_and_level(open_app):
    app = open_app(unit="quintal/ha", level=80, temperature_c=2)
    row = Forecaster.load().forecast("wheat", district="Ludhiana", level=80, scenario=Scenario(temperature_c=2)).iloc[0]
    assert f"wheat in Ludhiana would yield {10 * row.yield_t_ha:.1f} quintal/ha" in app.words
    assert f"80% range {10 * row.lower_t_ha:.1f}–{10 * row.upper_t_ha:.1f} quintal/ha" in app.words
    assert f"Below-normal year {100 * row.below_normal_probability:.0f}%" in app.words
    assert "Yield records end in" in app.words


def test_the_records_are_offered_and_then_drawn(open_app, shared, monkeypatch):
    monkeypatch.setenv("CROPCORE_MIRROR", str(shared / "data"))
    app = open_app(year=2021)
    assert "Recorded" not in traces(app)
    app.button(key="download_records").click().run()
    records = Forecaster.load().records.query("crop == 'wheat' and district_code == 36")
    np.testing.assert_allclose(traces(app)["Recorded"]["y"], records.sort_values("year").yield_t_ha)
    assert "Download" not in app.words


def test_a_failed_download_is_a_sentence(open_app, tmp_path, monkeypatch):
    monkeypatch.setenv("CROPCORE_MIRROR", str(tmp_path / "nowhere"))
    assert "does not exist" in open_app().button(key="download_records").click().run().words


def test_a_past_state_season_is_set_against_the_ministrys_total(open_app, with_records):
    app = open_app(state="Maharashtra", crop="soybean", year=2015)
    forecaster = Forecaster.load()
    rows = forecaster.backtest("soybean", state="Maharashtra").query("year == 2015")
    assert f"forecast to yield {np.average(rows.yield_t_ha, weights=rows.area_ha):.2f} t/ha" in app.words
    assert f"Recorded {np.average(rows.observed_t_ha, weights=rows.observed_ha):.2f} t/ha" in app.words


def test_a_new_district_says_that_it_borrows(open_app):
    words = open_app(district="Hansi").words
    assert "comes from neighbours" in words
    assert "Too few past seasons" in words
    assert "nan" not in words.lower().split()


@pytest.mark.parametrize(
    "link", [{"state": "India"}, {"state": "Bihar", "year": 2018}, {"model": "trend", "band": "aci"}]
)
def test_it_works_without_the_records(open_app, link):
    app = open_app(**link)
    assert "forecast to yield" in app.words
    assert not app.error


def test_the_track_record_follows_the_level_with_the_states_cases_until_the_download(open_app):
    said = r"The (\d+)% range held the harvest in \**(\d+)% of [\d,]+ past district forecasts\** in Punjab"
    low, high = (re.search(said, open_app(level=level).words) for level in (50, 99))
    assert (low[1], high[1]) == ("50", "99")
    assert int(low[2]) < int(high[2])


def test_with_the_records_a_districts_track_record_counts_its_own_table(open_app, with_records):
    app = open_app(level=50)
    results = app.table[0].value.Result
    assert f"The 50% range held the harvest in **{(results == 'Inside').sum()} of {len(results)} past" in app.words
