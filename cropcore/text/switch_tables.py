"""The tables of a switch of crops."""

from typing import NamedTuple

import pandas as pd

from cropcore.analysis.planning.switch import Switch
from cropcore.catalog.units import CRORE, LAKH, YieldUnit, grouped
from cropcore.text.catalogue import say
from cropcore.text.document import Column, Table

HECTARE_ROWS = ("yield_t_ha", "revenue_inr_ha", "cost_inr_ha", "income_inr_ha", "water_m3_ha", "consumed_m3_ha")


class Size(NamedTuple):
    """A unit such as a crore of cubic metres, and the decimals that an amount needs in it."""

    one: float
    label: str
    decimals: int

    @classmethod
    def of(cls, amount: float, one: float, label: str) -> Size:
        return cls(one, label, int(abs(amount) < 100 * one))

    @classmethod
    def of_water(cls, m3: float) -> Size:
        return cls.of(m3, LAKH, say("switch.lakh_m3")) if abs(m3) < CRORE else cls.of(m3, CRORE, say("switch.crore_m3"))

    @classmethod
    def of_tonnes(cls, t: float) -> Size:
        return cls(1, say("switch.tonnes"), 0) if abs(t) < LAKH else cls(LAKH, say("switch.lakh_tonnes"), 2)

    def number(self, amount: float, signed: bool = False) -> str:
        return grouped(amount / self.one, self.decimals, signed)


def crops(switch: Switch) -> Table:
    rows = switch.table.assign(crop=[switch.old.crop.label, switch.new.crop.label, say("switch.total")])
    tonnes = Size.of_tonnes(rows.production_change_t.abs().max())
    columns = [
        Column("crop", say("switch.crop")),
        Column("area_change_ha", say("switch.area_change"), decimals=0),
        *_with_range("production_{}_t", say("switch.production_group", unit=tonnes.label), tonnes),
        *_income_and_water(rows),
    ]
    about = say("switch.crops_about", level=switch.query.level)
    return Table(say("switch.crops"), about, columns, rows.iloc[:-1], rows.iloc[-1])


def districts(switch: Switch, unit: YieldUnit) -> Table:
    rows, yields = switch.districts, say("switch.yield_group", unit=unit.label)
    names = rows.district if switch.query.state else rows.district + ", " + rows.state
    columns = [
        Column("number", say("reports.number")),
        Column("district", say("switch.district")),
        Column("moved_ha", say("switch.moved"), decimals=0),
        Column("from_t_ha", switch.old.crop.label, yields, unit.decimals, unit.per_t_ha),
        Column("to_t_ha", switch.new.crop.label, yields, unit.decimals, unit.per_t_ha),
        Column("income_change_inr_ha", say("switch.per_hectare"), decimals=0, is_main=True),
        Column("pays_probability", say("switch.pays_pct"), decimals=0, scale=100),
        *_income_and_water(rows),
    ]
    rows = rows.assign(number=(rows.index + 1).astype(str), district=names.mask(rows.to_yield_is_assumed, names + " *"))
    rows["income_change_inr_ha"] = rows.income_change_inr_ha.round(-2)
    columns = [column for column in columns if rows[column.name].notna().any()]
    about = say("switch.districts_about") if rows.to_yield_is_assumed.any() else ""
    return Table(say("switch.districts"), about, columns, rows)


def ranking(table: Table) -> Table:
    """The table of `districts`, narrow enough to stand beside the map."""
    figure = "income_change_inr_ha" if table.rows.income_change_inr_ha.notna().any() else "water_change_m3"
    columns = [column for column in table.columns if column.name in ("number", "district", figure)]
    about = say("switch.ranking_about") if table.rows.to_yield_is_assumed.any() else ""
    return Table(say("switch.ranking"), about, columns, table.rows)


def one_hectare(switch: Switch, unit: YieldUnit) -> Table:
    figures = switch.per_hectare[list(HECTARE_ROWS)].round(dict.fromkeys(HECTARE_ROWS[1:], -2))
    cell = Column("", "", decimals=0).text
    rows = figures.map(cell).assign(yield_t_ha=figures.yield_t_ha.map(unit.number)).T.set_axis(["old", "new"], axis=1)
    rows = rows.assign(measure=[say(f"switch.row_{name}", unit=unit.label) for name in HECTARE_ROWS])
    columns = [Column("measure", ""), Column("old", switch.old.crop.label), Column("new", switch.new.crop.label)]
    rows = rows.assign(is_sum=rows.index.isin(["income_inr_ha", "water_m3_ha"])).reset_index(drop=True)
    about = say("switch.hectare_about", old=switch.old.crop.product, new=switch.new.crop.product)
    about = about if switch.old.crop.product != switch.new.crop.product else say("switch.hectare_means")
    return Table(say("switch.hectare"), about, columns, rows)


def terms(switch: Switch) -> Table:
    """The two crops side by side."""
    old, new = (rows.reset_index(drop=True) for _, rows in switch.terms.groupby("crop", sort=False))
    rows, columns = pd.DataFrame({"term": [say(f"switch.term_{name}") for name in old.term]}), []
    for name, own, crop in (("old", old, switch.old.crop), ("new", new, switch.new.crop)):
        rows[name], rows[f"{name}_source"] = own.value.map(term_text), own.source.map(str)
        columns += [
            Column(name, say("switch.value"), crop.label, is_main=True),
            Column(f"{name}_source", say("switch.source"), crop.label, wraps=True),
        ]
    return Table(say("switch.terms"), say("switch.terms_about"), [Column("term", say("switch.term")), *columns], rows)


def term_text(value: float) -> str:
    return Column("", "", decimals=2 * (value < 10 and not value.is_integer())).text(value)


def _income_and_water(rows: pd.DataFrame) -> list[Column]:
    inr = Size.of(rows.income_change_inr.abs().max(), CRORE, "")
    water = Size.of_water(rows.water_change_m3.abs().max())
    return [
        *_with_range("income_{}_inr", say("switch.income_group"), inr),
        *_with_range("water_{}_m3", say("switch.water_group", unit=water.label), water, bad_sign="+"),
    ]


def _with_range(name: str, group: str, size: Size, bad_sign: str = "−") -> list[Column]:
    headings = {"change": say("switch.change"), "lower": say("switch.low"), "upper": say("switch.high")}
    return [
        Column(
            name.format(part),
            heading,
            group,
            size.decimals,
            1 / size.one,
            part == "change",
            is_signed=True,
            bad_sign=bad_sign,
        )
        for part, heading in headings.items()
    ]
