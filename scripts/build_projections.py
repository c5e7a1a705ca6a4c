"""Rebuild the catalogue's projected changes in climate: python -m scripts.build_projections SOURCE_FOLDER"""

import json
import sys
from pathlib import Path

import pandas as pd

from cropcore.catalog.projections import DECADES, PATHWAYS, RAIN_PATHWAY, RECENT_YEARS, TABLE, years_around
from cropcore.sources import pins

SOURCE = "derived from the CMIP6 ensemble medians of the World Bank's Climate Change Knowledge Portal"


def means(folder: Path, variable: str, pathway: str) -> tuple[float, pd.Series]:
    """Over the recent years, and over the twenty around each decade. A pathway carries on from the historical run."""
    files = (pins.paths(folder, "projections", f"{variable}_{run}")[0] for run in ("historical", pathway))
    years = [year for file in files for year in json.loads(file.read_bytes())["observations"]]
    yearly = pd.Series({int(year["date"]): year["value"] for year in years})
    return yearly[RECENT_YEARS].mean(), pd.Series({at: yearly[years_around(at)].mean() for at in DECADES})


def build(folder: Path) -> str:
    """The pathways without rain get as much for each degree as the one with it, by least squares through zero."""
    warming_c = {}
    for pathway in PATHWAYS:
        recent_c, later_c = means(folder, "temp", pathway)
        warming_c[pathway] = later_c - recent_c
    recent_mm, later_mm = means(folder, "precip", RAIN_PATHWAY)
    rain_pct, known_c = 100 * (later_mm / recent_mm - 1), warming_c[RAIN_PATHWAY]
    pct_per_c = rain_pct @ known_c / (known_c @ known_c)
    tables = {
        pathway: pd.DataFrame(
            {
                "temperature_c": change_c.round(2),
                "rain_pct": (rain_pct if pathway == RAIN_PATHWAY else pct_per_c * change_c).round(1),
                "source": SOURCE if pathway == RAIN_PATHWAY else f"{SOURCE}; rain assumed at {pct_per_c:.1f}% a degree",
            }
        )
        for pathway, change_c in warming_c.items()
    }
    return pd.concat(tables, names=["pathway", "year"]).to_csv(lineterminator="\n")


if __name__ == "__main__":
    TABLE.write_text(build(Path(sys.argv[1])), encoding="utf-8")
