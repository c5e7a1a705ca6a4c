"""`--language`, which every command takes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Annotated, Any

from typer import Option

from cropcore.text import languages

CHOICES = "|".join(languages.available())
HELP = "The language of messages and documents. Translations are model-made."
LanguageOption = Annotated[str | None, Option("--language", metavar=CHOICES, help=HELP, expose_value=False)]


def asked(arguments: Sequence[str]) -> str:
    """It is read ahead of the other options, since their help and their refusals are in it."""
    words = [word for each in arguments for word in (each.split("=", 1) if each.startswith("--") else [each])]
    return next((value for name, value in pairwise(words) if name == "--language"), languages.ENGLISH)


def spoken(program: Any) -> Any:
    """With its own `--language` on each of its commands, and all help in that language."""
    option = next(each for each in program.params if each.name == "language")
    for command in commands(program):
        command.params += [option] * (command is not program)
        for each in (command, *command.params):
            each.help = each.help and languages.named(each.help)
    return program


def commands(command: Any) -> Iterator[Any]:
    yield command
    for each in getattr(command, "commands", {}).values():
        yield from commands(each)
