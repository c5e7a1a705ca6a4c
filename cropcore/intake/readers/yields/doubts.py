"""Figures that their own place's history and their neighbours that year speak against. The user may keep them."""

import numpy as np
import pandas as pd

from cropcore.catalog import crops, districts
from cropcore.catalog.dates import FIRST_YEAR, year_label
from cropcore.evidence.slips import MIN_RECORDS, RECENT_RECORDS, SLIP, STEADY_SHARE
from cropcore.intake.readers.reading import MAX_QUESTIONS, Notes
from cropcore.messages import Message

KEEP, LEAVE_OUT = "keep", "leave out"
NEIGHBOURS, NEAR_KM = 6, 300
# A drought is believed if this share of the neighbours also fell to under this share of their usual yield.
FAILED_NEIGHBOURS, FAILED_SHARE = 1 / 3, 0.4
# Small areas come and go.
MIN_RISE_HA, MIN_FALL_HA = 5000, 25_000
KG_PER_TONNE = 1000
SAME_SHARE, BEYOND_PRINT = 0.02, 2 * SLIP


def without_doubtful(rows: pd.DataFrame, place: str, ministry: pd.DataFrame | None, notes: Notes) -> pd.DataFrame:
    """`place` is the column "district_code" or "state". `ministry` has the same, and is None before its download."""
    if rows.empty:
        return rows
    key = [place, "crop", "season", "year"]
    own = rows.loc[rows.year >= FIRST_YEAR, [*key, "area_ha", "yield_t_ha"]].drop_duplicates(key)
    past = own[:0] if ministry is None else ministry[ministry.crop.isin(own.crop)]
    both = pd.concat([past.assign(is_own=False), own.assign(is_own=True)], ignore_index=True)
    found = [_yields(both, key), _areas(own, past, key)]
    # What the ministry has printed too is not the user's slip, though the ministry makes its own.
    printed = past.melt(key, ["yield_t_ha", "area_ha"], "measure", "printed")
    doubts = pd.concat(found).merge(printed, how="left")
    is_printed = np.isclose(doubts.value, doubts.printed.astype(float), rtol=SAME_SHARE)
    is_far = np.abs(np.log(doubts.value / doubts.usual)) > np.log(BEYOND_PRINT)
    doubts = doubts[~is_printed | is_far].drop_duplicates(key)
    doubts = doubts.merge(rows[[*key, "line"]].drop_duplicates(key)).sort_values("line")
    answers = [_answer(doubt, place, notes) for doubt in doubts.itertuples()]
    if answers.count(None) > 1:
        notes.choose("doubtful", Message("questions.all_doubtful", count=answers.count(None)), (KEEP, LEAVE_OUT))
    refused = doubts.loc[[answer != KEEP for answer in answers], key]
    is_refused = pd.MultiIndex.from_frame(rows[key]).isin(pd.MultiIndex.from_frame(refused))
    return notes.drop(rows, pd.Series(is_refused, index=rows.index), "left_out.doubtful")


def recent_areas(rows: pd.DataFrame, past: pd.DataFrame, series: list[str], count: int) -> pd.DataFrame:
    """`rows` with the `least_ha` and `most_ha` of the `count` records nearest to each row's year.

    Beside others, a record does not vouch for a copy of itself.
    """
    past = past[past.area_ha > 0].sort_values([*series, "year"], ignore_index=True)
    near = {f"near_{lag - count // 2}": past.groupby(series).area_ha.shift(lag - count // 2) for lag in range(count)}
    past = past[[*series, "year"]].assign(**near, its_year=past.year)
    past = past.astype(rows[[*series, "year"]].dtypes).sort_values("year")
    rows = pd.merge_asof(rows.sort_values("year"), past, on="year", by=series, direction="nearest")
    is_copy = (rows.year == rows.pop("its_year")) & np.isclose(rows.area_ha, rows.near_0, rtol=SAME_SHARE)
    areas_ha = rows[list(near)].assign(near_0=rows.near_0.mask(is_copy & (count > 1)))
    return rows.drop(columns=list(near)).assign(least_ha=areas_ha.min(axis=1), most_ha=areas_ha.max(axis=1))


def _yields(both: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    rows = both.dropna(subset="yield_t_ha").sort_values("is_own").drop_duplicates(key, keep="last")
    # The history is the ministry's as well as the file's, so that a file which is wrong throughout is outvoted.
    history = both[both.yield_t_ha > 0].sort_values("is_own").drop_duplicates(key).groupby(key[:3]).yield_t_ha
    facts = history.agg(usual="median", count="size").join(
        history.quantile([0.1, 0.9]).unstack().reindex(columns=[0.1, 0.9]).set_axis(["poor", "good"], axis=1)
    )
    rows = rows.join(facts[facts["count"] >= MIN_RECORDS], on=key[:3]).reset_index(drop=True)
    bounds = {(crop.name, crop.season): (crop.floor_t_ha, crop.ceiling_t_ha) for crop in crops.table()}
    bounds |= {(crop.name, ""): bounds[crop.name, crop.season] for crop in crops.table() if crop.is_default}
    rows = rows.join(pd.DataFrame(bounds, index=["floor", "ceiling"]).T, on=["crop", "season"])
    value, has_history = rows.yield_t_ha, rows.usual.notna()
    rows["has_failed"] = (value < FAILED_SHARE * rows.usual) | (value < rows.floor)
    near = _neighbours(rows) if key[0] == "district_code" else pd.DataFrame(np.nan, rows.index, ["usual", "failed"])
    usual = rows.usual.fillna(near.usual)
    is_steady = (rows.poor > STEADY_SHARE * usual) & (rows["count"] >= RECENT_RECORDS)
    is_drought = (near.failed >= FAILED_NEIGHBOURS) & ~(is_steady & (value < usual / (1.5 * SLIP)))
    is_low = ((value < usual / SLIP) | (~has_history & (value < rows.floor))) & ~is_drought
    # Tonnes under a heading of kilograms look like a drought that every neighbour shares.
    is_low |= value.where(rows.is_own).groupby(rows.crop).transform("max") < rows.ceiling / KG_PER_TONNE
    is_new_height = ~((value < 2 * rows.good) & (rows["count"] > 2 * RECENT_RECORDS))
    is_high = ((value > SLIP * usual) & is_new_height) | (
        (value > rows.ceiling) & ~(value < 1.5 * rows.usual.clip(upper=rows.ceiling))
    )
    basis = np.select(
        [~((value > SLIP * usual) | (value < usual / SLIP)), has_history], ["crop", "history"], "neighbours"
    )
    doubts = rows[key].assign(measure="yield_t_ha", value=value, usual=usual, basis=basis)
    return doubts[rows.is_own & (value > 0) & (is_low | is_high)]


def _neighbours(rows: pd.DataFrame) -> pd.DataFrame:
    """For each of the file's rows, the median yield of the nearest districts that year and the share that `failed`."""
    near = np.full((len(rows), 2), np.nan)
    place, is_own = districts.positions(rows.district_code), rows.is_own.to_numpy()
    values, has_failed = rows.yield_t_ha.to_numpy(), rows.has_failed.to_numpy()
    for everyone in rows.groupby(["crop", "season", "year"]).indices.values():
        if not len(own := everyone[is_own[everyone]]):
            continue
        km = districts.distances_km()[np.ix_(place[own], place[everyone])]
        km[own[:, None] == everyone] = np.inf
        nearest = km.argsort(axis=1)[:, :NEIGHBOURS]
        others, is_far = everyone[nearest], ~(np.take_along_axis(km, nearest, axis=1) <= NEAR_KM)
        harvests = np.ma.array(values[others], mask=is_far | (values[others] == 0))
        near[own, 0] = np.where(harvests.count(axis=1) >= MIN_RECORDS, np.ma.median(harvests, axis=1), np.nan)
        near[own, 1] = np.ma.array(has_failed[others], mask=is_far).mean(axis=1).filled(np.nan)
    return pd.DataFrame(near, columns=["usual", "failed"])


def _areas(own: pd.DataFrame, past: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    rows = recent_areas(own[own.area_ha > 0], past, key[:3], RECENT_RECORDS).sort_values("area_ha", ignore_index=True)
    has_history = rows.most_ha.notna()
    if key[0] == "district_code":
        # With no history, only an area far beyond the next largest of the state's is doubted.
        peers = rows.groupby([rows.district_code.map(districts.table().state), *key[1:]]).area_ha
        is_largest = (peers.cumcount(ascending=False) == 0) & (peers.cumcount() >= MIN_RECORDS)
        rows["most_ha"] = rows.most_ha.fillna((1.5 * peers.shift()).where(is_largest & (rows.area_ha > 500_000)))
    is_high = (rows.area_ha > SLIP * rows.most_ha) & (rows.area_ha - rows.most_ha > MIN_RISE_HA)
    is_low = (rows.area_ha < rows.least_ha / (1.5 * SLIP)) & (rows.least_ha - rows.area_ha > MIN_FALL_HA)
    usual = rows.most_ha.where(is_high, rows.least_ha).where(has_history, rows.most_ha / 1.5)
    basis = np.where(has_history, "history", "neighbours")
    return rows[key].assign(measure="area_ha", value=rows.area_ha, usual=usual, basis=basis)[is_high | is_low]


def _answer(doubt: pd.Series, place: str, notes: Notes) -> str | None:
    name = districts.get(doubt.district_code).name if place == "district_code" else doubt.state
    topic = " ".join(filter(None, [name, doubt.season, doubt.crop, year_label(doubt.year)]))
    if notes.answer(topic) is None and (notes.answer("doubtful") or len(notes.questions) >= MAX_QUESTIONS):
        return notes.answer("doubtful") and notes.choose(
            "doubtful", Message("questions.all_doubtful", count=0), (KEEP, LEAVE_OUT)
        )
    times = max(doubt.value / doubt.usual, doubt.usual / doubt.value)
    text = Message(
        f"doubts.{doubt.measure}_{doubt.basis}"
        + ("" if doubt.basis == "crop" else "_high" if doubt.value > doubt.usual else "_low"),
        line=doubt.line,
        place=name,
        crop=crops.find(doubt.crop, doubt.season),
        year=doubt.year,
        value=doubt.value,
        usual=doubt.usual,
        times=times,
    )
    return notes.choose(topic, text, (KEEP, LEAVE_OUT))
