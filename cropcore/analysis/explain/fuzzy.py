"""The fuzzy model's reasoning about one district's season, step by step, with its own rules or a user's."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from cropcore.arrays import Floats, Ints
from cropcore.catalog.crops import Crop
from cropcore.errors import InputError
from cropcore.features.drivers import Drivers
from cropcore.features.inputs import Inputs
from cropcore.forecast.bundle import Bundle
from cropcore.forecast.result import Forecast
from cropcore.models.fuzzy import files, graph, output, paper, relative, words
from cropcore.models.fuzzy.model import FuzzyGraphModel
from cropcore.models.fuzzy.rules import Rule, RuleBase
from cropcore.models.fuzzy.sets import Term, fuzzify

MODEL = "fuzzy"
ALPHAS = (0.1, 0.5)


class Firing(NamedTuple):
    rule: Rule
    match: float

    @property
    def strength(self) -> float:
        return self.match * self.rule.confidence


class Inference(NamedTuple):
    """A term that the graph raised above its own evidence. Without that, the yield would differ by `effect_t_ha`."""

    path: list[graph.Edge]
    evidence: float  # the degree at the path's start
    degree: float
    effect_t_ha: float

    @property
    def term(self) -> Term:
        return self.path[-1].target


def learned_rules(bundle: Bundle, crop: Crop, in_paper_units: bool = False) -> RuleBase:
    model = cast(FuzzyGraphModel, bundle.model(bundle.check_model(MODEL), "cpu"))
    if crop.key not in model.rule_bases:
        raise InputError("explanation.no_rules", field="crop", crop=crop)
    if not in_paper_units:
        return model.rule_bases[crop.key]
    if crop.key not in _paper_rules(bundle):
        raise InputError("explanation.beyond_paper", field="crop", crop=crop, limit=paper.OUTPUT.limits[1])
    return _paper_rules(bundle)[crop.key]


def cut_coverage_pct(bundle: Bundle, crop: Crop) -> list[float]:
    """For each of `ALPHAS`, the share of backtested harvests inside the cut: the crop's own, or else all crops'."""
    measured = json.loads(bundle.file(f"models/{MODEL}/cut_coverage.json").read_bytes())
    return [measured[str(a)].get(crop.key, measured[str(a)]["all"]) for a in ALPHAS]


def graph_skill_pct(bundle: Bundle, crop: Crop) -> pd.DataFrame:
    """For the `crop`, if enough of it was tested, and for `all`: `cases`, and the skill from `all_inputs` and from
    `two_inputs` (rain and temperature), each `_with_graph` and `_without_graph`."""
    measured = pd.DataFrame(json.loads(bundle.file(f"models/{MODEL}/graph_skill.json").read_bytes())).T
    return measured.rename({crop.key: "crop"}).filter(["crop", "all"], axis=0)


@lru_cache(2)
def _paper_rules(bundle: Bundle) -> dict[str, RuleBase]:
    return files.load_all(bundle.file(f"models/{MODEL}/paper_rules.json").read_text(encoding="utf-8"))


@dataclass(frozen=True, eq=False)
class Reasoning:
    """`forecast` is the fuzzy model's, for one district. `stated` terms replace that season's weather."""

    forecast: Forecast
    learned: RuleBase  # the model's own rules, on relative terms
    base: RuleBase
    stated: Sequence[Term] = ()

    @property
    def in_paper_units(self) -> bool:
        return self.base.output == paper.OUTPUT

    @cached_property
    def t_ha_per_unit(self) -> float:
        """The output's unit. For the model's own terms that is a normal year's yield, set so that the learned rules
        give exactly the forecast of the other pages."""
        if self.in_paper_units:
            return 1.0
        return float(self.forecast.yield_t_ha[0] / self.learned.infer(self._measure(self.forecast.drivers))[0])

    @cached_property
    def months(self) -> Ints:
        """Month numbers, from the last month before sowing to the harvest."""
        window = self.forecast.query.window
        return np.arange(int(window.sowing) - 1, int(window.harvest) + 1)

    @cached_property
    def monthly_values(self) -> Floats:
        """[input, months]: what is known by each month's end, the rest being normal. Stated weather builds evenly."""
        drivers = self.forecast.drivers[np.zeros(len(self.months), int)]
        weather = drivers.weather
        values = self._measure(drivers.with_weather(weather.as_of(self.months)))
        for row, variable in enumerate(self.base.inputs):
            if word := dict(self.stated).get(variable.name):
                end = words.typical_value(variable, word)
                start = end if variable.name in relative.TRAITS else self._normal_values[row]
                values[row] = np.linspace(start, end, len(self.months))
        return values

    @property
    def values(self) -> Floats:
        """[input], at harvest."""
        return self.monthly_values[:, -1]

    @cached_property
    def steps(self) -> list[Floats]:
        """Each term's degree from the evidence alone, then after each round of propagation."""
        evidence = fuzzify(self.base.inputs, self.values[:, None])
        return [step[:, 0] for step in graph.steps(self.base.terms, self.base.edges, evidence)]

    def raised_in(self, step: int) -> list[graph.Edge]:
        """For each term that rose in a round, the edge that raised it."""
        if step == 0:
            return []
        before = dict(zip(self.base.terms, self.steps[step - 1], strict=True))
        weakest_first = sorted(self.base.edges, key=lambda edge: edge.weight * before[edge.source])
        strongest = {edge.target: edge for edge in weakest_first}.values()
        return [edge for edge in strongest if edge.weight * before[edge.source] > before[edge.target]]

    @cached_property
    def unobserved(self) -> list[str]:
        """The inputs that lack evidence in some growing month, and that the user has not stated."""
        drivers, stated = self.forecast.drivers, dict(self.stated)
        inputs, growing = Inputs.of(drivers), drivers.weather.growing
        return [n for n in relative.SOURCES if n not in stated and not relative.has_evidence(inputs, n)[growing].all()]

    @cached_property
    def inferences(self) -> list[Inference]:
        """The one with most effect first."""
        terms, own, settled, found = self.base.terms, self.steps[0], self.steps[-1], []
        for row in np.flatnonzero(settled > own):
            path = graph.path_to(terms[row], terms, self.base.edges, self.steps)
            without = np.where(np.arange(len(terms)) == row, own, settled)[:, None]
            effect_t_ha = self.yield_t_ha - self._yields_t_ha(self.base.fire(without))[0]
            found.append(Inference(path, own[terms.index(path[0].source)], settled[row], round(float(effect_t_ha), 9)))
        return sorted(found, key=lambda each: (-abs(each.effect_t_ha), -each.degree))

    @cached_property
    def without_graph_t_ha(self) -> float:
        return replace(self, base=replace(self.base, edges=())).yield_t_ha

    @cached_property
    def firings(self) -> list[Firing]:
        """The rules that fired, strongest first."""
        settled = self.steps[-1][:, None]
        every = (Firing(rule, float(rule.match(self.base.terms, settled)[0])) for rule in self.base.rules)
        return sorted((firing for firing in every if firing.strength > 0), key=lambda firing: -firing.strength)

    @cached_property
    def monthly_activation(self) -> Floats:
        return self.base.activation(self.monthly_values)

    @cached_property
    def monthly_yield_t_ha(self) -> Floats:
        return self._yields_t_ha(self.monthly_activation)

    @property
    def yield_t_ha(self) -> float:
        return float(self.monthly_yield_t_ha[-1])

    @cached_property
    def monthly_cuts_t_ha(self) -> Floats:
        """[months, ALPHAS, (low, high)]; NaN where the output set does not reach α."""
        return self.t_ha_per_unit * output.cuts(self.base.output, self.monthly_activation, ALPHAS)

    def output_set(self, points: int = 400) -> tuple[Floats, Floats]:
        """Yields in t/ha, and the degree of each."""
        values = np.linspace(*self.base.output.limits, points)
        return self.t_ha_per_unit * values, output.outline(self.base.output, self.monthly_activation[:, -1], values)

    def surface(self, across: int, along: int) -> tuple[Floats, Floats, Floats]:
        """As `RuleBase.surface`, in t/ha, around this season. NaN where no rule fires."""
        x, y, centroid = self.base.surface(self.values, across, along)
        return x, y, self.t_ha_per_unit * centroid

    @cached_property
    def _normal_values(self) -> Floats:
        drivers = self.forecast.drivers
        return self._measure(drivers.with_weather(drivers.weather.normal))[:, 0]

    def _yields_t_ha(self, activation: Floats) -> Floats:
        """The centroid, or the district's baseline where no rule fires."""
        centroid_t_ha = self.t_ha_per_unit * output.centroid(self.base.output, activation)
        return np.nan_to_num(centroid_t_ha, nan=self.forecast.drivers.history.baseline_t_ha[0])

    def _measure(self, drivers: Drivers) -> Floats:
        return (paper.measure(drivers.weather) if self.in_paper_units else relative.measure(Inputs.of(drivers))).astype(
            float
        )
