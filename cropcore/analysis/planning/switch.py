"""Moving a share of one crop's area to another crop of the same season, district by district."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.analysis.origin import Origin
from cropcore.analysis.planning import climate, terms
from cropcore.analysis.planning.planting import LEAST_AREA_HA, Planting, stand_ins
from cropcore.analysis.planning.terms import Entered, Terms
from cropcore.arrays import Bools, Floats
from cropcore.catalog import calendars, crops
from cropcore.catalog.crops import Crop
from cropcore.catalog.dates import FIRST_YEAR
from cropcore.catalog.units import QUINTALS_PER_TONNE
from cropcore.catalog.variables import Variable
from cropcore.errors import InputError
from cropcore.forecast.engine import Engine
from cropcore.forecast.query import Query, latest_sown_year, offered_years
from cropcore.messages import Message

SHARE, DEFAULT_SHARE_PCT = Variable("share_pct", "%", 0.1, 100), 20
TOTAL = "total"
NAMED = 15
MAX_MONTHS_APART = 2


@dataclass(frozen=True, eq=False)
class Switch:
    """Arrays have one row for each district of `old`'s forecast. The areas are taken as given."""

    origin: Origin
    share_pct: float
    moved_ha: Floats
    old: Planting
    new: Planting
    is_recorded: Bools  # whether the district has its own record of the new crop

    @classmethod
    def of(cls, engine: Engine, query: Query, to_crop: str, share_pct: float, entered: Entered | None) -> Switch:
        share_pct, crop = SHARE.checked(share_pct, Message("switch.the_share")), _in_season(to_crop, query.crop)
        given, old = terms.checked(entered, [query.crop.name, crop.name]), engine.run(query)
        asked = replace(query, crop=crop, district=None)
        if not len(engine.histories(asked)):
            raise InputError("switch.never_grown", field="to_crop", crop=crop, place=asked.place)
        # Its months may be others than those that were reported for the old crop.
        new = engine.run(replace(asked, scenario=query.scenario.reported_in(asked.months)))
        weights, is_recorded = stand_ins(old, new)
        if not weights.any():
            raise InputError("switch.never_grown", field="to_crop", crop=crop, place=asked.place)
        if not (moved_ha := old.area_ha * weights.any(axis=1) * share_pct / 100).any():
            raise InputError("switch.no_area", field="from_crop", crop=query.crop, place=query.place)
        years = min((climate.recorded_years(engine, each) for each in (old, new)), key=len)
        before = Planting.of(engine, Terms(old, given[query.crop.name]), np.eye(len(old)), old, years)
        after = Planting.of(engine, Terms(new, given[crop.name]), weights, old, years)
        if "irrigated_pct" not in given[crop.name]:
            # Land keeps its wells and canals, whatever is then grown on it.
            after = replace(after, irrigated_share=np.maximum(after.irrigated_share, before.irrigated_share))
        return cls(Origin.of(engine, query.model), share_pct, moved_ha, before, after, is_recorded)

    @property
    def query(self) -> Query:
        """That of the old crop."""
        return self.old.terms.forecast.query

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each crop, and their `TOTAL`. docs/planning.md describes the columns."""
        moves, area_ha = self.moved_ha > 0, self.moved_ha.sum()
        old, new = ({n: self.moved_ha[moves] @ ha[moves] for n, ha in each.per_hectare.items()} for each in self._both)
        outcomes = {name: np.array([-old[name], new[name], new[name] - old[name]]) for name in old}
        names = [self.old.crop.name, self.new.crop.name, TOTAL]
        return pd.DataFrame({"crop": names, "area_change_ha": [-area_ha, area_ha, 0], **self._ranges(outcomes)})

    @property
    def total(self) -> pd.Series:
        return self.table.iloc[-1]

    @cached_property
    def districts(self) -> pd.DataFrame:
        """Those where some area moves, the best paying first or, without an income, those that save most water."""
        change = {name: self.new.per_hectare[name] - old for name, old in self.old.per_hectare.items()}
        gain_inr_ha = change["income_change_inr"]
        rows = self.old.terms.forecast.places.assign(
            moved_ha=self.moved_ha,
            from_t_ha=self.old.yield_t_ha,
            to_t_ha=self.new.yield_t_ha,
            to_yield_is_assumed=~self.is_recorded,
            income_change_inr_ha=gain_inr_ha[:, 0],
            pays_probability=_chance_of_gain(gain_inr_ha),
            **self._ranges({name: self.moved_ha[:, None] * outcomes for name, outcomes in change.items()}),
        )[self.moved_ha > 0]
        return rows.sort_values(["income_change_inr_ha", "water_change_m3"], ascending=[False, True], ignore_index=True)

    @cached_property
    def per_hectare(self) -> pd.DataFrame:
        """Each crop's means over the area that moves."""
        rows = self.table.iloc[:2].set_index("crop")
        rows = rows[list(self.old.per_hectare)].div(rows.area_change_ha, axis=0)
        rows = rows.set_axis(["yield_t_ha", "income_inr_ha", "water_m3_ha"], axis=1)
        return rows.assign(
            revenue_inr_ha=rows.yield_t_ha * [each.terms.price.inr_per_tonne for each in self._both],
            cost_inr_ha=[self._mean(each.cost_inr_ha) for each in self._both],
            consumed_m3_ha=[self._mean(each.consumed_m3_ha) for each in self._both],
        )

    @property
    def consumed_change_m3(self) -> float:
        """The part of the change in irrigation that the crops evaporate. The rest seeps down or runs off."""
        return float(self.moved_ha.sum() * self.per_hectare.consumed_m3_ha.diff().iloc[-1])

    @property
    def pays_probability(self) -> float:
        old, new = (each.per_hectare["income_change_inr"] for each in self._both)
        return float(_chance_of_gain(self.moved_ha[self.moved_ha > 0] @ (new - old)[self.moved_ha > 0]))

    @property
    def break_even_inr_per_quintal(self) -> float:
        """The new crop's price at which income would stay as it is."""
        (_, old), (_, new) = self.per_hectare.iterrows()
        quintals_ha = QUINTALS_PER_TONNE * new.yield_t_ha / self.new.crop.share_of_priced_produce
        return (old.income_inr_ha + new.cost_inr_ha) / quintals_ha

    @cached_property
    def terms(self) -> pd.DataFrame:
        """`Terms.table` of both crops."""
        tables = [
            each.terms.table(self.moved_ha @ each.weights, self._mean(each.irrigated_share)) for each in self._both
        ]
        return pd.concat(tables, ignore_index=True)

    @property
    def cautions(self) -> list[Message]:
        old, crop, found = self.old.terms.forecast, self.new.crop, []
        for each in self._both:
            if each.terms.price.inr_per_quintal is None:
                found.append(Message("switch.no_price", crop=each.crop))
            if np.isnan(self._mean(each.cost_inr_ha)):
                found.append(Message("switch.no_cost", crop=each.crop))
            if self.per_hectare.income_inr_ha[each.crop.name] < 0:
                found.append(Message("switch.below_cost", crop=each.crop))
        if not is_sown_with(self.old.crop, crop, self.query.state):
            found.append(Message("switch.sown_apart", old=self.old.crop, new=crop))
        if count := len(names := old.places.district[(self.moved_ha > 0) & ~self.is_recorded].tolist()):
            others = [Message("switch.others", count=count - NAMED)] * (count > NAMED)
            facts = {"names": names[:NAMED] + others, "pct": 100 * self._mean(~self.is_recorded)}
            found.append(Message("switch.no_record", crop=crop, count=count, least_ha=LEAST_AREA_HA, **facts))
        if len(states := old.places.state[~self.new.weights.any(axis=1)].unique()):
            found.append(Message("switch.no_record_in_states", crop=crop, states=list(states)))
        if self.moved_ha.sum() > (grown_ha := self.new.terms.forecast.area_ha[self.new.weights.any(axis=0)].sum()):
            found.append(Message("switch.large_step", crop=crop, times=1 + self.moved_ha.sum() / grown_ha))
        if (old.drivers.weather.observed & old.drivers.weather.growing).any():
            found.append(Message("switch.already_sown", year=self.query.year))
        if any(each.terms.price.inr_per_quintal and "inr_per_quintal" not in each.terms.entered for each in self._both):
            found.append(Message("switch.at_support_price"))
        return [*found, *old.cautions]

    @property
    def _both(self) -> tuple[Planting, Planting]:
        return self.old, self.new

    def _mean(self, values: Floats | Bools) -> float:
        return float(np.average(values[self.moved_ha > 0], weights=self.moved_ha[self.moved_ha > 0]))

    def _ranges(self, outcomes: dict[str, Floats]) -> dict[str, Floats]:
        tail, columns = (1 - self.query.level / 100) / 2, {name: each[:, 0] for name, each in outcomes.items()}
        for name, each in outcomes.items():
            lower, upper = np.quantile(each[:, 1:], [tail, 1 - tail], axis=1)
            columns[name.replace("change", "lower")] = np.minimum(lower, each[:, 0])
            columns[name.replace("change", "upper")] = np.maximum(upper, each[:, 0])
        return columns


def next_year(crop: Crop, state: str | None) -> int:
    """The first season that is still to be sown, which is the first that a plan can change."""
    return min(latest_sown_year(crop, state) + 1, offered_years()[-1])


def is_sown_with(old: Crop, new: Crop, state: str | None) -> bool:
    """Rabi takes in the summer crops, which follow a winter crop on its land and do not replace it."""
    first, second = (calendars.find(crop, state).window(FIRST_YEAR).sowing for crop in (old, new))
    return bool(abs(first - second) <= MAX_MONTHS_APART)


def _in_season(name: str, old: Crop) -> Crop:
    crop = crops.find(str(name))
    if crop.name == old.name:
        raise InputError("switch.same_crop", field="to_crop")
    if old.season not in (seasons := [each.season for each in crops.seasons(crop.name)]):
        raise InputError("switch.other_season", field="to_crop", old=old, new=crop.label.lower(), seasons=seasons)
    return crops.find(crop.name, old.season)


def _chance_of_gain(outcomes: Floats) -> Floats:
    return np.where(np.isnan(outcomes[..., 0]), np.nan, (outcomes[..., 1:] > 0).mean(axis=-1))
