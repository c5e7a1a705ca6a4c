"""An outlook in words, the same on the page, in the workbook and in the bulletin."""

import pandas as pd

from cropcore.analysis import outlook_record
from cropcore.analysis.outlook import Outlook
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import CRORE, LAKH, YieldUnit, grouped
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.document import Figure
from cropcore.uncertainty.horizons import LEADS


def title(outlook: Outlook) -> str:
    query = outlook.forecast.query
    return say("outlook.title", crop=query.crop, place=query.place, year=query.year)


def headline(outlook: Outlook) -> str:
    query, total = outlook.forecast.query, outlook.total
    facts = {"place": query.place, "crop": query.crop, "year": query.year, "production_t": total.production_t}
    key, comparing_key = "outlook.headline", "outlook.headline_compared"
    if query.scenario:
        key, comparing_key = "outlook.what_if_headline", "outlook.what_if_headline_compared"
    elif outlook.forecast.is_backtest:
        key, comparing_key = "outlook.past_headline", "outlook.past_headline_compared"
    if total.mean5_t_ha > 0:
        compared = wording.compared(total.yield_t_ha, total.mean5_t_ha, say("outlook.its_mean5"))
        return say(comparing_key, compared=compared, **facts)
    return say(key, **facts)


def detail(outlook: Outlook) -> str:
    total, sentences = outlook.total, [say("outlook.sum_of", count=len(outlook.table))]
    if total.last_production_t > 0:
        last = say("outlook.the_last_record", production_t=total.last_production_t, year=last_record(outlook))
        compared = wording.compared(total.production_t, total.last_production_t, last)
        sentences.append(say("outlook.production_compared", compared=compared))
    if outlook.forecast.cause:
        sentences.append(str(outlook.forecast.cause))
    if outlook.forecast.query.scenario:
        change_t = outlook.scenario_change_t
        key = "outlook.change" if outlook.price.inr_per_quintal else "outlook.change_unpriced"
        sentences.append(say(key, change_t=change_t, change_inr=change_t * outlook.price.inr_per_tonne))
    return " ".join(sentences)


def last_record(outlook: Outlook) -> str:
    """The year of most districts' last record; empty where there is none."""
    years = outlook.table.last_year.dropna()
    return year_label(int(years.mode().max())) if len(years) else ""


def figures(outlook: Outlook, unit: YieldUnit) -> list[Figure]:
    total, level, edited = outlook.total, outlook.forecast.query.level, len(outlook.edited_ha)
    production_t = [total.production_t, total.lower_t, total.upper_t]
    value_inr = [tonnes * outlook.price.inr_per_tonne for tonnes in production_t]

    def ranged(key: str, measure: str, values: list[float], per: float, decimals: int, sign: str = "") -> Figure:
        middle, lower, upper = (grouped(value / per, decimals) for value in values)
        return Figure(say(key), sign + middle, measure, say("outlook.range", level=level, lower=lower, upper=upper))

    tonnes, per_t, decimals = ("outlook.lakh_t", LAKH, 2) if total.production_t >= LAKH else ("outlook.t", 1, 0)
    hectares, per_ha, area_decimals = ("outlook.lakh_ha", LAKH, 2) if total.area_ha >= LAKH else ("outlook.ha", 1, 0)
    whose = say("outlook.areas_edited" if edited else "outlook.areas_assumed", edited=edited, count=len(outlook.table))
    found = [ranged("outlook.production", say(tonnes), production_t, per_t, decimals)]
    if outlook.price.inr_per_quintal:
        value_decimals = int(total.value_inr < 100 * CRORE)
        value = ranged("outlook.value", say("outlook.crore"), value_inr, CRORE, value_decimals, "₹")
        if outlook.price.year != outlook.forecast.query.year:
            value = value._replace(label=say("outlook.value_at_prices_of", year=outlook.price.year))
        found.append(value)
    if total.area_ha:
        yields = [total.yield_t_ha, total.lower_t_ha, total.upper_t_ha]
        found.append(ranged("outlook.yield", unit.label, yields, 1 / unit.per_t_ha, unit.decimals))
    return [*found, Figure(say("outlook.area"), grouped(total.area_ha / per_ha, area_decimals), say(hectares), whose)]


def cautions(outlook: Outlook) -> list[str]:
    """What this outlook adds to its forecast's."""
    rows = outlook.table
    applies = {
        "outlook.new_district_without_area": (rows.borrowed & (rows.area_ha == 0)).any(),
        "outlook.new_district_with_area": (rows.borrowed & (rows.area_ha > 0)).any(),
        "outlook.no_history": not outlook.has_history,
    }
    return [say(key) for key in applies if applies[key]]


def method(outlook: Outlook) -> list[str]:
    query, share = outlook.forecast.query, outlook.price.share_of_priced_produce
    produce = [say("outlook.product", product=query.crop.product), price_line(outlook)]
    if share < 1:
        produce.append(say("outlook.recovery", kg=100 * share, product=query.crop.product))
    return [
        say("outlook.about_totals"),
        say("outlook.about_range", level=query.level),
        f"{say('outlook.about_mean5')} {say('outlook.loss')}",
        " ".join(produce),
    ]


def price_line(outlook: Outlook) -> str:
    price = outlook.price
    if price.inr_per_quintal is None:
        return say("outlook.no_price", produce=price.produce)
    inr = grouped(price.inr_per_quintal, 2).removesuffix(".00")
    return say("outlook.price", inr=inr, produce=price.produce, year=price.year, source=price.source)


def track_record(outlook: Outlook) -> pd.DataFrame:
    """`outlook_record.scores`, with each row's place and time worded as its `test`."""
    rows = outlook_record.scores(outlook.bundle, outlook.forecast)
    tests = [
        say("outlook.all_seasons", place=place, lead=LEADS[row.lead], count=row.gap)
        if pd.isna(row.year)
        else say("outlook.one_season", place=place, year=int(row.year))
        for place, row in zip(rows.state.astype(object).fillna(say("outlook.india")), rows.itertuples(), strict=True)
    ]
    return rows.assign(test=tests)[["test", *outlook_record.SCORES]]


def totals_line(outlook: Outlook) -> str:
    """How often the band of a sum of districts held; empty if none was tested."""
    key = "outlook.state_totals_held" if outlook.forecast.query.state else "outlook.national_totals_held"
    return " ".join(
        say(key, coverage_pct=row.coverage_pct, cases=row.cases, lead=LEADS[row.lead], count=row.gap)
        for row in outlook_record.total_coverage(outlook.bundle, outlook.forecast).itertuples()
    )
