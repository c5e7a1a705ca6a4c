"""Grow one crop's rule base from past seasons, one rule at a time, while each new rule earns its place."""

from dataclasses import replace
from functools import cache
from itertools import combinations, product

import numpy as np

from cropcore.arrays import Floats
from cropcore.models.fuzzy import graph, output, relative
from cropcore.models.fuzzy.rules import Rule, RuleBase
from cropcore.models.fuzzy.sets import Term, Variable, fuzzify, terms_of

# Each word may push yield only one way, so that no rule rewards heat or drought.
HARMFUL = {"temperature": ("warm", "hot"), "rain": ("low", "very low"), "humidity": ("low",), "soil": ("dry",)}
SODDEN = {"rain": ("high", "very high"), "radiation": ("low",)}
HELPFUL = {"temperature": ("cool",), "rain": ("high",), "humidity": ("high",), "soil": ("wet",)}
EXPOSED = (Term("climate", "dry"), Term("irrigation", "scarce"))
ANCHOR = Rule((), "normal", 1.0)
# Every crop has these, however few its records. Through them, heat and drought reach its yield along the graph.
COMMON = (
    Rule((Term("temperature", "warm"),), "low", 0),
    Rule((Term("soil", "dry"),), "very low", 0),
    Rule((Term("humidity", "low"),), "low", 0),
)
COMMON_PRIOR_CONFIDENCE, COMMON_MIN_CONFIDENCE = 0.2, 0.1
MAX_RULES = 10
TRIAL_CONFIDENCES = (0.04, 0.12, 0.35)
MIN_CONFIDENCE = 0.01
# In units of the weighted squared error, where a typical season weighs one.
PENALTY = 0.5
MIN_GAIN = 0.15
SPACING_PER_SPREAD = 1.4
SPACING_LIMITS = (0.15, 0.33)


def learn(values: Floats, share: Floats, weight: Floats, has_graph: bool = True) -> RuleBase:
    """`values` is [relative.INPUTS, row], and `share` is yield over what was expected before the weather."""
    terms, evidence = terms_of(relative.INPUTS), fuzzify(relative.INPUTS, values)
    edges = graph.learn(relative.INPUTS, evidence) if has_graph else ()
    membership = graph.propagate(terms, edges, evidence).astype(np.float32)
    weight = weight + 1e-9
    spread = np.sqrt(np.cov(share, aweights=weight, ddof=0))
    outcomes = relative.output(round(float(np.clip(SPACING_PER_SPREAD * spread, *SPACING_LIMITS)), 2))

    matches = np.array([rule.match(terms, membership) for rule in _candidates()])
    confidences = _Search(outcomes, matches, share, weight).run().round(2)
    kept = [replace(rule, confidence=float(c)) for rule, c in zip(_candidates(), confidences, strict=True) if c]
    return RuleBase(relative.INPUTS, outcomes, edges, (ANCHOR, *sorted(kept, key=lambda rule: -rule.confidence)))


@cache
def _candidates() -> list[Rule]:
    """Every rule of one or two conditions that an agronomist could accept."""
    rules = []
    for words, contexts, outcomes in (
        (HARMFUL, EXPOSED, ("low", "very low")),
        (SODDEN, (), ("low", "very low")),
        (HELPFUL, EXPOSED, ("high",)),
    ):
        terms = [Term(variable, word) for variable in words for word in words[variable]]
        pairs = [pair for pair in combinations(terms, 2) if pair[0].variable != pair[1].variable]
        conditions = [*((term,) for term in terms), *pairs, *product(terms, contexts)]
        rules += [Rule(when, outcome, 0) for when in conditions for outcome in outcomes]
    return rules


class _Search:
    """Forward selection on the engine's own squared error. `matches` is [candidate, row]."""

    def __init__(self, outcomes: Variable, matches: Floats, share: Floats, weight: Floats) -> None:
        self.outcomes, self.matches, self.share, self.weight = outcomes, matches, share, weight
        self.words = np.array([relative.OUTCOMES.index(rule.outcome) for rule in _candidates()])
        self.is_common = np.array([rule in COMMON for rule in _candidates()])
        self.confidences = COMMON_PRIOR_CONFIDENCE * self.is_common
        # A rule pays for how far it moves the yield, so a mild effect takes the mild word.
        self.penalties = PENALTY * (self.words - relative.OUTCOMES.index(ANCHOR.outcome)) ** 2

    def run(self) -> Floats:
        """[candidate]: confidences, zero for all but the chosen."""
        for _ in COMMON:
            self._tune()
        for _ in range(MAX_RULES):
            if np.count_nonzero(self.confidences) == MAX_RULES or not self._add_best():
                break
        return self.confidences

    def _add_best(self) -> bool:
        """False if no rule gains enough."""
        gains = self._gains()
        best, trial = np.unravel_index(gains.argmax(), gains.shape)
        if gains[best, trial] < MIN_GAIN:
            return False
        self.confidences[best] = TRIAL_CONFIDENCES[trial]
        self._tune()
        self._tune()
        return True

    def _linearised(self) -> tuple[Floats, Floats, Floats]:
        """The activations, the centroid's slope in each of them, and the errors."""
        activation = np.zeros((len(relative.OUTCOMES), len(self.share)))
        activation[relative.OUTCOMES.index(ANCHOR.outcome)] = ANCHOR.confidence
        for rule in np.flatnonzero(self.confidences):
            word = self.words[rule]
            activation[word] = np.maximum(activation[word], self.confidences[rule] * self.matches[rule])
        fitted, slopes, step = output.centroid(self.outcomes, activation), np.zeros_like(activation), 0.02
        for word in np.unique(self.words):
            nudge = step * (np.arange(len(activation)) == word)[:, None]
            slopes[word] = (output.centroid(self.outcomes, activation + nudge) - fitted) / step
        return activation, slopes, self._centred(self.share - fitted)

    def _centred(self, values: Floats) -> Floats:
        """The mean belongs to the level, which is fitted again after the rules."""
        return values - (values @ self.weight)[..., None] / self.weight.sum()

    def _gains(self) -> Floats:
        """[candidate, trial]: roughly how far the penalised error would fall with this rule added."""
        activation, slopes, errors = self._linearised()
        gains = np.zeros((len(self.matches), len(TRIAL_CONFIDENCES)))
        # Two rules with the same conditions would read as a contradiction.
        taken = {_candidates()[rule].conditions for rule in np.flatnonzero(self.confidences)}
        is_free = np.array([rule.conditions not in taken for rule in _candidates()])
        for word in np.unique(self.words):
            unused = np.flatnonzero((self.words == word) & is_free)
            matches, pull = self.matches[unused], self.weight * slopes[word]
            moments = np.column_stack([pull * errors, pull]).astype(np.float32)
            for trial, confidence in enumerate(TRIAL_CONFIDENCES):
                rise = np.maximum(confidence * matches - activation[word].astype(np.float32), 0)
                towards, total = (rise @ moments).T
                size = np.square(rise, out=rise) @ (pull * slopes[word]).astype(np.float32)
                gains[unused, trial] = 2 * towards - size + total**2 / self.weight.sum()
        return gains - np.outer(self.penalties, np.square(TRIAL_CONFIDENCES))

    def _tune(self) -> None:
        """One damped Gauss-Newton step on the chosen rules' confidences. A rule acts only where it is strongest."""
        activation, slopes, errors = self._linearised()
        chosen = np.flatnonzero(self.confidences)
        confidences, matches, words = self.confidences[chosen], self.matches[chosen], self.words[chosen]
        is_strongest = confidences[:, None] * matches >= activation[words] - 1e-6
        jacobian = self._centred(slopes[words] * matches * is_strongest)
        weighted = jacobian * self.weight
        curvature = weighted @ jacobian.T + np.diag(self.penalties[chosen])
        pull = self.penalties[chosen] * (confidences - COMMON_PRIOR_CONFIDENCE * self.is_common[chosen])
        confidences += 0.7 * np.linalg.solve(curvature, weighted @ errors - pull)
        confidences[confidences < MIN_CONFIDENCE] = 0
        self.confidences[chosen] = confidences.clip(COMMON_MIN_CONFIDENCE * self.is_common[chosen], 1)
