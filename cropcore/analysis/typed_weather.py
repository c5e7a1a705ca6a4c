"""Weather that an official types into a table, cell by cell, kept as a scenario's reported months."""

from dataclasses import replace
from typing import Any

import pandas as pd

from cropcore.analysis import season
from cropcore.catalog.dates import calendar_month, month_iso, parse_month_name
from cropcore.features import changes
from cropcore.features.scenario import ObservedMonth, Scenario
from cropcore.forecast.engine import Engine
from cropcore.forecast.result import Forecast

# Each amount, and the departure that says the same thing.
DEPARTURE_OF = {"rain_mm": "rain_pct", "mean_temperature_c": "temperature_c"}
OTHER_FORM = DEPARTURE_OF | {departure: amount for amount, departure in DEPARTURE_OF.items()}


def months(engine: Engine, plain: Forecast, scenario: Scenario) -> pd.DataFrame:
    """`season.months` with the scenario's reported months, and none of its other changes."""
    typed = changes.apply(Scenario(observed=scenario.observed), plain.drivers, engine.series.offline.climate)
    return season.months(replace(plain, drivers=typed))


def with_cell(
    scenario: Scenario, month: pd.Series, column: str, value: float | None, district_code: int | None
) -> Scenario:
    """With one cell typed or, if `value` is None, emptied. `month` is a row of `season.months`.

    A district's figures stay with that district. Those typed for a state hold in every district, and so an amount
    becomes a departure: each district has its own normal.
    """
    blank = ObservedMonth(month_iso(int(month.name)), district_code=district_code)
    others = [report for report in scenario.observed if _key(report) != _key(blank)]
    before = next((report for report in scenario.observed if _key(report) == _key(blank)), blank)
    report = _with_value(before, column, value)
    if district_code is None and column in DEPARTURE_OF and value is not None:
        report = _with_value(report, DEPARTURE_OF[column], _departure(month, column, value))
    kept = others if report == blank else [*others, report]
    return replace(scenario, observed=sorted(kept, key=lambda report: (report.month, report.district_code or 0)))


def keeping_typed(plan: Scenario, current: Scenario) -> Scenario:
    """`plan` with the months typed since it was saved. Where both have a month, it is taken as it stands now."""
    return replace(
        plan, observed=list({_key(report): report for report in (*plan.observed, *current.observed)}.values())
    )


def reports_in(scenario: Scenario, month: int, district_codes: set[int]) -> list[ObservedMonth]:
    """Those that speak of a month number, in any of these districts."""
    return [
        report
        for report in scenario.observed
        if (
            parse_month_name(report.month) == calendar_month(month) if report.number is None else report.number == month
        )
        and (report.district_code is None or report.district_code in district_codes)
    ]


def _with_value(report: ObservedMonth, column: str, value: float | None) -> ObservedMonth:
    cells: dict[str, Any] = {column: value, OTHER_FORM[column]: None}
    return replace(report, **cells)


def _key(report: ObservedMonth) -> tuple[str, int | None]:
    return report.month, report.district_code


def _departure(month: pd.Series, column: str, amount: float) -> float:
    if column == "rain_mm":
        return round(100 * (amount / month.normal_rain_mm - 1), 2)
    return round(amount - month.normal_temperature_c, 2)
