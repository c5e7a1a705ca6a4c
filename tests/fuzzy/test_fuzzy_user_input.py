import json

import numpy as np
import pytest

from cropcore.catalog import crops
from cropcore.errors import InputError
from cropcore.models.fuzzy import editing, paper, relative, words
from cropcore.models.fuzzy.graph import Edge
from cropcore.models.fuzzy.rules import Rule, RuleBase
from cropcore.models.fuzzy.sets import Term

WHEAT = crops.find("wheat")
LOW_RAIN, HOT = Term("rain", "low"), Term("temperature", "hot")
BARE = RuleBase(relative.INPUTS, relative.output(0.3), (), ())
BASE = RuleBase(
    BARE.inputs,
    BARE.output,
    (Edge(LOW_RAIN, Term("soil", "dry"), 0.6),),
    (Rule((), "normal", 1), Rule((HOT, LOW_RAIN), "very low", 0.8)),
)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("rain is low, it is hot", ["rain is low", "temperature is hot"]),
        ("  RAINFALL is VERY low and it’s warm. ", ["rain is very low", "temperature is warm"]),
        ("a weak monsoon with dry soil", ["rain is low", "soil is dry"]),
        ("drought; high temperature; cloudy", ["rain is very low", "temperature is warm", "radiation is low"]),
        ("rain far above normal but the air is dry", ["rain is very high", "humidity is low"]),
        ("soil moisture is high", ["soil is wet"]),
        ("very hot, hot", ["temperature is hot"]),
        ("", []),
    ],
)
def test_words_are_read(text, meaning):
    assert list(map(str, words.read(text, relative.INPUTS))) == meaning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rain is not low", "the rain can be very low, low"),
        ("rain is purple", "the rain can be"),
        ("rain is low temperature is high", "name one of"),
        ("wind is strong", "name one of temperature"),
        ("rain is low, rain is high", "both low and high"),
        ("hot, " * 100, "at most 300 characters"),
    ],
)
def test_unclear_words_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        words.read(text, relative.INPUTS)


@pytest.mark.parametrize("inputs", [paper.INPUTS, relative.INPUTS])
def test_every_term_reads_as_itself_and_is_wholly_true_at_its_value(inputs):
    for variable in inputs:
        for position, word in enumerate(variable.words):
            assert words.read(f"{variable.name} is {word}", inputs) == [(variable.name, word)]
            assert variable.membership(np.array([words.typical_value(variable, word)]))[position] == 1


@pytest.mark.parametrize("base", [BASE, BARE])
def test_rules_survive_the_table_and_the_file(base):
    assert editing.from_table(editing.to_table(base), base) == base
    for encoding in ("utf-8", "utf-8-sig"):
        assert editing.from_file(editing.to_file(base, WHEAT).encode(encoding), BARE, WHEAT) == base


def test_a_row_becomes_a_rule_once_it_has_an_outcome_and_a_confidence():
    table = editing.to_table(BASE)
    table.loc[2, "rain"] = "low"
    assert editing.from_table(table, BASE) == BASE
    table.loc[2, ["yield", "confidence"]] = "low", 0.5
    assert str(editing.from_table(table, BASE).rules[2]) == "If rain is low, yield is low"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 2, "more": 1}, "format version 2"),
        ({"crop": "rice"}, "for rabi rice, not rabi wheat"),
        ({"yield_unit": "t/ha"}, "yield in t/ha"),
        ({"rules": [{"if": {"wind": "low"}, "then": "low", "confidence": 1}]}, "Rule 1 says 'wind'"),
        ({"rules": [{"if": {"rain": "hot"}, "then": "low", "confidence": 1}]}, "Rule 1 says 'hot'"),
        ({"rules": [{"if": {}, "then": "huge", "confidence": 1}]}, "Rule 1 says 'huge'"),
        ({"rules": [{"if": {}, "then": "low", "confidence": 87}]}, "confidence of 87"),
        ({"rules": [{"if": {}, "then": "low", "confidence": float("nan")}]}, "rules 1 confidence"),
        ({"rules": [{"if": {}, "then": "low", "confidence": 1}] * 301}, "at most 300 rules"),
        ({"edges": [{"from": LOW_RAIN, "to": HOT, "weight": 2}]}, "edges 1 weight"),
        ({"edges": [{"from": LOW_RAIN, "to": ["soil", "hot"], "weight": 1}]}, "Edge 1 says 'hot'"),
        ({"crop": "x" * 200_000}, "at most 200 kB"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(change, cause):
    content = json.dumps(json.loads(editing.to_file(BASE, WHEAT)) | change).encode()
    with pytest.raises(InputError, match=cause):
        editing.from_file(content, BASE, WHEAT)


@pytest.mark.parametrize("content", [b"", b"[]", b"\x89PNG\xff", b"[" * 5000])
def test_another_kind_of_file_is_refused(content):
    with pytest.raises(InputError, match="not a rule file"):
        editing.from_file(content, BASE, WHEAT)
