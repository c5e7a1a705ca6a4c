"""IMD's district rain of 2026: running totals from its daily bulletin, and the totals of the two seasons."""

from datetime import date
from pathlib import Path

import pandas as pd

from cropcore.catalog import districts, variables
from cropcore.sources import pins

SEASONS = Path(__file__).with_name("imd_district_rain.csv")
# Bengaluru South's total stands at 19.0 mm from one bulletin to the next, in the middle of the monsoon.
STALLED_GAUGES = (631,)


def periods(folder: Path) -> pd.DataFrame:
    """`district_code`, `start`, `end` and `rain_pct`."""
    seasons = pd.read_csv(SEASONS, parse_dates=["start", "end"])
    rows = pd.concat([*map(_running_totals, pins.paths(folder, "monsoon-2026")), seasons], ignore_index=True)
    return rows.assign(rain_pct=rows.rain_pct.clip(upper=variables.RAIN.high))


def _running_totals(path: Path) -> pd.DataFrame:
    end = pd.Timestamp(date.strptime(path.stem, "%d-%m-%Y"))
    rows = pd.read_csv(path).query("record_type == 'DISTRICT'")
    codes = list(map(_code, rows.district, rows.state, strict=True))
    rows = rows.assign(district_code=codes, rain_pct=rows.season_departure)
    # No rain at all since June is a gauge that does not report.
    rows = rows.loc[rows.season_actual > 0, ["district_code", "rain_pct"]].dropna().drop_duplicates("district_code")
    rows = rows[~rows.district_code.isin(STALLED_GAUGES)]
    return rows.astype({"district_code": int}).assign(start=end.replace(month=6, day=1), end=end)


def _code(name: str, state: str) -> int | None:
    """The bulletin's "state" is often a subdivision, so a name that only one district has will do."""
    anywhere = districts.candidates(name)
    return districts.match(name, state) or (anywhere[0].code if len(anywhere) == 1 else None)
