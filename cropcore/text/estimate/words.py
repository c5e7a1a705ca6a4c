"""An advance estimate's headline, key figures and notes."""

import pandas as pd

from cropcore.analysis.estimate.names import GROUPS, TOTAL
from cropcore.analysis.estimate.result import CAUSES, Estimate, Terms
from cropcore.catalog import crops
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import LAKH, grouped
from cropcore.evidence.estimates import FINAL, OFFICIAL_LEVEL_YEAR
from cropcore.text import wording
from cropcore.text.catalogue import say
from cropcore.text.document import Figure
from cropcore.text.languages import named

# A crop is among a place's main ones with this share of its area.
MAIN_SHARE, MOST_MAIN_CROPS = 0.02, 8


def label(crop: str) -> str:
    return say(f"estimate.group_{crop}") if crop in GROUPS else named(crops.find(crop).label)


def season_label(season: str) -> str:
    return say(f"estimate.season_{season}")


def figure_label(crop: str, season: str) -> str:
    return label(crop) if season == TOTAL else say("estimate.in_season", crop=label(crop), season=season_label(season))


def causes(names: str) -> str:
    found = [say(f"estimate.cause_{name}") for name in names.split() if name in CAUSES]
    return say("estimate.causes", causes=found) if found else ""


def main_rows(estimate: Estimate) -> pd.DataFrame:
    """The whole year of the groups and the most widely sown crops, in print order."""
    rows = estimate.whole[estimate.whole.season == TOTAL]
    area_ha = rows.area_ha[~rows.crop.isin(GROUPS)]
    main = area_ha[area_ha >= MAIN_SHARE * area_ha.sum()].nlargest(MOST_MAIN_CROPS)
    return rows[rows.crop.isin(GROUPS) | rows.index.isin(main.index)]


def subject(estimate: Estimate) -> pd.Series:
    """Foodgrains or, where none is grown, the most widely sown crop."""
    rows = main_rows(estimate)
    return estimate.row("foodgrains" if (rows.crop == "foodgrains").any() else rows.crop[rows.area_ha.idxmax()])


def title(estimate: Estimate) -> str:
    place, year = estimate.terms.place, estimate.terms.year
    if estimate.issue:
        return say("estimate.issued_title", place=place, year=year, number=estimate.issue.number)
    return say("estimate.title", place=place, year=year)


def headline(estimate: Estimate) -> str:
    terms, row = estimate.terms, subject(estimate)
    facts = {"place": terms.place, "year": terms.year, "crop": label(row.crop).lower(), "amount_t": row.production_t}
    tense = "what_if" if terms.scenario else "final" if row.basis == FINAL else "past" if terms.is_backtest else "ahead"
    if not row.last_production_t > 0:
        return say(f"estimate.headline_{tense}", **facts)
    compared = wording.compared(row.production_t, row.last_production_t, last_year(terms))
    return say(f"estimate.headline_{tense}_compared", compared=compared, **facts)


def detail(estimate: Estimate) -> str:
    row, found = subject(estimate), []
    if row.last_production_t > 0:
        parts = {"area_t": row.area_change_t, "yield_t": row.yield_change_t}
        found.append(say("estimate.split", change_t=row.production_t - row.last_production_t, **parts))
    if count := len(estimate.overrules):
        found.append(say("estimate.overruled_count", count=count, ours_t=row.model_production_t))
    if estimate.previous and estimate.revisions is not None:
        rows = estimate.revisions
        change_t = rows.change_t[(rows.state == row.state) & (rows.crop == row.crop) & (rows.season == TOTAL)].sum()
        key = "estimate.revised_by" if round(change_t) else "estimate.not_revised"
        found.append(say(key, number=estimate.previous.number, day=estimate.previous.day, change_t=change_t))
    return " ".join(found)


def last_year(terms: Terms) -> str:
    return say("estimate.last_year") if terms.last_official_year is None else year_label(terms.last_official_year)


def figures(estimate: Estimate) -> list[Figure]:
    """The subject, then the oilseeds or pulses, the largest other crop, and the chance of a smaller harvest."""
    terms, first, rows = estimate.terms, subject(estimate), main_rows(estimate)
    rows = rows[rows.crop != first.crop].sort_values("area_ha", ascending=False)
    others = [name for name in rows.crop if name not in GROUPS and crops.find(name).group == "other"]
    named = [*(name for name in ("oilseeds",) if name in rows.crop.values), *others[:1]]
    named += [name for name in ("pulses", "cereals") if name in rows.crop.values]
    found = [_production(row, terms.level) for row in (first, *map(estimate.row, named[:2]))]
    if first.last_production_t > 0 and first.basis != FINAL:
        about = say("estimate.against", crop=label(first.crop).lower(), amount_t=first.last_production_t)
        chance = wording.chance(first.below_last_probability)
        found.append(Figure(say("estimate.chance_below", year=last_year(terms)), chance, "", about))
    return found


def cut_off(terms: Terms) -> str:
    ends = {
        "estimate.records_end": terms.last_record_year,
        "estimate.advance_ends" if terms.last_is_advance else "estimate.official_ends": terms.last_official_year,
    }
    found = [say(key, year=year) for key, year in ends.items() if year is not None]
    month = terms.last_rain_month
    return " ".join([*found, say("estimate.no_rain") if month is None else say("estimate.rain_ends", month=month)])


def cautions(terms: Terms) -> list[str]:
    found = {
        "estimate.backtest": terms.is_backtest,
        "estimate.other_level": terms.year < OFFICIAL_LEVEL_YEAR,
        "estimate.reported_areas": terms.reported_areas,
        "estimate.unused_areas": terms.unused_areas,
        "estimate.beyond_experience": len(terms.beyond_experience),
        "estimate.ignored": len(terms.ignored_changes),
    }
    facts = {"crops": [label(name).lower() for name in terms.beyond_experience], "changes": terms.ignored_changes}
    return [say(key, count=int(count), **facts) for key, count in found.items() if count]


def notes(estimate: Estimate) -> list[str]:
    terms = estimate.terms
    alone = [say("estimate.about_states_alone", count=count)] if (count := terms.crops_without_districts) else []
    return [
        say("estimate.about_sums"),
        *alone,
        say("estimate.about_range", level=terms.level),
        say("estimate.about_basis"),
        say("estimate.about_official"),
        *([say("estimate.about_advance", year=terms.last_official_year)] if terms.last_is_advance else []),
        *([say("estimate.about_overrules")] if len(estimate.overrules) else []),
    ]


def _production(row: pd.Series, level: float) -> Figure:
    per_t, unit = (row.production_bales / row.production_t, "bales") if row.production_bales > 0 else (1, "t")
    per, decimals, unit = (LAKH, 2, f"lakh_{unit}") if row.production_t * per_t >= LAKH else (1, 0, unit)
    middle, lower, upper = (grouped(t * per_t / per, decimals) for t in (row.production_t, row.lower_t, row.upper_t))
    is_final = row.basis == FINAL
    note = say("estimate.is_final") if is_final else say("outlook.range", level=level, lower=lower, upper=upper)
    return Figure(label(row.crop), middle, say(f"estimate.unit_{unit}"), note)
