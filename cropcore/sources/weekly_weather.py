"""IMD's grids since January 2025, as a public atlas sums them by district for days 1 to 28 of each month."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import districts, variables
from cropcore.catalog.dates import month_number
from cropcore.sources import pins


def rain(folder: Path) -> pd.DataFrame:
    """One period for each district and month, as a departure from the atlas's own normal."""
    weeks = _weeks(folder, "/rainfall/").dropna(subset=["actual", "normal"])
    rows = weeks.groupby(["district_code", "month"]).agg(
        {"start": "min", "end": "max", "actual": "sum", "normal": "sum"}
    )
    departure = 100 * (rows.actual - rows.normal) / rows.normal.clip(lower=0.1)
    rows["rain_pct"] = departure.clip(upper=variables.RAIN.high)
    return rows[["start", "end", "rain_pct"]].reset_index("district_code").reset_index(drop=True)


def temperatures(folder: Path, normals: tuple[Floats, Floats], months: int) -> list[Floats]:
    """Departures of the daily high and low from their `normals`, [district, month number], NaN where not given."""
    means = _weeks(folder, "/temperature/").groupby(["district_code", "month"]).mean(numeric_only=True)

    def monthly(column: str) -> Floats:
        return means[column].unstack().reindex(index=districts.table().index, columns=range(months)).to_numpy(float)

    departures = []
    for name, normal in zip(("tmax", "tmin"), normals, strict=True):
        # The atlas's normal is of other years. The median gap shows that, and not its other grid's hills.
        gap = pd.DataFrame(monthly(f"{name}_normal") - np.tile(normal, months // 12)).median().to_numpy()
        departures.append(monthly(f"{name}_anomaly") + gap)
    return departures


def _weeks(folder: Path, containing: str) -> pd.DataFrame:
    weeks = [json.loads(path.read_bytes()) for path in pins.paths(folder, "weekly-weather", containing)]
    rows = pd.concat(
        pd.DataFrame(week["districts"].values(), week["districts"]).assign(
            month=month_number(week["year"], week["month"]),
            start=pd.Timestamp(week["start"]),
            end=pd.Timestamp(week["end"]),
        )
        for week in weeks
    )
    # No state is given, so a name that two districts share is left out.
    codes = {name: found[0].code for name in rows.index.unique() if len(found := districts.candidates(name)) == 1}
    return rows[rows.index.isin(codes)].assign(district_code=lambda known: known.index.map(codes))
