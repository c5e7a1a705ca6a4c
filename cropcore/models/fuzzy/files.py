"""Rule bases as JSON, for a bundle."""

import json
from collections.abc import Mapping
from typing import Any

from cropcore.catalog import crops
from cropcore.models.fuzzy.graph import Edge
from cropcore.models.fuzzy.rules import Rule, RuleBase
from cropcore.models.fuzzy.sets import Term, Variable

FORMAT_VERSION = 1


def dump_all(bases: Mapping[str, RuleBase]) -> str:
    """`bases` are keyed by their crops' keys."""
    entries = [
        {"crop": crops.by_key(crop).name, "season": crops.by_key(crop).season, **encode(base)}
        for crop, base in bases.items()
    ]
    return json.dumps({"format_version": FORMAT_VERSION, "rule_bases": entries}, ensure_ascii=False)


def load_all(text: str) -> dict[str, RuleBase]:
    entries = json.loads(text)["rule_bases"]
    return {crops.find(entry["crop"], entry["season"]).key: decode(entry) for entry in entries}


def encode(base: RuleBase) -> dict[str, Any]:
    return {
        "rules": [{"if": dict(r.conditions), "then": r.outcome, "confidence": r.confidence} for r in base.rules],
        "edges": [{"from": edge.source, "to": edge.target, "weight": edge.weight} for edge in base.edges],
        "inputs": [_encode_variable(variable) for variable in base.inputs],
        "output": _encode_variable(base.output),
    }


def decode(entry: Mapping[str, Any]) -> RuleBase:
    return RuleBase(
        inputs=tuple(map(_decode_variable, entry["inputs"])),
        output=_decode_variable(entry["output"]),
        edges=tuple(Edge(Term(*edge["from"]), Term(*edge["to"]), edge["weight"]) for edge in entry["edges"]),
        rules=tuple(Rule(tuple(map(Term._make, r["if"].items())), r["then"], r["confidence"]) for r in entry["rules"]),
    )


def _encode_variable(variable: Variable) -> dict[str, Any]:
    return {"name": variable.name, "unit": variable.unit, "words": variable.words}


def _decode_variable(entry: Mapping[str, Any]) -> Variable:
    return Variable(entry["name"], entry["unit"], {word: tuple(corners) for word, corners in entry["words"].items()})
