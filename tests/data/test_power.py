import json
import threading
from dataclasses import replace
from datetime import date
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest

from cropcore.catalog import districts
from cropcore.sources import power, web

LUDHIANA = 36


def daily_point(path, available_to="2026-04-10", rain_unit="mm/day"):
    """Each month has its own normal. In 2026 it is 2 °C hotter, with half the rain but for a deluge in March."""
    address = urlsplit(path)
    query = dict(parse_qsl(address.query))
    assert (address.path, query["community"], query["format"]) == ("/api/temporal/daily/point", "AG", "JSON")
    days = pd.date_range(query["start"], query["end"])
    recent = days.year == 2026
    values = {
        "T2M": 10.0 + days.month + 2 * recent,
        "PRECTOTCORR": days.month * np.where(recent, np.where(days.month == 3, 50, 0.5), 1),
    }
    parameter = {
        name: dict(
            zip(days.strftime("%Y%m%d"), np.where(days > available_to, -999, values[name]).tolist(), strict=True)
        )
        for name in query["parameters"].split(",")
    }
    units = {"T2M": {"units": "C"}, "PRECTOTCORR": {"units": rain_unit}}
    reply = {"header": {"fill_value": -999.0}, "properties": {"parameter": parameter}, "parameters": units}
    return 200, json.dumps(reply).encode()


@pytest.fixture
def fetch(server, plain_climate):
    server.answer = daily_point

    def observations(codes=(LUDHIANA,), today=date(2026, 5, 2), progress=None, shipped=plain_climate):
        return power.observations(codes, shipped, progress, address=server.address, today=today)

    return observations


def test_departures_are_from_the_sources_own_normal_and_a_part_month_is_left_out(fetch):
    steps = []
    rows = fetch([LUDHIANA, 60], progress=lambda *step: steps.append(step))
    expected = [[code, *month] for code in (LUDHIANA, 60) for month in ([312, 2, -50], [313, 2, -50], [314, 2, 900])]
    assert rows.drop(columns="ndvi").to_numpy().tolist() == expected
    assert steps == [(1, 2), (2, 2)]


def test_a_source_that_shows_half_of_each_drought_is_stretched_to_the_gauges(fetch, server, plain_climate):
    months = np.arange(312)
    departures = plain_climate.departures.copy()
    departures[..., 0], departures[..., 1] = 0.7, np.where(months // 12 % 2, -40, 40)

    def half_as_much(path):
        reply = json.loads(daily_point(path)[1])
        rain = reply["properties"]["parameter"]["PRECTOTCORR"]
        rain.update({day: 8.5 if day > "2026" else 8 if int(day[:4]) % 2 else 12 for day in rain})
        return 200, json.dumps(reply).encode()

    server.answer = half_as_much
    rows = fetch(shipped=replace(plain_climate, departures=departures))
    assert rows.rain_pct.tolist() == pytest.approx([-30] * 4)
    assert rows.temperature_c[:3].tolist() == pytest.approx([2.7] * 3)


def test_rain_that_is_shipped_stays_when_temperature_ends_sooner(fetch, plain_climate):
    shipped = plain_climate.with_observations(
        pd.DataFrame({"district_code": districts.table().index, "month": 312, "rain_pct": 5.0})
    )
    rows = fetch(shipped=shipped).set_index("month")
    assert (rows.temperature_c.first_valid_index(), rows.rain_pct.first_valid_index()) == (312, 313)


def test_the_normal_is_cached_for_good_and_recent_months_for_a_day(fetch, server):
    pd.testing.assert_frame_equal(fetch(), fetch())
    assert len(server.asked) == 2
    server.answer = lambda path: daily_point(path, available_to="2026-04-30")
    assert fetch(today=date(2026, 5, 3)).month.max() == 315
    assert len(server.asked) == 3


def test_a_damaged_cache_is_fetched_again(fetch, home):
    rows = fetch()
    for path in (home / "power").iterdir():
        path.write_text("[")
    pd.testing.assert_frame_equal(fetch(), rows)


def test_nothing_is_asked_before_a_month_is_over(fetch, server):
    assert fetch(today=date(2026, 1, 31)).empty
    assert server.asked == []


def test_throttling_is_waited_out(fetch, server):
    server.answer = lambda path: (429, b"", {"Retry-After": 0}) if len(server.asked) < 3 else daily_point(path)
    assert len(fetch()) == 3


@pytest.mark.parametrize(
    ("answer", "message", "requests"),
    [
        (lambda path: (429, b""), "limiting requests", 1 + web.RETRIES),
        (lambda path: (500, b"Oops"), "answered 500", 1 + web.RETRIES),
        (lambda path: (422, b'{"header": "Failed.", "messages": ["Bad end date."]}'), "Bad end date", 1),
        (lambda path: (422, b'{"detail": [{"loc": ["query", "end"], "msg": "Field required"}]}'), "Field required", 1),
        (lambda path: (200, b"<html>"), "could not be read", 1),
        (lambda path: daily_point(path, rain_unit="kg m-2 s-1"), "mm/day was expected", 1),
    ],
)
def test_errors_get_one_sentence(fetch, server, answer, message, requests):
    server.answer = answer
    with pytest.raises(web.FetchError, match=message):
        fetch()
    assert len(server.asked) == requests


def test_a_silent_server_times_out(fetch, server, monkeypatch):
    monkeypatch.setattr(web, "TIMEOUT_S", (1, 0.02))
    released = threading.Event()
    server.answer = lambda path: (released.wait(), (200, b""))[1]
    with pytest.raises(web.FetchError, match="does not answer"):
        fetch()
    released.set()
