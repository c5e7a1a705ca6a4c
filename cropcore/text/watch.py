"""A crop watch in words, the same on the page and in the files."""

import math
from collections.abc import Mapping

import pandas as pd

from cropcore.analysis.watch import MIN_AREA_HA, Watch
from cropcore.analysis.watch.losses import THRESHOLDS_PCT
from cropcore.catalog import crops
from cropcore.catalog.dates import month_iso
from cropcore.catalog.units import CRORE, LAKH, grouped, rainfall_class
from cropcore.text import watch_tables, wording
from cropcore.text.catalogue import say
from cropcore.text.document import Classes, DistrictMap, Document, Figure

# Fixed, so that one week's map compares with the next's.
LOSS_BREAKS_PCT = (2, 5, 10, 20, *THRESHOLDS_PCT)
LOSS_COLOURS = ("#F4F1E1", "#FBDCAE", "#F7BE7C", "#EE9A4E", "#D3672A", "#A6451A", "#64230B")
# IMD's classes, from a departure that is rounded to a whole percent.
RAIN_BREAKS_PCT = (-59.5, -19.5, 19.5, 59.5)
RAIN_COLOURS = ("#A6451A", "#EBB26F", "#F4F1E1", "#8FC1E3", "#2F6DB3")
RAIN_CLASSES = ("large deficient", "deficient", "normal", "excess", "large excess")
# Smaller than this share of the crops' normal value, a loss or its change is no news.
NOTABLE_LOSS_PCT, NOTABLE_CHANGE_PCT = 1, 0.1
NAMED = 3


def document(watch: Watch) -> Document:
    place, period = watch.state or say("shell.india"), watch.period
    tables = watch_tables.whole(watch)
    return Document(
        name=f"watch {watch.state or 'India'} {month_iso(period.as_of)}",
        kind=say("watch.kind"),
        title=say("watch.title", place=place, month=period.as_of),
        headline=_headline(watch, place),
        detail=" ".join(filter(None, (_rain(watch), change(watch)))),
        rows=watch.table,
        origin=watch.origin,
        cut_off=_cut_off(watch),
        state=watch.state,
        figures=_figures(watch),
        map=loss_map(watch),
        lead=watch_tables.narrowed(tables[0], watch.state, "loss_inr", "loss_pct", "rain_pct"),
        tables=watch_tables.for_paper(tables),
        sheets=tables,
        cautions=_cautions(watch),
        notes=_notes(watch),
    )


def loss_map(watch: Watch) -> DistrictMap:
    classes = Classes(say("watch.loss_legend"), LOSS_BREAKS_PCT, LOSS_COLOURS, wording.percent)
    return DistrictMap(say("watch.map_title"), watch.districts.set_index("district_code").loss_pct, classes)


def rain_map(watch: Watch) -> DistrictMap:
    legend = say("watch.rain_legend", first=watch.period.rain_from)
    classes = Classes(legend, RAIN_BREAKS_PCT, RAIN_COLOURS, lambda pct: wording.percent(round(pct, -1), signed=True))
    return DistrictMap(legend, watch.districts.set_index("district_code").rain_pct, classes)


def change(watch: Watch) -> str:
    total, period = watch.total, watch.period
    if period.rain_until <= period.since:
        return say("watch.no_new_weather", since=period.since)
    if not abs(total.change_inr) >= NOTABLE_CHANGE_PCT / 100 * total.normal_inr or not total.cause:
        return say("watch.little_change", since=period.since)
    key = "watch.loss_rose" if total.change_inr > 0 else "watch.loss_fell"
    return say(key, since=period.since, change_inr=abs(total.change_inr), cause=watch_tables.term(total.cause))


def _headline(watch: Watch, place: str) -> str:
    total = watch.total
    if math.isnan(total.loss_inr):
        return say("watch.headline_unpriced", place=place)
    facts = {"place": place, "loss_inr": total.loss_inr, "loss_pct": total.loss_pct}
    if total.loss_pct < NOTABLE_LOSS_PCT:
        return say("watch.headline_little", **facts)
    worst = watch.districts.query("loss_inr > 0").district if watch.state else watch.states.query("loss_inr > 0").state
    return say("watch.headline", worst=worst.head(NAMED).tolist(), **facts)


def _rain(watch: Watch) -> str:
    if math.isnan(watch.total.rain_pct):
        return ""
    counts = watch.districts.rain_class.value_counts()
    classes = [
        say("watch.class_count", imd_class=watch_tables.term(name), count=counts[name])
        for name in RAIN_CLASSES
        if name in counts
    ]
    return say("watch.rain_by_class", classes=classes)


def _figures(watch: Watch) -> list[Figure]:
    total, period, found = watch.total, watch.period, []
    if not math.isnan(total.loss_inr):
        moved = say("watch.since", change_inr=total.change_inr, since=period.since)
        found.append(in_crore(say("watch.expected_loss"), total.loss_inr, moved))
    unit, per, decimals = ("outlook.lakh_t", LAKH, 2) if total.foodgrain_loss_t >= LAKH else ("outlook.t", 1, 0)
    tonnes = grouped(total.foodgrain_loss_t / per, decimals)
    found.append(Figure(say("watch.foodgrain_loss"), tonnes, say(unit), say("watch.foodgrain_note")))
    if not math.isnan(total.rain_pct):
        imd_class = say("watch.imd_class_is", imd_class=watch_tables.term(rainfall_class(total.rain_pct)))
        found.append(Figure(say("watch.rain_since_june"), wording.percent(total.rain_pct, signed=True), "", imd_class))
    low, high = THRESHOLDS_PCT
    of_all = say("watch.of_districts", count=len(watch.districts))
    severe = say("watch.severe_note", districts=len(watch.likely_over(high)), pct=high)
    return [*found, Figure(say("watch.likely_over", pct=low), grouped(len(watch.likely_over(low))), of_all, severe)]


def _cut_off(watch: Watch) -> str:
    period, last_year = watch.period, int(watch.rows.last_record_year.median())
    until = {"rain": period.rain_until, "temperature": watch.temperature_until}
    key = "watch.observed" if until["rain"] == until["temperature"] else "watch.observed_apart"
    sentences = [say(key, **until), say("notes.assumed"), say("notes.records_end_mostly", year=last_year)]
    return " ".join([*sentences, *([say("notes.apportioned")] if watch.is_apportioned else [])])


def _cautions(watch: Watch) -> list[str]:
    rows, period, found = watch.rows, watch.period, [say("watch.no_declaration")]
    if period.rain_until < period.as_of:
        found.append(say("watch.rain_is_older", rain=period.rain_until, month=period.as_of))
    elif period.is_behind:
        found.append(say("watch.is_behind", month=period.as_of))
    if rows.is_backtest.any():
        found.append(say("watch.hindsight"))
    if count := rows.district_code[rows.beyond_experience & (rows.loss_t > 0)].nunique():
        found.append(say("watch.beyond_experience", count=count))
    if unpriced := _labels(watch.crops.crop[watch.crops.loss_inr.isna() & (watch.crops.loss_t > 0)]):
        found.append(say("watch.unpriced", crops=unpriced, count=len(unpriced)))
    return found


def _notes(watch: Watch) -> list[str]:
    notes = [
        say("watch.about_loss", gain_inr=0 if math.isnan(watch.total.gain_inr) else watch.total.gain_inr),
        say("watch.about_thresholds", area_ha=MIN_AREA_HA),
        say("watch.about_rain"),
    ]
    own = by_crop(watch.own_prices)
    return [*notes, say("watch.own_prices", prices=own)] if own else notes


def by_crop(rupees: Mapping[str, float]) -> list[str]:
    return [say("watch.own_price", crop=crops.find(name).label.lower(), inr=inr) for name, inr in rupees.items()]


def in_crore(label: str, inr: float, note: str) -> Figure:
    return Figure(label, f"₹{grouped(inr / CRORE, int(inr < 100 * CRORE))}", say("outlook.crore"), note)


def _labels(names: pd.Series) -> list[str]:
    return [crops.find(name).label.lower() for name in names.unique()]
