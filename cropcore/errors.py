"""The errors that a user can cause or cure. Each reads as one sentence, fit to show as it is."""

from collections.abc import Sequence
from typing import Any

from cropcore.messages import Message


class CropcoreError(Exception):
    """Takes the key and facts of a `Message`. Interfaces show these without a traceback."""

    def __init__(self, key: str, /, **facts: Any) -> None:
        self.message = Message(key, **facts)
        super().__init__(self.message)


class InputError(CropcoreError, ValueError):
    """A value that cannot be used. `field` names the argument; `choices` are values that would do."""

    def __init__(self, key: str, /, *, field: str, choices: Sequence[str] = (), **facts: Any) -> None:
        self.field, self.choices = field, tuple(choices)
        super().__init__(key, choices=self.choices, **facts)


class BundleError(CropcoreError):
    """A bundle that is missing, damaged or from another release."""


class RecordsNeededError(CropcoreError):
    """The ministry's records are needed and have not been downloaded. `purpose` is a key of the catalogues."""

    def __init__(self, purpose: str) -> None:
        super().__init__("errors.records_needed", purpose=Message(purpose))
