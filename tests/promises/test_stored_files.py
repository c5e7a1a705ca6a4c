"""What users stored with 0.1.0 opens whole."""

import json
import shutil
from urllib.parse import parse_qsl, urlencode, urlsplit

import pandas as pd
import pytest

from cropcore import Forecaster
from cropcore.analysis.explain.fuzzy import learned_rules
from cropcore.catalog import crops
from cropcore.models.fuzzy import editing
from tests.pages.conftest import open_app  # noqa: F401
from tests.promises.conftest import STORED

LINKS = [urlsplit(line) for line in (STORED / "links.txt").read_text().splitlines()]
RECORD_COLUMNS = ["district_code", "crop", "season", "year", "area_ha", "yield_t_ha"]
LUDHIANA, LATUR = 36, 481


def test_downloaded_records_open_without_another_pull(released_records):
    stored, opened = (
        table[RECORD_COLUMNS].astype({"crop": str, "season": str}).sort_values(RECORD_COLUMNS, ignore_index=True)
        for table in (pd.read_parquet(STORED / "records.parquet"), Forecaster.load().records)
    )
    pd.testing.assert_frame_equal(opened, stored, check_dtype=False)


@pytest.fixture(params=["left in place", "added again"])
def released_additions(request, released_records, home, shell):
    if request.param == "left in place":
        shutil.copy(STORED / "additions.zip", home)
    else:
        shutil.copy(STORED / "additions.zip", "saved.zip")
        shell("cropcore data add saved.zip")


def test_additions_keep_their_names_and_yields(released_additions, shell):
    listed = shell.rows("cropcore data list")[["name", "kind", "rows"]]
    assert listed.to_numpy().tolist() == [["उपज.csv", "yields", 4], ["weather.csv", "weather", 4]]
    records = Forecaster.load().records.set_index(["district_code", "crop", "year"]).sort_index()
    wheat = records.loc[LUDHIANA, "wheat"].loc[2021:2024]
    assert wheat.yield_t_ha.tolist() == pytest.approx([4.05, 4.44, 4.55, 4.66])
    assert wheat.area_ha.tolist() == [200_000, 210_000, 220_000, 220_000]
    assert records.yield_t_ha[LATUR, "soybean", 2024] == pytest.approx(1.23)


def test_additions_keep_their_weather_through_a_rewrite(released_additions, shell):
    shell("cropcore data undo 1")
    forecaster = Forecaster.load()
    weather = forecaster.additions.weather
    assert weather.district_code.tolist() == [LUDHIANA] * 3 + [LATUR]
    assert weather.rain_pct.dropna().tolist() == [-40, 25, -60]
    assert weather.temperature_c.dropna().tolist() == [1.5, 3.5, 0.5]
    assert weather.ndvi.dropna().tolist() == [0.61]
    shell("cropcore data undo")
    with_weather, without = (
        each.forecast("wheat", district="Ludhiana", year=2025).yield_t_ha[0] for each in (forecaster, Forecaster.load())
    )
    assert with_weather != without


@pytest.mark.parametrize("terms", ["relative", "paper"])
def test_a_rule_base_loads_and_saves_as_it_was(terms):
    saved, soybean = (STORED / f"rules-{terms}.json").read_bytes(), crops.find("soybean")
    learned = learned_rules(Forecaster.load().bundle, soybean, terms == "paper")
    again = json.loads(editing.to_file(editing.from_file(saved, learned, soybean), soybean))
    assert again.items() >= json.loads(saved).items()


@pytest.mark.parametrize("link", LINKS, ids=lambda link: link.path.strip("/"))
def test_a_link_opens_with_all_that_it_holds(open_app, link):  # noqa: F811
    asked = dict(parse_qsl(link.query))
    app = open_app(link.path.strip("/"), **asked)
    assert [message.value for message in [*app.error, *app.warning]] == []
    assert dict(parse_qsl(urlencode(dict(app.query_params), doseq=True))).items() >= asked.items()
    chosen = {str(control.value) for control in app.get("button_group")}
    choices = ("view", "show", "scope", "loss", "terms", "cover_source", "cover_indemnity")
    assert {asked[name] for name in choices if name in asked} <= chosen
    typed = {field.value for field in [*app.text_input, *app.number_input]}
    for name, text in asked.items():
        if name.startswith(("words", "cover_sum", "cover_yields", "cover_threshold")):
            assert (float(text) if text.isdigit() else text) in typed
