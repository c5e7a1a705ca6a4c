"""Rebuild the catalogue's costs of cultivation: python -m scripts.build_costs SOURCE_FOLDER"""

import sys
from pathlib import Path

import pandas as pd

from cropcore.catalog import crops
from cropcore.catalog.costs import BASE_YEAR, NATIONAL, SURVEYS

# West Bengal's row repeats Uttar Pradesh's, and Chhattisgarh's is a quarter of its neighbours'.
DOUBTED = [("West Bengal", "rice"), ("Chhattisgarh", "mustard")]
# The source folder begins later. These are from press reports of the Cabinet's announcements for the crops of 2021-22.
BASE_INR_PER_QUINTAL = {
    "rice": 1293, "sorghum": 1825, "pearl_millet": 1213, "finger_millet": 2251, "maize": 1246, "pigeonpea": 3886,
    "moong": 4850, "urad": 3816, "groundnut": 3699, "sunflower": 4010, "soybean": 2633, "sesame": 4871, "niger": 4620,
    "cotton": 3817, "wheat": 1008, "barley": 1019, "chickpea": 3004, "lentil": 3079, "mustard": 2523, "safflower": 3627,
}  # fmt: skip


def read(folder: Path, name: str, year: str) -> pd.DataFrame:
    rows = pd.read_csv(folder / "transcribed" / f"{name}.csv")
    names = rows.crop.replace("paddy", "rice").map(lambda written: crops.find(written).name)
    return rows.assign(crop=names, year=rows[year].str[:4].astype(int))


def build(folder: Path) -> dict[Path, str]:
    """Both are paid-out costs with family labour (A2+FL)."""
    surveys = read(folder, "costs-by-state", "year").set_index(["state", "crop"]).drop(DOUBTED)
    surveys = surveys[["year"]].assign(inr_ha=surveys.a2fl_rs_per_ha_derived.round(-2))
    national = read(folder, "support-prices-and-costs", "crop_year").set_index(["crop", "year"])
    base = pd.Series({(crop, BASE_YEAR): inr for crop, inr in BASE_INR_PER_QUINTAL.items()})
    national = pd.concat([base, national.a2fl_rs_per_q]).sort_index().rename_axis(national.index.names)
    national = national.to_frame("inr_per_quintal")
    return {SURVEYS: surveys.to_csv(lineterminator="\n"), NATIONAL: national.to_csv(lineterminator="\n")}


if __name__ == "__main__":
    for path, text in build(Path(sys.argv[1])).items():
        path.write_text(text, encoding="utf-8")
