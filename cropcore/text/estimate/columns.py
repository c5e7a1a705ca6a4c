"""The columns that an advance estimate's tables share, in one of the `SIZES` of unit."""

from dataclasses import dataclass, replace

from cropcore.analysis.estimate.result import Estimate
from cropcore.catalog.units import LAKH, YieldUnit
from cropcore.text.catalogue import say
from cropcore.text.document import Column
from cropcore.text.estimate import words

# Each size of unit, with its decimals.
SIZES = frozendict(lakh=(LAKH, 2), thousand=(1000, 1), one=(1, 0))


@dataclass(frozen=True)
class Columns:
    estimate: Estimate
    unit: YieldUnit
    size: str

    def measures(self) -> dict[str, Column]:
        """Area, yield and production, each with its unit in its heading."""
        return {each.name: replace(each, heading=each.group or each.heading) for each in self._figures()[:3]}

    @property
    def _least(self) -> float:
        per, decimals = SIZES[self.size]
        return per / 10**decimals / 2

    @property
    def _about(self) -> str:
        marked = [say("estimate_tables.overruled_mark")] if len(self.estimate.overrules) else []
        return " ".join([say("reports.bounds", level=self.estimate.terms.level), *marked])

    @property
    def _crop(self) -> Column:
        return Column("name", say("estimate_tables.crop"))

    @property
    def _season(self) -> Column:
        return Column("when", say("estimate_tables.season"))

    @property
    def _state(self) -> Column:
        return Column("state", say("reports.state"))

    @property
    def _basis(self) -> Column:
        return Column("rests_on", say("estimate_tables.basis"))

    @property
    def _chance(self) -> Column:
        heading = say("estimate_tables.chance_below", year=words.last_year(self.estimate.terms))
        return Column("below_last_probability", heading, "", 0, 100)

    def _figures(self) -> list[Column]:
        per, decimals = SIZES[self.size]
        return [
            Column("area_ha", say(f"estimate_tables.area_{self.size}"), "", decimals, 1 / per),
            Column(
                "yield_t_ha", say("reports.yield", unit=self.unit.label), "", self.unit.decimals, self.unit.per_t_ha
            ),
            *self._tonnes(production_t="estimate", lower_t="low", upper_t="high"),
        ]

    def _with_earlier(self) -> list[Column]:
        """Area and yield, each beside last year's and the mean."""
        area, per_ha = self._figures()[:2]
        headings = [say("estimate_tables.estimate"), words.last_year(self.estimate.terms), say("reports.mean5")]
        named = {area: ("area_ha", "last_area_ha", "mean5_area_ha"), per_ha: ("yield_t_ha", "last_t_ha", "mean5_t_ha")}
        return [
            replace(column, name=name, heading=heading, group=column.heading)
            for column in named
            for name, heading in zip(named[column], headings, strict=True)
        ]

    def _tonnes(self, **keys: str) -> list[Column]:
        group, (per, decimals) = say(f"estimate_tables.production_{self.size}"), SIZES[self.size]
        return [
            Column(name, say(f"estimate_tables.{key}"), group, decimals, 1 / per, name == "production_t")
            for name, key in keys.items()
        ]

    def _earlier(self) -> list[Column]:
        last, mean5 = self._tonnes(last_production_t="before", mean5_production_t="before")
        return [
            replace(last, heading=words.last_year(self.estimate.terms)),
            replace(mean5, heading=say("reports.mean5")),
        ]

    def _changes(self) -> list[Column]:
        group, last = say("estimate_tables.change_pct"), words.last_year(self.estimate.terms)
        return [
            Column("change_from_last_pct", say("estimate_tables.on_last", year=last), group, 1),
            Column("change_from_mean5_pct", say("estimate_tables.on_mean"), group, 1),
        ]

    def _split(self) -> list[Column]:
        columns = self._tonnes(area_change_t="from_area", yield_change_t="from_yield")
        return [replace(column, group=say(f"estimate_tables.split_{self.size}")) for column in columns]

    def _ours(self, **more: str) -> list[Column]:
        """Only where the office has overruled something."""
        ours = {"area_ha": "model_area_ha", "yield_t_ha": "model_yield_t_ha", **more}
        return [
            replace(each, name=ours[each.name], group=say("estimate_tables.ours"))
            for each in self.measures().values()
            if each.name in ours and len(self.estimate.overrules)
        ]
