"""The districts' latest yields, from the India Data Portal's copy of the ministry's UPAg tables."""

import io
import os

import pandas as pd

from cropcore.catalog import crops
from cropcore.evidence import records
from cropcore.evidence.estimates import OFFICIAL_LEVEL_YEAR
from cropcore.sources import joining, ministry, web

NAME = "India Data Portal"
HOST = "https://ckan.indiadataportal.com"
PATH = (
    "/dataset/5b8f4660-52d2-4edf-824b-1af41d290498/resource/9668b3f8-8e23-45a5-b290-4193cbacc670"
    "/download/cropwise-area-production-yield-upag.csv"
)
NAMES, FIGURES = ["year", "state_name", "district_name", "crop_name", "season"], ["area", "yield"]
KG_PER_TONNE = 1000
# No year moves all India's areas or yields by this factor; a change of unit would.
UNIT_CHANGE = 3
# The held records of 2023-24 are rounded to 1,000 ha and to the kilogram.
SAME_HA, SAME_T_HA = 500, 0.001


def newer_records(held: pd.DataFrame) -> pd.DataFrame:
    """The portal's records from 2023-24 on that `held` lacks, or has with other figures."""
    reply = web.get(web.session(), os.environ.get("CROPCORE_PORTAL_URL", HOST).rstrip("/") + PATH)
    if not reply.ok:
        raise web.refusal(reply, NAME)
    try:
        rows = _records(reply.content)
    except ValueError as error:
        raise web.FetchError("weather.unreadable", source=NAME) from error
    _check_units(rows, held)
    old = rows[records.KEY].merge(held, how="left")
    is_held = ((rows.area_ha - old.area_ha).abs() <= SAME_HA) & ((rows.yield_t_ha - old.yield_t_ha).abs() <= SAME_T_HA)
    return rows[~is_held].reset_index(drop=True)


def _records(content: bytes) -> pd.DataFrame:
    rows = pd.read_csv(io.BytesIO(content), usecols=NAMES + FIGURES, dtype=str).dropna(subset=NAMES)
    rows["year"] = rows.year.str[:4].astype(int)
    rows = joining.with_codes(rows[rows.year >= OFFICIAL_LEVEL_YEAR], "state_name", "district_name")
    if rows.empty:
        raise ValueError(NAME)
    area_ha, yield_kg_ha = (pd.to_numeric(rows[name], errors="coerce") for name in FIGURES)
    # The yield is in kilograms for every crop, whereas production may be in bales.
    tonnes_per_unit = {name: crops.find(name).tonnes_per_unit for name in set(rows.crop_name) if crops.match(name)}
    production = area_ha * yield_kg_ha / KG_PER_TONNE / rows.crop_name.map(tonnes_per_unit)
    rows = rows.assign(crop=rows.crop_name, label=rows.season.str.strip(), area_ha=area_ha, production=production)
    rows = rows.drop_duplicates(["district_code", "crop", "label", "year"], keep="last")
    return ministry.tidy(rows[["district_code", "crop", "label", "year", "area_ha", "production"]])[0]


def _check_units(rows: pd.DataFrame, held: pd.DataFrame) -> None:
    both = rows.merge(held.sort_values("year").drop_duplicates(records.SERIES, keep="last"), on=records.SERIES)
    changes = [(both[f"{name}_x"] / both[f"{name}_y"]).median() for name in ("area_ha", "yield_t_ha")]
    if not all(1 / UNIT_CHANGE < change < UNIT_CHANGE for change in changes):
        raise web.FetchError("records.portal_disagrees", source=NAME)
