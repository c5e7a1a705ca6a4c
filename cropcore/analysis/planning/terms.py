"""The prices, costs and water needs behind a switch of crops: the catalogue's, or what a user puts in their place."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cropcore.arrays import Floats
from cropcore.catalog import costs, crops, prices, water_needs
from cropcore.catalog.variables import Variable
from cropcore.catalog.water_needs import WaterNeed
from cropcore.errors import InputError
from cropcore.forecast.result import Forecast
from cropcore.messages import Message

TERMS = frozendict(
    (term.name, term)
    for term in (
        Variable("inr_per_quintal", "", 1, prices.MAX_INR_PER_QUINTAL),
        Variable("cost_inr_ha", "", 0, 5_000_000),
        Variable("irrigated_pct", "%", 0, 100),
        Variable("days", "", 30, 365),
        Variable("kc_initial", "", 0, 2),
        Variable("kc_mid", "", 0, 2),
        Variable("kc_end", "", 0, 2),
        Variable("ponding_mm", "mm", 0, 1000),
        Variable("percolation_mm_day", "", 0, 50),
        Variable("efficiency_pct", "%", 10, 100),
    )
)

# By crop, then by one of `TERMS`.
type Entered = Mapping[str, Mapping[str, float | str]]


@dataclass(frozen=True, eq=False)
class Terms:
    """Of one crop, in the districts of its forecast. What was `entered` holds in all of them."""

    forecast: Forecast
    entered: Mapping[str, float]

    @cached_property
    def price(self) -> prices.Price:
        return prices.find(self.forecast.query.crop, self.forecast.query.year, self.entered.get("inr_per_quintal"))

    @cached_property
    def cost_inr_ha(self) -> Floats:
        """The money is spent whatever the weather then does, so a scenario leaves it as it is."""
        if "cost_inr_ha" in self.entered:
            return np.full(len(self.forecast), self.entered["cost_inr_ha"])
        by_row = zip(self.forecast.places.state, self.forecast.unchanged.yield_t_ha, strict=True)
        return np.array([self._costs[state].at(yield_t_ha) for state, yield_t_ha in by_row])

    @cached_property
    def irrigated_share(self) -> Floats:
        if "irrigated_pct" in self.entered:
            return np.full(len(self.forecast), self.entered["irrigated_pct"] / 100)
        drivers = self.forecast.drivers
        return (drivers.history.irrigated_share.clip(0, 1) + drivers.added_irrigated_share).astype(float)

    @cached_property
    def need(self) -> WaterNeed:
        own = {name: value for name, value in self.entered.items() if name in water_needs.FIGURES}
        return replace(water_needs.find(self.forecast.query.crop), **own)  # type: ignore[arg-type]

    def table(self, weights: Floats, irrigated_share: float) -> pd.DataFrame:
        """A row for each of `TERMS`, with its `value` and `source`. Districts' values are averaged with `weights`.
        `irrigated_share` is that of the land that moves, which may be more than the crop's own."""
        crop, used = self.forecast.query.crop, weights > 0
        sources = {str(cost.source): cost.source for cost in self._costs.values()}
        priced = Message("switch.price_listed", year=self.price.year, produce=self.price.produce)
        irrigated = "switch.irrigated_assumed" if crop.irrigation_stand_in else "switch.irrigated_recorded"
        if irrigated_share > np.average(self.irrigated_share, weights=weights) + 0.005:
            irrigated = "switch.irrigated_as_before"
        found = {
            "inr_per_quintal": (
                self.price.inr_per_quintal,
                priced if self.price.inr_per_quintal else Message("switch.price_unknown"),
            ),
            "cost_inr_ha": (
                np.average(self.cost_inr_ha[used], weights=weights[used]),
                next(iter(sources.values())) if len(sources) == 1 else Message("switch.cost_by_state"),
            ),
            "irrigated_pct": (100 * irrigated_share, Message(irrigated)),
            **{name: (getattr(self.need, name), water_needs.source(crop, name)) for name in water_needs.FIGURES},
        }
        rows = [
            (crop.name, name, found[name][0], Message("switch.entered") if name in self.entered else found[name][1])
            for name in TERMS
        ]
        return pd.DataFrame(rows, columns=["crop", "term", "value", "source"]).astype({"value": float})

    @cached_property
    def _costs(self) -> dict[str, costs.Cost]:
        query = self.forecast.query
        return {state: costs.find(query.crop, state, query.year) for state in self.forecast.places.state.unique()}


def checked(given: Entered | None, names: list[str]) -> dict[str, dict[str, float]]:
    """By each of the crops `names`. A term for another crop would change nothing, and nobody would know."""
    found: dict[str, dict[str, float]] = {name: {} for name in names}
    if not isinstance(given, Mapping | None) or not all(isinstance(own, Mapping) for own in (given or {}).values()):
        raise InputError("switch.terms_by_crop", field="terms")
    for written, own in (given or {}).items():
        if (crop := crops.find(str(written))).name not in names:
            raise InputError("switch.terms_of_other_crop", field="terms", choices=names, name=crop.name)
        for name, value in own.items():
            if name not in TERMS:
                raise InputError("switch.unknown_term", field="terms", choices=list(TERMS), name=str(name)[:40])
            subject = Message("switch.term_of_crop", term=name, name=crop.name)
            found[crop.name][name] = TERMS[name].checked(value, subject, "terms")
    return found
