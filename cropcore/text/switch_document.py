"""A switch of crops as a document."""

import math

from cropcore.analysis.planning.switch import Switch
from cropcore.catalog.dates import year_label
from cropcore.catalog.units import CRORE, YIELD_UNITS, YieldUnit, grouped
from cropcore.text import switch_tables, wording
from cropcore.text.catalogue import say
from cropcore.text.document import CHANGE_COLOURS, Classes, DistrictMap, Document, Figure
from cropcore.text.switch_tables import Size

THOUSAND = 1000
INCOME_BREAKS = (-60, -30, -5, 5, 30, 60)
WATER_BREAKS = (-8, -4, -0.5, 0.5, 4, 8)


def of(switch: Switch, unit: YieldUnit = YIELD_UNITS["t/ha"]) -> Document:
    query, old, new = switch.query, switch.old.crop, switch.new.crop
    hectare, districts = switch_tables.one_hectare(switch, unit), switch_tables.districts(switch, unit)
    tables = [switch_tables.crops(switch), hectare, districts, switch_tables.terms(switch)]
    about_ha = float(f"{switch.moved_ha.sum():.3g}")
    return Document(
        name=f"switch {query.place} {old.phrase} to {new.label.lower()} {year_label(query.year)}",
        kind=say("switch.kind"),
        title=say("switch.title", old=old, new=new.label.lower(), place=query.place, year=query.year),
        headline=_headline(switch),
        detail=" ".join([say("switch.area_moved", area_ha=about_ha), *_income(switch)]),
        rows=switch.table,
        origin=switch.origin,
        cut_off=" ".join(map(str, switch.old.terms.forecast.basis)),
        state=query.state,
        scenario=query.scenario.describe() if query.scenario else "",
        as_of=query.as_of,
        figures=_figures(switch),
        map=None if query.district else district_map(switch),
        lead=hectare if query.district else switch_tables.ranking(districts),
        tables=[tables[0], tables[-1]] if query.district else tables,
        sheets=tables,
        cautions=[*map(str, switch.cautions), say("switch.consumed", water=water(switch.consumed_change_m3, True))],
        notes=[say("switch.method_income"), say("switch.method_water"), say("switch.method_ranges")],
    )


def water(amount_m3: float, signed: bool = False) -> str:
    """
    >>> water(5.8e9), water(-2.5e5, signed=True)
    ('580 crore m³', '−2.5 lakh m³')
    """
    size = Size.of_water(amount_m3)
    return say("switch.cubic_metres", number=size.number(amount_m3, signed), unit=size.label)


def _headline(switch: Switch) -> str:
    inr, water_m3 = switch.total.income_change_inr, switch.total.water_change_m3
    income = "unknown" if math.isnan(inr) else "loss" if inr < 0 else "gain"
    return say(
        f"switch.headline_{income}_{'takes' if water_m3 > 0 else 'saves'}",
        share_pct=switch.share_pct,
        place=switch.query.place,
        old=switch.old.crop.label.lower(),
        new=switch.new.crop.label.lower(),
        water=water(abs(water_m3)),
        inr=abs(inr),
    )


def _income(switch: Switch) -> list[str]:
    if math.isnan(inr_ha := switch.total.income_change_inr / switch.moved_ha.sum()):
        return []
    price, even, rows = switch.new.terms.price, switch.break_even_inr_per_quintal, switch.districts
    key = "switch.gap" if inr_ha < 0 else "switch.lead" if even > 0 else "switch.sure_lead"
    paying = int((rows.income_change_inr > 0).sum())
    return [
        say(
            key, inr_ha=round(abs(inr_ha), -2), produce=price.produce, even=round(even, -1), price=price.inr_per_quintal
        ),
        say("switch.pays_in", paying=paying, count=len(rows), probability=switch.pays_probability),
    ]


def _figures(switch: Switch) -> list[Figure]:
    def figure(label: str, row: int, name: str, size: Size) -> Figure:
        ends = (switch.table.at[row, name.format(part)] for part in ("change", "lower", "upper"))
        change, lower, upper = (size.number(end, signed=True) for end in ends)
        return Figure(
            label, change, size.label, say("switch.range", level=switch.query.level, lower=lower, upper=upper)
        )

    total, income = switch.total, Figure(say("switch.income"), "–", "", say("switch.needs_terms"))
    if not math.isnan(inr := total.income_change_inr):
        income = figure(income.label, 2, "income_{}_inr", Size.of(inr, CRORE, say("switch.crore")))
        income = income._replace(value=wording.crore(inr, signed=True).removesuffix(income.unit).strip())
    figures = [income, figure(say("switch.water"), 2, "water_{}_m3", Size.of_water(total.water_change_m3))]
    for row, crop in enumerate((switch.old.crop, switch.new.crop)):
        label = say("switch.production_of", label=crop.label)
        figures.append(figure(label, row, "production_{}_t", Size.of_tonnes(switch.table.production_change_t[row])))
    return figures


def district_map(switch: Switch) -> DistrictMap:
    """Of income or, without a price or a cost, of water. Teal is a gain, or a saving."""
    rows = switch.districts.set_index("district_code")

    def signed(value: float) -> str:
        return grouped(value, int(value != round(value)), signed=True)

    if rows.income_change_inr_ha.notna().any():
        classes = Classes(say("switch.map_legend"), INCOME_BREAKS, CHANGE_COLOURS, signed)
        return DistrictMap(say("switch.map"), rows.income_change_inr_ha / THOUSAND, classes)
    classes = Classes(say("switch.water_legend"), WATER_BREAKS, CHANGE_COLOURS[::-1], signed)
    return DistrictMap(say("switch.water_map"), rows.water_change_m3 / rows.moved_ha / THOUSAND, classes)
