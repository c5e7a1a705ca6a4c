"""What a reader made of a user's file, told on standard error, and the answers to its questions."""

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from cropcore.cli.output import note
from cropcore.errors import InputError

if TYPE_CHECKING:
    from cropcore.intake.readers import Reading

LISTED_PER_REASON = 20

Answers = Annotated[
    list[str] | None, typer.Option("--answer", metavar="TOPIC=CHOICE", help="Answer a question that the file raised.")
]


def chosen(answers: list[str] | None) -> dict[str, str]:
    if malformed := [answer for answer in answers or [] if "=" not in answer]:
        raise InputError(f"Write the answer '{malformed[0]}' as TOPIC=CHOICE.", field="answer")
    return dict(answer.rsplit("=", 1) for answer in answers or [])


def describe(reading: Reading, name: str, list_all: bool = False) -> None:
    note(f"{name} ({reading.layout}): {len(reading.rows):,} read, {len(reading.left_out):,} left out.")
    for assumption in reading.assumptions:
        note(assumption)
    has_sheets = reading.left_out.sheet.nunique() > 1
    for reason, rows in reading.left_out.groupby("reason"):
        note(f"Left out, {reason} ({len(rows):,}):")
        for row in (rows if list_all else rows.head(LISTED_PER_REASON)).itertuples():
            note(f"  {f'{row.sheet}, ' * has_sheets}line {row.line}: {row.content}")
        if len(rows) > LISTED_PER_REASON and not list_all:
            note(f"  and {len(rows) - LISTED_PER_REASON:,} more, which `cropcore data read --all` lists")
    for question in reading.questions:
        note(question.text)
        for choice in question.choices or ["NAME"]:
            note(f"  --answer {shlex.quote(f'{question.topic}={choice}')}")
