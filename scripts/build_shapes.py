"""Rebuild the catalogue's map shapes: python -m scripts.build_shapes SOURCE_FOLDER (needs pyogrio and shapely)"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyogrio.raw
import shapely

from cropcore.catalog import districts
from cropcore.catalog.shapes import DETAILED, NATIONAL, NO_DISTRICT

# Each file's tolerance in degrees, and the decimals that it keeps.
DETAIL = {NATIONAL: (0.05, 2), DETAILED: (0.014, 3)}
GAP_DEGREES = 0.02


def read(folder: Path) -> pd.DataFrame:
    """The source's own district codes are not LGD codes, so shapes are joined by name."""
    meta, _, geometry, columns = pyogrio.raw.read(next(folder.rglob("district_boundary_lite.fgb")))
    source = pd.DataFrame(dict(zip(meta["fields"], columns, strict=True)))[["DISTRICT", "STATE_UT"]].fillna("")
    names = source.DISTRICT.str.replace("_x000D_", "").str.strip()
    codes = [districts.match(name, state) or NO_DISTRICT for name, state in zip(names, source.STATE_UT, strict=True)]
    shapes = shapely.make_valid(shapely.force_2d(shapely.from_wkb(geometry)), method="structure", keep_collapsed=False)
    return pd.DataFrame(
        {
            "code": codes,
            "district": [districts.get(c).name if c else name.title() for c, name in zip(codes, names, strict=True)],
            "state": [districts.match_state(state) or "" for state in source.STATE_UT],
            "shape": shapely.coverage_clean(shapes, gap_width=GAP_DEGREES, merge_strategy="min_area"),
        }
    ).sort_values(["code", "district"], ignore_index=True)


def feature(shape: shapely.Geometry, decimals: int, **properties: Any) -> dict[str, Any]:
    """Outer rings only, largest first: an enclave is drawn over the district around it."""
    parts = sorted(shapely.get_parts(shape), key=lambda part: -part.area)
    rings = [np.round(part.exterior.coords, decimals).tolist() for part in parts if not part.is_empty]
    if properties.get("code") and not rings:
        raise ValueError(f"{properties['district']} came out empty")
    geometry = {"type": "MultiPolygon", "coordinates": [[ring] for ring in rings]}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def main(folder: Path) -> None:
    table = read(folder)
    for path, (tolerance, decimals) in DETAIL.items():
        simple = table.assign(shape=shapely.coverage_simplify(table["shape"].to_numpy(), tolerance))
        simple = simple.iloc[np.argsort(-shapely.area(simple["shape"].to_numpy()), kind="stable")]
        content = {
            "districts": [feature(row.pop("shape"), decimals, **row) for row in simple.to_dict("records")],
            "states": [
                feature(shapely.union_all(rows["shape"].to_numpy()), decimals, state=state)
                for state, rows in simple[simple.state != ""].groupby("state")
            ],
        }
        path.write_text(json.dumps(content, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
