"""Rebuild the catalogue's district list and aliases: python -m scripts.build_districts SOURCE_FOLDER"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from cropcore.catalog import TABLES
from cropcore.catalog.names import key

STATE, DISTRICT = 0, 1
FINE_GRID = {"lon0": 66.5, "lat0": 6.5, "step": 0.25, "nlat": 129}
STATE_SPELLINGS = {
    "Andaman and Nicobar Islands": ["Andaman Nicobar"],
    "Chhattisgarh": ["Chattisgarh"],
    "The Dadra and Nagar Haveli and Daman and Diu": [
        "Dadra and Nagar Haveli",
        "Daman and Diu",
        "Dadra, Nagar Haveli, Daman & Diu",
    ],
}


def centre(regions: dict[str, np.ndarray], region: int) -> tuple[float, float]:
    cells = slice(*regions["r025_ptr"][region : region + 2])
    column, row = np.divmod(regions["r025_cell"][cells], FINE_GRID["nlat"])
    weights = regions["r025_frac"][cells]
    return (
        round(FINE_GRID["lat0"] + FINE_GRID["step"] * np.average(row, weights=weights), 2),
        round(FINE_GRID["lon0"] + FINE_GRID["step"] * np.average(column, weights=weights), 2),
    )


def main(folder: Path) -> None:
    regions = dict(np.load(next(folder.rglob("regions.npz"))))
    name, code, parent = regions["reg_name"], regions["reg_code"], regions["reg_parent"]
    coded = np.flatnonzero((regions["reg_type"] == DISTRICT) & (code != ""))
    rows = [(int(code[i]), name[parent[i]], name[i], *centre(regions, i)) for i in coded.tolist()]
    # The newest districts have no shape yet, and stand at their parent's centre.
    newest = zip(regions["orphan_code"], regions["orphan_name"], regions["orphan_parent"], strict=True)
    rows += [(int(new_code), name[parent[i]], new_name, *centre(regions, i)) for new_code, new_name, i in newest]
    table = pd.DataFrame(rows, columns=["district_code", "state", "district", "latitude", "longitude"])
    table.sort_values("district_code").to_csv(TABLES / "districts.csv", index=False)

    keys = pd.DataFrame({part: regions[f"key_{part}"] for part in ("type", "region", "alias")}).query("alias != ''")
    aliases = [(int(code[i]), alias) for _, i, alias in keys[keys.region.isin(coded)].itertuples(index=False)]
    # A divided district's name stands for each of its parts, so that a look-up asks which.
    parts = np.split(regions["split_region"], regions["split_ptr"][1:-1])
    aliases += [(int(code[i]), old) for old, group in zip(regions["split_text"], parts, strict=True) for i in group]
    distinct = {(number, key(alias)): (number, alias) for number, alias in aliases}
    table = pd.DataFrame(sorted(distinct.values()), columns=["district_code", "alias"])
    table.to_csv(TABLES / "district_aliases.csv", index=False)

    states = [(name[i], alias) for _, i, alias in keys[keys.type == STATE].itertuples(index=False)]
    states += [(state, alias) for state, spellings in STATE_SPELLINGS.items() for alias in spellings]
    pd.DataFrame(sorted(states), columns=["state", "alias"]).to_csv(TABLES / "state_aliases.csv", index=False)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
