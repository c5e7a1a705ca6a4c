"""The paper's Tables 1 and 2 in their own units, with rules learned on them. A preset to study, not a forecast."""

from itertools import product

import numpy as np

from cropcore.arrays import Floats, Names
from cropcore.features.weather import Weather
from cropcore.models.fuzzy import files, graph
from cropcore.models.fuzzy.rules import Rule, RuleBase
from cropcore.models.fuzzy.sets import Variable, fuzzify, terms_of

INPUTS = (
    Variable(
        "temperature",
        "°C",
        {"cold": (0, 0, 12, 20), "cool": (10, 15, 24, 28), "warm": (22, 26, 32, 38), "hot": (32, 38, 50, 50)},
    ),
    Variable(
        "rain",
        "mm in the season",
        {
            "very low": (0, 0, 100, 200),
            "low": (100, 200, 350, 450),
            "moderate": (350, 500, 700, 850),
            "high": (700, 900, 1100, 1300),
            "very high": (1100, 1400, 2000, 2000),
        },
    ),
    Variable("humidity", "%", {"low": (0, 0, 30, 45), "moderate": (30, 45, 65, 75), "high": (60, 75, 100, 100)}),
    Variable("radiation", "MJ/m² a day", {"low": (0, 0, 8, 12), "moderate": (8, 12, 18, 22), "high": (18, 22, 30, 30)}),
    Variable("soil", "% of capacity", {"dry": (0, 0, 20, 35), "moist": (20, 35, 55, 65), "wet": (50, 65, 100, 100)}),
)
OUTPUT = Variable(
    "yield",
    "t/ha",
    {
        "very low": (0, 0, 0.8, 1.5),
        "low": (0.8, 1.5, 2.2, 2.8),
        "medium": (2.2, 2.8, 3.8, 4.4),
        "high": (3.8, 4.4, 5.2, 5.6),
        "very high": (5.2, 5.6, 6, 6),
    },
)
# The first form is that of the paper's one printed rule.
RULE_FORMS = (("temperature", "rain", "humidity"), ("temperature", "radiation", "soil"))
MIN_SUPPORT = 0.02
MIN_CONFIDENCE = 0.25


def measure(weather: Weather) -> Floats:
    """[INPUTS, row], from sowing to harvest."""
    return np.array(
        [
            weather.mean(weather.temperature_c, weather.growing),
            (weather.rain_mm * weather.growing).sum(axis=1),
            weather.mean(100 * weather.relative_humidity, weather.growing),
            weather.mean(weather.radiation_mj_m2, weather.growing),
            weather.mean(100 * weather.water.soil_moisture, weather.growing),
        ]
    )


def learn(weather: Weather, crop: Names, yield_t_ha: Floats) -> str:
    """The text of a rule-base file, for every crop whose yields fit the paper's scale."""
    values = measure(weather)
    return files.dump_all(
        {
            key: _learn_crop(values[:, crop == key], yield_t_ha[crop == key])
            for key in np.unique(crop).tolist()
            if np.median(yield_t_ha[crop == key]) < OUTPUT.limits[1]
        }
    )


def _learn_crop(values: Floats, yield_t_ha: Floats) -> RuleBase:
    """A rule's confidence is the share of the seasons matching its conditions that had its outcome."""
    terms, evidence = terms_of(INPUTS), fuzzify(INPUTS, values)
    edges = graph.learn(INPUTS, evidence)
    membership, outcomes = graph.propagate(terms, edges, evidence), OUTPUT.membership(yield_t_ha)
    rules = []
    for form in RULE_FORMS:
        for conditions in product(*([term for term in terms if term.variable == name] for name in form)):
            match = Rule(conditions, "", 1).match(terms, membership)
            if match.mean() >= MIN_SUPPORT:
                shares = zip(OUTPUT.words, (outcomes @ match / match.sum()).round(2).tolist(), strict=True)
                rules += [Rule(conditions, word, share) for word, share in shares if share >= MIN_CONFIDENCE]
    return RuleBase(INPUTS, OUTPUT, edges, tuple(sorted(rules, key=lambda rule: -rule.confidence)))
