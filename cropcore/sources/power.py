"""Recent months' weather from NASA POWER, put on the scale of the shipped weather."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
lazy import requests

from cropcore import home
from cropcore.catalog import districts, variables
from cropcore.catalog.dates import month_number
from cropcore.errors import CropcoreError, InputError
from cropcore.evidence.climate import DEPARTURES, OBSERVATION_COLUMNS, Climate
from cropcore.evidence.periods import first_days
from cropcore.messages import Message
from cropcore.sources import web

ADDRESS = "https://power.larc.nasa.gov"
NAME = "NASA POWER"
CACHE_VERSION = 1
UNITS = {"T2M": "C", "PRECTOTCORR": "mm/day"}
# POWER's grid. Districts in one cell share a request, since the service may block repeats for the same cell.
CELL_LATITUDE, CELL_LONGITUDE = 0.5, 0.625
WORKERS = 3
MIN_NORMAL_MM_DAY = 0.01
# The latest years, since a reanalysis drifts.
OVERLAP_MONTHS = 120
STRETCH_LIMITS = (0.5, 2)

type Cell = tuple[float, float]


def place(state: str | None, district: districts.District | None) -> tuple[str, list[int]]:
    """A name for the addition, and the codes to ask for. All India would be too many requests."""
    if not (state or district):
        raise InputError("weather.choose_place", field="state", source=NAME)
    table = districts.table()
    codes = [district.code] if district else table.index[table.state == state].tolist()
    return str(Message("weather.addition", source=NAME, place=district.name if district else state)), codes


def observations(
    district_codes: Sequence[int],
    shipped: Climate,
    progress: web.Progress | None = None,
    *,
    address: str | None = None,
    today: date | None = None,
) -> pd.DataFrame:
    """`OBSERVATION_COLUMNS` at each district's centre, for the whole months after each variable's last in `shipped`.

    `address` defaults to `CROPCORE_POWER_URL`, then to NASA's. Raises `web.FetchError` when offline or refused;
    what had arrived by then is cached, so another try goes on from there.
    """
    today = today or date.today()
    first = 1 + min(shipped.last_month, shipped.last_months[variables.TEMPERATURE.name])
    recent = range(first, month_number(today.year, today.month))
    if not recent or not len(district_codes):
        return pd.DataFrame(columns=OBSERVATION_COLUMNS)
    service = _Service(address or os.environ.get("CROPCORE_POWER_URL") or ADDRESS)

    def fetch(cell: Cell) -> list[pd.DataFrame]:
        past = range(first - OVERLAP_MONTHS, first)
        return [service.monthly(cell, past, valid_on="any day"), service.monthly(cell, recent, today.isoformat())]

    centres = districts.table().loc[list(district_codes), ["latitude", "longitude"]]
    cell_of = {code: _cell(latitude, longitude) for code, latitude, longitude in centres.itertuples()}
    cells = list(dict.fromkeys(cell_of.values()))
    by_cell = dict(zip(cells, web.each(fetch, cells, WORKERS, progress), strict=True))
    rows = pd.concat([_scaled(shipped, code, *by_cell[cell]) for code, cell in cell_of.items()], ignore_index=True)
    return rows.reindex(columns=OBSERVATION_COLUMNS).astype({"month": "int64"})


def _scaled(shipped: Climate, code: int, past: pd.DataFrame, recent: pd.DataFrame) -> pd.DataFrame:
    """Departures that, over the `past` months, would have had the shipped weather's mean and its spread of rain."""
    district = districts.positions(code)
    ours = pd.DataFrame(shipped.departures[district, past.index], past.index, DEPARTURES, dtype=float)
    both = pd.concat([past, recent])

    def usual(values: pd.Series) -> pd.Series:
        return values.groupby(values.index % 12).mean().reindex(both.index % 12).set_axis(both.index)

    swing = (both.PRECTOTCORR - usual(past.PRECTOTCORR)) / usual(past.PRECTOTCORR).clip(lower=MIN_NORMAL_MM_DAY)
    their_pct = swing * (100 + usual(ours.rain_pct))
    # Compared in millimetres, so that showers in the dry season do not set the scale.
    normal_mm = pd.Series(shipped.daily_rain_mm[district, past.index % 12], past.index)
    our_spread, their_spread = ((pct * normal_mm).std() for pct in (ours.rain_pct - usual(ours.rain_pct), their_pct))
    stretch = np.clip(our_spread / their_spread, *STRETCH_LIMITS) if their_spread > 0 else 1
    found = {
        variables.TEMPERATURE: both.T2M - usual(past.T2M) + usual(ours.temperature_c),
        variables.RAIN: stretch * their_pct + usual(ours.rain_pct),
    }
    rows = pd.DataFrame(
        {v.name: new[both.index > shipped.last_months[v.name]].clip(v.low, v.high) for v, new in found.items()}
    )
    return rows.round(3).dropna(how="all").reset_index(names="month").assign(district_code=code)


def _cell(latitude: float, longitude: float) -> Cell:
    return round(latitude / CELL_LATITUDE) * CELL_LATITUDE, round(longitude / CELL_LONGITUDE) * CELL_LONGITUDE


class _Service:
    def __init__(self, address: str) -> None:
        self.endpoint = f"{address.rstrip('/')}/api/temporal/daily/point"
        self.client = web.session()

    def monthly(self, cell: Cell, wanted: range, valid_on: str) -> pd.DataFrame:
        """Daily means by month number. Recent days get revised, so they are cached for a day only."""
        first, last = first_days(wanted.start).item(), (first_days(wanted.stop) - np.timedelta64(1, "D")).item()
        name = hashlib.sha256(f"{self.endpoint} {cell} {first}".encode()).hexdigest()[:24]
        path = home.folder() / "power" / f"{name}.json"
        stamp = [CACHE_VERSION, valid_on, last.isoformat()]
        with suppress(OSError, ValueError, KeyError, TypeError):
            cached = json.loads(path.read_bytes())
            if cached["stamp"] == stamp:
                return pd.DataFrame(**cached["months"], dtype=float)
        months = self._fetch(cell, first, last)
        # A full or read-only disk costs only the cache.
        with suppress(CropcoreError):
            content = json.dumps({"stamp": stamp, "months": months.to_dict("split")})
            home.write_atomically(path, content.encode(), durable=False)
        return months

    def _fetch(self, cell: Cell, first: date, last: date) -> pd.DataFrame:
        query = {
            "parameters": ",".join(UNITS),
            "community": "AG",
            "latitude": str(cell[0]),
            "longitude": str(cell[1]),
            "start": f"{first:%Y%m%d}",
            "end": f"{last:%Y%m%d}",
            "format": "JSON",
        }
        reply = web.get(self.client, self.endpoint, query)
        if not reply.ok:
            raise _refusal(reply)
        try:
            return _whole_months(_days(reply.json()).reindex(pd.date_range(first, last)))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise web.FetchError("weather.unreadable", source=NAME) from error


def _days(reply: dict[str, Any]) -> pd.DataFrame:
    for name, unit in UNITS.items():
        if (given := reply["parameters"][name]["units"]) != unit:
            raise web.FetchError("weather.wrong_unit", source=NAME, name=name, given=given, unit=unit)
    days = pd.DataFrame({name: reply["properties"]["parameter"][name] for name in UNITS}, dtype=float)
    return days.mask(days == reply["header"]["fill_value"]).set_axis(pd.to_datetime(days.index, format="%Y%m%d"))


def _whole_months(days: pd.DataFrame) -> pd.DataFrame:
    """A month that lacks a day is unknown, so that a part month never counts as a dry one."""
    return days.groupby(month_number(days.index.year, days.index.month)).mean(skipna=False)


def _refusal(reply: requests.Response) -> web.FetchError:
    with suppress(ValueError, KeyError, TypeError, IndexError, AttributeError):
        body = reply.json()
        reason = body["messages"][0] if "messages" in body else body["detail"][0]["msg"]
        return web.FetchError("weather.refused", source=NAME, reason=reason[:200].rstrip("."))
    return web.refusal(reply, NAME)
