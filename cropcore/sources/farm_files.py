"""Building the `Farms` from ICRISAT's irrigation and fertiliser tables and the Soil Health Card."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.arrays import Bools, Floats
from cropcore.catalog import crops, districts
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.evidence.farms import SOIL, Farms
from cropcore.sources import joining, pins

EARLIEST_YEAR = 1990
MAX_FERTILISER_KG_HA = 800
MIN_CROP_AREA_KHA = 0.5
ALL_CROPS = "ALL CROPS"


def read(folder: Path) -> tuple[Farms, dict[str, Bools]]:
    """The farms, and for each source the districts that borrow a parent's or neighbour's values."""
    irrigated, irrigation_borrowed = _irrigated_shares(folder)
    fertiliser, fertiliser_borrowed = _fertiliser(folder)
    soil, soil_borrowed = _soil(folder)
    borrowed = {"irrigation": irrigation_borrowed, "fertiliser": fertiliser_borrowed, "soil": soil_borrowed}
    keys = np.array([crop.key for crop in crops.table()])
    return Farms(keys, *(values.astype(np.float32) for values in (irrigated, fertiliser, soil))), borrowed


def _icrisat(rows: pd.DataFrame) -> pd.DataFrame:
    rows = joining.with_codes(rows[rows.Year >= EARLIEST_YEAR].replace(-1, np.nan))
    return rows.drop_duplicates(["district_code", "Year"]).set_index(["district_code", "Year"])


def _known_by_year(values: pd.Series) -> tuple[Floats, Bools]:
    """[district, year]: carried forward, never back, and borrowed year by year. Also, who borrows in the last."""
    table = values.unstack().reindex(districts.table().index)
    # The median of three years steadies figures that are reported erratically.
    table = table.T.rolling(3, min_periods=1).median().ffill().T
    years = [joining.for_every_district(table[[year]]) for year in table.columns if year >= FIRST_YEAR]
    return np.hstack([filled for filled, _ in years]), years[-1][1]


def _irrigated_shares(folder: Path) -> tuple[Floats, Bools]:
    irrigated, land, water = (
        _icrisat(pd.read_csv(pins.paths(folder, "irrigation", name)[0]))
        for name in ("Cropwise", "Landuse", "Soursewise")
    )
    with zipfile.ZipFile(pins.paths(folder, "irrigation", ".zip")[0]) as archive:
        sown = _icrisat(pd.read_csv(archive.open("Final Datasets/ICRISAT_cleaned.csv")))

    def share(part: pd.Series, whole: pd.Series) -> pd.Series:
        whole = whole.reindex(part.index).groupby("district_code").ffill()
        return (part / whole.where(whole >= MIN_CROP_AREA_KHA)).clip(0, 1)

    all_crops, borrowed = _known_by_year(share(water["GROSS AREA (1000 ha)"], land["GROSS CROPPED AREA (1000 ha)"]))
    names = [crop.irrigation_stand_in or crop.icrisat_name for crop in crops.table()]
    shares = {
        name: _known_by_year(share(irrigated[f"{name} IRRIGATED AREA (1000 ha)"], sown[f"{name} AREA (1000 ha)"]))[0]
        for name in set(names) - {ALL_CROPS}
    } | {ALL_CROPS: all_crops}
    return np.stack([shares[name] for name in names]), borrowed


def _fertiliser(folder: Path) -> tuple[Floats, Bools]:
    used = _icrisat(pd.read_csv(pins.paths(folder, "fertiliser")[0]))["TOTAL PER HA OF GCA (Kg per ha)"]
    return _known_by_year(used.where(used.between(1, MAX_FERTILISER_KG_HA)))


def _soil(folder: Path) -> tuple[Floats, Bools]:
    """Each measure is a balance of sample shares, from -1 (all low) to 1 (all high)."""
    rows = pd.concat(pd.read_csv(path).assign(state=path.parent.name) for path in pins.paths(folder, "soil"))
    rows = joining.with_codes(rows, "state", "District").drop_duplicates("district_code").set_index("district_code")
    shares = rows.filter(like=" - ").apply(lambda column: pd.to_numeric(column.str.rstrip("%"), errors="coerce") / 100)
    nutrients = [shares[f"{n} - High"] - shares[f"{n} - Low"] for n in ("Nitrogen", "Phosphorous", "Potassium", "OC")]
    measures = [*nutrients, shares["pH - Alkaline"] - shares["pH - Acidic"], shares["EC - Saline"]]
    return joining.for_every_district(pd.concat(measures, axis=1, keys=SOIL))
