"""A sowing report: the areas that districts have sown, to stand in place of the expected ones."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import pandas as pd

from cropcore.analysis.outlook import checked_area_ha
from cropcore.catalog import crops, districts
from cropcore.catalog.dates import parse_year
from cropcore.errors import InputError

KEY = ["district_code", "crop", "season"]
type Report = pd.DataFrame | Sequence[Mapping[str, Any]]


def areas_ha(report: Report | None, state: str | None, year: int) -> tuple[pd.Series, int]:
    """By `KEY`, and the number of rows of other years. A later row replaces an earlier one."""
    given = report.to_dict("records") if isinstance(report, pd.DataFrame) else [] if report is None else report
    if not isinstance(given, list | tuple) or not all(isinstance(row, Mapping) for row in given):
        raise InputError("estimate.report_columns", field="areas")
    find_district, find_crop, found, other_years = cache(districts.find), cache(crops.find), {}, 0
    for row in given:
        text = {name: str(value) for name, value in row.items() if pd.isna(value) is not True}
        if not (place := text.get("district_code") or text.get("district")) or "crop" not in text:
            raise InputError("estimate.report_columns", field="areas")
        if parse_year(row["year"] if "year" in text else year) != year:
            other_years += 1
        elif "area_ha" in text:
            within = districts.find_state(text["state"]) if "state" in text else None if place.isdigit() else state
            district, crop = find_district(place, within), find_crop(text["crop"], text.get("season"))
            found[district.code, crop.name, crop.season] = checked_area_ha(district, text["area_ha"], "areas")
    return pd.Series(list(found.values()), pd.MultiIndex.from_tuples(list(found), names=KEY), float), other_years
