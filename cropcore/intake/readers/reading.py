"""What a reader returns, and the ledger in which it collects that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from cropcore.catalog.names import either, key
from cropcore.errors import InputError

LEFT_OUT_COLUMNS = ["sheet", "line", "reason", "content"]
MAX_CONTENT_CHARS = 160


@dataclass(frozen=True)
class Question:
    """Answer it with `answers={topic: choice}`. If it `takes_any_name`, a district's name or LGD code will do."""

    topic: str
    text: str
    choices: tuple[str, ...]
    takes_any_name: bool = False


@dataclass(frozen=True, eq=False)
class Reading:
    """`rows` has `records.COLUMNS` if `kind` is "yields", and `climate.OBSERVATION_COLUMNS` if it is "weather".

    `left_out` has `LEFT_OUT_COLUMNS`. Its `line` is the row number that a spreadsheet shows.
    `defaults` are questions that need no answer, since their first choice has been assumed.
    """

    kind: str
    layout: str
    rows: pd.DataFrame
    assumptions: tuple[str, ...]
    left_out: pd.DataFrame
    questions: tuple[Question, ...]
    defaults: tuple[Question, ...]


class Ledger:
    def __init__(self, answers: Mapping[str, str] | None = None) -> None:
        self.assumptions: dict[str, None] = {}
        self.questions: dict[str, Question] = {}
        self.defaults: dict[str, Question] = {}
        self._answers = {topic.strip().casefold(): answer for topic, answer in (answers or {}).items()}
        self._left_out: list[pd.DataFrame] = []

    def assume(self, sentence: str) -> None:
        self.assumptions[sentence] = None

    def answer(self, topic: str) -> str | None:
        return self._answers.get(topic.casefold())

    def ask_name(self, topic: str, text: str, choices: Sequence[str]) -> None:
        self.questions[topic] = Question(topic, text, tuple(choices), takes_any_name=True)

    def presume(self, topic: str, text: str, choice: str, choices: Sequence[str]) -> None:
        self.defaults[topic] = Question(topic, text, tuple(dict.fromkeys([choice, *choices])))

    def choose(self, topic: str, text: str, choices: Sequence[str]) -> str | None:
        """The user's choice or, while the question is open, None."""
        if (answer := self.answer(topic)) is None:
            self.questions[topic] = Question(topic, text, tuple(choices))
            return None
        for choice in choices:
            if key(choice) == key(answer):
                return choice
        raise InputError(f"The {topic} is {either(choices)}, not '{answer}'.", field="answer", choices=choices)

    def drop(self, rows: pd.DataFrame, failing: pd.Series, reason: str) -> pd.DataFrame:
        """`rows` has `sheet`, `line` and `content`, the row as the file has it."""
        if not failing.any():
            return rows
        self._left_out.append(rows.loc[failing, ["sheet", "line", "content"]].assign(reason=reason))
        return rows[~failing]

    def drop_repeats(self, rows: pd.DataFrame, keys: list[str], values: list[str]) -> pd.DataFrame:
        rows = self.drop(rows, rows.duplicated([*keys, *values]), "repeats an earlier row")
        return self.drop(rows, rows.duplicated(keys, keep=False), "given twice with different figures")

    def reading(self, kind: str, layouts: Sequence[str], rows: pd.DataFrame) -> Reading:
        left_out = pd.concat(self._left_out or [pd.DataFrame(columns=LEFT_OUT_COLUMNS)])[LEFT_OUT_COLUMNS]
        left_out["content"] = left_out.content.astype("str").str.slice(0, MAX_CONTENT_CHARS)
        return Reading(
            kind=kind,
            layout="; ".join(dict.fromkeys(layouts)),
            rows=rows.reset_index(drop=True),
            assumptions=tuple(self.assumptions),
            left_out=left_out.sort_values(["sheet", "line"], kind="stable", ignore_index=True),
            questions=tuple(self.questions.values()),
            defaults=tuple(self.defaults.values()),
        )
