"""Print the tables of docs/uncertainty.md, after `cropcore data pull`: python -m scripts.uncertainty_tables [BUNDLE]"""

import sys
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from cropcore import Forecaster
from cropcore.catalog import crops
from cropcore.evidence import estimates
from cropcore.evidence.records import KEY, SERIES
from cropcore.models.registry import DEFAULT
from cropcore.uncertainty import conformal
from cropcore.uncertainty.horizons import LEADS, USUAL_GAP
from scripts.accuracy_tables import MIN_STATE_CASES, markdown

# The benchmark's crops, each with the ceiling in t/ha by which it picks the records.
MAIN = {
    "rice": 8, "wheat": 8, "maize": 13, "soybean": 4, "groundnut": 6, "pearl_millet": 5, "sorghum": 6, "cotton": 2,
    "pigeonpea": 4, "chickpea": 4, "mustard": 4, "sugarcane": 170,
}  # fmt: skip
SMALLER = {
    "moong": 3, "urad": 3, "sesame": 2.5, "finger_millet": 6, "guar": 4, "castor": 4, "jute": 5, "lentil": 3.5,
    "barley": 7, "potato": 60,
}  # fmt: skip
YEARS, LAST_TUNING_YEAR = range(2015, 2023), 2018
MIN_AREA_HA, MIN_RECORDS, MIN_STATE_CROP_CASES = 1000, 5, 90
FALL = 0.7
CHANCES_PCT = [0, 2, 5, 10, 20, 40, 100]


def earlier(records: pd.DataFrame) -> pd.DataFrame:
    """Each credible published record, with what was known of its series once it was in."""
    ceiling_t_ha = records.crop.map({crop.name: crop.ceiling_t_ha for crop in crops.table()} | MAIN | SMALLER)
    is_credible = records.yield_t_ha.between(ceiling_t_ha / 200, ceiling_t_ha) & (records.area_ha >= 100)
    rows = records[is_credible].sort_values(KEY, ignore_index=True)
    series, yields = rows.groupby(SERIES).ngroup(), rows.groupby(SERIES).yield_t_ha
    last5 = pd.concat([yields.shift(lag) for lag in range(6)], axis=1)
    mean5, before = last5.iloc[:, :5].mean(axis=1), last5.iloc[:, 1:].mean(axis=1, skipna=False)
    fell = (rows.yield_t_ha < FALL * before).astype(float).where(before.notna())
    return rows.assign(
        records=yields.cumcount() + 1,
        mean5_t_ha=mean5,
        best_t_ha=yields.cummax(),
        volatility=last5.diff(axis=1).abs().mean(axis=1) / mean5,
        fall_rate=fell.groupby(series).expanding().mean().droplevel(0).fillna(0),
    )


def scored(past: pd.DataFrame, names: Iterable[str], gap: int) -> pd.DataFrame:
    """The records of the crops' main seasons, each with what was known `gap` years before it, and the `margin_t_ha` of
    the five-year mean's constant band."""
    rows = past[(past.crop + " " + past.season).isin([crops.find(name).key for name in names])]
    known = rows.drop(columns=["yield_t_ha", "area_ha"]).assign(year=rows.year + gap).sort_values("year")
    rows = pd.merge_asof(rows[[*KEY, "yield_t_ha", "area_ha"]].sort_values("year"), known, on="year", by=SERIES)
    rows = rows[(rows.area_ha >= MIN_AREA_HA) & (rows.records >= MIN_RECORDS)]
    error = (rows.yield_t_ha - rows.mean5_t_ha).abs()
    return pd.concat(
        own.assign(margin_t_ha=conformal.quantile(error[(rows.crop == crop) & is_recent].to_numpy(), 0.9))
        for (crop, year), own in rows[rows.year >= YEARS[0]].groupby(["crop", "year"])
        for is_recent in [rows.year.between(year - gap - 3, year - gap)]
    ).drop(columns=["yield_t_ha", "area_ha"])


def winkler(observed: pd.Series, lower: pd.Series, upper: pd.Series) -> pd.Series:
    return upper - lower + 20 * ((lower - observed).clip(lower=0) + (observed - upper).clip(lower=0))


def tested(backtest: pd.DataFrame, cases: pd.DataFrame) -> pd.DataFrame:
    rows = backtest.merge(cases[cases.columns.difference(backtest.columns).union(KEY)], on=KEY)
    reference = (rows.mean5_t_ha - rows.margin_t_ha).clip(lower=0), rows.mean5_t_ha + rows.margin_t_ha
    return rows.assign(
        held=100 * rows.observed_t_ha.between(rows.lower_t_ha, rows.upper_t_ha),
        winkler=winkler(rows.observed_t_ha, rows.lower_t_ha, rows.upper_t_ha),
        reference=winkler(rows.observed_t_ha, *reference),
    )


def coverage(rows: pd.DataFrame) -> dict[str, float | str]:
    def interval_skill(own: pd.DataFrame) -> float:
        means = own.groupby("crop")[["winkler", "reference"]].mean()
        return float(100 * (1 - means.winkler / means.reference).mean())

    by_crop, by_state = rows.groupby("crop").held.mean(), rows.groupby("state").held
    states = by_state.mean()[by_state.size() >= MIN_STATE_CASES]
    thirds = rows.groupby(pd.qcut(rows.volatility, 3)).held.mean()
    return {
        "Cases": f"{len(rows):,}",
        "Interval skill": interval_skill(rows),
        "To 2018-19": interval_skill(rows[rows.year <= LAST_TUNING_YEAR]),
        "From 2019-20": interval_skill(rows[rows.year > LAST_TUNING_YEAR]),
        "Coverage": rows.held.mean(),
        "Crops": f"{by_crop.min():.1f} to {by_crop.max():.1f}",
        "Lowest state": f"{states.min():.1f}, {states.idxmin()}",
        "Steady, middle, volatile third": ", ".join(thirds.map("{:.1f}".format)),
    }


def worst_places(rows: pd.DataFrame, slips: pd.DataFrame) -> pd.DataFrame:
    """The lowest coverage among states' crops, and the same without the records that were mended as slips."""
    is_slip = pd.MultiIndex.from_frame(rows[KEY]).isin(pd.MultiIndex.from_frame(slips[KEY]))
    place = rows.state + ", " + rows.crop
    found = rows.groupby(place).held.agg(Cases="size", Coverage="mean")
    found["Without slips"] = rows[~is_slip].groupby(place).held.mean()
    found = found[found.Cases >= MIN_STATE_CROP_CASES].sort_values("Coverage")
    return found.head(max((found.Coverage < 80).sum() + 1, 4)).astype({"Cases": str})


def chances(forecaster: Forecaster, rows: pd.DataFrame) -> pd.Series:
    """Of a fall of 30% or more under the mean of the five earlier published records."""
    found = []
    for (crop, year), own in rows.groupby(["crop", "year"]):
        forecast = forecaster.predict(crop, year=year)
        threshold = (FALL * own.mean5_t_ha).set_axis(own.district_code).reindex(forecast.places.district_code)
        chance = pd.Series(forecast.chance_below(threshold.to_numpy()), threshold.index)
        found.append(own.district_code.map(chance))
    return pd.concat(found)


def falls(rows: pd.DataFrame, chance: pd.Series) -> list[pd.DataFrame]:
    fell = rows.observed_t_ha < FALL * rows.mean5_t_ha
    rivals = {"The district's own past rate": rows.fall_rate, "The rate of all these cases": fell.mean()}
    periods = {"All years": rows.year > 0, "To 2018-19": rows.year <= LAST_TUNING_YEAR}
    periods["From 2019-20"] = ~periods["To 2018-19"]
    skills = {
        period: {
            f"Brier skill over {name.lower()}": 100
            * (1 - ((chance - fell)[own] ** 2).mean() / ((rival - fell)[own] ** 2).mean())
            for name, rival in rivals.items()
        }
        for period, own in periods.items()
    }
    bins = pd.DataFrame({"said": 100 * chance, "fell": 100 * fell}).groupby(pd.cut(100 * chance, CHANCES_PCT))
    reliability = bins.agg(Cases=("fell", "size"), Said=("said", "mean"), Fell=("fell", "mean")).astype({"Cases": str})
    return [pd.DataFrame(skills), reliability.rename(index=lambda span: f"{span.left} to {span.right}%")]


def totals(forecaster: Forecaster) -> pd.DataFrame:
    sums = forecaster.bundle.table(f"models/{DEFAULT}/total_coverage")
    sums = sums.assign(row=[f"Sums of districts, gap {r.gap}, {LEADS[r.lead]}" for r in sums.itertuples()])
    found = sums.pivot_table("coverage_pct", "row", "is_national", sort=False).set_axis(["States", "India"], axis=1)
    finals = estimates.finals(forecaster.engine.evidence.estimates)
    states = forecaster.backtest_states().join((finals.area_ha * finals.yield_t_ha).rename("final_t"), on=estimates.KEY)
    states = states[states.final_t > 0]
    held_pct = 100 * states.final_t.between(states.lower_t, states.upper_t).mean()
    found.loc["A state's whole year, against its final estimate"] = [held_pct, np.nan]
    year = forecaster.manifest.last_record_year + 1
    found.loc[f"Sums of districts in {year}, a month before harvest, against the final estimate"] = unseen(
        forecaster, year
    )
    return found.astype(object).fillna("")


def unseen(forecaster: Forecaster, year: int) -> list[float]:
    """The coverage of states' and India's totals in a year after the records. Looking back to before the harvest hides
    the year's estimates. Only crops with one season can be set beside a figure for the whole year."""
    finals, held = (
        estimates.finals(forecaster.engine.evidence.estimates).xs(year, level="year"),
        (list[bool](), list[bool]()),
    )
    for crop in (each for each in forecaster.crops if len(crops.seasons(each.name)) == 1):
        final_t = (finals.area_ha * finals.yield_t_ha)[finals.index.get_level_values("crop") == crop.name].droplevel(
            "crop"
        )
        drawn_t = {}
        for state in final_t.index.intersection(forecaster.predict(crop.name, year=year).places.state.unique()):
            query = forecaster.query(crop.name, state=state, year=year)
            forecast = forecaster.run(replace(query, as_of=int(query.window.harvest) - 1))
            if forecast.production_t > 0 and (forecast.rests_on == "forecast").all():
                drawn_t[state] = forecast.draws().production_t.sum(axis=0)
        for found, places in zip(held, ([[state] for state in drawn_t], [list(drawn_t)] * bool(drawn_t)), strict=True):
            for states in places:
                lower_t, upper_t = np.quantile(sum(drawn_t[state] for state in states), [0.05, 0.95])
                found.append(lower_t <= final_t[states].sum() <= upper_t)
    print(f"{len(held[0])} states' and {len(held[1])} national totals in {year}\n")
    return [100 * float(np.mean(each)) for each in held]


def shapes(forecaster: Forecaster, past: pd.DataFrame, harvest: pd.DataFrame) -> pd.DataFrame:
    """Of every forecast of the latest year with weather, and of the backtest, where the outcome is known."""
    year = int(forecaster.manifest.last_weather_month[:4])
    offered = forecaster.available(year)[["crop", "season"]].drop_duplicates()
    made = [forecaster.predict(crop, season=season, year=year) for crop, season in offered.itertuples(index=False)]
    rows = pd.concat(
        each.table.assign(under=each.chance_below(each.band_t_ha[0]), over=1 - each.chance_below(each.band_t_ha[1]))
        for each in made
    ).join(past.groupby(SERIES).best_t_ha.last(), on=SERIES)
    contradicts = (rows.yield_t_ha - rows.mean5_t_ha) * (rows.below_normal_probability - 0.5) > 0
    is_capped = rows.upper_t_ha >= rows.crop.map(lambda name: crops.find(name).ceiling_t_ha)
    disagrees = ((rows.under - 0.05).abs() > 0.005) | (((rows.over - 0.05).abs() > 0.005) & ~is_capped)
    above, record = harvest.upper_t_ha > harvest.best_t_ha, harvest.observed_t_ha > harvest.best_t_ha
    counts = {
        f"{year}: headline and chance contradict each other": contradicts,
        f"{year}: the range's ends disagree with the chances": disagrees,
        f"{year}: the range reaches zero": rows.lower_t_ha <= 0,
        f"{year}: the range ends above the district's best harvest": rows.upper_t_ha > rows.best_t_ha,
        f"{year}: it ends over 25% above that": rows.upper_t_ha > 1.25 * rows.best_t_ha,
        "Backtest: the range ended above the best harvest until then": above,
        "Backtest: of those, the harvest set a new record": record[above],
        "Backtest: of the others, it did": record[~above],
        "Backtest: the harvest was below the headline": harvest.observed_t_ha < harvest.yield_t_ha,
    }
    found = {name: {"Cases": f"{hit.sum():,} of {len(hit):,}", "%": 100 * hit.mean()} for name, hit in counts.items()}
    return pd.DataFrame.from_dict(found, orient="index")


def tables(forecaster: Forecaster) -> list[pd.DataFrame]:
    evidence = forecaster.engine.evidence
    past, at_harvest = earlier(evidence.require_records("errors.for_earlier_yields")), forecaster.backtest()
    at_harvest, late = at_harvest[at_harvest.year.isin(YEARS)], scored(past, MAIN, USUAL_GAP)
    tests = {
        "At harvest": tested(at_harvest, scored(past, MAIN, 1)),
        "Ten smaller crops": tested(at_harvest, scored(past, SMALLER, 1)),
        "Records three years old": tested(forecaster.backtest(gap=USUAL_GAP), late),
        "That, with the state's final estimate": tested(forecaster.backtest(gap=USUAL_GAP, with_estimate=True), late),
    }
    harvest = tests["At harvest"]
    assert evidence.cleaning is not None
    slips = evidence.cleaning.changes.query("reason in ('unit_slip', 'not_credible')")
    return [
        pd.DataFrame.from_dict({name: coverage(rows) for name, rows in tests.items()}, orient="index"),
        worst_places(pd.concat([harvest, tests["Ten smaller crops"]], ignore_index=True), slips),
        *falls(harvest, chances(forecaster, harvest)),
        totals(forecaster),
        shapes(forecaster, past, harvest),
    ]


if __name__ == "__main__":
    print(*map(markdown, tables(Forecaster.load(*sys.argv[1:2]))), sep="\n\n")
