"""The Directorate of Economics and Statistics' district records, as published, summed into the tidy record table."""

import json
from pathlib import Path

import pandas as pd

from cropcore.catalog import crops, districts
from cropcore.evidence import records
from cropcore.evidence.records import Checks
from cropcore.sources import pins, state_estimates, upag_districts

DATASETS = ("yields", upag_districts.DATASET, state_estimates.DATASET)


def read(folder: Path) -> tuple[pd.DataFrame, Checks]:
    """The records in a source folder, and the count of what was left out. No yield is judged here: see `cleaning`."""
    earlier = pd.DataFrame([row for path in pins.paths(folder, "yields") for row in _rows(path)])
    latest = upag_districts.read(folder, state_estimates.read(folder), tidy(earlier)[0])
    return tidy(pd.concat([earlier, latest], ignore_index=True))


def tidy(rows: pd.DataFrame) -> tuple[pd.DataFrame, Checks]:
    """`rows` has `district_code`, `crop`, `label`, `year`, `area_ha` and `production`, as the ministry gives them."""
    checks = Checks()
    rows = rows.assign(crop=rows.crop.map({name: crops.match(name) for name in rows.crop.unique()}))
    rows = checks.drop(rows, rows.crop.isna(), "records.other_crop")
    rows = checks.drop(rows, rows.district_code.isna(), "records.other_district")
    rows = checks.drop(rows, ~(rows.production > 0), "records.no_production")
    rows = checks.drop(rows, ~(rows.area_ha > 0), "records.no_area")
    tonnes_per_unit = {crop.name: crop.tonnes_per_unit for crop in crops.table()}
    rows = rows.assign(production_t=rows.production * rows.crop.map(tonnes_per_unit))
    rows = rows.merge(records.season_labels(), how="left")
    rows = checks.drop(rows, rows.season.isna(), "records.other_season")

    summed = rows.groupby(records.KEY, as_index=False)[["area_ha", "production_t"]].sum()
    summed["yield_t_ha"] = summed.production_t / summed.area_ha
    summed = checks.drop(summed, summed.area_ha < records.MIN_AREA_HA, "records.small_area")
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
