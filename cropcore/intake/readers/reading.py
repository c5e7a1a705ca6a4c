"""What a reader returns, and the notes in which it collects that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cropcore.catalog.names import key
from cropcore.errors import InputError
from cropcore.intake.kinds import Kind
from cropcore.messages import Message

SOURCE = ["sheet", "line", "content"]
LEFT_OUT_COLUMNS = ["sheet", "line", "reason", "content"]
MAX_CONTENT_CHARS = 160
MAX_QUESTIONS = 200
MAX_LISTED = 12


@dataclass(frozen=True)
class Question:
    """Answer it with `answers={topic: choice}`. If it `takes_any_name`, the choices are only suggestions."""

    topic: str
    text: Message
    choices: tuple[str, ...]
    takes_any_name: bool = False


@dataclass(frozen=True, eq=False)
class Reading:
    """`kind` names one of `kinds`, and `rows` has its columns. `addable` is those of them that are fit to store.

    `left_out` has `LEFT_OUT_COLUMNS`: `line` is the row number that a spreadsheet shows, and `reason` is a key of the
    catalogues. `defaults` are questions that need no answer, since their first choice has been assumed.
    """

    kind: str
    layout: Message
    rows: pd.DataFrame
    addable: pd.DataFrame
    assumptions: tuple[Message, ...]
    left_out: pd.DataFrame
    questions: tuple[Question, ...]
    defaults: tuple[Question, ...]


class Notes:
    """What a reader has assumed, asked and left out so far, beside the user's answers."""

    def __init__(self, answers: Mapping[str, str] | None = None) -> None:
        self.questions: dict[str, Question] = {}
        self._defaults: dict[str, Question] = {}
        self._assumptions: dict[str, Message] = {}
        self._listed: dict[str, dict[str, Any]] = {}
        self._answers = {topic.strip().casefold(): answer for topic, answer in (answers or {}).items()}
        self._left_out: list[pd.DataFrame] = []

    def assume(self, assumption: Message) -> None:
        self._assumptions[repr(assumption)] = assumption

    def name(self, entry: str, item: object) -> None:
        """Adds to the `items` of one sentence, which also gets their `count`."""
        self._listed.setdefault(entry, {})[repr(item)] = item

    def answer(self, topic: str) -> str | None:
        return self._answers.get(topic.strip().casefold())

    def ask(self, topic: str, text: Message, suggestions: Sequence[str] = ()) -> str:
        """Whatever the user has typed, or nothing while the question is open."""
        if not (answer := self.answer(topic)) and len(self.questions) < MAX_QUESTIONS:
            self.questions.setdefault(topic, Question(topic, text, tuple(suggestions), takes_any_name=True))
        return answer or ""

    def choose(self, topic: str, text: Message, choices: Sequence[str]) -> str | None:
        """The user's choice or, while the question is open, None."""
        if (answer := self.answer(topic)) is None:
            self.questions.setdefault(topic, Question(topic, text, tuple(choices)))
            return None
        for choice in choices:
            if key(choice) == key(answer):
                return choice
        raise InputError("questions.not_a_choice", field="answer", choices=choices, topic=topic, answer=answer)

    def presume(self, topic: str, text: Message, choices: Sequence[str]) -> str:
        """The user's choice, or else the first."""
        if self.answer(topic) is None:
            self._defaults.setdefault(topic, Question(topic, text, tuple(dict.fromkeys(choices))))
            return choices[0]
        return self.choose(topic, text, list(dict.fromkeys(choices))) or choices[0]

    def drop(self, rows: pd.DataFrame, failing: pd.Series | bool, reason: str) -> pd.DataFrame:
        """`rows` has `SOURCE`, where `content` is the row as the file has it. `failing` may cover other rows too."""
        failing = pd.Series(failing, index=rows.index, dtype=bool)
        if not failing.any():
            return rows
        self._left_out.append(rows.loc[failing, SOURCE].assign(reason=reason))
        return rows[~failing]

    def drop_repeats(self, rows: pd.DataFrame, keys: list[str], values: list[str]) -> pd.DataFrame:
        rows = self.drop(rows, rows.duplicated([*keys, *values]), "left_out.repeated")
        return self.drop(rows, rows.duplicated(keys, keep=False), "left_out.given_twice")

    def reading(self, kind: Kind, layout: Message, rows: pd.DataFrame, addable: pd.DataFrame | None = None) -> Reading:
        left_out = pd.concat(self._left_out or [pd.DataFrame(columns=LEFT_OUT_COLUMNS)])[LEFT_OUT_COLUMNS]
        left_out["content"] = left_out.content.astype("str").str.slice(0, MAX_CONTENT_CHARS)
        lists = (_listing(entry, list(items.values())) for entry, items in self._listed.items())
        rows = kind.typed(rows)
        return Reading(
            kind=kind.name,
            layout=layout,
            rows=rows,
            addable=rows if addable is None else kind.typed(addable),
            assumptions=(*self._assumptions.values(), *lists),
            left_out=left_out.drop_duplicates().sort_values(["sheet", "line"], kind="stable", ignore_index=True),
            questions=tuple(self.questions.values()),
            defaults=tuple(self._defaults.values()),
        )


def _listing(entry: str, items: list[Any]) -> Message:
    more = [Message("reading.more", count=len(items) - MAX_LISTED)] if len(items) > MAX_LISTED else []
    return Message(entry, items=[*items[:MAX_LISTED], *more], count=len(items))
