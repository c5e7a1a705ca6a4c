"""The Directorate of Economics and Statistics' district files, summed into the tidy record table."""

import json
from pathlib import Path

import pandas as pd

from cropcore.catalog import crops, districts
from cropcore.evidence import records
from cropcore.evidence.records import Checks
from cropcore.sources import pins


def read(folder: Path) -> tuple[pd.DataFrame, Checks]:
    """The records in a source folder, and the count of what was left out."""
    return tidy(pd.DataFrame([row for path in pins.paths(folder, "yields") for row in _rows(path)]))


def tidy(rows: pd.DataFrame) -> tuple[pd.DataFrame, Checks]:
    """`rows` has `district_code`, `crop`, `label`, `year`, `area_ha` and `production`, as the ministry gives them."""
    checks = Checks()
    forecast = {crop.ministry_name: crop for crop in crops.table()}
    rows = checks.drop(rows, ~rows.crop.isin(forecast), "crop not forecast")
    rows = checks.drop(rows, rows.district_code.isna(), "not one of today's districts")
    rows = checks.drop(rows, ~(rows.production > 0), "no production")
    rows = checks.drop(rows, ~(rows.area_ha > 0), "no area")
    rows = rows.assign(
        crop=rows.crop.map({name: crop.name for name, crop in forecast.items()}),
        production_t=rows.production * rows.crop.map({name: crop.tonnes_per_unit for name, crop in forecast.items()}),
    ).merge(records.season_labels(), how="left")
    rows = checks.drop(rows, rows.season.isna(), "season not forecast")

    summed = rows.groupby(records.KEY, as_index=False)[["area_ha", "production_t"]].sum()
    summed["yield_t_ha"] = summed.production_t / summed.area_ha
    for name, failing in records.failures(summed).items():
        summed = checks.drop(summed, failing[summed.index], name)
    return summed[records.COLUMNS].astype({"district_code": int}).reset_index(drop=True), checks


def _rows(path: Path) -> list[dict[str, object]]:
    file = json.loads(path.read_bytes())
    code = districts.match(file["metadata"]["district"], file["metadata"]["state"])
    return [
        {
            "district_code": code,
            "crop": record["crop"],
            "label": record["season"],
            "year": int(record["year"][:4]),
            "area_ha": record["area_ha"],
            "production": record["production"],
        }
        for record in file["records"]
    ]
