"""One district's crop year at a glance: all its crops, the rain so far, and how old the data is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import pandas as pd

from cropcore.analysis.season import Rainfall
from cropcore.analysis.summary import is_main
from cropcore.analysis.watch import period
from cropcore.catalog import dates, districts
from cropcore.errors import InputError
from cropcore.evidence import climate
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query
from cropcore.forecast.result import Forecast

NOT_SOWN = "not sown"


@dataclass(frozen=True, eq=False)
class Overview:
    """`table` has a `Forecast.table` row for each crop, the largest area first, with today's `stage` by the usual
    calendar, and whether it `is_main`. `rain` is from 1 June to the month `rain_until`, or None if none is observed."""

    table: pd.DataFrame
    rain: Rainfall | None
    rain_until: int

    @classmethod
    def of(cls, engine: Engine, place: Query, progress: Callable[[int, int], None] | None = None) -> Self:
        """`place` gives all but the crop."""
        if place.district is None:
            raise InputError("overview.needs_district", field="district")
        asked = (replace(place, crop=crop) for crop in engine.bundle.crops)
        grown, forecasts = [query for query in asked if len(engine.histories(query))], []
        if not grown:
            raise InputError("overview.no_crops", field="district", place=place.place, year=place.year)
        for query in grown:
            forecasts.append(engine.run(query))
            if progress:
                progress(len(forecasts), len(grown))
        rows = pd.concat([each.table.assign(stage=_stage(each)) for each in forecasts])
        rows = rows.sort_values("area_ha", ascending=False, kind="stable", ignore_index=True)

        source, months = engine.series.offline.climate, period.months(place.year, place.year)[:-1]
        until = min(period.last_observed(source, place.state, climate.RAIN), months[-1])
        until = until if place.as_of is None else min(until, place.as_of)
        rain = None
        if until >= months[0]:
            fell_mm, normal_mm = period.rain_mm(source, districts.positions([place.district.code]), months[0], until)
            rain = Rainfall(fell_mm.item(), 100 * (fell_mm / normal_mm - 1).item()) if normal_mm > 0 else None
        return cls(rows.assign(is_main=is_main(rows.area_ha)), rain, until)

    @property
    def main(self) -> pd.DataFrame:
        return self.table[self.table.is_main]

    @property
    def year(self) -> int:
        return int(self.table.year.iloc[0])

    @property
    def last_record_years(self) -> tuple[int, int]:
        """The earliest and the latest, among the main crops."""
        return self.year - int(self.main.gap_years.max()), self.year - int(self.main.gap_years.min())

    @property
    def has_normal(self) -> bool:
        """A past year has none until the records are downloaded."""
        return bool(np.isfinite(self.main.mean5_t_ha).all())

    @property
    def likely_below_normal(self) -> int:
        """How many of the main crops are."""
        return int((self.main.below_normal_probability > 0.5).sum())


def _stage(forecast: Forecast) -> str:
    window, month = forecast.drivers.weather.window, dates.month_number(date.today().year, date.today().month)
    return NOT_SOWN if month < window.sowing.item() else period.stages(window, month)[0]
