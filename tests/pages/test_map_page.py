import json
import re

import numpy as np
import pandas as pd
import pytest

from components import maps, theme
from cropcore import Forecaster


def colour_of(app, code):
    accessor = json.loads(app.get("deck_gl_json_chart")[0].proto.json)["layers"][0]["getFillColor"]
    palette, digits = re.fullmatch(r'@@=\((.*)\)\[\("(\d+)"\)\[properties.code\]\]', accessor).groups()
    return json.loads(palette)[int(digits[code])][:3]


def test_the_best_district_is_darkest_and_the_rest_of_india_is_blank(open_app):
    app = open_app("map", state="India", crop="soybean")
    yields = Forecaster.load().forecast("soybean").set_index("district_code").yield_t_ha
    assert colour_of(app, yields.idxmax()) == theme.rgb(theme.GREENS[-1])
    assert colour_of(app, yields.idxmin()) == theme.rgb(theme.GREENS[0])
    assert colour_of(app, 0) == theme.rgb(maps.NO_DATA)


@pytest.mark.parametrize(
    ("show", "said"),
    [
        ("change", "below the five-year mean in"),
        ("risk", "more likely than not"),
        ("width", "range spans"),
        ("effect", "what-if lowers"),
        ("recorded", "harvest was below normal"),
    ],
)
def test_each_measure_of_a_past_season(open_app, with_records, show, said):
    assert said in open_app("map", state="Maharashtra", crop="soybean", year=2015, rain_pct=-30, show=show).words


def test_a_past_comparison_offers_the_records(open_app):
    assert "Download the ministry's" in open_app("map", year=2018, show="change").words


@pytest.mark.parametrize("values", [[3.0], [0.0, 0.0], [0.2, 0.3, 140.0], [np.nan], [-5.0, 2.0]])
def test_scales_rise(values):
    for make in (maps.Scale.sequential, maps.Scale.diverging):
        scale = make("", pd.Series(values), str)
        assert len(scale.breaks) == len(scale.colours) - 1
        assert (np.diff(scale.breaks) > 0).all()


def test_hovering_tells_a_districts_forecast_and_clicking_chooses_it(visit):
    tab = visit("map", state="Haryana", crop="wheat")
    canvas, tip = tab.page.locator(".stDeckGlJsonChart canvas"), tab.page.locator(".cc-tip")
    box = canvas.bounding_box()
    x, y = box["x"] + 0.6 * box["width"], box["y"] + 0.45 * box["height"]
    for attempt in range(300):
        tab.page.mouse.move(x + attempt % 2, y)
        if tip.count():
            break
        tab.page.wait_for_timeout(100)
    name = tab.page.locator(".deck-tooltip b").inner_text()
    expected_t_ha = Forecaster.load().forecast("wheat", state="Haryana", district=name).yield_t_ha.item()
    assert f"Forecast {expected_t_ha:.2f} t/ha" in tip.evaluate("tip => getComputedStyle(tip, '::after').content")

    # Software rendering makes a click too slow to count as one, unless the clock stands still.
    tab.page.evaluate("() => { const now = Date.now(); window.clock = Date.now; Date.now = () => now }")
    tab.page.mouse.click(x, y)
    tab.page.evaluate("() => { Date.now = window.clock }")
    tab.page.get_by_role("heading", name=name, exact=True).wait_for()
    assert tab.settle().link["district"] == name
