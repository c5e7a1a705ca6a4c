"""Recent months' weather from NASA POWER, as departures from that source's own normal."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cropcore import home
from cropcore.catalog import districts
from cropcore.catalog.dates import FIRST_YEAR, month_number
from cropcore.errors import CropcoreError, InputError
from cropcore.evidence.climate import NORMAL_YEARS, OBSERVATION_COLUMNS
from cropcore.intake import limits
from cropcore.sources import web

if TYPE_CHECKING:
    import requests

ADDRESS = "https://power.larc.nasa.gov"
NAME = "NASA POWER"
CACHE_VERSION = 1
UNITS = {"T2M": "C", "PRECTOTCORR": "mm/day"}
# POWER's grid. Districts in one cell share a request, since the service may block repeats for the same cell.
CELL_LATITUDE, CELL_LONGITUDE = 0.5, 0.625
WORKERS = 3
MIN_NORMAL_MM_DAY = 0.01

Cell = tuple[float, float]


def place(state: str | None, district: districts.District | None) -> tuple[str, list[int]]:
    """A name for the addition, and the codes to ask for. All India would be too many requests."""
    if district:
        return f"{NAME} for {district.name}", [district.code]
    if state:
        return f"{NAME} for {state}", districts.table().index[districts.table().state == state].tolist()
    raise InputError(f"Choose a state or a district to get its weather from {NAME}.", field="state")


def observations(
    district_codes: Sequence[int],
    after_month: int,
    progress: web.Progress | None = None,
    *,
    address: str | None = None,
    today: date | None = None,
) -> pd.DataFrame:
    """`OBSERVATION_COLUMNS` at each district's centre, for the whole months since `after_month`.

    `address` defaults to `CROPCORE_POWER_URL`, then to NASA's. Raises `web.FetchError` when offline or refused;
    what had arrived by then is cached, so another try goes on from there.
    """
    today = today or date.today()
    first = date(FIRST_YEAR + (after_month + 1) // 12, (after_month + 1) % 12 + 1, 1)
    last = date.fromordinal(today.replace(day=1).toordinal() - 1)
    if last < first or not len(district_codes):
        return pd.DataFrame(columns=OBSERVATION_COLUMNS)
    service = _Service(address or os.environ.get("CROPCORE_POWER_URL") or ADDRESS, today)
    centres = districts.table().loc[list(district_codes), ["latitude", "longitude"]]
    cell_of = {code: _cell(latitude, longitude) for code, latitude, longitude in centres.itertuples()}
    cells = list(dict.fromkeys(cell_of.values()))
    by_cell = dict(
        zip(cells, web.each(lambda cell: service.departures(cell, first, last), cells, WORKERS, progress), strict=True)
    )
    rows = pd.concat([by_cell[cell].assign(district_code=code, ndvi=np.nan) for code, cell in cell_of.items()])
    return rows[OBSERVATION_COLUMNS].astype({"month": "int64"}).reset_index(drop=True)


def _cell(latitude: float, longitude: float) -> Cell:
    return round(latitude / CELL_LATITUDE) * CELL_LATITUDE, round(longitude / CELL_LONGITUDE) * CELL_LONGITUDE


class _Service:
    def __init__(self, address: str, today: date) -> None:
        self.endpoint = f"{address.rstrip('/')}/api/temporal/daily/point"
        self.today = today
        self.client = web.session()

    def departures(self, cell: Cell, first: date, last: date) -> pd.DataFrame:
        past = self._monthly(cell, date(NORMAL_YEARS[0], 1, 1), date(NORMAL_YEARS[-1], 12, 31), valid_on="any day")
        recent = self._monthly(cell, first, last, valid_on=self.today.isoformat())
        normal = past.groupby(past.index % 12).mean().reindex(recent.index % 12).set_axis(recent.index)
        rain_pct = 100 * (recent.PRECTOTCORR - normal.PRECTOTCORR) / normal.PRECTOTCORR.clip(lower=MIN_NORMAL_MM_DAY)
        rows = pd.DataFrame({"temperature_c": recent.T2M - normal.T2M, "rain_pct": rain_pct})
        rows = pd.DataFrame({name: values.clip(*limits.WEATHER[name]) for name, values in rows.items()})
        return rows.round(3).dropna(how="all").reset_index(names="month")

    def _monthly(self, cell: Cell, first: date, last: date, valid_on: str) -> pd.DataFrame:
        """Daily means by month number. Recent days get revised, so they are cached for a day only."""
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
            raise web.FetchError(_refusal(reply))
        try:
            return _whole_months(_days(reply.json()).reindex(pd.date_range(first, last)))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise web.FetchError(f"The reply of {NAME} could not be read; try again later.") from error


def _days(reply: dict[str, Any]) -> pd.DataFrame:
    for name, unit in UNITS.items():
        if (given := reply["parameters"][name]["units"]) != unit:
            raise web.FetchError(f"{NAME} gave {name} in {given}, where {unit} was expected.")
    days = pd.DataFrame({name: reply["properties"]["parameter"][name] for name in UNITS}, dtype=float)
    return days.mask(days == reply["header"]["fill_value"]).set_axis(pd.to_datetime(days.index, format="%Y%m%d"))


def _whole_months(days: pd.DataFrame) -> pd.DataFrame:
    """A month that lacks a day is unknown, so that a part month never counts as a dry one."""
    return days.groupby(month_number(days.index.year, days.index.month)).mean(skipna=False)


def _refusal(reply: requests.Response) -> str:
    if reply.status_code == 429:
        return f"{NAME} is limiting requests; try again in a few minutes to go on from here."
    with suppress(ValueError, KeyError, TypeError, IndexError, AttributeError):
        body = reply.json()
        reason = body["messages"][0] if "messages" in body else body["detail"][0]["msg"]
        return f"{NAME} refused the request: {reason[:200].rstrip('.')}."
    return f"{NAME} answered {reply.status_code} {reply.reason}; try again later."
