"""What a reader made of a user's file, told on standard error, and the answers to its questions."""

import shlex
from typing import Annotated

import typer

from cropcore.cli.output import note
from cropcore.errors import InputError
from cropcore.messages import Message
lazy from cropcore.intake.readers import Reading

LISTED_PER_REASON = 20

Answers = Annotated[
    list[str] | None, typer.Option("--answer", metavar="TOPIC=CHOICE", help="Answer a question that the file raised.")
]


def chosen(answers: list[str] | None) -> dict[str, str]:
    if malformed := [answer for answer in answers or [] if "=" not in answer]:
        raise InputError("reading.malformed_answer", field="answer", answer=malformed[0])
    return dict(answer.rsplit("=", 1) for answer in answers or [])


def describe(reading: Reading, name: str, list_all: bool = False) -> None:
    counts = {"read": len(reading.rows), "left_out": len(reading.left_out)}
    note(Message("reading.counts", name=name, layout=reading.layout, **counts))
    for assumption in reading.assumptions:
        note(assumption)
    entry = "reading.sheet_line" if reading.left_out.sheet.nunique() > 1 else "reading.line"
    for reason, rows in reading.left_out.groupby("reason"):
        note(Message("reading.left_out", reason=Message(reason), rows=len(rows)))
        for row in (rows if list_all else rows.head(LISTED_PER_REASON)).to_dict("records"):
            note(f"  {Message(entry, **row)}")
        if len(rows) > LISTED_PER_REASON and not list_all:
            note(f"  {Message('reading.more_left_out', rows=len(rows) - LISTED_PER_REASON)}")
    for question in reading.questions:
        note(question.text)
        for choice in question.choices or ["..."]:
            note(f"  --answer {shlex.quote(f'{question.topic}={choice}')}")
