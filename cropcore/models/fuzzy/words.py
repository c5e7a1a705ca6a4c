"""Weather told in words, such as "rain is low, it is hot"."""

import re
from collections.abc import Sequence

import numpy as np

from cropcore.catalog.names import either
from cropcore.errors import InputError
from cropcore.models.fuzzy.sets import Term, Variable

MAX_CHARACTERS = 300
SUBJECTS = {
    "temperature": "temperature temperatures temp heat",
    "soil": "soil soils moisture ground",
    "rain": "rain rains rainfall monsoon precipitation",
    "humidity": "humidity air",
    "radiation": "radiation solar sun sunshine sunlight",
    "climate": "climate",
    "irrigation": "irrigation",
}
# Every word stands on one ladder, so "high temperature" finds "warm", and "weak monsoon" finds "low".
RUNGS = {
    -2: "cold drought scanty failed",
    -1: "low cool dry scarce weak poor little deficient below less cloudy",
    0: "normal moderate medium moist average usual mild",
    1: "high warm wet common strong good heavy above more humid sunny rainy",
    2: "hot flood flooded excess excessive",
}
IMPLIED_SUBJECTS = {
    "temperature": "cold cool mild warm hot",
    "rain": "drought dry wet rainy flood flooded",
    "humidity": "humid",
    "radiation": "cloudy sunny",
}
STRONGER = {"very", "extremely", "much", "far", "severe"}
FILLERS = {"a", "an", "the", "it", "it's", "there", "is", "are", "was", "were", "has", "been", "than", "quite"}
FILLERS |= {"weather", "season", "year", "this", "too", "relative"}
_SUBJECT, _IMPLIED = (
    {w: name for name in table for w in table[name].split()} for table in (SUBJECTS, IMPLIED_SUBJECTS)
)
_RUNG = {word: rung for rung, words in RUNGS.items() for word in words.split()}


def read(text: str, variables: Sequence[Variable]) -> list[Term]:
    """One term for each variable that the text describes. Anything not understood is refused, never guessed."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"Describe the weather in at most {MAX_CHARACTERS} characters.", field="words")
    found: dict[str, Term] = {}
    for clause in re.split(r"[,;.!\n&]|\b(?:and|but|with)\b", text.lower().replace("’", "'")):
        if tokens := [token for token in clause.split() if token not in FILLERS]:
            term = _term(clause.strip(), tokens, variables)
            if found.setdefault(term.variable, term) != term:
                both = f"{found[term.variable].word} and {term.word}"
                raise InputError(f"The {term.variable} cannot be both {both}.", field="words")
    return list(found.values())


def typical_value(variable: Variable, word: str) -> float:
    """The middle of the word's plateau, or its mildest point where the plateau runs to the variable's limit."""
    a, b, c, d = variable.words[word]
    return float(c if a == b else b if c == d else (b + c) / 2)


def _term(clause: str, tokens: list[str], variables: Sequence[Variable]) -> Term:
    subjects = {_SUBJECT[t] for t in tokens if t in _SUBJECT} or {_IMPLIED[t] for t in tokens if t in _IMPLIED}
    by_name, rung = {variable.name: variable for variable in variables}, _rung(tokens)
    is_known = all(token in _SUBJECT or token in _RUNG or token in STRONGER for token in tokens)
    if len(subjects) != 1 or not subjects <= by_name.keys():
        advice = f'name one of {either(list(by_name))}, as in "rain is low"'
        raise InputError(f"'{clause}' was not understood: {advice}.", field="words", choices=list(by_name))
    variable = by_name[subjects.pop()]
    rungs = {word: _rung(word.split()) or 0 for word in variable.words}
    alike = [word for word in rungs if rung is not None and np.sign(rungs[word]) == np.sign(rung)]
    if not is_known or not alike:
        advice = f"the {variable.name} can be {either(list(rungs))}"
        raise InputError(f"'{clause}' was not understood: {advice}.", field="words", choices=list(rungs))
    return Term(variable.name, min(alike, key=lambda word: abs(rungs[word] - (rung or 0))))


def _rung(tokens: list[str]) -> int | None:
    """None if the tokens give no rung or several. In "below normal", the direction counts."""
    rungs = {_RUNG[token] for token in tokens if token in _RUNG}
    rungs = rungs - {0} or rungs
    return rungs.pop() * (2 if STRONGER.intersection(tokens) else 1) if len(rungs) == 1 else None
