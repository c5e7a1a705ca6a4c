"""Weather told in words, such as "rain is low, it is hot"."""

import re
from collections.abc import Sequence

import numpy as np

from cropcore.catalog import translations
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
# Every word has a level on one scale, so "high temperature" finds "warm", and "weak monsoon" finds "low".
LEVELS = {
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
_LEVEL = {word: level for level, words in LEVELS.items() for word in words.split()}


def read(text: str, variables: Sequence[Variable]) -> list[Term]:
    """One term for each variable that the text describes. Anything not understood is refused, never guessed."""
    if len(text) > MAX_CHARACTERS:
        raise InputError("rules.words_too_long", field="words", limit=MAX_CHARACTERS)
    text = re.sub(r"[^\s,;.!&]+", _in_english, text.replace("\N{DEVANAGARI DANDA}", "."))
    found: dict[str, Term] = {}
    for clause in re.split(r"[,;.!\n&]|\b(?:and|but|with)\b", text.lower().replace("’", "'")):
        if tokens := [token for token in clause.split() if token not in FILLERS]:
            term = _term(clause.strip(), tokens, variables)
            if found.setdefault(term.variable, term) != term:
                both = {"first": found[term.variable].word, "second": term.word}
                raise InputError("rules.contradiction", field="words", choices=(), variable=term.variable, **both)
    return list(found.values())


def typical_value(variable: Variable, word: str) -> float:
    """The middle of the word's plateau, or its mildest point where the plateau runs to the variable's limit."""
    a, b, c, d = variable.words[word]
    return float(c if a == b else b if c == d else (b + c) / 2)


def _in_english(word: re.Match[str]) -> str:
    return next(iter(translations.english(word[0])), word[0])


def _term(clause: str, tokens: list[str], variables: Sequence[Variable]) -> Term:
    subjects = {_SUBJECT[t] for t in tokens if t in _SUBJECT} or {_IMPLIED[t] for t in tokens if t in _IMPLIED}
    by_name, level = {variable.name: variable for variable in variables}, _level(tokens)
    is_known = all(token in _SUBJECT or token in _LEVEL or token in STRONGER for token in tokens)
    if len(subjects) != 1 or not subjects <= by_name.keys():
        raise InputError("rules.no_subject", clause=clause, field="words", choices=list(by_name))
    variable = by_name[subjects.pop()]
    levels = {word: _level(word.split()) or 0 for word in variable.words}
    alike = [word for word in levels if level is not None and np.sign(levels[word]) == np.sign(level)]
    if not is_known or not alike:
        raise InputError("rules.no_degree", clause=clause, variable=variable.name, field="words", choices=list(levels))
    return Term(variable.name, min(alike, key=lambda word: abs(levels[word] - (level or 0))))


def _level(tokens: list[str]) -> int | None:
    """None if the tokens give no level or several. In "below normal", the direction counts."""
    levels = {_LEVEL[token] for token in tokens if token in _LEVEL}
    levels = levels - {0} or levels
    return levels.pop() * (2 if STRONGER.intersection(tokens) else 1) if len(levels) == 1 else None
