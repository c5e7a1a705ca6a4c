"""A user's own rules, from a table or a file. The trapezoids stay as they are; rules and edges may change."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cropcore.catalog.crops import Crop
from cropcore.errors import InputError
from cropcore.models.fuzzy import files
from cropcore.models.fuzzy.graph import Edge
from cropcore.models.fuzzy.rules import Rule, RuleBase
from cropcore.models.fuzzy.sets import Term

MAX_RULES = 300
MAX_FILE_KB = 200
ANY = "any"


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Rule(_Strict):
    conditions: dict[str, str] = Field(alias="if")
    then: str
    confidence: float


class _Edge(_Strict):
    source: tuple[str, str] = Field(alias="from")
    target: tuple[str, str] = Field(alias="to")
    weight: Annotated[float, Field(ge=0, le=1)]


class _Version(BaseModel):
    format_version: int


class _File(_Strict, _Version):
    crop: str
    season: str
    yield_unit: str
    rules: list[_Rule]
    edges: list[_Edge]


def to_table(base: RuleBase) -> pd.DataFrame:
    """One row a rule: a word or `ANY` for each input, then `yield` and `confidence`."""
    rows = [{**dict(rule.conditions), "yield": rule.outcome, "confidence": rule.confidence} for rule in base.rules]
    names = [variable.name for variable in base.inputs]
    table = pd.DataFrame(rows, columns=[*names, "yield", "confidence"])
    return table.astype(dict.fromkeys([*names, "yield"], "str") | {"confidence": float}).fillna(
        dict.fromkeys(names, ANY)
    )


def from_table(table: pd.DataFrame, base: RuleBase) -> RuleBase:
    """`base` with the table's rules. A row still without an outcome or a confidence is not yet a rule."""
    rules = []
    for row in table.dropna(subset=["yield", "confidence"]).fillna(ANY).to_dict("records"):
        conditions = tuple(Term(v.name, row[v.name]) for v in base.inputs if row[v.name] != ANY)
        rules.append(Rule(conditions, row["yield"], float(row["confidence"])))
    return _checked(replace(base, rules=tuple(rules)))


def to_file(base: RuleBase, crop: Crop) -> str:
    """JSON with one rule or edge a line, to be edited by hand."""
    head = {"format_version": files.FORMAT_VERSION, "crop": crop.name, "season": crop.season}
    fields = [f'  "{name}": {json.dumps(value)}' for name, value in (head | {"yield_unit": base.output.unit}).items()]
    encoded = files.encode(base)
    for name in ("rules", "edges"):
        fields.append(f'  "{name}": [' + ",".join(f"\n    {json.dumps(entry)}" for entry in encoded[name]) + "\n  ]")
    return "{\n" + ",\n".join(fields) + "\n}\n"


def from_file(content: bytes, base: RuleBase, crop: Crop) -> RuleBase:
    """`base` with the file's rules and edges, which must have been written for the same crop and terms."""
    file = _parse(content)
    if (file.crop, file.season) != (crop.name, crop.season):
        raise _refusal(
            "rules.other_crop", file_season=file.season, file_crop=file.crop, season=crop.season, crop=crop.name
        )
    if file.yield_unit != base.output.unit:
        raise _refusal("rules.other_unit", unit=file.yield_unit)
    rules = (Rule(tuple(map(Term._make, r.conditions.items())), r.then, r.confidence) for r in file.rules)
    edges = (Edge(Term(*edge.source), Term(*edge.target), edge.weight) for edge in file.edges)
    return _checked(replace(base, rules=tuple(rules), edges=tuple(edges)))


def _parse(content: bytes) -> _File:
    if len(content) > MAX_FILE_KB * 1000:
        raise _refusal("rules.too_large", limit=MAX_FILE_KB)
    text = content.decode("utf-8-sig", errors="replace")
    try:
        version = _Version.model_validate_json(text).format_version
        if version != files.FORMAT_VERSION:
            raise _refusal("rules.other_version", found=version, known=files.FORMAT_VERSION)
        return _File.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        raise _refusal("rules.malformed_at" if place else "rules.malformed", place=place, reason=fault["msg"]) from None


def _checked(base: RuleBase) -> RuleBase:
    if max(len(base.rules), len(base.edges)) > MAX_RULES:
        raise _refusal("rules.too_many", limit=MAX_RULES)
    for number, rule in enumerate(base.rules, start=1):
        _check_terms("rules.unknown_in_rule", number, rule.conditions, base)
        _check_choice("rules.unknown_in_rule", number, rule.outcome, list(base.output.words))
        if not 0 <= rule.confidence <= 1:
            raise _refusal("rules.confidence_out_of_range", number=number, confidence=rule.confidence)
    for number, edge in enumerate(base.edges, start=1):
        _check_terms("rules.unknown_in_edge", number, (edge.source, edge.target), base)
    return base


def _check_terms(key: str, number: int, terms: Sequence[Term], base: RuleBase) -> None:
    words = {variable.name: list(variable.words) for variable in base.inputs}
    for term in terms:
        _check_choice(key, number, term.variable, list(words))
        _check_choice(key, number, term.word, words[term.variable])


def _check_choice(key: str, number: int, given: str, choices: list[str]) -> None:
    if given not in choices:
        raise _refusal(key, number=number, given=given, needed=choices)


def _refusal(key: str, **facts: Any) -> InputError:
    return InputError(key, field="rules", **facts)
