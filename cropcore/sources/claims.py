"""The claims that insurers really paid under PMFBY, from the scheme's dashboard."""

import pandas as pd

from cropcore.errors import CropcoreError
from cropcore.sources import download, joining, pins

DATASET = "claims"
STATES = ("Chhattisgarh", "Maharashtra")
PMFBY = 4  # the other scheme pays on the weather, not on yields
SEASONS = {1: "kharif", 2: "rabi"}
LAST_SETTLED_YEAR = 2024
INR_PER_LAKH = 1e5
AMOUNTS = {
    "Sum Insured (In Lac.)": "sum_insured_inr",
    "Claim Paid (In Lac.)_Yield Based": "paid_on_yield_inr",
    "Claim Paid (In Lac.)_Total Claim Paid": "paid_inr",
}


def is_pulled() -> bool:
    return pins.paths(download.source_folder(), DATASET)[0].is_file()


def load() -> pd.DataFrame:
    """`AMOUNTS` by `district_code`, `year` and `season`, for all crops together."""
    if not is_pulled():
        raise CropcoreError("insurance.paid_claims_needed")
    rows = pd.read_csv(pins.paths(download.source_folder(), DATASET)[0], thousands=",", na_values="-")
    rows = joining.with_codes(
        rows[(rows.Scheme == PMFBY) & (rows.Year <= LAST_SETTLED_YEAR)], "State/UT", "District Name"
    )
    rows = rows.rename(columns=AMOUNTS).assign(year=rows.Year, season=rows.Season.map(SEASONS))
    return (
        INR_PER_LAKH * rows.groupby(["district_code", "year", "season"])[list(AMOUNTS.values())].sum()
    ).reset_index()
