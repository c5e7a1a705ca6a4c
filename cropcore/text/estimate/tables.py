"""An advance estimate's tables: in lakhs or thousands for reading, and in hectares and tonnes for a workbook."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cropcore.analysis.estimate import names
from cropcore.analysis.estimate.names import GROUPS, TOTAL
from cropcore.analysis.estimate.result import Estimate
from cropcore.catalog import crops
from cropcore.catalog.units import LAKH, YieldUnit
from cropcore.evidence.estimates import FINAL
from cropcore.text.catalogue import say
from cropcore.text.document import Column, Table
from cropcore.text.estimate import words
from cropcore.text.estimate.columns import SIZES, Columns

MARK = " †"
LAKHS_FROM_HA = 20 * LAKH
BALED = ["production_t", "lower_t", "upper_t", "last_production_t", "mean5_production_t"]
BALED += ["area_change_t", "yield_change_t"]


@dataclass(frozen=True)
class Tables(Columns):
    @classmethod
    def for_reading(cls, estimate: Estimate, unit: YieldUnit) -> Tables:
        return cls(estimate, unit, "lakh" if estimate.whole.area_ha.max() >= LAKHS_FROM_HA else "thousand")

    def main(self) -> Table:
        columns = [self._crop, *self._figures(), *self._earlier(), *self._changes(), self._chance]
        rows = self._named(words.main_rows(self.estimate))
        return Table(say("estimate_tables.main"), self._about, columns, rows)

    def seasons(self) -> Table:
        rows = self._named(self._printed(_without_lone_seasons(self.estimate.whole)))
        columns = [self._crop, self._season, *self._figures(), self._basis]
        about = f"{self._about} {say('estimate_tables.smallest_left_out')}"
        return Table(say("estimate_tables.seasons"), about, columns, rows)

    def years(self) -> Table:
        whole = self.estimate.whole
        rows = self._named(self._printed(whole[(whole.season == TOTAL) & whole.mean5_production_t.notna()]))
        production = [*self._tonnes(production_t="estimate"), *self._earlier()]
        columns = [self._crop, *self._with_earlier(), *production, *self._changes()[:1], *self._split(), self._chance]
        return Table(say("estimate_tables.years"), say("estimate_tables.years_about"), columns, rows)

    def states(self, crop: str) -> Table:
        """Of one crop or group's whole year, the largest harvest first."""
        table = self.estimate.table
        rows = table[(table.crop == crop) & (table.season == TOTAL)].sort_values("production_t", ascending=False)
        rows = self._named(self._printed(rows), in_bales=False).assign(is_sum=False)
        columns = [self._state, *self._figures(), *self._earlier(), *self._changes(), self._chance]
        is_india = rows.state == names.INDIA
        total = rows[is_india].iloc[0] if is_india.any() else None
        return Table(say("estimate_tables.by_state", crop=words.label(crop)), "", columns, rows[~is_india], total)

    def districts(self) -> Table:
        """Foodgrains and oilseeds. A state's crops that have no districts are in a row of their own."""
        sums, total, rest_label = [], dict[str, object](), say("estimate_tables.no_district")
        columns = [Column("district", say("reports.district"))]
        for group in (name for name in ("foodgrains", "oilseeds") if (self.estimate.whole.crop == name).any()):
            own = self.estimate.parts_of(group)[["area_ha", "production_t"]]
            whole = self.estimate.row(group)[["area_ha", "production_t", "yield_t_ha"]].astype(float)
            if (rest := whole[own.columns] - own.sum()).area_ha >= 1:
                own.loc[rest_label] = rest
            sums.append(own.assign(yield_t_ha=own.production_t / own.area_ha).add_prefix(f"{group}_"))
            total |= whole.add_prefix(f"{group}_").to_dict()
            columns += [
                replace(each, name=f"{group}_{name}", group=words.label(group))
                for name, each in self.measures().items()
            ]
        rows = pd.concat(sums or [pd.DataFrame()], axis=1)
        rows = rows[rows.filter(like="area_ha").max(axis=1) >= self._least]
        rows = rows.loc[sorted(rows.index, key=lambda name: (name == rest_label, name))].reset_index(names="district")
        summed = pd.Series({"district": self.estimate.terms.place, **total})
        return Table(say("reports.districts"), say("estimate_tables.districts_about"), columns, rows, summed)

    def targets(self) -> Table:
        rows = self._named(self.estimate.whole.dropna(subset="target_t"), in_bales=False).assign(is_sum=False)
        tonnes = self._tonnes(target_t="target", production_t="estimate", lower_t="low", upper_t="high")
        chance = Column("below_target_probability", say("estimate_tables.chance_short"), "", 0, 100)
        return Table(say("estimate_tables.targets"), "", [self._crop, self._season, *tonnes, chance], rows)

    def overrules(self) -> Table:
        rows, measures = self.estimate.overrules, Tables(self.estimate, self.unit, "one").measures()
        units = [measures[name] for name in rows.measure]
        # Each row has its own unit, and so its own decimals.
        shown = {
            name: [
                value * unit.scale if self.size == "one" else unit.text(value)
                for unit, value in zip(units, rows[name], strict=True)
            ]
            for name in ("ours", "theirs")
        }
        rows = rows.assign(
            place=rows.district.where(rows.district != "", rows.state),
            name=list(map(words.figure_label, rows.crop, rows.season, strict=True)),
            measure=[unit.heading for unit in units],
            change_pct=100 * (rows.theirs / rows.ours.where(rows.ours > 0) - 1),
            **shown,
        )
        figures = [Column(name, say(f"estimate_tables.{name}"), "", self.unit.decimals) for name in shown]
        columns = [Column("place", say("estimate_tables.place")), self._crop]
        columns += [Column("measure", say("estimate_tables.measure")), *figures]
        columns += [Column("change_pct", say("estimate_tables.difference"), "", 1)]
        columns += [Column("reason", say("estimate_tables.reason"), wraps=True)]
        return Table(say("estimate_tables.overruled"), say("estimate_tables.overruled_about"), columns, rows)

    def revisions(self) -> Table:
        rows, previous = self.estimate.revisions, self.estimate.previous
        assert rows is not None and previous is not None
        group, (per, decimals) = say(f"estimate_tables.revision_{self.size}"), SIZES[self.size]
        parts = {"change_t": "in_all", "forecast_change_t": "from_forecast"}
        parts |= {"sowing_change_t": "from_sowing", "overrule_change_t": "from_overrules"}
        places = [self._state, self._crop, self._season]
        if self.size != "one":
            is_seen = rows[list(parts)].abs().max(axis=1) >= self._least
            rows = rows[(rows.state == self.estimate.terms.place) & (rows.season == TOTAL) & is_seen]
            places = [self._crop]
        rows = self._named(rows, in_bales=False).assign(why=lambda named: named.causes.map(words.causes))
        columns = [*places, *self._tonnes(previous_t="before", production_t="now")]
        columns += [
            Column(name, say(f"estimate_tables.{key}"), group, decimals, 1 / per) for name, key in parts.items()
        ]
        columns += [Column("why", say("estimate_tables.why"), wraps=True)]
        about = say("estimate_tables.revisions_about", number=previous.number, day=previous.day)
        return Table(say("estimate_tables.revisions"), about, columns, rows)

    def everything(self, title: str, rows: pd.DataFrame) -> Table:
        bales = Column("production_bales", say("estimate_tables.bales"), "", 0)
        columns = [self._crop, self._season, self._state, self._basis, *self._with_earlier()]
        columns += [*self._figures()[2:], *self._earlier(), bales, *self._changes(), *self._split(), self._chance]
        rows = self._named(_without_lone_seasons(rows), in_bales=False)
        return Table(title, self._about, [*columns, *self._ours(production_t="model_production_t")], rows)

    def every_district(self) -> Table:
        rows = self._named(self.estimate.districts, in_bales=False)
        columns = [Column("district", say("reports.district")), self._state, self._crop, self._season, self._basis]
        mean5 = Column("mean5_t_ha", say("estimate_tables.mean5_yield"), "", self.unit.decimals, self.unit.per_t_ha)
        return Table(say("reports.districts"), "", [*columns, *self._figures()[:3], mean5, *self._ours()], rows)

    def _printed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Without those whose area would print as nil."""
        return rows[rows[["area_ha", "model_area_ha"]].max(axis=1) >= self._least]

    def _named(self, rows: pd.DataFrame, in_bales: bool = True) -> pd.DataFrame:
        """With the words for each row. `in_bales`, a fibre's row is followed by the same in bales."""
        rows = rows.assign(
            name=_worded(rows.crop, words.label),
            when=_worded(rows.season, words.season_label),
            is_sum=rows.crop.isin(GROUPS) & rows.get("is_year", rows.season == TOTAL),
        )
        if "basis" in rows:
            rows["rests_on"] = _worded(rows.basis, lambda name: say(f"estimate.basis_{name}"))
            rows["name"] += np.where(rows.overruled, MARK, "")
        if "below_last_probability" in rows:
            rows["below_last_probability"] = rows.below_last_probability.mask(rows.basis == FINAL)
        if not in_bales:
            return rows
        fibres = rows[rows.production_bales > 0]
        bale_t = [crops.find(name).tonnes_per_unit for name in fibres.crop]
        labels = [say(f"estimate_tables.in_bales_{self.size}", kg=1000 * tonnes) for tonnes in bale_t]
        baled = fibres[BALED].div(bale_t, axis=0).assign(name=labels, is_sum=False)
        return pd.concat([rows, baled]).sort_index(kind="stable").reset_index(drop=True)


def _worded(values: pd.Series, word: Callable[[str], str]) -> pd.Series:
    return values.map({value: word(value) for value in values.unique()}).astype(str)


def _without_lone_seasons(rows: pd.DataFrame) -> pd.DataFrame:
    """A crop that has one season needs no row for its whole year."""
    is_lone = rows.groupby(["state", "crop"]).season.transform("size") == 2
    return rows.assign(is_year=is_lone | (rows.season == TOTAL))[~(is_lone & (rows.season == TOTAL))]
