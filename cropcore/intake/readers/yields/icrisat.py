"""ICRISAT's apportioned tables keep the districts of 1966, so they may only fill gaps where those still stand."""

import pandas as pd

from cropcore.evidence.records import KEY, SERIES
from cropcore.intake.readers.reading import Notes
from cropcore.intake.readers.yields import doubts
from cropcore.messages import Message

FILL, REPLACE = "fill gaps", "replace"
# A district that has not changed sows about the same area in both sources.
SAME_AREA = 1.25


def addable(rows: pd.DataFrame, ministry: pd.DataFrame | None, notes: Notes) -> pd.DataFrame:
    """Those of `rows` that may be stored. Without the `ministry`'s records, nothing can be."""
    notes.assume(Message("reading.icrisat_districts"))
    if notes.presume("icrisat", Message("questions.icrisat"), (FILL, REPLACE)) == REPLACE:
        return rows
    if ministry is None or rows.empty:
        return rows[:0]
    rows = doubts.recent_areas(rows, ministry, SERIES, count=1)
    ratio = (rows.area_ha / rows.most_ha).where(rows.year >= ministry.year.min())
    is_near = ratio.between(1 / SAME_AREA, SAME_AREA)
    is_unchanged = is_near & (
        is_near.where(ratio.notna()).astype(float).groupby([rows[c] for c in SERIES]).transform("mean") > 0.5
    )
    is_held = pd.MultiIndex.from_frame(rows[KEY]).isin(pd.MultiIndex.from_frame(ministry[KEY]))
    is_added = is_unchanged & ~is_held
    counts = {"count": is_added.sum(), "held": is_held.sum(), "changed": (~is_held & ~is_unchanged).sum()}
    notes.assume(Message("reading.icrisat_fills", **counts))
    return rows[is_added]
