"""IMD's daily grids since the shipped weather, fetched once each and kept as district means."""

import json
import os
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from cropcore import home
from cropcore.arrays import Floats
from cropcore.catalog import districts, variables
from cropcore.evidence import climate, periods
from cropcore.evidence.climate import Climate
from cropcore.intake import kinds
from cropcore.sources import download, imd_grids, smoothing, web

ADDRESS = "https://imdpune.gov.in"
NAME = "IMD"
WORKERS = 4
# The server takes up to two minutes to answer, even with nothing.
TIMEOUT_S = (10.0, 300.0)
REVISED_FOR = timedelta(days=7)
# With more days of a past year to get than this, its one file is asked for first.
MOST_SINGLE_DAYS = 31


@dataclass(frozen=True)
class Measure:
    """`name` is also the form field that asks for a day, and `archive_field` the one that asks for a year."""

    name: str
    variable: variables.Variable
    path: str
    grid: imd_grids.Grid
    archive_path: str
    archive_field: str
    archive_grid: imd_grids.Grid


RAIN = Measure("rain", variables.RAIN, "Rainfall/rain.php", imd_grids.RAIN, "rainfall.php", "rain", imd_grids.RAIN)
HIGH, LOW = (
    Measure(
        name,
        variables.TEMPERATURE,
        f"{name}/{name}.php",
        imd_grids.REAL_TIME_TEMPERATURE,
        f"{name}temp.php",
        f"{name}temp",
        imd_grids.TEMPERATURE,
    )
    for name in ("max", "min")
)
MEASURES = (RAIN, HIGH, LOW)


@dataclass(frozen=True)
class Days:
    """The days from the end of `shipped` to yesterday, one file each under the user's folder."""

    shipped: Climate
    today: date

    def fetch(self, progress: web.Progress | None = None, address: str | None = None) -> None:
        """Asks for the days that are lacking or may have been revised. What arrives before a failure is kept.

        `address` defaults to `CROPCORE_IMD_URL`, then to IMD's.
        """
        due = [(measure, day) for measure in MEASURES for day in self.span(measure) if self._is_due(measure, day)]
        if not due:
            return
        service = _Service(address or os.environ.get("CROPCORE_IMD_URL") or ADDRESS, download.pull(["districts"]))
        past = Counter((measure, day.year) for measure, day in due if day.year < self.today.year)
        years = [job for job, count in past.items() if count > MOST_SINGLE_DAYS]
        if progress:
            progress(0, len(due))
        web.each(lambda job: self._keep(job[0], service.year(*job)), years, WORKERS, None)
        due = sorted((job for job in due if self._is_due(*job)), key=lambda job: job[1])
        web.each(lambda job: self._keep(job[0], service.day(*job)), due, WORKERS, progress)

    def span(self, measure: Measure) -> list[date]:
        first = periods.first_days(self.shipped.last_months[measure.variable.name] + 1).item()
        return [first + timedelta(days) for days in range((self.today - first).days)]

    def missing(self) -> list[date]:
        return sorted({day for measure in MEASURES for day in self.span(measure) if not _path(measure, day).exists()})

    def means(self, measure: Measure) -> pd.DataFrame:
        """[day, district code], for the days that are here."""
        held = {day: kept["means"] for day in self.span(measure) if (kept := _stored(measure, day))}
        table = pd.DataFrame(held.values(), pd.DatetimeIndex(list(held)), dtype=float)
        return table.rename(columns=int).reindex(columns=districts.table().index)

    def observations(self) -> pd.DataFrame:
        """Rows for `Climate.with_observations`: the months of which most days are here."""
        normal_c = self.shipped.normals[..., [climate.MAX_TEMPERATURE, climate.MIN_TEMPERATURE]].mean(axis=-1)
        rows = [
            _monthly(self.means(RAIN), self.shipped.daily_rain_mm, variables.RAIN),
            _monthly((self.means(HIGH) + self.means(LOW)) / 2, normal_c, variables.TEMPERATURE),
        ]
        return pd.concat(rows).groupby(kinds.WEATHER.key, dropna=False, as_index=False).last()

    def _is_due(self, measure: Measure, day: date) -> bool:
        kept = _stored(measure, day)
        return not kept or date.fromisoformat(kept["fetched"]) <= day + REVISED_FOR

    def _keep(self, measure: Measure, means: dict[date, Floats]) -> None:
        for day in means.keys() & self.span(measure):
            values = pd.Series(means[day], districts.table().index, dtype=float).dropna().round(2)
            if len(values):
                content = json.dumps({"fetched": self.today.isoformat(), "means": values.to_dict()})
                home.write_atomically(_path(measure, day), content.encode(), durable=False)


def _path(measure: Measure, day: date) -> Path:
    return home.folder() / "imd" / measure.name / f"{day}.json"


def _stored(measure: Measure, day: date) -> dict | None:
    try:
        return json.loads(_path(measure, day).read_bytes())
    except OSError, ValueError:
        return None


def _monthly(daily: pd.DataFrame, normal: Floats, variable: variables.Variable) -> pd.DataFrame:
    """A month's departure is that of the days seen, so that an unseen day is never a dry one."""
    rows = [pd.DataFrame({"district_code": [], "month": [], "start": daily.index[:0], "end": daily.index[:0]})]
    daily = daily.dropna(how="all")
    for month, days in daily.groupby(periods.month_numbers(daily.index)):
        length = days.index[0].days_in_month
        means, usual = days.mean().where(2 * days.count() > length).to_numpy(), normal[:, month % 12]
        # As in the shipped weather: rain is each district's own, and temperature is smoothed.
        is_rain = variable is variables.RAIN
        values = smoothing.filled(100 * (means / usual - 1)) if is_rain else smoothing.smoothed(means - usual)
        first, last = days.index[0], days.index[-1]
        period = {"month": month} if last.day - first.day + 1 == length else {"start": first, "end": last}
        found = {"district_code": daily.columns, variable.name: values.clip(variable.low, variable.high).round(2)}
        rows.append(pd.DataFrame(found | period).dropna(subset=variable.name))
    return pd.concat(rows)


class _Service:
    def __init__(self, address: str, sources: Path) -> None:
        self.address, self.client = f"{address.rstrip('/')}/cmpg", web.session()
        self.weights = {grid.name: grid.weights(sources) for grid in (imd_grids.RAIN, imd_grids.TEMPERATURE)}

    def day(self, measure: Measure, day: date) -> dict[date, Floats]:
        return self._days(f"Realtimedata/{measure.path}", {measure.name: f"{day:%d%m%Y}"}, measure.grid, [day])

    def year(self, measure: Measure, year: int) -> dict[date, Floats]:
        days = list(pd.date_range(date(year, 1, 1), date(year, 12, 31)).date)
        form = {measure.archive_field: str(year)}
        return self._days(f"Griddata/{measure.archive_path}", form, measure.archive_grid, days)

    def _days(self, path: str, form: dict[str, str], grid: imd_grids.Grid, days: list[date]) -> dict[date, Floats]:
        """Empty where IMD has published nothing, which it says by an empty reply."""
        reply = web.post(self.client, f"{self.address}/{path}", form, TIMEOUT_S)
        if not reply.ok:
            raise web.refusal(reply, NAME)
        if not reply.content:
            return {}
        if len(reply.content) != len(days) * grid.bytes_a_day:
            raise web.FetchError("weather.unreadable", source=NAME)
        return dict(zip(days, grid.district_means(reply.content, self.weights[grid.name]).T, strict=True))
