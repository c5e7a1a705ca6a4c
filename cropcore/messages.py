"""Something to tell a reader, as facts. `text/` holds the words."""

from pathlib import PurePath
from typing import Any

lazy from cropcore.text import catalogue


class Message:
    """`key` names an entry of the catalogues, and `facts` fill its gaps. It is worded only when it is shown.

    >>> str(Message("errors.not_a_month", text="Smarch"))
    "'Smarch' is not a month; write it like 2026-08."
    """

    def __init__(self, key: str, /, **facts: Any) -> None:
        self.key, self.facts = key, frozendict(facts)

    def without_folders(self) -> Message:
        """For a reader who has no business knowing where a server keeps its files."""
        facts = {name: fact.name if isinstance(fact, PurePath) else fact for name, fact in self.facts.items()}
        return Message(self.key, **facts)

    def __str__(self) -> str:
        return catalogue.say(self.key, **self.facts)

    def __repr__(self) -> str:
        return f"Message({self.key!r}, **{dict(self.facts)!r})"
